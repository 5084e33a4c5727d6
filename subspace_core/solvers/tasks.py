"""Independent tasks on shared data, through joblib: on this machine, or on a Dask cluster."""

import queue
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar

from joblib import Parallel, delayed

from subspace_core.errors import Cancelled, InputError
from subspace_core.progress import Progress, listening, report
from subspace_core.solvers.threads import CORES, keep_scratch, map_blocks, serial_blas

T = TypeVar("T")
_POLL = 0.1  # seconds
_FEW_ROWS = 5000  # their blocks are done before joblib has started
_clients: list[Any] = []


@contextmanager
def on_cluster(scheduler: str) -> Iterator[None]:
    """Within this, all threads send sweeps, experiments and SSC's blocks to the Dask cluster at that address."""
    if not find_spec("distributed"):
        raise InputError('Dask is an optional extra; add it with: pip install "dask[distributed]"')
    from distributed import Client

    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {scheduler}; give its address as tcp://HOST:PORT.") from None
    with client:
        _clients.append(client)
        try:
            yield
        finally:
            _clients.remove(client)


def _task(work: Callable[..., T], fetch: Callable[[], Any], place: int, task: Any, stop: Path) -> tuple[int, T] | None:
    """The file `stop` appears when the outcome is no longer wanted; another process can see that too."""
    looked = 0.0

    def listen(_: Progress | None) -> None:
        nonlocal looked
        if time.monotonic() - looked > _POLL:
            looked = time.monotonic()
            if stop.exists():
                raise Cancelled

    with listening(listen), suppress(Cancelled):  # on an error joblib would end the processes, which others share
        listen(None)
        return place, work(fetch(), *task)
    return None


def _same(value: T) -> T:
    return value


@contextmanager
def _workers(shared: Any, processes: bool, in_turn: bool) -> Iterator[tuple[Parallel, Callable[[], Any]]]:
    """Yield the pool, and what its tasks call to get `shared`."""
    if _clients:
        from subspace_core.solvers.remote import delivered

        with delivered(_clients[-1], shared) as receipt:
            yield Parallel(-1, return_as="generator_unordered", batch_size=1), receipt.collect
    else:
        backend = "loky" if processes else "threading"
        yield Parallel(1 if in_turn else CORES, backend, return_as="generator_unordered"), partial(_same, shared)


def as_done(
    work: Callable[..., T],
    shared: Any,
    tasks: Sequence[tuple[Any, ...]],
    stage: str,
    *,
    processes: bool = False,
    in_turn: bool = False,
) -> Iterator[tuple[int, T]]:
    """Yield each task's place and `work(shared, *task)`, as they finish.

    On this machine they run on threads, which share the cache of stages, or on `processes`, or `in_turn`.
    """
    outcomes: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def feed(stop: Path) -> None:  # joblib blocks while it waits, and this run must go on reporting
        try:
            with _workers(shared, processes, in_turn) as (parallel, fetch):
                wanted = takewhile(lambda _: not stop.exists(), enumerate(tasks))
                for outcome in parallel(delayed(_task)(work, fetch, *task, stop) for task in wanted):
                    outcomes.put(outcome)
        except BaseException as error:
            outcomes.put(error)

    with tempfile.TemporaryDirectory() as folder, nullcontext() if in_turn else serial_blas():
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


def _run_of_blocks(work: Callable[[int, int], T], starts: range, count: int) -> list[T]:
    keep_scratch()
    with serial_blas():
        return [work(start, min(start + starts.step, count)) for start in starts]


def spread_blocks(work: Callable[[int, int], T], count: int, size: int, stage: str) -> list[T]:
    """Like `map_blocks`. If there are many, runs of them become tasks, and `work` goes to each worker once."""
    if count <= _FEW_ROWS:
        return map_blocks(work, count, size, stage)
    starts = range(0, count, size)
    step = len(starts) // 48 + 1
    tasks = [(starts[first : first + step], count) for first in range(0, len(starts), step)]
    runs = dict(as_done(_run_of_blocks, work, tasks, stage))
    return [outcome for place in range(len(tasks)) for outcome in runs[place]]
