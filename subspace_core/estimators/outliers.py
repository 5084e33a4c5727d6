"""What the outlier estimators share. As in scikit-learn, outliers are −1, and a lower `score_samples` is odder."""

from dataclasses import KW_ONLY
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from subspace_core.arrays import Array
from subspace_core.estimators.base import MethodEstimator, fields_as_parameters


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


@fields_as_parameters
class AutoOutliers(OutlierDetector):
    """Several measures of oddness against the ordinary rows, combined: subspace, neighbours, direction and density."""

    method = "auto-outliers"

    _: KW_ONLY
    rescale: bool = True
    random_state: int = 0


@fields_as_parameters
class PCAOutliers(OutlierDetector):
    """The distance from a robustly fitted subspace and the distance along it, combined as in probabilistic PCA.

    Hubert, Rousseeuw and Vanden Branden, "ROBPCA: A New Approach to Robust Principal Component Analysis", 2005.
    """

    method = "pca-outliers"

    subspace_dim: int | None = None
    _: KW_ONLY
    random_state: int = 0


@fields_as_parameters
class UnionOutliers(OutlierDetector):
    """`PCAOutliers` against the nearest of several subspaces. It finds points that lie between them."""

    method = "union-outliers"

    n_clusters: int | None = None
    subspace_dim: int | None = None
    _: KW_ONLY
    random_state: int = 0


@fields_as_parameters
class KernelPCAOutliers(OutlierDetector):
    """The residual in the feature space of a Gaussian kernel, for data on a curved surface.

    Hoffmann, "Kernel PCA for Novelty Detection", 2007.
    """

    method = "kernel-pca-outliers"

    n_components: int = 30
    width: float = 0.7
    _: KW_ONLY
    random_state: int = 0


@fields_as_parameters
class RGraphOutliers(OutlierRanking):
    """Points that a random walk on the elastic-net self-expression graph seldom visits.

    You, Robinson and Vidal, "Provable Self-Representation Based Outlier Detection in a Union of Subspaces", 2017.
    """

    method = "r-graph"

    alpha: float = 5
    l1_ratio: float = 0.95
    n_steps: int = 1000


@fields_as_parameters
class RobustPCA(OutlierRanking):
    """Split X into a low-rank matrix and a sparse one. A row's score is that of its worst cell.

    `details_` holds `low_rank`, the mask `corrupt`, and `repaired`: X with those cells replaced.

    Candès, Li, Ma and Wright, "Robust Principal Component Analysis?", 2011.
    """

    method = "robust-pca"

    sparsity: float = 1.0
