"""Each method's fastest peers. A solver that is plainly too slow for a size is not tried there."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn import cluster, covariance, decomposition, discriminant_analysis, ensemble, manifold

import subspace_core as sc
from subspace_core.arrays import Array, unit_rows
from subspace_core.solvers.lloyd import best_kmeans

Work = Callable[[Array, Array], Any]


def fitting(make: Callable[..., Any], **options: Any) -> Work:
    def work(X: Array, y: Array) -> Any:
        model = make(**options)
        return model.fit_predict(X) if "n_clusters" in options else model.fit_transform(X, y)

    return work


def solvers(make: Callable[..., Any], option: str, names: list[Any], **options: Any) -> dict[str, Work]:
    return {str(name): fitting(make, **{option: name}, **options) for name in names}


def contest(name: str, X: Array) -> tuple[Work, dict[str, Work]] | None:
    """Our estimator and its peer's solvers, each as a function of X and y; None if the method has no peer."""
    graph: dict[str, Any] = {"n_neighbors": 10, "n_components": 2, "n_jobs": -1}
    # On digits the sparse factorisation fills in, so a dense solver can win.
    local = ["arpack"] if X.shape[1] == 3 else ["dense"] if len(X) > 2000 else ["arpack", "dense"]
    spectral = ["arpack"] if X.shape[1] == 3 else ["lobpcg"] if len(X) > 2000 else ["arpack", "lobpcg"]
    match name:
        case "isomap":
            return fitting(sc.Isomap), solvers(manifold.Isomap, "eigen_solver", ["arpack"], **graph)
        case "lle" | "hessian-lle":
            ours, variant = (sc.LocallyLinearEmbedding, "standard") if name == "lle" else (sc.HessianLLE, "hessian")
            return fitting(ours), solvers(
                manifold.LocallyLinearEmbedding, "eigen_solver", local, method=variant, **graph
            )
        case "kernel-pca":
            kernel = {"n_components": 2, "kernel": "rbf", "gamma": 0.5 / X.var(axis=0).sum()}
            return fitting(sc.KernelPCA, **kernel), solvers(
                decomposition.KernelPCA, "eigen_solver", ["arpack", "randomized"], **kernel
            )
        case "mds":
            peers = {"linear kernel PCA": fitting(decomposition.KernelPCA, n_components=2, eigen_solver="arpack")}
            return fitting(sc.ClassicalMDS), peers | (
                {"ClassicalMDS": fitting(manifold.ClassicalMDS)} if len(X) <= 2000 else {}
            )
        case "lda":
            lda = discriminant_analysis.LinearDiscriminantAnalysis
            return fitting(sc.LinearDiscriminantAnalysis), {
                "svd": fitting(lda, n_components=2),
                "eigen": fitting(lda, n_components=2, solver="eigen", shrinkage=1e-4),
            }
        case "laplacian-eigenmaps":
            return fitting(sc.LaplacianEigenmaps), solvers(
                manifold.SpectralEmbedding, "eigen_solver", spectral, **graph
            )
        case "spectral":
            options = {"n_clusters": 10, "affinity": "nearest_neighbors", "n_jobs": -1}
            return fitting(sc.SpectralClustering, n_clusters=10), solvers(
                cluster.SpectralClustering, "eigen_solver", spectral, **options
            )
        case "pca":
            return fitting(sc.PCA), solvers(
                decomposition.PCA, "svd_solver", ["covariance_eigh", "arpack", "randomized"], n_components=2
            )
        case "factor-analysis":
            return fitting(sc.FactorAnalysis), solvers(
                decomposition.FactorAnalysis, "svd_method", ["randomized", "lapack"], n_components=2
            )
        case "kmeans":
            return lambda X, _: best_kmeans(X, 4, 10, 0), {"": fitting(cluster.KMeans, n_clusters=4, n_init=10)}
        case "ssc":
            peer = spams_lasso(unit_rows(X), 50)[0]
            return lambda X, _: sc.self_expression(unit_rows(X)), {"": lambda *_: peer()}
        case "pca-outliers":
            return lambda X, _: sc.PCAOutliers().fit(X), {"": lambda X, _: covariance.MinCovDet().fit(X)}
        case "auto-outliers":
            return lambda X, _: sc.AutoOutliers().fit(X), {"": lambda X, _: ensemble.IsolationForest().fit_predict(X)}
        case "trustworthiness":
            Y = sc.PCA().fit_transform(X)
            return lambda X, _: sc.trustworthiness(X, Y[: len(X)]), {"": lambda X, _: manifold.trustworthiness(X, Y)}
    return None


def spams_lasso(X: Array, alpha: float) -> tuple[Callable[[], Any], Array]:
    """A call that solves the problems of `self_expression`, and their penalties. It is handed those for free."""
    import spams

    weights = np.abs(X @ X.T)
    np.fill_diagonal(weights, 0)
    penalties = weights.max(axis=1) / alpha
    weights[:] = penalties[:, None]
    np.fill_diagonal(weights, 1e6)
    atoms = np.asfortranarray(X.T)
    return partial(spams.lassoWeighted, atoms, atoms, weights.T, lambda1=1.0, mode=2, numThreads=-1), penalties
