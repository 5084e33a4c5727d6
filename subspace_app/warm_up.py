"""Import, and work out the opening picture, while the browser is still starting; compile once that is shown."""

import gc
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import subspace_core as sc

_COMMON = "ssc", "pca", "isomap", "smce", "auto-cluster", "auto-outliers"  # between them they use the common kernels
_opening = threading.Lock()
_shown = threading.Event()


def _warm_up() -> None:
    gc.disable()  # imports make many objects and little garbage
    interval = sys.getswitchinterval()
    sys.setswitchinterval(interval / 10)  # or each step of each of the browser's requests waits that long for the GIL
    try:
        from subspace_core.solvers.kernels import interpreting

        with interpreting():
            sc.run(sc.generate("three-subspaces"), "ssc")
        import_module("subspace_app.workbench")
    finally:
        sys.setswitchinterval(interval)
        gc.freeze()
        gc.enable()
        _opening.release()
    _shown.wait()
    time.sleep(1)  # the browser is still fetching its scripts from this server
    sc.run(sc.generate("three-subspaces"), "ssc", alpha=40)
    wide = sc.generate("subspaces", ambient_dim=40, n_points=8)
    for method in _COMMON:
        sc.run(wide, method)
    sc.run(wide, "ssc", affine=True)


def wait_for_opening() -> None:
    """A page calls this first, or it would repeat that work, and compile for it."""
    with _opening:
        pass


def page_is_shown() -> None:
    _shown.set()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    _opening.acquire()
    threading.Thread(target=_warm_up, daemon=True).start()
    yield
