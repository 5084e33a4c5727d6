"""A result as a file, in the format that its ending names."""

import io
import os
from pathlib import Path

from scipy import sparse

from subspace_core.arrays import Array
from subspace_core.data.readers.workspace import SUFFIX, Workspace, workspace_bytes
from subspace_core.errors import InputError
from subspace_core.export.files import write_whole
from subspace_core.export.recipes import recipe_json, script_text
from subspace_core.export.table import csv_text, excel_bytes, parquet_bytes, result_table
from subspace_core.result import Result


def content_of(result: Result, suffix: str, rows: Array | None = None) -> bytes:
    """An unknown ending gives CSV. `rows` limits a table to a selection."""
    match suffix.lower():
        case ".json":
            return recipe_json(result).encode()
        case ".py":
            return script_text(result).encode()
        case ".html":
            from subspace_core.export.report import report_html  # brings in plotly

            return report_html(result).encode()
        case ".npz":
            if result.affinity is None:
                raise InputError(f"{result.method.id} makes no affinity; save the result as a table.")
            sparse.save_npz(stream := io.BytesIO(), result.affinity)
            return stream.getvalue()
        case ending if ending == SUFFIX:
            return workspace_bytes(Workspace(result.data, {result.method.yields[0]: result.recipe}))
    table = result_table(result) if rows is None else result_table(result).iloc[rows]
    writer = {".xlsx": excel_bytes, ".parquet": parquet_bytes}.get(suffix.lower())
    return writer(table) if writer else csv_text(table).encode()


def save(result: Result, path: str | os.PathLike[str]) -> None:
    """Write a table (.csv, .xlsx, .parquet), the affinity (.npz), a report (.html), a script (.py), a recipe (.json)
    or a workspace (.subspace)."""
    write_whole(Path(path), content_of(result, Path(path).suffix))
