"""What the embedding estimators share."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from subspace_core.arrays import Array
from subspace_core.estimator import MethodEstimator
from subspace_core.result import Fit


class Embedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, MethodEstimator):
    """Fitted: `embedding_`, `notes_`, and `details_` as in `Result`. `transform` places new points."""

    def _fit(self, X: ArrayLike, y: Any) -> Fit:
        return self._fit_method(X)

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        fit = self._fit(X, y)
        assert fit.embedding is not None and fit.place
        self.embedding_, self.details_, self._place = fit.embedding, fit.details, fit.place
        self._n_features_out = fit.embedding.shape[1]
        return self

    def fit_transform(self, X: ArrayLike, y: Any = None) -> Array:
        return self.fit(X, y).embedding_.copy()

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return self._place(validate_data(self, X, dtype=np.float64, order="C", reset=False))


def project(mean: Array, axes: Array, X: Array) -> Array:
    return (X - mean) @ axes.T
