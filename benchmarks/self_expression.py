"""`self_expression` against SPAMS's weighted lasso on all cores: python -m benchmarks.self_expression"""

import os
from functools import partial
from pathlib import Path

import numpy as np

import subspace_core as sc
from benchmarks.peers import spams_lasso
from benchmarks.timing import fastest, peak_megabytes, table_head, table_row
from subspace_core.arrays import Array, Sparse, unit_rows
from subspace_core.data.preparation import prepare

ALPHA = 50


def union(rows: int, columns: int, dim: int, noise: float) -> Array:
    data = sc.generate("subspaces", n_points=rows // 5, ambient_dim=columns, dims=dim, noise=noise, random_state=7)
    return unit_rows(data.X)


def express_largest() -> None:
    sc.self_expression(union(10_000, 100, 5, 0.05), ALPHA)


def objective(X: Array, C: Sparse, penalties: Array) -> float:
    return float(((X - C @ X) ** 2).sum() / 2 + penalties @ np.ravel(abs(C).sum(axis=1)))


def compare(title: str, X: Array) -> None:
    peer, penalties = spams_lasso(X, ALPHA)
    theirs, C = fastest(peer)
    ours, D = fastest(partial(sc.self_expression, X, ALPHA))
    excess = objective(X, D, penalties) / objective(X, C.T, penalties) - 1
    table_row(
        title,
        "{:,} x {:,}".format(*X.shape),
        round(D.nnz / len(X)),
        ours,
        theirs,
        f"{theirs / ours:.1f}x",
        f"{excess:.0e}",
    )


def main() -> None:
    for columns in (9, 100):  # compiles both routes
        sc.self_expression(union(200, columns, 3, 0))
    print(f"Peak memory of a process that solves 10,000 x 100: {peak_megabytes(express_largest):.0f} MB\n")
    table_head("data", "shape", "neighbours", "ours, s", "SPAMS, s", "ratio", "objective, ours / theirs − 1")
    for rows in (2000, 10_000):
        for columns, dim, noise in ((9, 6, 0), (9, 3, 0.05), (100, 5, 0.05), (100, 10, 0.01), (100, 10, 0.1)):
            compare(f"5 subspaces of dimension {dim}, noise {noise}", union(rows, columns, dim, noise))
    compare("5 subspaces of dimension 9, noise 0.1", union(640, 2016, 9, 0.1))
    if (path := Path(os.environ.get("SUBSPACE_DATA", "")) / "yaleb.npz").is_file():
        for steps in ("unit", "lighting"):
            compare(f"Yale B, ten people, {steps}", prepare(sc.load(path).subset(slice(640)), steps, True).points)


if __name__ == "__main__":
    main()
