"""Long library calls that never report, run in a process that can be ended."""

from collections.abc import Callable
from concurrent.futures import wait
from queue import Empty, Full, Queue
from typing import Any, TypeVar

from joblib.externals.loky import ProcessPoolExecutor

from subspace_core.progress import is_listening, report

T = TypeVar("T")
_idle: Queue[ProcessPoolExecutor] = Queue(1)  # one is kept, with its imports done and its code compiled


def call_apart(stage: str, function: Callable[..., T], *arguments: Any) -> T:
    if not is_listening():  # then nobody can cancel
        return function(*arguments)
    try:
        process = _idle.get_nowait()
    except Empty:
        process = ProcessPoolExecutor(1, timeout=300)
    try:
        future = process.submit(function, *arguments)
        while not wait([future], 0.05).done:
            report(stage)
        outcome = future.result()
    except BaseException:
        process.shutdown(wait=False, kill_workers=True)
        raise
    try:
        _idle.put_nowait(process)
    except Full:
        process.shutdown(wait=False)
    return outcome
