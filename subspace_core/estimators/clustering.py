"""What the clustering estimators share."""

from dataclasses import KW_ONLY
from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin

from subspace_core.data.dataset import Dataset
from subspace_core.estimators.base import MethodEstimator, fields_as_parameters
from subspace_core.result import Fit
from subspace_core.runner import run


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
class FlatClustering(Clustering):
    n_clusters: int | None = None
    subspace_dim: int | None = None
    _: KW_ONLY
    affine: bool = False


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


@fields_as_parameters
class AutoClustering(Clustering):
    """Try a portfolio of graphs and cuts, and keep the clearest. Columns are rescaled only if `kind` is "table".

    Also fitted: `trials_`, the best first, each with the `recipe` that repeats it through `run`.
    """

    method = "auto-cluster"

    n_clusters: int | None = None
    _: KW_ONLY
    kind: str | None = None
    image_shape: tuple[int, int] | None = None
    rank: int = 1
    random_state: int = 0

    def _fit_method(self, X: ArrayLike, **extra: Any) -> Fit:
        data = Dataset(
            self._points(X), kind=self.kind or "table", image_shape=self.image_shape, same_units=not self.kind
        )
        result = run(data, self.method, n_clusters=self.n_clusters, rank=self.rank, random_state=self.random_state)
        self.notes_ = result.notes
        return result


@fields_as_parameters
class SparseSubspaceClustering(Clustering):
    """Rebuild each point from a few others, then cut the graph |C| + |C|ᵀ. X may have gaps (NaN).

    error: "noise" is the lasso of `self_expression`, "sparse" allows a few grossly wrong cells, "none" fits exactly.
    solver: "exact" finds the optimum; "published" is the authors' ADMM, with one λ for all points.

    Fitted: `labels_`, `n_clusters_`, `representation_` (CSR; row i rebuilds point i, so `representation_ @ X` is the
    cleaned data), `affinity_matrix_`, `dimensions_`, `embedding_` (each point's coordinates in its own subspace) and,
    if X has gaps, `completed_`.

    Elhamifar and Vidal, "Sparse Subspace Clustering: Algorithm, Theory, and Applications", 2013.
    """

    method = "ssc"

    n_clusters: int | None = None
    alpha: float = 50
    error: str = "noise"
    affine: bool = False
    solver: str = "exact"
    _: KW_ONLY
    reweight: bool = False
    kept_weight: float | None = None
    subspace_dim: int | None = None
    cut: str | None = None
    n_anchors: int | None = None
    random_state: int = 0


@fields_as_parameters
class SparseManifoldClustering(Clustering):
    """Let each point choose a few close points whose affine span passes near it, then cut and embed that graph.

    Fitted: `labels_`, `n_clusters_`, `embedding_` (each manifold on its own), `dimensions_`, `representation_`
    (CSR; row i weighs the neighbours that point i chose) and `affinity_matrix_`.

    Elhamifar and Vidal, "Sparse Manifold Clustering and Embedding", 2011.
    """

    method = "smce"

    n_clusters: int | None = None
    sparsity: float = 10
    _: KW_ONLY
    n_candidates: int = 49
    n_components: int = 2
    cut: str = "direct"
    n_anchors: int | None = None
    random_state: int = 0


@fields_as_parameters
class SpectralClustering(Clustering):
    """Link each point to its nearest neighbours, with a kernel width of its own, then cut that graph.

    Fitted: `labels_`, `n_clusters_`, `affinity_matrix_`, `dimensions_`, and `embedding_` (each cluster's own PCA).

    Ng, Jordan and Weiss, "On Spectral Clustering", 2002; Zelnik-Manor and Perona, "Self-Tuning Spectral
    Clustering", 2004.
    """

    method = "spectral"

    n_clusters: int | None = None
    n_neighbors: int = 10
    _: KW_ONLY
    cut: str = "direct"
    n_anchors: int | None = None
    random_state: int = 0


@fields_as_parameters
class LeastSquaresSubspaceClustering(SelfExpressiveClustering):
    """Rebuild each point from all others by ridge regression. `ridge` is relative to the mean squared length.

    Lu, Min, Zhao, Zhu, Huang and Yan, "Robust and Efficient Subspace Segmentation via Least Squares Regression", 2012.
    """

    method = "lsr"

    ridge: float = 0.3
    n_neighbors: int | None = None


@fields_as_parameters
class ElasticNetSubspaceClustering(SelfExpressiveClustering):
    """SSC with a little ridge, which links each point to more of its own subspace.

    You, Li, Robinson and Vidal, "Oracle Based Active Set Algorithm for Scalable Elastic Net Subspace Clustering", 2016.
    """

    method = "ensc"

    alpha: float = 50
    l1_ratio: float = 0.9


@fields_as_parameters
class MatchingPursuitSubspaceClustering(SelfExpressiveClustering):
    """Rebuild each point greedily, from at most `n_neighbors` others.

    You, Robinson and Vidal, "Scalable Sparse Subspace Clustering by Orthogonal Matching Pursuit", 2016.
    """

    method = "ssc-omp"

    n_neighbors: int = 10


@fields_as_parameters
class LowRankRepresentation(SelfExpressiveClustering):
    """Rebuild all points at once with the matrix of least nuclear norm.

    error: "rows" pays for each residual's length (LRR); "noise" for its square, which has a closed form (LRSC).

    Liu, Lin, Yan, Sun, Yu and Ma, "Robust Recovery of Subspace Structures by Low-Rank Representation", 2013.
    """

    method = "lrr"

    fidelity: float = 1.0
    error: str = "rows"


@fields_as_parameters
class KSubspaces(FlatClustering):
    """Give each point to the nearest of k flats, and refit each flat to its points.

    Bradley and Mangasarian, "k-Plane Clustering", 2000; Tseng, "Nearest q-Flat to m Points", 2000.
    """

    method = "k-subspaces"

    _: KW_ONLY
    n_starts: int = 20
    random_state: int = 0


@fields_as_parameters
class MedianKFlats(FlatClustering):
    """Like K-subspaces, but distances are not squared, so outliers pull less.

    Zhang, Szlam and Lerman, "Median K-Flats for Hybrid Linear Modeling with Many Outliers", 2009.
    """

    method = "median-k-flats"

    _: KW_ONLY
    n_starts: int = 20
    random_state: int = 0


@fields_as_parameters
class MixtureOfPPCA(FlatClustering):
    """Gaussians that are wide along a flat and thin across it. Without `subspace_dim`, each finds its own dimension.

    Tipping and Bishop, "Mixtures of Probabilistic Principal Component Analysers", 1999.
    """

    method = "mppca"

    _: KW_ONLY
    affine: bool = True
    start: str = "k-subspaces"
    n_starts: int = 20
    random_state: int = 0


@fields_as_parameters
class RansacFlats(FlatClustering):
    """Find the flat with most points within `threshold` (a share of the typical length), remove them, and repeat.

    Fischler and Bolles, "Random Sample Consensus", 1981.
    """

    method = "ransac"

    _: KW_ONLY
    threshold: float | None = None
    random_state: int = 0


@fields_as_parameters
class GeneralizedPCA(FlatClustering):
    """Fit polynomials that vanish on the data; their gradients at a point are normal to its subspace.

    Vidal, Ma and Sastry, "Generalized Principal Component Analysis", 2005.
    """

    method = "gpca"


@fields_as_parameters
class LossyCompressionClustering(FlatClustering):
    """Start from single points, and keep merging the two groups that save most bits at the given distortion.

    Ma, Derksen, Hong and Wright, "Segmentation of Multivariate Mixed Data via Lossy Data Coding and Compression", 2007.
    """

    method = "alc"

    _: KW_ONLY
    distortion: float | None = None
    random_state: int = 0


@fields_as_parameters
class LocalSubspaceAffinity(FlatClustering):
    """Fit a subspace to each point's neighbours, and link points by the principal angles between their fits.

    Yan and Pollefeys, "A General Framework for Motion Segmentation", 2006.
    """

    method = "lsa"

    _: KW_ONLY
    n_neighbors: int | None = None


@fields_as_parameters
class SpectralCurvatureClustering(FlatClustering):
    """Link two points if they lie flat with the same random tuples of other points.

    Chen and Lerman, "Spectral Curvature Clustering", 2009.
    """

    method = "scc"

    _: KW_ONLY
    random_state: int = 0


@fields_as_parameters
class SpectralLocalBestFitFlats(FlatClustering):
    """Fit a flat to the best-sized neighbourhood of each point, and link points that lie near each other's flat.

    Zhang, Szlam, Wang and Lerman, "Hybrid Linear Modeling via Local Best-Fit Flats", 2012.
    """

    method = "slbf"


@fields_as_parameters
class RobustShapeInteraction(FlatClustering):
    """Link points by a power of the cosine between their rows of the SVD's U, at the rank that cuts most clearly.

    Ji, Salzmann and Li, "Shape Interaction Matrix Revisited and Robustified", 2015.
    """

    method = "rsim"

    _: KW_ONLY
    power: float = 3.8
