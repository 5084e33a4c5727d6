"""Progress reports, which are also the moments at which a run can be cancelled."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Progress:
    """What a run is doing, and the share of that stage that is done."""

    stage: str
    fraction: float
    best: Any = None  # a Result, or a Sweep, in the reports that bring a better answer than any before


_SLICE = 0.05  # seconds
Listener = Callable[[Progress], object]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def holding(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    """Give a setting of the current run this value for a while."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def listening(listener: Listener | None) -> AbstractContextManager[None]:
    """With no listener, the one around it goes on listening."""
    return holding(_listener, listener or _listener.get())


def listen_on_this_thread(listener: Listener) -> None:
    _listener.set(listener)


def report(stage: str, fraction: float = 0.0, best: Any = None) -> None:
    """Tell the current run's listener, which may raise `Cancelled`."""
    if listener := _listener.get():
        listener(Progress(stage, fraction, best))


def reporting(stage: str, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """`function`, with a report before each call, so that a library's loop over it can be cancelled."""

    def call(argument: Any) -> Any:
        report(stage)
        return function(argument)

    return call


def within(stage: str, fraction: float) -> AbstractContextManager[None]:
    """Report the many short stages inside as this one."""
    outer = _listener.get()
    return listening(outer and (lambda _: outer(Progress(stage, fraction))))


class Pace:
    """Cuts work whose cost for each item is not known into slices short enough to cancel between."""

    def __init__(self, stage: str) -> None:
        self.stage, self.step = stage, 8

    def slices(self, count: int) -> Iterator[slice]:
        start = 0
        while start < count:
            report(self.stage)
            began, stop = time.monotonic(), min(start + self.step, count)
            yield slice(start, stop)
            self.step = int(min((stop - start) * _SLICE / (time.monotonic() - began + 1e-4), 4096)) + 1
            start = stop


def is_listening() -> bool:
    return _listener.get() is not None
