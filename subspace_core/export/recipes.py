"""A JSON recipe and a Python script that each repeat a result."""

import json
from dataclasses import dataclass, field, fields
from pathlib import Path
from pprint import pformat
from typing import Any

import numpy as np
import pandas as pd

from subspace_core.data.dataset import Dataset
from subspace_core.data.options import Options
from subspace_core.data.readers.failures import parsing
from subspace_core.data.settings import checked_recipe
from subspace_core.errors import InputError
from subspace_core.result import Result

VERSION = 1


@dataclass(frozen=True)
class Recipe:
    run: dict[str, Any]
    reading: dict[str, Any] = field(default_factory=dict)  # the options of `load`
    rows: list[list[int]] | None = None  # runs of the rows that were kept, by their first and last number

    def rows_of(self, data: Dataset) -> Dataset:
        if self.rows is None:
            return data
        fits = sum(abs(last - first) + 1 for first, last in self.rows) <= len(data)
        numbers = [number for first, last in self.rows * fits for number in range(first, last + 1)]
        if not fits or ((places := pd.Index(data.row_numbers).get_indexer(numbers)) < 0).any():
            raise InputError("The recipe keeps rows that this data does not have; give the file that it was made from.")
        return data.subset(places)


def kept_rows(data: Dataset) -> list[list[int]] | None:
    if not data.origin.get("subset"):
        return None
    numbers = data.row_numbers
    return [[int(run[0]), int(run[-1])] for run in np.split(numbers, np.flatnonzero(np.diff(numbers) != 1) + 1)]


def recipe_json(result: Result) -> str:
    source = {key: value for key, value in result.data.origin.items() if key != "subset"}
    return json.dumps(
        {"version": VERSION, "run": result.recipe, "data": source, "rows": kept_rows(result.data)}, indent=1
    )


def read_recipe(path: Path) -> Recipe:
    """Read a saved recipe, or a bare `result.recipe`."""
    if not path.is_file():
        raise InputError(f"Cannot read {path}; give the path of a recipe.")
    with parsing("a recipe", path.name):
        saved = json.loads(path.read_bytes())
        saved = saved if "run" in saved else {"version": VERSION, "run": saved, "data": {}, "rows": None}
        if saved["version"] > VERSION:
            raise InputError("The recipe was saved by a newer Subspace Explorer; upgrade to use it.")
        checked_recipe(saved["run"], "table")
        known = {"kind", *(option.name for option in fields(Options))}
        reading = {k: v for k, v in saved["data"].get("options", {}).items() if k in known and "file" in saved["data"]}
        return Recipe(saved["run"], reading, saved["rows"] and [[int(a), int(b)] for a, b in saved["rows"]])


def _call(function: str, *arguments: str, **options: Any) -> str:
    return f"{function}({', '.join([*arguments, *(f'{name}={value!r}' for name, value in options.items())])})"


def script_text(result: Result) -> str:
    """The user's names reach it only as Python literals."""
    origin, lines = result.data.origin, ["import subspace_core as sc"]
    if "sample" in origin:
        lines += ["from subspace_core.data.samples import SAMPLES", "", f"data = SAMPLES[{origin['sample']!r}].load()"]
    elif "generator" in origin:
        lines += ["", "data = " + _call("sc.generate", repr(origin["generator"]), **origin["options"])]
    else:
        loading = _call("sc.load", repr(origin.get("file", "workspace.subspace")), **origin.get("options", {}))
        lines += ["", "# Run this beside the data, or give its whole path here.", f"data = {loading}"]
    if rows := kept_rows(result.data):
        lines += [f"kept = {pformat(rows, compact=True)}  # runs of rows, by their first and last number"]
        lines += ["place = {number: row for row, number in enumerate(data.row_numbers)}"]
        lines += ["data = data.subset([place[n] for first, last in kept for n in range(first, last + 1)])"]
    lines += ["result = " + _call("sc.run", "data", **result.recipe), "print(result.measures)"]
    return "\n".join([*lines, 'sc.save(result, "result.csv")', ""])
