"""Numbers as people write them: 1,234.5 or 1.234,5, with currency signs, per cent signs and spellings of "missing"."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from subspace_core.arrays import Array

MISSING = frozenset(
    {
        "",
        "na",
        "n/a",
        "n.a.",
        "nan",
        "-nan",
        "<na>",
        "null",
        "none",
        "nil",
        "missing",
        "?",
        "-",
        "--",
        "–",
        "—",
        ".",
        "\\n",
    }
    | {"#n/a", "#na", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#null!"}
)
_DECORATION = "[$€£¥%'’ ]"
_SYNTAX = r"[+-]?(?:(?:(?:\d+|[1-9]\d{{0,2}}(?:{0}\d{{2,3}})*{0}\d{{3}})(?:{1}\d*)?|{1}\d+)(?:e[+-]?\d+)?|inf|infinity)"
_PATTERNS = {".": _SYNTAX.format(",", r"\."), ",": _SYNTAX.format(r"\.", ",")}
_ANY_NUMBER = re.compile("|".join(_PATTERNS.values()), re.ASCII)
_WITH_COMMA = re.compile(_PATTERNS[","])
_REWRITES = (
    ("−", "-"),
    (r"(\d) (\d{1,2}|\d{4,})\b", r"\1_\2"),  # a space groups digits only in threes
    (_DECORATION, ""),
    (r"^\((.+)\)$", r"-\1"),
    (r"^([\d.,]+)-$", r"-\1"),
)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def is_number(cell: str) -> bool:
    text = unicodedata.normalize("NFKC", cell).strip().lower()
    if _ANY_NUMBER.fullmatch(text):
        return True
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return bool(_ANY_NUMBER.fullmatch(text))


@dataclass(frozen=True)
class Readings:
    """A column read with a decimal point and with a decimal comma. NaN where a cell is no number that way."""

    by_mark: dict[str, Array]
    missing: Array

    def unread(self, mark: str) -> Array:
        return np.isnan(self.by_mark[mark]) & ~self.missing

    @cached_property
    def mark(self) -> str | None:
        """The decimal mark that reads more cells, if either does."""
        point, comma = self.unread(".").sum(), self.unread(",").sum()
        return None if point == comma else "." if point < comma else ","

    @property
    def differing(self) -> Array:
        """The cells that are one number with a decimal point and another with a decimal comma."""
        point, comma = self.by_mark.values()
        return np.flatnonzero((point != comma) & ~np.isnan(point) & ~np.isnan(comma))


def _read_plain(cells: pd.Series) -> Readings | None:
    """Read a column that is written as programs write numbers, which takes a fraction of the time."""
    text = pa.array(cells)
    try:
        values = pc.cast(text, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    if not pc.any(pc.match_substring(text, ".")).as_py():
        return Readings({".": values, ",": values}, np.isnan(values))
    if any("." in cell and not _WITH_COMMA.fullmatch(cell) for cell in text[:20].to_pylist()):
        return Readings({".": values, ",": np.full(len(values), np.nan)}, np.isnan(values))
    return None


def read_numbers(cells: pd.Series) -> Readings:
    if pd.api.types.is_numeric_dtype(cells):  # from a format with types
        values = cells.to_numpy(np.float64, na_value=np.nan)
        return Readings({".": values, ",": values}, np.isnan(values))
    if plain := _read_plain(cells):
        return plain
    text = cells.str.strip().str.lower()
    missing = text.isin(MISSING).to_numpy()
    scale: Any = 1.0
    if text.str.contains(r"[^\d.,e+-]|\d-$").to_numpy()[~missing].any():
        text = text.str.normalize("NFKC")
        scale = np.where(text.str.endswith("%"), 100.0, 1.0)
        for pattern, replacement in _REWRITES:
            text = text.str.replace(pattern, replacement, regex=True)
    by_mark = {}
    for mark, grouping in ((".", ","), (",", ".")):
        kept = text.where(text.str.fullmatch(_PATTERNS[mark])).str.replace(grouping, "").str.replace(mark, ".")
        by_mark[mark] = kept.astype("float64[pyarrow]").to_numpy(np.float64, na_value=np.nan) / scale
    return Readings(by_mark, missing)
