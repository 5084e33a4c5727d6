"""What the readers are given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from subspace_core.errors import InputError

File = tuple[str, Callable[[], bytes]]  # its path inside the folder or archive, and a way to get its content


ROLES = ("feature", "label", "name", "text", "ignored")
CHOICES = {
    "points": ("rows", "columns"),
    "missing": ("mean", "median", "zero", "drop"),
    "categories": ("aside", "indicators"),
    "encoding": ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gb18030", "euc_kr"),
}


@dataclass(frozen=True)
class Options:
    """The user's choices in place of a reader's guesses; see `load`."""

    label: str | None = None
    part: str | None = None
    points: str | None = None
    header: int | None = None
    encoding: str | None = None
    missing: str | None = None
    categories: str | None = None
    roles: Mapping[str, str] | None = None

    def __post_init__(self) -> None:
        chosen = [(name, getattr(self, name), allowed) for name, allowed in CHOICES.items()]
        for name, value, allowed in chosen + [("A role", role, ROLES) for role in (self.roles or {}).values()]:
            if value not in (None, *allowed):
                raise InputError(f"{name} cannot be {value!r}; give one of {', '.join(allowed)}.")
        if self.header is not None and (not isinstance(self.header, int) or self.header < 0):
            raise InputError(f"header cannot be {self.header!r}; give its line's number, or 0 if there is none.")
