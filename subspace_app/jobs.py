"""The server's one queue of runs. Equal requests share a job, and a job that nobody waits for is cancelled."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from subspace_core import Cancelled, InputError, Progress
from subspace_core.progress import Listener

_GRACE = 0.2
PATIENCE = 0.6  # seconds. A closed tab says no goodbye, so those who wait must keep asking.


class Job:
    def __init__(self) -> None:
        self.future: Future[Any] = Future()
        self.progress = Progress("Waiting for its turn", 0.0)
        self.best: Any = None  # the best answer so far
        self.started = time.monotonic()
        self.asked: dict[Hashable, float] = {}  # when each waiter last asked for it


class JobQueue:
    def __init__(self, workers: int, capacity: int) -> None:
        self._pool = ThreadPoolExecutor(workers, "job")
        self._capacity = capacity
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.Lock()

    def ask(self, waiter: Hashable, key: Hashable, work: Callable[[Listener], Any]) -> Job:
        """Return the job for `key`, starting it if need be. It is now the only one that `waiter` waits for."""
        with self._lock:
            self._forget(waiter)
            if key not in self._jobs:
                if len(self._jobs) >= self._capacity:
                    raise InputError("The server is busy with other people's runs; try again in a moment.")
                self._jobs[key] = Job()
                self._pool.submit(self._run, key, self._jobs[key], work)
            self._jobs[key].asked[waiter] = time.monotonic()
            return self._jobs[key]

    def renew(self, waiter: Hashable, job: Job, ahead: float = 0.0) -> None:
        """`ahead` is how many seconds the waiter will be too busy to ask."""
        with self._lock:
            job.asked[waiter] = time.monotonic() + ahead

    def leave(self, waiter: Hashable) -> None:
        with self._lock:
            self._forget(waiter)

    def _forget(self, waiter: Hashable) -> None:
        for job in self._jobs.values():
            job.asked.pop(waiter, None)

    def _is_unclaimed(self, job: Job) -> bool:
        with self._lock:
            return time.monotonic() - max(job.asked.values(), default=-math.inf) >= PATIENCE

    def _run(self, key: Hashable, job: Job, work: Callable[[Listener], Any]) -> None:
        def listen(progress: Progress) -> None:
            job.progress, job.best = progress, progress.best or job.best
            if self._is_unclaimed(job):
                time.sleep(_GRACE)  # a call that held the GIL may have kept its waiters from asking
                if self._is_unclaimed(job):
                    raise Cancelled

        settle: Callable[[Any], None]
        try:
            listen(Progress("Starting", 0.0))
            outcome, settle = work(listen), job.future.set_result
        except BaseException as error:
            outcome, settle = error, job.future.set_exception
        with self._lock:
            del self._jobs[key]
        settle(outcome)


QUEUE = JobQueue(workers=4, capacity=64)
