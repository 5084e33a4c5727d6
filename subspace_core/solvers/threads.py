"""Blocks of rows on a thread pool."""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the controller finds it)
from numba import config
from threadpoolctl import ThreadpoolController

from subspace_core.arrays import Array
from subspace_core.errors import Cancelled
from subspace_core.progress import Progress, listen_on_this_thread, report

T = TypeVar("T")
CORES: int = config.NUMBA_NUM_THREADS

_worker = threading.local()
_controller = cache(ThreadpoolController)


def _limit_blas() -> AbstractContextManager[object]:
    return _controller().limit(limits=1, user_api="blas")


class _Keeper(threading.Thread):
    """Holds the limit while anyone needs it: threadpoolctl lets only the thread that set a limit lift it."""

    lock = threading.Lock()
    current: "_Keeper | None" = None

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.users = 0
        self.ready, self.done = threading.Event(), threading.Event()

    def run(self) -> None:
        try:
            with _limit_blas():
                self.ready.set()
                self.done.wait()
        finally:
            self.ready.set()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS on one thread. The limit is process-wide, so the first caller in sets it and the last out lifts it."""
    with _Keeper.lock:
        keeper = _Keeper.current = _Keeper.current or _Keeper()
        if not keeper.users:
            keeper.start()
            keeper.ready.wait()
        keeper.users += 1
    try:
        yield
    finally:
        with _Keeper.lock:
            keeper.users -= 1
            if not keeper.users:
                _Keeper.current = None
                keeper.done.set()
                keeper.join()


def scratch(name: str, shape: tuple[int, ...], dtype: type) -> Array:
    """An uninitialised array that a pool's thread reuses from block to block, since fresh pages are slow to touch."""
    arrays, size = getattr(_worker, "arrays", {}), math.prod(shape)
    if name not in arrays or len(arrays[name]) < size or arrays[name].dtype != dtype:
        spare: Array = np.empty(size + 64, dtype)
        arrays[name] = spare[-spare.ctypes.data % 64 // spare.itemsize :]  # starts on a cache line
    return arrays[name][:size].reshape(shape)


def keep_scratch() -> None:
    """For a pool's thread: let `scratch` keep its arrays for as long as the thread lives."""
    vars(_worker).setdefault("arrays", {})


def _start_worker(abandoned: threading.Event) -> None:
    def stop_if_abandoned(_: Progress) -> None:
        if abandoned.is_set():
            raise Cancelled

    listen_on_this_thread(stop_if_abandoned)  # so that a long block ends at its next report
    keep_scratch()
    _limit_blas()  # with MKL, each thread has a limit of its own


def map_blocks(work: Callable[[int, int], T], count: int, size: int, stage: str) -> list[T]:
    """Return `work(start, stop)` for each block of `size` rows, in order, reporting after each."""
    report(stage)
    if count <= size:
        return [work(0, count)]
    with serial_blas():
        abandoned = threading.Event()
        pool = ThreadPoolExecutor(CORES, initializer=_start_worker, initargs=(abandoned,))
        try:
            futures = [pool.submit(work, start, min(start + size, count)) for start in range(0, count, size)]
            for done, future in enumerate(futures, 1):
                while not wait([future], 0.1).done:
                    report(stage, (done - 1) / len(futures))
                future.result()
                report(stage, done / len(futures))
            return [future.result() for future in futures]
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)
