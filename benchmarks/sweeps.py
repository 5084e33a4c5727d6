"""Twenty values of SSC's alpha against one fit at the largest: python -m benchmarks.sweeps"""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import subspace_core as sc
from benchmarks.timing import fastest, table_head, table_row
from subspace_core.parameters import ALPHA
from subspace_core.stages import CACHE
from subspace_core.tuning.sweep import spaced_values


def uncached(work: Callable[[], object]) -> float:
    return fastest(lambda: (CACHE.clear(), work()), budget=4)[0]


def measure(title: str, data: sc.Dataset) -> None:
    alphas, cells = spaced_values(ALPHA, 20), []
    for count in (len(data.classes[1]), None):
        one = uncached(partial(sc.run, data, "ssc", alpha=alphas[-1], n_clusters=count))
        swept = uncached(partial(sc.sweep, data, "ssc", {"alpha": alphas}, n_clusters=count))
        cells.append(f"{swept / one:.1f} ({swept:.1f} s)")
    table_row(title, *cells)


def main() -> None:
    table_head("data", "the sweep in fits, with the number of clusters given", "with it estimated")
    measure("500 x 30", sc.generate("subspaces"))
    measure("2,000 x 9", sc.generate("subspaces", ambient_dim=9, dims=3, n_points=400))
    measure("2,000 x 100", sc.generate("subspaces", ambient_dim=100, dims=5, n_points=400))
    measure("5,000 x 100", sc.generate("subspaces", ambient_dim=100, dims=5, n_points=1000))
    if (path := Path(os.environ.get("SUBSPACE_DATA", "")) / "yaleb.npz").is_file():
        faces = sc.load(path)
        measure("Yale B, ten people", faces.subset(faces.y < 10))


if __name__ == "__main__":
    main()
