"""Progress reports, which are also the moments at which a run can be cancelled."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subspace_core.result import Result


@dataclass(frozen=True)
class Progress:
    """What a run is doing, and the share of that stage that is done."""

    stage: str
    fraction: float
    best: "Result | None" = None  # set in the reports that bring a better answer than any before


Listener = Callable[[Progress], object]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def listen_on_this_thread(listener: Listener) -> None:
    _listener.set(listener)


def report(stage: str, fraction: float = 0.0) -> None:
    """Tell the current run's listener, which may raise `Cancelled`."""
    if listener := _listener.get():
        listener(Progress(stage, fraction))


def within(stage: str, fraction: float) -> AbstractContextManager[None]:
    """Report the many short stages inside as this one."""
    outer = _listener.get()
    return listening(outer and (lambda _: outer(Progress(stage, fraction))))


def is_listening() -> bool:
    return _listener.get() is not None
