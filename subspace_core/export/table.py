"""A result as the user's own table, with columns added."""

import io

import pandas as pd

from subspace_core.arrays import Array
from subspace_core.errors import InputError
from subspace_core.result import Result
from subspace_core.wording import unique_names

# Text that a spreadsheet would run as a formula. A signed number is not such text.
_FORMULA = r"^\s*[=@+-]|^[\t\r]"
_NUMBER = r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*|-+"


def result_table(result: Result) -> pd.DataFrame:
    """One row for each row of the data: its other columns, then `cluster`, `dim1`…, `score` and `is_outlier`."""
    axes = () if result.embedding is None else result.embedding.T
    found = {"cluster": result.labels} | {f"dim{place + 1}": axis for place, axis in enumerate(axes)}
    found |= {"score": result.scores, "is_outlier": result.is_outlier}
    meta = result.data.meta
    added = pd.DataFrame({name: values for name, values in found.items() if values is not None}, index=meta.index)
    # The added columns keep their names, so that programs can rely on them.
    meta.columns = unique_names([*added.columns, *meta.columns])[added.shape[1] :]
    return pd.concat([meta, added], axis=1)


def mended_table(result: Result, values: Array) -> pd.DataFrame:
    """The data's other columns, then its features as `values` has them."""
    meta = result.data.meta
    table = pd.concat([meta, pd.DataFrame(values, index=meta.index)], axis=1)
    return table.set_axis(unique_names([*meta.columns, *result.data.feature_names]), axis=1)


def _as_text(cells: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    text = cells.astype(str)
    return text.mask(text.str.contains(_FORMULA) & ~text.str.fullmatch(_NUMBER), "'" + text)


def csv_text(table: pd.DataFrame) -> str:
    """Write CSV in which text that a spreadsheet would run has a leading apostrophe."""
    safe = pd.DataFrame({name: _as_text(table[name]) for name in table})
    # With these line ends the writer quotes a bare carriage return too, which would otherwise start a new row.
    return safe.to_csv(index=False, header=list(_as_text(pd.Series(table.columns))), lineterminator="\r\n")


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    """Columns that were kept as text, but hold plain numbers, become numbers again. Codes such as 007 stay text."""
    plain = r"(-?(0|[1-9]\d{0,14})(\.\d{1,15})?)?"
    texts = {name: table[name].astype(str) for name in table if table[name].dtype.kind not in "iufbM"}
    numbers = {n: pd.to_numeric(c) for n, c in texts.items() if c.fillna("").str.fullmatch(plain).all() and c.any()}
    return pd.DataFrame({name: (texts | numbers).get(name, table[name]) for name in table})


def parquet_bytes(table: pd.DataFrame) -> bytes:
    return _typed(table).to_parquet(index=False)


def excel_bytes(table: pd.DataFrame) -> bytes:
    """Text is written as text, never as a formula or a link."""
    from xlsxwriter import Workbook

    if len(table) >= 2**20 or table.shape[1] > 2**14:
        raise InputError("The table is larger than a sheet of Excel; save it as CSV or Parquet.")
    stream, table = io.BytesIO(), _typed(table)
    with Workbook(
        stream,
        {"in_memory": True, "nan_inf_to_errors": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd"},
    ) as book:
        sheet = book.add_worksheet("result")
        for column, name in enumerate(table):
            for row, cell in enumerate([name, *table[name].tolist()]):
                if not pd.isna(cell) and (sheet.write_string if isinstance(cell, str) else sheet.write)(
                    row, column, cell
                ):
                    raise InputError("A cell is longer than Excel allows; save the table as CSV or Parquet.")
    return stream.getvalue()
