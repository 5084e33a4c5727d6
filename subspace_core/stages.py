"""A run as a chain of cached stages."""

import dataclasses
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

T = TypeVar("T", covariant=True)
U = TypeVar("U")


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
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], U]) -> U:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key][0]
        value = compute()
        size = _seal(value) + 1000  # the key and the bookkeeping
        with self._lock:
            if size <= self.limit and key not in self._entries:
                self._entries[key] = value, size
                self.size += size
                while self.size > self.limit:
                    self.size -= self._entries.popitem(last=False)[1][1]
        return value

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

    def part(self, name: str) -> "Stage[Any]":
        """Return one field of the value, as a stage."""
        return Stage(getattr(self.value, name), self.key and (self.key, name))
