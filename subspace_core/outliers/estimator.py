"""What the outlier estimators share. As in scikit-learn, outliers are −1, and a lower `score_samples` is odder."""

from dataclasses import KW_ONLY
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from subspace_core.arrays import Array
from subspace_core.estimator import MethodEstimator, fields_as_parameters


@fields_as_parameters
class OutlierRanking(OutlierMixin, MethodEstimator):
    """Fitted: `scores_` (higher is odder; 1 is the cut-off), `offset_` (minus the threshold) and `details_`.

    scikit-learn's checks demand an outlier even in clean data. So with the default threshold, if no row passes it, the
    oddest one is flagged; `run` flags none then.
    """

    _: KW_ONLY
    threshold: float = 1.0
    contamination: float | None = None

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        fit = self._fit_method(X)
        assert fit.scores is not None
        self.scores_, self.offset_, self.details_ = fit.scores, -fit.measures["threshold"], fit.details
        if self.threshold == 1 and not self.contamination and (fit.scores <= 1).all():
            self.offset_ = -float(fit.scores.max()) * (1 - 1e-9)
        self._score = fit.score
        return self

    def fit_predict(self, X: ArrayLike, y: None = None) -> Array:
        return np.where(self.fit(X).scores_ > -self.offset_, -1, 1)


class OutlierDetector(OutlierRanking):
    """One that can also score new points."""

    def score_samples(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        assert self._score
        return -self._score(validate_data(self, X, dtype=np.float64, order="C", reset=False))

    def decision_function(self, X: ArrayLike) -> Array:
        return self.score_samples(X) - self.offset_

    def predict(self, X: ArrayLike) -> Array:
        return np.where(self.decision_function(X) < 0, -1, 1)
