"""What the clustering estimators share."""

from typing import Self

from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin

from subspace_core.estimator import MethodEstimator


class GraphClustering(ClusterMixin, MethodEstimator):
    def fit(self, X: ArrayLike, y: None = None) -> Self:
        fit = self._fit_method(X)
        self.labels_ = fit.labels
        self.n_clusters_ = int(fit.measures["n_clusters"])
        self.affinity_matrix_ = fit.affinity
        self.embedding_ = fit.embedding
        self.dimensions_ = fit.details["dimensions"]
        if "representation" in fit.details:
            self.representation_ = fit.details["representation"]
        return self
