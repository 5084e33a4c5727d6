"""Import and compile in the background while the browser is still starting."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import subspace_core as sc


def _warm_up() -> None:
    sc.run(sc.generate("three-subspaces"), "ssc")
    wide = sc.generate("subspaces", ambient_dim=40, n_points=8)
    for method in (
        "pca",
        "ssc",
        "isomap",
        "smce",
        "auto-cluster",
        "auto-outliers",
    ):  # between them they use the common kernels
        sc.run(wide, method)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    threading.Thread(target=_warm_up, daemon=True).start()
    yield
