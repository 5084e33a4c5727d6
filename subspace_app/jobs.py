"""The server's one queue of runs. Equal requests share a job, and a job that nobody waits for is cancelled.

A job needs one of a few places to start, and gives it up after a moment, so that long jobs never keep short ones
waiting. Those that need much time or memory take turns in a lane of their own.
"""

import math
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any

from subspace_core import Cancelled, InputError, Progress
from subspace_core.progress import Listener

_GRACE = 0.15
PATIENCE = 0.5  # seconds. A closed tab says no goodbye, so those who wait must keep asking.
_MOMENT = 1.5


class Job:
    def __init__(self, is_heavy: bool) -> None:
        self.future: Future[Any] = Future()
        self.progress = Progress("Waiting for its turn", 0.0)
        self.best: Any = None  # the best answer so far
        self.started = time.monotonic()
        self.is_heavy = is_heavy
        self.placed_until = 0.0
        self.asked: dict[Hashable, float] = {}  # when each waiter last asked for it


class JobQueue:
    def __init__(self, places: int, heavy_places: int, capacity: int) -> None:
        self._places = {False: places, True: heavy_places}
        self._capacity = capacity
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.Condition()

    def ask(self, waiter: Hashable, key: Hashable, work: Callable[[Listener], Any], is_heavy: bool = False) -> Job:
        """Return the job for `key`, starting it if need be. It is now the only one that `waiter` waits for."""
        with self._lock:
            self._forget(waiter)
            if key not in self._jobs:
                if len(self._jobs) >= self._capacity:
                    raise InputError("The server is busy with other people's runs; try again in a moment.")
                self._jobs[key] = Job(is_heavy)
                threading.Thread(target=self._run, args=(key, self._jobs[key], work), daemon=True).start()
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

    def _takes_place(self, job: Job) -> bool:
        """Wait a little for a place. The jobs of one lane get theirs in the order in which they came."""
        with self._lock:
            now, lane = time.monotonic(), [each for each in self._jobs.values() if each.is_heavy == job.is_heavy]
            ahead = sum(each.placed_until > now or not each.placed_until for each in lane[: lane.index(job)])
            if ahead >= self._places[job.is_heavy]:
                self._lock.wait(0.1)
                return False
            job.placed_until = math.inf if job.is_heavy else now + _MOMENT
            return True

    def _run(self, key: Hashable, job: Job, work: Callable[[Listener], Any]) -> None:
        def listen(progress: Progress) -> None:
            job.progress, job.best = progress, progress.best or job.best
            if self._is_unclaimed(job):
                time.sleep(_GRACE)  # a call that held the GIL may have kept its waiters from asking
                if self._is_unclaimed(job):
                    raise Cancelled

        settle: Callable[[Any], None]
        try:
            while not self._takes_place(job):
                listen(job.progress)
            listen(Progress("Starting", 0.0))
            outcome, settle = work(listen), job.future.set_result
        except BaseException as error:
            outcome, settle = error, job.future.set_exception
        with self._lock:
            del self._jobs[key]
            self._lock.notify_all()
        settle(outcome)


QUEUE = JobQueue(places=4, heavy_places=2, capacity=64)
