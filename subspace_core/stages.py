"""A run as a chain of cached stages."""

import dataclasses
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from subspace_core.progress import holding

T = TypeVar("T", covariant=True)
U = TypeVar("U")
_saved: ContextVar[dict[Hashable, float] | None] = ContextVar("saved", default=None)
_warm = ContextVar("warm", default=False)


@contextmanager
def stopwatch() -> Iterator[Callable[[], float]]:
    """Yield a clock that also counts the time that cached stages once took."""
    saved: dict[Hashable, float] = {}
    start = time.perf_counter()
    with holding(_saved, saved):
        yield lambda: time.perf_counter() - start + sum(saved.values())


def warm_starts() -> AbstractContextManager[None]:
    """Let the stages that can do so start from their last answer."""
    return holding(_warm, True)


def _seal(value: Any) -> int:
    """Make the arrays inside `value` read-only, and return their size in bytes."""
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
        return max(value.nbytes, getattr(value.base, "nbytes", 0))
    if hasattr(value, "indptr"):
        value.sum_duplicates()  # or SciPy would try it later, in place
        return _seal((value.data, value.indices, value.indptr))
    if dataclasses.is_dataclass(value):
        return _seal(vars(value))
    if isinstance(value, dict):
        return _seal(tuple(value.values()))
    if isinstance(value, tuple | list):
        return sum(map(_seal, value))
    return sys.getsizeof(value)


class Cache:
    """Holds the most recently used values, up to `limit` bytes."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.size = 0
        self._entries: OrderedDict[Hashable, tuple[Any, int, float]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], U]) -> U:
        saved = _saved.get()
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                value, _, seconds = self._entries[key]
                if saved is not None:
                    saved.setdefault(key, seconds)
                return value
        start = time.perf_counter()
        value = compute()
        if saved is not None:
            saved[key] = 0.0
        self.put(key, value, time.perf_counter() - start)
        return value

    def put(self, key: Hashable, value: Any, seconds: float = 0.0) -> None:
        size = _seal(value) + 1000  # the key and the bookkeeping
        with self._lock:
            if size <= self.limit:
                self.size += size - self._entries.pop(key, (None, 0))[1]
                self._entries[key] = value, size, seconds
                while self.size > self.limit:
                    self.size -= self._entries.popitem(last=False)[1][1]

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self.size = 0


CACHE = Cache(limit=2**30)


@dataclass(frozen=True)
class Stage(Generic[T]):
    """A value, and a key that says how it was made. With no key, as for the estimators, nothing outlives it."""

    value: T
    key: Hashable | None = None
    _made: dict[Hashable, Any] = dataclasses.field(default_factory=dict, repr=False, compare=False)

    def then(self, function: Callable[..., U], *arguments: Any) -> "Stage[U]":
        """Return `function(self.value, *arguments)`. An argument is another stage or a small hashable value."""
        values = [argument.value if isinstance(argument, Stage) else argument for argument in arguments]
        if self.key is None:
            if any(isinstance(argument, Stage) for argument in arguments):
                return Stage(function(self.value, *values))
            if (function, arguments) not in self._made:
                self._made[function, arguments] = Stage(function(self.value, *values))
            return self._made[function, arguments]
        key = (function, self.key, *(a.key if isinstance(a, Stage) else a for a in arguments))
        return Stage(CACHE.get(key, lambda: function(self.value, *values)), key)

    def then_warm(self, function: Callable[..., U], *arguments: Hashable) -> "Stage[U]":
        """Like `then`. Within `warm_starts`, `function` also gets `earlier`: what it last made of this value."""
        if self.key is None or not _warm.get():
            return self.then(function, *arguments)
        key, last = (function, self.key, *arguments), (function, self.key)
        value = CACHE.get(key, lambda: function(self.value, *arguments, earlier=CACHE.get(last, lambda: None)))
        CACHE.put(last, value)
        return Stage(value, key)

    def part(self, name: str) -> "Stage[Any]":
        """Return one field of the value, as a stage."""
        return Stage(getattr(self.value, name), self.key and (self.key, name))
