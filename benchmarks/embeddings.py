"""Each embedding against its fastest peer: python -m benchmarks.embeddings [METHOD ...]

The peer gets whichever of its solvers is fastest; one that is plainly too slow for a size is not tried there.
"""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import cluster, decomposition, discriminant_analysis, manifold

import subspace_core as sc
from benchmarks.timing import fastest, peak_megabytes, table_head, table_row
from subspace_core.arrays import Array

Work = Callable[[Array, Array], Any]


def datasets() -> Iterator[tuple[str, Array, Array]]:
    digits = Path(os.environ.get("SUBSPACE_DATA", "")) / "mnist10k.npz"
    for rows in (2000, 10_000):
        sets = {"swiss roll": sc.generate("swiss-roll", n_points=rows, noise=0.02, random_state=5)}
        if digits.is_file():
            sets["MNIST"] = sc.load(digits).subset(slice(rows))
        for title, data in sets.items():
            yield title, data.X.copy(), np.asarray(data.y)


def fitting(make: Callable[..., Any], **options: Any) -> Work:
    def work(X: Array, y: Array) -> Any:
        model = make(**options)
        return model.fit_predict(X) if "n_clusters" in options else model.fit_transform(X, y)

    return work


def solvers(make: Callable[..., Any], option: str, names: list[Any], **options: Any) -> dict[str, Work]:
    return {str(name): fitting(make, **{option: name}, **options) for name in names}


def contest(name: str, X: Array) -> tuple[Work, dict[str, Work]]:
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
    Y = sc.PCA().fit_transform(X)
    return lambda X, _: sc.trustworthiness(X, Y[: len(X)]), {"": lambda X, _: manifold.trustworthiness(X, Y)}


def quality(X: Array, outcome: Any) -> str:
    if np.ndim(outcome) == 1:
        return "–"
    return f"{sc.trustworthiness(X, outcome) if np.ndim(outcome) else outcome:.4f}"


def compare(name: str) -> None:
    for title, X, y in datasets():
        work, peers = contest(name, X)
        work(X[:500], y[:500] + np.arange(500) % 2)  # compiles
        ours, outcome = fastest(partial(work, X, y))
        runs = {}
        for solver, peer in peers.items():
            with suppress(ValueError):  # ARPACK gives up on a matrix that is exactly singular
                runs[solver] = fastest(partial(peer, X, y))
        solver = min(runs, key=lambda solver: runs[solver][0])
        theirs, their_outcome = runs[solver]
        scores = f"{quality(X, outcome)} / {quality(X, their_outcome)}"
        table_row(name, f"{title}, {len(X):,}", ours, theirs, solver, f"{theirs / ours:.1f}x", scores)


def embed_roll(name: str, rows: int, peer: bool = False) -> None:
    data = sc.generate("swiss-roll", n_points=rows)
    if peer:
        manifold.Isomap(n_neighbors=10).fit(data.X)
    else:
        sc.run(data, name)


def memory() -> None:
    table_head("swiss roll", "peak memory of the process, MB", "seconds, with start-up")
    runs = [("isomap", 10_000, peer) for peer in (False, True)]
    for name, rows, peer in [*runs, *((name, 100_000, False) for name in ("isomap", "lle", "laplacian-eigenmaps"))]:
        seconds, peak = fastest(partial(peak_megabytes, embed_roll, name, rows, peer), budget=0.1)
        table_row(f"{name}, {rows:,}" + ", scikit-learn" * peer, round(peak), seconds)
    print()


def main() -> None:
    warnings.simplefilter("ignore")
    everything = "memory isomap hessian-lle trustworthiness lle kernel-pca mds lda laplacian-eigenmaps spectral pca"
    names = sys.argv[1:] or everything.split()
    if "memory" in names:
        names.remove("memory")
        memory()
    table_head("method", "data", "ours, s", "scikit-learn, s", "its solver", "ratio", "trustworthiness, ours / theirs")
    for name in names:
        compare(name)


if __name__ == "__main__":
    main()
