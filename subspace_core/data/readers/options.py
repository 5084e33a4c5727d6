"""What the readers are given."""

from collections.abc import Callable
from dataclasses import dataclass

from subspace_core.errors import InputError

File = tuple[str, Callable[[], bytes]]  # its path inside the folder or archive, and a way to get its content


@dataclass(frozen=True)
class Options:
    """The user's choices in place of a reader's guesses; see `load`."""

    label: str | None = None
    part: str | None = None
    points: str | None = None

    def __post_init__(self) -> None:
        if self.points not in (None, "rows", "columns"):
            raise InputError(f"points cannot be {self.points!r}; give rows or columns.")
