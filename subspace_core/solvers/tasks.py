"""Independent tasks on shared data, through joblib: on threads or processes of this machine."""

import queue
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from joblib import Parallel, delayed

from subspace_core.errors import Cancelled
from subspace_core.progress import Progress, listening, report
from subspace_core.solvers.threads import CORES, serial_blas

T = TypeVar("T")
_POLL = 0.1  # seconds


def _task(work: Callable[..., T], shared: Any, place: int, task: tuple[Any, ...], stop: Path) -> tuple[int, T]:
    """The file `stop` appears when the outcome is no longer wanted; another process can see that too."""
    looked = 0.0

    def listen(_: Progress | None) -> None:
        nonlocal looked
        if time.monotonic() - looked > _POLL:
            looked = time.monotonic()
            if stop.exists():
                raise Cancelled

    listen(None)
    with listening(listen):
        return place, work(shared, *task)


def as_done(
    work: Callable[..., T], shared: Any, tasks: Sequence[tuple[Any, ...]], stage: str, processes: bool = False
) -> Iterator[tuple[int, T]]:
    """Yield each task's place and `work(shared, *task)`, as they finish. Threads share the cache of stages."""
    outcomes: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def feed(stop: Path) -> None:  # joblib blocks while it waits, and this run must go on reporting
        try:
            parallel = Parallel(CORES, backend="loky" if processes else "threading", return_as="generator_unordered")
            for outcome in parallel(delayed(_task)(work, shared, *task, stop) for task in enumerate(tasks)):
                outcomes.put(outcome)
        except BaseException as error:
            outcomes.put(error)

    with tempfile.TemporaryDirectory() as folder, serial_blas():
        feeder = threading.Thread(target=feed, args=(stop := Path(folder, "stop"),), daemon=True)
        feeder.start()
        try:
            done = 0
            while done < len(tasks):
                report(stage, done / len(tasks))
                try:
                    outcome = outcomes.get(timeout=_POLL)
                except queue.Empty:
                    continue
                if isinstance(outcome, BaseException):
                    raise outcome
                done += 1
                yield outcome
        finally:
            stop.touch()
            feeder.join()
