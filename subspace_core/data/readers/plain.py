"""Large delimited files as programs write them. The first lines decide the layout, and Arrow parses the rest."""

import io
import re
from dataclasses import replace

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from subspace_core import limits
from subspace_core.data.dataset import Dataset
from subspace_core.data.options import Options
from subspace_core.data.readers.delimited import read_cells
from subspace_core.data.readers.layout import find_layout, is_footnote
from subspace_core.data.readers.numbers import MISSING, read_numbers
from subspace_core.data.readers.table import columns_dataset
from subspace_core.errors import InputError

_LARGE = 500_000  # bytes
_HEAD = 120  # lines
_PLAIN = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE][+-]?\d+)?")
_GAPS = sorted({spell(word) for word in MISSING for spell in (str, str.upper, str.title)} | {"NaN"})


def _is_measured(cells: pd.Series) -> bool:
    """Whether the cells are plain numbers, and no codes whose spelling matters."""
    return 2 * sum(bool(_PLAIN.fullmatch(cell)) for cell in cells.tolist()) > len(cells)


def read_plain(content: bytes, options: Options) -> Dataset | None:
    """Return None for anything irregular, which is then for the cell-by-cell reader to judge."""
    lines = list(zip(range(_HEAD), io.BytesIO(content), strict=False)) if len(content) > _LARGE else []
    if len(lines) < _HEAD or options.encoding or b"\0" in lines[0][1]:
        return None
    try:
        cells = read_cells(b"".join(line for _, line in lines))
        layout = find_layout(cells.grid, options.header)
        sample = columns_dataset(layout, cells.separator, options)
    except InputError:
        return None
    body, start = layout.body, int(layout.body.index[0]) - 1
    regular = len(body) == _HEAD - start and list(body.columns) == list(range(body.shape[1]))
    if cells.separator not in ",\t" or not regular or not lines[0][1].isascii() or sample.X.shape[0] != len(body):
        return None
    limits.check_cells(content.count(b"\n"), body.shape[1])
    names = [str(place) for place in body.columns]
    headings = layout.header or [f"column {place + 1}" for place in body.columns]
    features = set(sample.feature_names)
    numeric = [heading in features and _is_measured(body[place]) for place, heading in enumerate(headings)]
    others = (body[place] for place, is_number in enumerate(numeric) if not is_number)
    if any(read_numbers(cells).mark == "," for cells in others):
        return None  # beside decimal commas, 1.234 is a thousand and more
    types = {name: pa.float64() if is_number else pa.string() for name, is_number in zip(names, numeric, strict=True)}
    try:
        table = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(column_names=names, skip_rows=start, block_size=2**20),
            csv.ParseOptions(delimiter=cells.separator, newlines_in_values=b'"' in content, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=types, null_values=_GAPS),
        )
    except pa.ArrowInvalid:
        return None
    frame = table.to_pandas(split_blocks=True)
    frame.index += start + 1
    last = [cell.strip() for cell in frame.iloc[-1].fillna("").astype(str)]
    if not any(numeric) or frame.loc[:, numeric].isna().all(axis=1).any() or is_footnote(last, len(last)):
        return None
    return columns_dataset(replace(layout, body=frame, notes=[*cells.notes, *layout.notes]), cells.separator, options)
