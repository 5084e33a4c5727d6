"""scikit-learn's interface to a catalog method."""

from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from subspace_core.arrays import Array
from subspace_core.catalog import METHODS
from subspace_core.data.distinct import check_fits
from subspace_core.parameters import resolve
from subspace_core.result import Fit
from subspace_core.stages import Stage

T = TypeVar("T")


@dataclass_transform(eq_default=False)
def fields_as_parameters(estimator: type[T]) -> type[T]:
    """Write the `__init__` that scikit-learn asks for, from the class's fields."""
    return dataclass(repr=False, eq=False)(estimator)


class MethodEstimator(BaseEstimator):
    """Runs the same stages as `run`, on X as given and without the cache. `notes_` says what it had to decide."""

    method: ClassVar[str]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = METHODS[self.method].takes_gaps
        return tags

    def _points(self, X: ArrayLike) -> Array:
        finite = "allow-nan" if METHODS[self.method].takes_gaps else True
        return validate_data(self, X, dtype=np.float64, order="C", ensure_min_samples=2, ensure_all_finite=finite)

    def _fit_method(self, X: ArrayLike, **extra: Any) -> Fit:
        entry = METHODS[self.method]
        parameters = resolve(self.method, entry.parameters, {p.name: getattr(self, p.name) for p in entry.parameters})
        check_fits(entry, points := Stage(self._points(X)), parameters)
        fit = entry.function(points, **parameters, **extra)
        self.notes_ = fit.notes
        return fit
