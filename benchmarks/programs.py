"""Factor analysis, SMCE and MVU against their peers: python -m benchmarks.programs"""

import warnings
from functools import partial

import numpy as np
from scipy.stats import multivariate_normal
from sklearn.decomposition import FactorAnalysis

import subspace_core as sc
from benchmarks.embeddings import datasets
from benchmarks.timing import fastest, table_head, table_row
from subspace_core.arrays import Array
from subspace_core.solvers.affine_lasso import affine_coefficients
from subspace_core.solvers.neighbors import nearest_neighbors
from tests import references


def row(method: str, data: str, ours: float, peer: str, theirs: float, quality: str) -> None:
    table_row(method, data, ours, peer, theirs, f"{theirs / ours:.0f}x", quality)


def factor_analysis() -> None:
    rng = np.random.default_rng(3)
    X = rng.normal(size=(20_000, 10)) @ rng.normal(size=(10, 500)) + rng.normal(size=(20_000, 500)) * rng.uniform(
        0.5, 3, 500
    )
    ours, model = fastest(lambda: sc.FactorAnalysis(10).fit(X))
    peers = (fastest(partial(FactorAnalysis(10, svd_method=method).fit, X)) for method in ("randomized", "lapack"))
    theirs, peer = min(peers, key=lambda run: run[0])
    fits = [
        multivariate_normal(m.mean_, m.components_.T @ m.components_ + np.diag(m.noise_variance_)).logpdf(X).mean()
        for m in (model, peer)
    ]
    row(
        "factor-analysis",
        "20,000 x 500, 10 factors",
        ours,
        "scikit-learn",
        theirs,
        "log-likelihood {:.5f} / {:.5f}".format(*fits),
    )


def smce(title: str, X: Array) -> None:
    """Our whole fit, with its clusters and embeddings, against the peer's coefficients alone."""
    sc.SparseManifoldClustering().fit(X[:100])
    ours, _ = fastest(lambda: sc.SparseManifoldClustering(2).fit(X))
    theirs, peer = fastest(lambda: [references.smce_admm(*program) for program in references.smce_programs(X, 10)])
    programs = list(references.smce_programs(X, 10))
    costs = [
        np.mean(
            [penalties @ np.abs(c) + np.sum((c @ Z) ** 2) / 2 for (Z, penalties), c in zip(programs, C, strict=True)]
        )
        for C in (affine_coefficients(X, nearest_neighbors(X, 49), 10), peer)
    ]
    row("smce", f"{title}, 2,000", ours, "ADMM in NumPy", theirs, "objective {:.6f} / {:.6f}".format(*costs))


def mvu(title: str, X: Array, n_neighbors: int) -> None:
    ours, model = fastest(lambda: sc.MaximumVarianceUnfolding(n_neighbors).fit(X))
    theirs, trace = fastest(partial(references.unfold, X, n_neighbors, solver="SCS", eps=1e-4, time_limit_secs=120))
    row(
        "mvu",
        f"{title}, 200, {n_neighbors} neighbours",
        ours,
        "cvxpy with SCS",
        theirs,
        f"trace {model.details_['trace']:.5g} / {trace:.5g}",
    )


def main() -> None:
    warnings.simplefilter("ignore")
    table_head("method", "data", "ours, s", "peer", "peer, s", "ratio", "ours / theirs")
    factor_analysis()
    for title, X, _ in datasets():
        if len(X) == 2000:
            smce(title, X)
            mvu(title, X[:200], 4 if X.shape[1] == 3 else 6)  # in 3D, SCS gets closer with a looser frame


if __name__ == "__main__":
    main()
