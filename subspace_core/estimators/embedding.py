"""What the embedding estimators share."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from subspace_core.arrays import Array, check_distances
from subspace_core.errors import InputError
from subspace_core.estimators.base import MethodEstimator
from subspace_core.result import Fit
from subspace_core.stages import Stage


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


class PCA(Embedding):
    """The orthogonal axes of most variance. Also fitted: `components_`, `mean_`, `explained_variance_ratio_`."""

    method = "pca"

    def __init__(self, n_components: int = 2) -> None:
        self.n_components = n_components

    def _fit(self, X: ArrayLike, y: Any) -> Fit:
        fit = self._fit_method(X)
        self.components_, self.mean_ = fit.details["loadings"], fit.details["mean"]
        self.explained_variance_ratio_ = fit.details["variance_shares"][: self.n_components]
        return fit

    def inverse_transform(self, scores: ArrayLike) -> Array:
        """Rebuild points from their components."""
        return scores @ self.components_ + self.mean_


class ClassicalMDS(Embedding):
    """Coordinates whose inner products best match those that the distances imply (Torgerson 1952).

    With `metric="precomputed"`, X holds distances, and `transform` takes distances to the fitted points.
    """

    method = "mds"

    def __init__(self, n_components: int = 2, *, metric: str = "euclidean") -> None:
        self.n_components = n_components
        self.metric = metric

    def _fit(self, X: ArrayLike, y: Any) -> Fit:
        if self.metric not in ("euclidean", "precomputed"):
            raise InputError(f"metric cannot be {self.metric!r}; give euclidean or precomputed.")
        given = Stage(check_distances(np.asarray(X, float))) if self.metric == "precomputed" else None
        return self._fit_method(X, distances=given)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags


class LinearDiscriminantAnalysis(Embedding):
    """The axes on which the classes lie furthest apart for their spread (Fisher 1936). It uses the labels."""

    method = "lda"

    def __init__(self, n_components: int = 2, *, shrinkage: float | None = None) -> None:
        self.n_components = n_components
        self.shrinkage = shrinkage

    def _fit(self, X: ArrayLike, y: Any) -> Fit:
        if y is None:
            raise InputError("LDA requires y to be passed, but the target y is None; give the labels.")
        self.classes_, classes = np.unique(np.ravel(np.asarray(y)), return_inverse=True)
        if len(classes) != len(np.asarray(X) if not sparse.issparse(X) else classes):
            raise InputError("There are not as many labels as rows; give one for each row.")
        return self._fit_method(X, classes=Stage(classes), validate=False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class FactorAnalysis(Embedding):
    """A few common factors, plus independent noise in each column.

    Also fitted, in the data's units: `components_`, `noise_variance_`, `mean_`; and `factor_correlations_`.
    """

    method = "factor-analysis"

    def __init__(self, n_components: int = 2, rotation: str | None = None) -> None:
        self.n_components = n_components
        self.rotation = rotation

    def _fit(self, X: ArrayLike, y: Any) -> Fit:
        fit = self._fit_method(X)
        self.components_, self.mean_ = fit.details["loadings"] * fit.details["spread"], fit.details["mean"]
        self.noise_variance_ = fit.details["noise_variances"]
        self.factor_correlations_ = fit.details["factor_correlations"]
        return fit


class KernelPCA(Embedding):
    """PCA in the feature space of a centred kernel: "rbf", "polynomial", "sigmoid" or "cosine".

    Unless given, gamma is 1 / (width² x the median squared distance) for "rbf", and 1 / (width² x the mean squared
    length) for the next two.
    """

    method = "kernel-pca"

    def __init__(
        self,
        n_components: int = 2,
        *,
        kernel: str = "rbf",
        width: float = 1,
        gamma: float | None = None,
        degree: int = 3,
        coef0: float = 1,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.width = width
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0


class Isomap(Embedding):
    """Classical MDS on shortest paths through the neighbour graph.

    `n_landmarks=None` is exact, up to 20,000 points; beyond that it takes 256 landmarks and says so in `notes_`.
    """

    method = "isomap"

    def __init__(
        self, n_neighbors: int = 10, n_components: int = 2, n_landmarks: int | None = None, *, random_state: int = 0
    ) -> None:
        self.n_neighbors = n_neighbors
        self.n_components = n_components
        self.n_landmarks = n_landmarks
        self.random_state = random_state


class LocallyLinearEmbedding(Embedding):
    """Keep the weights with which each point's neighbours rebuild it."""

    method = "lle"

    def __init__(self, n_neighbors: int = 10, n_components: int = 2, *, ridge: float = 1e-3) -> None:
        self.n_neighbors = n_neighbors
        self.n_components = n_components
        self.ridge = ridge


class HessianLLE(Embedding):
    """Find the coordinates that do not bend along the manifold. Unlike Isomap, it is not distorted by holes."""

    method = "hessian-lle"

    def __init__(self, n_neighbors: int = 10, n_components: int = 2) -> None:
        self.n_neighbors = n_neighbors
        self.n_components = n_components


class LaplacianEigenmaps(Embedding):
    """Keep linked points close. A link that only one of its two points chose counts half."""

    method = "laplacian-eigenmaps"

    def __init__(self, n_neighbors: int = 10, n_components: int = 2, *, weights: str = "equal") -> None:
        self.n_neighbors = n_neighbors
        self.n_components = n_components
        self.weights = weights


class KernelLearner(Embedding):
    """`solver` is "exact" (the semidefinite program), "low-rank", or "auto", which is exact where that is quick."""

    def __init__(self, n_neighbors: int = 6, n_components: int = 2, *, solver: str = "auto") -> None:
        self.n_neighbors = n_neighbors
        self.n_components = n_components
        self.solver = solver


class MaximumVarianceUnfolding(KernelLearner):
    """Pull the points as far apart as can be, while each keeps its distance to its neighbours."""

    method = "mvu"


class MinimumVolumeEmbedding(KernelLearner):
    """Like MVU, but stretch only the axes that are shown and squeeze all others."""

    method = "mve"


class StructurePreservingEmbedding(KernelLearner):
    """Place the points so that the neighbour graph can be read back from their distances."""

    method = "spe"
