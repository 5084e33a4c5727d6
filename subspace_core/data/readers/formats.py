"""Tables in workbooks, Parquet and ARFF."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow.parquet as pq
from python_calamine import CalamineWorkbook, SheetVisibleEnum
from scipy.io import arff

from subspace_core import limits
from subspace_core.data.dataset import Dataset
from subspace_core.data.options import Options
from subspace_core.data.readers.archives import open_zip
from subspace_core.data.readers.delimited import Cells, decode
from subspace_core.data.readers.failures import parsing
from subspace_core.data.readers.table import frame_dataset, table_dataset
from subspace_core.errors import InputError
from subspace_core.wording import listed, quoted, unique_names

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def _workbook(file: IO[bytes] | Path) -> tuple[CalamineWorkbook, list[str]]:
    """The workbook and its visible sheets."""
    if zipfile.is_zipfile(file):
        open_zip(file, "a workbook").close()
    if not isinstance(file, Path):
        file.seek(0)
    with parsing("a workbook"):
        book = CalamineWorkbook.from_object(file)
    return book, [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]


def _rows(book: CalamineWorkbook, name: str) -> pd.DataFrame:
    with parsing("a workbook"):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        limits.check_cells(sheet.height, sheet.width)
        rows = sheet.to_python()
    cells = [
        [
            str(int(cell)) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16 else str(cell)
            for cell in row
        ]
        for row in rows
    ]
    first = sheet.start[0] + 1 if sheet.start else 1
    return pd.DataFrame(cells, index=range(first, first + len(cells)), dtype=str)


def _fullest_first(book: CalamineWorkbook, names: list[str]) -> list[str]:
    """A cover or a sheet of notes often comes before the data."""
    with parsing("a workbook"):
        opened = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names if len(names) > 1)
        sizes = {sheet.name: sheet.height * sheet.width for sheet in opened}
    return sorted(names, key=lambda name: 3 * sizes.get(name, 0) < max(sizes.values(), default=0))


def sheets(file: IO[bytes] | Path) -> list[str]:
    names = _fullest_first(*_workbook(file))
    return names if len(names) > 1 else []


def read_workbook(content: bytes, options: Options) -> Dataset:
    book, names = _workbook(io.BytesIO(content))
    if not names or (options.part and options.part not in book.sheet_names):
        raise InputError(f"There is no such sheet; choose from {listed(map(quoted, book.sheet_names))}.")
    name = options.part or _fullest_first(book, names)[0]
    notes = (f"Read the sheet {quoted(name)}, of {len(names)}.",) * (len(names) > 1)
    return table_dataset(Cells(_rows(book, name), "\t", notes), options)


def parquet_frame(content: bytes) -> pd.DataFrame:
    with parsing("a Parquet file"):
        file = pq.ParquetFile(io.BytesIO(content))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check_cells(file.metadata.num_rows, file.metadata.num_columns)
        limits.check_unpacked(sum(group.total_byte_size for group in groups))
        return file.read().to_pandas()


def read_parquet(content: bytes, options: Options) -> Dataset:
    frame = parquet_frame(content)
    if not isinstance(frame.index, pd.RangeIndex):  # it names the rows, and must not become a feature
        name = unique_names([*map(str, frame.columns), str(frame.index.name or "row")])[-1]
        frame.insert(0, name, frame.index.map(str))
        options = replace(options, roles={name: "name", **(options.roles or {})})
    return frame_dataset(frame, options)


def read_arff(content: bytes, options: Options) -> Dataset:
    text = decode(content)
    with parsing("a dense ARFF file of numbers, categories and dates"):
        rows, header = arff.loadarff(io.StringIO(text, newline=None))
    frame = pd.DataFrame(rows)
    nominal = [name for name in header.names() if header[name][0] == "nominal"]
    frame[nominal] = frame[nominal].map(bytes.decode)
    names = {name: name.strip("'\"") for name in header.names()}
    label = options.label if options.label is not None or header.names()[-1] not in nominal else names[nominal[-1]]
    return frame_dataset(frame.rename(columns=names), replace(options, label=label))
