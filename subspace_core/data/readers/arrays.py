"""Named arrays, as NPZ, MATLAB and HDF5 files hold them, as a dataset."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from subspace_core import limits
from subspace_core.arrays import Array, Matrix
from subspace_core.data.dataset import Dataset
from subspace_core.data.options import Options
from subspace_core.errors import InputError
from subspace_core.wording import listed, quoted

_POINTS = ("x", "data", "features", "fea", "images", "points", "arr_0")
_LABELS = ("y", "labels", "label", "target", "gnd", "classes", "arr_1")
_SPARSE = ("data", "indices", "indptr", "shape")


def _take(arrays: dict[str, Array], names: tuple[str, ...]) -> tuple[str, Array | None]:
    """Remove and return the first array that has one of `names`, in any letter case."""
    key = next((key for name in names for key in arrays if key.lower() == name), "")
    return key, arrays.pop(key, None)


def _points(arrays: dict[str, Array], pickled: Sequence[str]) -> Matrix:
    if all(name in arrays for name in _SPARSE):
        *compressed, shape = (arrays.pop(name) for name in _SPARSE)
        layout = sparse.csc_array if str(arrays.pop("format", "")) == "csc" else sparse.csr_array
        try:
            matrix = layout(tuple(compressed), tuple(shape))
            matrix.check_format()
        except (ValueError, TypeError):
            raise InputError(
                "The sparse matrix's parts do not fit together; save it with scipy.sparse.save_npz."
            ) from None
        limits.check_cells(max(matrix.shape), 30)  # each row and column costs memory, even an empty one
        return matrix
    tables = {key.lower(): key for key, array in arrays.items() if array.ndim >= 2 and array.dtype.kind in "biuf"}
    named = [tables[name] for name in _POINTS if name in tables] or list(tables.values())
    if len(tables) == 1 or any(name in tables for name in _POINTS):
        return arrays.pop(named[0])
    if pickled and not tables:
        raise InputError(f"{quoted(pickled[0])} holds Python objects, which are unsafe to read; save it as numbers.")
    found = f"several tables ({listed(map(quoted, named))})" if named else "no table of numbers"
    raise InputError(f"The file holds {found}; save the points as an array called X, one to a row.")


def _looks_like_tracks(X: Array) -> bool:
    """In x1, y1, x2, y2, … each column is far nearer to the one two back than to the one before it."""
    if X.ndim != 2 or X.shape[1] < 10 or X.shape[1] % 2 or len(X) < 2 or not np.isfinite(X).all():
        return False
    X = X[:1000].astype(float)
    return bool(
        (2 * np.abs(X[:, 2:] - X[:, :-2]).mean(axis=0) < np.abs(X[:, 2:] - X[:, 1:-1]).mean(axis=0)).mean() > 0.9
    )


def _as_square_images(X: Array) -> Array | None:
    """Rows of side² grey levels whose pixels resemble those a line further on are images, in MATLAB's column order."""
    side, sample = math.isqrt(X.shape[1]), X[:200].astype(float)
    if side < 8 or side * side != X.shape[1] or not sample.min() >= 0:
        return None
    near, far = (np.abs(sample - np.roll(sample, by, axis=1)).mean() for by in (side, side * side // 2 + side // 2))
    return X.reshape(-1, side, side).swapaxes(1, 2) if near < 0.6 * far else None


def arrays_dataset(
    arrays: dict[str, Matrix], given: Options, pickled: Sequence[str] = (), matlab: bool = False
) -> Dataset:
    X, label = _points(arrays, pickled), given.label
    notes = [f"Left out {quoted(name)}: it holds Python objects, which are unsafe to read." for name in pickled]
    options: dict[str, Any] = {name: _take(arrays, (name,))[1] for name in ("image_shape", "feature_names")}
    kind = str(_take(arrays, ("kind",))[1]) if np.ndim(arrays.get("kind", [])) == 0 else "table"
    label_name, y = _take(dict(arrays), _LABELS if label is None else (label.lower(),))
    labels_fit_columns = y is not None and X.ndim == 2 and X.shape[0] != y.size == X.shape[1]
    if X.ndim == 2 and (given.points == "columns" or (given.points is None and labels_fit_columns)):
        X = X.T
        notes.append("Took the columns for the points.")
    plain = matlab and isinstance(X, np.ndarray) and X.ndim == 2 and options["image_shape"] is None
    if plain and (images := _as_square_images(X)) is not None:
        X = images
        notes.append("Took the rows for square images, stored column by column.")
    if X.ndim == 4 and X.shape[3] in (1, 3):
        notes += ["Turned the colour images to grey."] * (X.shape[3] == 3)
        X = X.mean(axis=3)
    if X.ndim == 3:
        options["image_shape"], X = X.shape[1:], X.reshape(len(X), math.prod(X.shape[1:]))
    if kind == "table" and options["image_shape"] is None:
        if sparse.issparse(X) and X.nnz and X.data.min() >= 0 and not (X.data % 1).any():
            kind = "text"
            notes.append("Took the sparse whole numbers for word counts.")
        elif not sparse.issparse(X) and _looks_like_tracks(X):
            kind = "tracks"
            notes.append("Took the columns for tracks: x and y in each frame.")
    if label and y is None:
        raise InputError(f"The file has no array {quoted(label)}; choose from {listed(map(quoted, arrays)) or 'none'}.")
    if y is not None:
        notes.append(f"{quoted(label_name)} holds the labels.")
    rows = X.shape[0]
    if options["feature_names"] is None and X.shape[1] != rows:
        words = (a for a in arrays.values() if a.dtype.kind == "U" and a.shape == X.shape[1:])
        options["feature_names"] = next(words, None)
    columns = {
        key: a.ravel()
        for key, a in arrays.items()
        if a.shape in ((rows,), (rows, 1)) and a.dtype.kind != "V" and not sparse.issparse(a)
    }
    meta = pd.DataFrame(columns, index=range(rows))
    return Dataset(X, y, kind, meta=meta, label_name=label_name or "label", notes=notes, **options)
