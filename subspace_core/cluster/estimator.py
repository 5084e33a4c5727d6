"""What the clustering estimators share."""

from dataclasses import KW_ONLY
from typing import Self

from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin

from subspace_core.estimator import MethodEstimator, fields_as_parameters


class Clustering(ClusterMixin, MethodEstimator):
    """Fitted: `labels_`, `n_clusters_`, `dimensions_`, `embedding_`, and `affinity_matrix_` (None without a graph)."""

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        fit = self._fit_method(X)
        self.labels_ = fit.labels
        self.n_clusters_ = int(fit.measures["n_clusters"])
        self.affinity_matrix_ = fit.affinity
        self.embedding_ = fit.embedding
        self.dimensions_ = fit.details["dimensions"]
        for name, value in fit.details.items():
            if name in ("representation", "completed", "trials"):
                setattr(self, f"{name}_", value)
        return self


@fields_as_parameters
class SelfExpressiveClustering(Clustering):
    """Also fitted: `representation_`, a CSR matrix whose row i rebuilds point i."""

    n_clusters: int | None = None
    _: KW_ONLY
    affine: bool = False
    subspace_dim: int | None = None
    cut: str = "direct"
    n_anchors: int | None = None
    random_state: int = 0
