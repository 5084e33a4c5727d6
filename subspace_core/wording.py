"""Small pieces of the sentences that users read."""

import re
from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], most: int = 6) -> str:
    """Join items as in "a, b and c", cutting a long list short."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(text: object) -> str:
    """Quote a name or cell from the user's file, on one line."""
    line = " ".join(str(text).split())
    return f"“{line if len(line) <= 40 else line[:39] + '…'}”"


def name_columns(places: Iterable[int], names: tuple[str, ...]) -> str:
    """Without names, columns are given by their index."""
    return listed(quoted(names[place]) if names else f"column {place}" for place in places)


def natural_key(text: str) -> list[str]:
    """Sorts "s2" before "S10"."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", text.casefold())]


def unique_names(names: Iterable[str]) -> list[str]:
    """Number the repeats, as in "call", "call (2)"."""
    taken: dict[str, int] = {}
    for name in names:
        unique = name
        while unique in taken:
            taken[name] += 1
            unique = f"{name} ({taken[name]})"
        taken[unique] = 1
    return list(taken)
