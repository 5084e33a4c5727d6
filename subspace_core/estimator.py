"""scikit-learn's interface to a catalog method."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from subspace_core.catalog import METHODS
from subspace_core.parameters import resolve
from subspace_core.result import Fit
from subspace_core.stages import Stage


class MethodEstimator(BaseEstimator):
    """Runs the same stages as `run`, on X as given and without the cache. `notes_` says what it had to decide."""

    method: ClassVar[str]

    def _fit_method(self, X: ArrayLike, **extra: Any) -> Fit:
        entry = METHODS[self.method]
        parameters = resolve(self.method, entry.parameters, {p.name: getattr(self, p.name) for p in entry.parameters})
        points = validate_data(self, X, dtype=np.float64, order="C", ensure_min_samples=2)
        fit = entry.function(Stage(points), **parameters, **extra)
        self.notes_ = fit.notes
        return fit
