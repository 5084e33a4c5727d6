"""Each embedding against its fastest peer: python -m benchmarks.embeddings [METHOD ...]

The peer gets whichever of its solvers is fastest; one that is plainly too slow for a size is not tried there.
"""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import manifold

import subspace_core as sc
from benchmarks.peers import contest
from benchmarks.timing import fastest, peak_megabytes, table_head, table_row
from subspace_core.arrays import Array


def datasets() -> Iterator[tuple[str, Array, Array]]:
    digits = Path(os.environ.get("SUBSPACE_DATA", "")) / "mnist10k.npz"
    for rows in (2000, 10_000):
        sets = {"swiss roll": sc.generate("swiss-roll", n_points=rows, noise=0.02, random_state=5)}
        if digits.is_file():
            sets["MNIST"] = sc.load(digits).subset(slice(rows))
        for title, data in sets.items():
            yield title, data.X.copy(), np.asarray(data.y)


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
