"""The workspace file: a zip of workspace.json, X.npy or X.npz, meta.parquet and rows.parquet."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset
from subspace_core.data.options import Options
from subspace_core.data.readers.archives import open_zip
from subspace_core.data.readers.failures import parsing
from subspace_core.data.readers.formats import parquet_frame
from subspace_core.data.readers.npz import read_npy, read_npz
from subspace_core.data.settings import checked_recipe
from subspace_core.errors import InputError

SUFFIX = ".subspace"
VERSION = 1
_ABOUT = ("kind", "image_shape", "feature_names", "label_name", "notes", "name", "same_units")


@dataclass(frozen=True)
class Workspace:
    data: Dataset
    recipes: dict[str, dict[str, Any]]  # by what they yield: "embedding", "clusters", "outliers"
    selection: Array = field(default_factory=lambda: np.empty(0, int))
    left_out: Array | None = None  # the outliers that the other pages do not see


def _parquet(frame: pd.DataFrame) -> bytes:
    return frame.astype({name: str for name in frame if frame[name].dtype == object}).to_parquet(index=True)


def workspace_bytes(workspace: Workspace) -> bytes:
    data, points, stream = workspace.data, io.BytesIO(), io.BytesIO()
    about = {"version": VERSION, "data": {name: getattr(data, name) for name in _ABOUT}, "recipes": workspace.recipes}
    rows = {"y": data.y, "outliers": data.outliers, "left_out": workspace.left_out}
    rows["selected"] = np.isin(np.arange(len(data)), workspace.selection)
    (sparse.save_npz if sparse.issparse(data.X) else np.save)(points, data.X)
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("workspace.json", json.dumps(about))
        archive.writestr("X.npz" if sparse.issparse(data.X) else "X.npy", points.getvalue())
        archive.writestr("meta.parquet", _parquet(data.meta))
        archive.writestr("rows.parquet", _parquet(pd.DataFrame({k: v for k, v in rows.items() if v is not None})))
    return stream.getvalue()


def read_workspace(content: bytes) -> Workspace:
    with open_zip(io.BytesIO(content), "a workspace") as archive, parsing("a workspace"):
        about = json.loads(archive.read("workspace.json"))
        if about["version"] > VERSION:
            raise InputError("The workspace was saved by a newer Subspace Explorer; upgrade to open it.")
        name, reader = ("X.npy", read_npy) if "X.npy" in archive.namelist() else ("X.npz", read_npz)
        meta, rows = (parquet_frame(archive.read(f"{part}.parquet")) for part in ("meta", "rows"))
        y, outliers, left_out = (rows[key].to_numpy() if key in rows else None for key in ("y", "outliers", "left_out"))
        described = {key: about["data"][key] for key in _ABOUT}
        data = Dataset(reader(archive.read(name), Options()).X, y, meta=meta, outliers=outliers, **described)
        recipes = {page: checked_recipe(recipe, data.kind, page) for page, recipe in about["recipes"].items()}
        return Workspace(data, recipes, np.flatnonzero(rows["selected"]), left_out)
