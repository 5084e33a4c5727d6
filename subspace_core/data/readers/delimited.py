"""Delimited text as a grid of cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import pandas as pd
from charset_normalizer import from_bytes

from subspace_core import limits
from subspace_core.data.readers.numbers import is_number
from subspace_core.errors import InputError

_ENCODINGS = [
    "utf_8",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "cp1252",
]  # an open guess takes Western text for Central European
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SAMPLE_LINES = 200


@dataclass(frozen=True)
class Cells:
    grid: pd.DataFrame  # all text; the index holds line numbers
    separator: str
    notes: tuple[str, ...]


def _split(lines: list[str], separator: str) -> list[list[str]]:
    try:
        return [row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row]
    except csv.Error:  # one endless field
        return []


def _choose_separator(lines: list[str]) -> str:
    """Take the separator that splits the rows evenly and leaves the most numbers whole."""

    def merit(separator: str) -> tuple[float, ...]:
        rows = _split(lines, separator) or [[""]]
        width, agreeing = Counter(map(len, rows[len(rows) // 3 :])).most_common(1)[0]
        full = [row[:200] for row in rows if len(row) == width]
        cells = [cell for row in full[-20:] for cell in row if cell.strip()]
        splits = width > 1 and 2 * agreeing > len(rows) - len(rows) // 3
        # One column of decimal commas splits evenly too, but its header does not.
        if separator == "," and width == 2 and len(rows[0]) == 1 and all(is_number(",".join(r)) for r in full):
            splits = False
        share = sum(map(is_number, cells)) / max(len(cells), 1)
        return (separator in "\t;" and share > 0, len(full) * (share > 0.5), share) if splits else ()

    return max(_SEPARATORS, key=merit)


def decode(content: bytes, encoding: str | None = None) -> str:
    decoded = from_bytes(content, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=1.0).best()
    if decoded is None or "\0" in (text := str(decoded).lstrip("\ufeff").rstrip("\x1a")):
        raise InputError(
            f"The file is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}; save it as CSV in UTF-8."
        )
    return text


def read_cells(content: bytes, encoding: str | None = None) -> Cells:
    text = decode(content, encoding)
    stream = io.StringIO(text, newline=None)
    lines = [line.strip(" \n") for line in islice(stream, _SAMPLE_LINES)]
    declared = re.match(r'"?sep=(.)', text, re.IGNORECASE)
    separator = declared[1] if declared else _choose_separator([line for line in lines if not line.startswith("#")])
    width = max(map(len, _split(lines, separator)), default=1)
    limits.check_cells(max(text.count("\n"), text.count("\r")), width)
    stream.seek(0)
    try:
        grid = pd.read_csv(
            stream,
            sep=r"\s+" if separator == " " else separator,
            names=range(width + 1),  # one to spare, for a stray separator at the end of a line
            index_col=False,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=separator != " ",
        ).fillna("")
    except pd.errors.EmptyDataError:
        raise InputError("The file is empty; choose a file with one row for each point.") from None
    except pd.errors.ParserError as error:
        if line := re.search(r"in line (\d+)", str(error)):
            raise InputError(f"Line {line[1]} has more cells than the lines above it; mend or remove it.") from None
        raise InputError("A quotation mark is never closed; the file may be cut short, so save it again.") from None
    grid.index += 1
    notes = (f"Cells are separated by {_SEPARATORS.get(separator, separator)}.",) * (separator != ",")
    return Cells(grid.iloc[1:] if declared else grid, separator, notes)
