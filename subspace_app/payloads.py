"""What the browser needs to know about each row, for tooltips, the table and the gallery."""

import base64
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset
from subspace_core.figures import style
from subspace_core.figures.coloring import Coloring
from subspace_core.figures.pictures import image_sheet
from subspace_core.measures import MEASURES, shown_for
from subspace_core.measures.agreement import wrong_rows
from subspace_core.result import Result

_MOST_COLUMNS = 30
_MOST_CELLS = 1_000_000


def _column(name: str, cells: pd.Series) -> dict[str, Any]:
    """A column is `naming` if it tells nearly all rows apart."""
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy(float, na_value=np.nan)
        return {"name": name, "values": values, "naming": bool(cells.is_unique and (values == values.round()).all())}
    codes, names = pd.factorize(cells.astype(str).str.slice(0, 200))
    return {"name": name, "values": codes, "names": list(names), "naming": len(names) > 0.9 * len(cells)}


def rows(data: Dataset) -> dict[str, Any]:
    meta = data.meta
    room = int(np.clip(_MOST_CELLS // len(data), 2, _MOST_COLUMNS))
    names = sorted(meta.columns, key=lambda name: name != data.label_name)[:room]
    shown = 0 if data.image_shape or sparse.issparse(data.X) else min(room, data.X.shape[1])
    content: dict[str, Any] = {
        "numbers": data.row_numbers,
        "meta": [_column(name, meta[name]) for name in names],
        "features": [{"name": data.feature_names[j], "values": data.X[:, j]} for j in range(shown)],
        "hidden": data.X.shape[1] + meta.shape[1] - shown - len(names),
    }
    if data.image_shape:
        png, tile = image_sheet(data)
        content["sheet"] = tile | {"url": "data:image/png;base64," + base64.b64encode(png).decode()}
    if data.kind == "tracks" and isinstance(data.X, np.ndarray):
        content["tracks"] = _tracks(data.X.reshape(len(data), -1, 2))
    return content


def _tracks(paths: Array) -> dict[str, Any]:
    frames = np.unique(np.linspace(0, paths.shape[1] - 1, max(_MOST_CELLS // len(paths), 2)).astype(int))
    places = paths[:, frames] - np.nanmin(paths, axis=(0, 1))
    places /= np.nanmax(places) or 1.0
    size = np.nanmax(places, axis=(0, 1)) + 1e-9
    return {"places": places.reshape(len(paths), -1).astype(np.float32), "frames": frames + 1, "size": size}


def shots(data: Dataset, groups: Array) -> list[dict[str, int]]:
    """Each run of frames in one group, with its key frame: the one nearest to the run's mean."""
    ends, found = np.r_[0, np.flatnonzero(np.diff(groups)) + 1, len(groups)], []
    for start, stop in pairwise(ends.tolist()):
        rows = np.arange(start, stop, (stop - start) // 50 + 1)
        frames = np.nan_to_num(data.X[rows].toarray() if sparse.issparse(data.X) else data.X[rows])
        found.append(
            {"start": start, "stop": stop, "key": rows[np.abs(frames - frames.mean(axis=0)).sum(axis=1).argmin()]}
        )
    return found


def groups(coloring: Coloring) -> dict[str, Any]:
    colors = [style.color(slot) for slot in coloring.slots]
    return {"title": coloring.title, "values": coloring.values, "names": coloring.names, "colors": colors}


def runs(
    rows: list[dict[str, Any]], measures: list[dict[str, float]], seconds: list[float], yields: str
) -> dict[str, Any]:
    """A table of runs. The best of each measure is marked, where the runs differ."""
    columns = []
    for name in shown_for({name for each in measures for name in each}, yields)[:7]:
        about = MEASURES[name]
        cells = [f"{each[name]:{about.format}}" if name in each else "" for each in measures]
        best = cells[np.argmax([about.better * each[name] if name in each else -np.inf for each in measures])]
        marks = [cell == best and bool(about.better) and len(set(cells)) > 1 for cell in cells]
        columns.append({"name": about.title, "help": about.help, "cells": cells, "best": marks})
    times = {"name": "Time", "help": "With nothing cached.", "cells": [f"{each:.2f} s" for each in seconds]}
    return {"rows": rows, "columns": [*columns, times]}


def points(data: Dataset, coloring: Coloring, result: Result | None) -> dict[str, Any]:
    content: dict[str, Any] = {"coloring": groups(coloring), "columns": []}
    if result is None:
        return content
    if result.labels is not None:
        content["columns"].append({"name": "cluster", "values": result.labels})
        content["wrong"] = wrong_rows(data.classes[0], result.labels)
    if result.scores is not None and result.is_outlier is not None:
        content["columns"].append({"name": "score", "values": result.scores.round(3)})
        content["columns"].append({"name": "outlier", "values": result.is_outlier, "names": ["no", "yes"]})
        content["ranking"] = np.argsort(-result.scores, kind="stable")
    if result.embedding is not None:
        axes = result.embedding[:, :3].astype(np.float32).T
        content["axes"] = [{"name": f"dim{place + 1}", "values": axis} for place, axis in enumerate(axes)]
    return content
