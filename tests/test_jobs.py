import threading
import time

import pytest

import subspace_core as sc
from subspace_app.jobs import JobQueue


def until(event):
    def work(listen):
        while not event.wait(0.005):
            listen(sc.Progress("Working", 0.5))
        return "done"

    return work


def test_equal_requests_share_a_job_that_outlives_one_waiter():
    queue, finish = JobQueue(2, 1, 8), threading.Event()
    first, second = (queue.ask(waiter, "same", until(finish)) for waiter in "ab")
    queue.leave("a")
    time.sleep(0.05)
    finish.set()
    assert first is second and second.future.result(30) == "done"


@pytest.mark.parametrize(
    "leave", [lambda queue: queue.ask("a", "new", lambda _: 1), lambda queue: None], ids=["moved on", "gone"]
)
def test_a_job_that_nobody_waits_for_is_cancelled(leave):
    queue = JobQueue(2, 1, 8)
    job = queue.ask("a", "old", until(threading.Event()))
    leave(queue)
    assert isinstance(job.future.exception(30), sc.Cancelled)


def test_long_jobs_do_not_keep_a_short_one_waiting_and_heavy_ones_take_turns():
    queue, finish = JobQueue(1, 1, 8), threading.Event()
    long, heavy, next_heavy = jobs = [queue.ask(name, name, until(finish), name != "a") for name in "abc"]
    short = queue.ask("d", "d", lambda _: 1)
    for waiter, job in zip("abcd", [*jobs, short], strict=True):
        queue.renew(waiter, job, ahead=60)
    assert short.future.result(30) == 1
    assert [job.progress.stage for job in (long, heavy, next_heavy)] == ["Working", "Working", "Waiting for its turn"]
    finish.set()
    assert next_heavy.future.result(30) == "done"


def test_the_queue_is_bounded():
    queue, finish = JobQueue(1, 1, 1), threading.Event()
    queue.ask("a", 1, until(finish))
    with pytest.raises(sc.InputError, match="busy"):
        queue.ask("b", 2, until(finish))
    finish.set()


def test_a_waiter_that_was_only_held_up_keeps_its_job(monkeypatch):
    queue, stalled = JobQueue(1, 1, 1), threading.Event()

    def work(listen):
        stalled.wait()
        listen(sc.Progress("Working", 0.5))
        return "done"

    job = queue.ask("a", "key", work)
    monkeypatch.setattr("subspace_app.jobs.time.sleep", lambda _: queue.renew("a", job))
    job.asked["a"] -= 100
    stalled.set()
    assert job.future.result(30) == "done"
