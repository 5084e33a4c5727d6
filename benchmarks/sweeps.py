"""Twenty values of SSC's alpha against one fit at the largest: python -m benchmarks.sweeps"""

import os
from collections.abc import Callable
from pathlib import Path

import subspace_core as sc
from benchmarks.timing import fastest, table_head, table_row
from subspace_core.parameters import ALPHA
from subspace_core.stages import CACHE
from subspace_core.tuning.sweep import spaced_values


def uncached(work: Callable[[], object]) -> float:
    return fastest(lambda: (CACHE.clear(), work()), budget=4)[0]


def measure(title: str, data: sc.Dataset, **settings: str) -> None:
    alphas = spaced_values(ALPHA, 20)
    one = uncached(lambda: sc.run(data, "ssc", alpha=alphas[-1], **settings))
    swept = uncached(lambda: sc.sweep(data, "ssc", {"alpha": alphas}, **settings))
    table_row(title, one, swept, f"{swept / one:.1f}")


def main() -> None:
    table_head("data", "one fit, s", "sweep, s", "in fits")
    measure("500 x 30", sc.generate("subspaces"))
    measure("2,000 x 9", sc.generate("subspaces", ambient_dim=9, dims=3, n_points=400))
    measure("2,000 x 100", sc.generate("subspaces", ambient_dim=100, dims=5, n_points=400))
    measure("10,000 x 100", sc.generate("subspaces", ambient_dim=100, dims=5, n_points=2000))
    if (path := Path(os.environ.get("SUBSPACE_DATA", "")) / "yaleb.npz").is_file():
        faces = sc.load(path)
        measure("Yale B, ten people", faces.subset(faces.y < 10))


if __name__ == "__main__":
    main()
