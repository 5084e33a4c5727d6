"""Where the table lies in a grid of cells: titles, header, body and footnotes."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from subspace_core.data.readers.numbers import is_missing, is_number, read_numbers
from subspace_core.errors import InputError
from subspace_core.wording import counted, listed

_SAMPLE_ROWS = 100
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    body: pd.DataFrame  # the index holds line numbers
    notes: list[str]


def _is_scale(cells: list[str]) -> bool:
    """Whether cells rise in equal whole steps, as years, wavelengths and column numbers do."""
    if len(cells) < 3 or not all(cell.isdecimal() for cell in cells):
        return False
    steps = np.diff([float(cell) for cell in cells])
    return bool(steps[0] > 0 and (steps == steps[0]).all())


def _could_be_names(numbers: list[str]) -> bool:
    """Whether numbers could head columns, beside words: they are whole, or many and in order."""
    if all(map(str.isdecimal, numbers)):
        return len(set(numbers)) == len(numbers)
    steps = np.diff(read_numbers(pd.Series(numbers)).by_mark["."])
    return len(numbers) > 5 and bool((steps > 0).all() or (steps < 0).all())


def _find_start(rows: list[list[str]]) -> tuple[int | None, int]:
    """Return the places of the header, if there is one, and of the first row of data."""
    numbers = np.array([[is_number(cell) for cell in row] for row in rows])
    blanks = np.array([[is_missing(cell) for cell in row] for row in rows])
    filled = np.array([sum(map(bool, row)) for row in rows])
    words = ~numbers & ~blanks
    lower = slice(len(rows) // 2, None)
    numeric = numbers[lower].sum(axis=0) > words[lower].sum(axis=0)
    if not numeric.any():
        numeric = numbers.any(axis=0)
    if not numeric.any():  # a table of words; its first full row is the header, unless that holds a whole text
        first = int((filled == filled.max()).argmax())
        return (first, first + 1) if max(len(cell.split()) for cell in rows[first]) < 5 else (None, first)
    wide = 2 * filled > np.median(filled[lower])
    is_data = numbers[:, numeric].sum(axis=1) > words[:, numeric].sum(axis=1)
    is_heading = ~is_data & words[:, numeric].any(axis=1) & wide
    first = int((is_data & wide).argmax())
    # "Year, 2024" above the header looks like data, so the first run of rows that is no such preamble counts.
    for place in np.flatnonzero(is_heading[: len(rows) // 2 + 1]):
        if place > first and filled[place] > filled[:place].max():
            first = int(place) + 1
    headings = np.flatnonzero(is_heading[:first])
    if len(headings):
        header = max(headings, key=lambda place: (len(set(rows[place]) - {""}), -place))
        header = next((p for p in headings[::-1] if filled[p] >= filled[header] and not _is_units(rows[p])), header)
        start = int(headings[-1]) + 1
        if start < first and not numbers[start].any() and (words[start, numeric].any() or _is_units(rows[start])):
            start += 1
        return int(header), start
    top, rest = ([c for c, use in zip(row, numeric, strict=True) if use and c] for row in (rows[first], rows[-1]))
    named_on_top = (words[first] & numeric).any() and _could_be_names([c for c in top if is_number(c)])
    # Numbered columns: whole numbers on top, and above each column of categories a word that is none of them.
    categories = [j for j in np.flatnonzero(~numeric) if 5 * len({row[j] for row in rows}) < len(rows)]
    numbered = len(set(top)) == len(top) > 2 and all(map(str.isdecimal, top)) and any(words[first, categories])
    numbered = numbered and not any(row[j] == rows[first][j] for row in rows[first + 1 :] for j in categories)
    if first + 1 < len(rows) and (named_on_top or numbered or (_is_scale(top) and not _is_scale(rest))):
        return first, first + 1
    while first and filled[first - 1] > 1 and not words[first - 1, numeric].any():
        first -= 1  # rows whose numbers are all missing
    return None, first


def _is_units(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    if all(cell[0] in "([-" for cell in cells):
        return True
    return len(set(cells)) < len(cells) and not any(map(is_missing, cells))


def is_footnote(row: list[str], usual_cells: float) -> bool:
    cells = [cell for cell in row if cell]
    if _TOTAL.fullmatch(cells[0]):
        return True
    is_name = re.fullmatch(r"\S*\w\S*", row[0])  # a lone name is a row whose measurements are all missing
    return 1 == len(cells) < usual_cells and not (is_name or is_missing(row[0]) or is_number(row[0]))


def find_layout(grid: pd.DataFrame, header_line: int | None = None) -> Layout:
    """`header_line` overrules the guess; 0 says that there is no header."""
    filled = pd.DataFrame({column: grid[column].str.strip() != "" for column in grid})
    grid = grid.loc[filled.any(axis=1), filled.any(axis=0)]
    if grid.empty:
        raise InputError("The file is empty; choose a file with one row for each point.")
    if len(grid) == 1:
        raise InputError("The file has only one row; give at least two rows of numbers, one for each point.")
    if header_line and header_line not in grid.index:
        raise InputError(f"Line {header_line} is empty or past the end; give the number of the header's line.")
    if header_line is None:
        place, start = _find_start([[cell.strip() for cell in row] for row in grid.iloc[:_SAMPLE_ROWS].to_numpy()])
    else:
        place = grid.index.get_loc(header_line) if header_line else None
        start = 0 if place is None else place + 1
    header = None if place is None else [cell.strip() for cell in grid.iloc[place]]
    stop, usual_cells = len(grid), filled.sum(axis=1)[grid.index].median()
    while stop > start and is_footnote([cell.strip() for cell in grid.iloc[stop - 1]], usual_cells):
        stop -= 1
    body = grid.iloc[start:stop]
    if header:
        again = body[body.iloc[:, 0].str.strip() == header[0]]
        body = body.drop(again.index[[[cell.strip() for cell in row] == header for row in again.to_numpy()]])
    skipped = grid.index.difference(body.index).difference([] if place is None else [grid.index[place]])
    notes = ["There is no header row."] * (header is None)
    if len(skipped):
        notes.append(f"Left out {counted(len(skipped), 'line')} of titles, totals or notes: line {listed(skipped)}.")
    used = filled.loc[body.index, grid.columns].to_numpy()
    if header and len(body):
        if header[0] and not header[-1] and all(header[:-1]) and used[:, -1].all() and body.iloc[:, 0].is_unique:
            header = ["", *header[:-1]]  # R writes no heading above its row names
        if not header[-1] and 0 < used[:, -1].mean() < 0.2:
            line = body.index[used[:, -1].argmax()]
            raise InputError(
                f"Line {line} has more cells than the header; mend it, or quote text that holds the separator."
            )
    keep = used.any(axis=0) | (np.array(header, dtype=bool) if header else False)
    return Layout(
        header and [name for name, kept in zip(header, keep, strict=True) if kept],
        body.loc[:, keep],
        notes,
    )
