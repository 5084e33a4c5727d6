"""Blocks of rows on a thread pool."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the controller finds it)
from numba import config
from threadpoolctl import ThreadpoolController

from subspace_core.progress import report

T = TypeVar("T")
CORES: int = config.NUMBA_NUM_THREADS

_lock = threading.Lock()
_holders = 0
_limit = ExitStack()
_controller = cache(ThreadpoolController)


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS on one thread. The limit is process-wide, so the first caller in sets it and the last out lifts it."""
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()


def map_blocks(work: Callable[[int, int], T], count: int, size: int, stage: str) -> list[T]:
    """Return `work(start, stop)` for each block of `size` rows, in order, reporting after each."""
    report(stage)
    if count <= size:
        return [work(0, count)]
    with serial_blas():
        pool = ThreadPoolExecutor(CORES)
        try:
            futures = [pool.submit(work, start, min(start + size, count)) for start in range(0, count, size)]
            for done, future in enumerate(futures, 1):
                future.result()
                report(stage, done / len(futures))
            return [future.result() for future in futures]
        finally:
            pool.shutdown(cancel_futures=True)
