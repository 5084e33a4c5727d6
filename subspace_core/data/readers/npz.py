"""NumPy's NPZ archives. Nothing is unpickled."""

import io
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
from scipy import sparse

from subspace_core import limits
from subspace_core.arrays import Array, Matrix
from subspace_core.data.dataset import Dataset
from subspace_core.errors import InputError
from subspace_core.wording import listed, quoted

_POINTS = ("x", "data", "features", "fea", "images", "points", "arr_0")
_LABELS = ("y", "labels", "label", "target", "gnd", "classes", "arr_1")
_SPARSE = ("data", "indices", "indptr", "shape")


@contextmanager
def _opened(file: IO[bytes] | Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError, RuntimeError):
        raise InputError("The file is cut short or is not an NPZ archive; save it again with numpy.savez.") from None


def parts(file: IO[bytes] | Path) -> list[str]:
    """The names of the datasets in an archive that holds several, as "name/X"."""
    with _opened(file) as archive:
        return sorted({name.rpartition("/")[0] for name in archive.namelist()} - {""})


def _arrays(content: bytes, part: str | None) -> tuple[dict[str, Array], list[str]]:
    """Return the arrays, and the names of those that hold pickled objects."""
    names = parts(io.BytesIO(content))
    if (names or part) and part not in names:
        remedy = f"choose the part: {listed(names)}" if names else "leave the part out"
        raise InputError(f"The file holds {len(names) or 1} dataset{'s' * (len(names) > 1)}; {remedy}.")
    arrays, pickled, size = {}, [], 0
    with _opened(io.BytesIO(content)) as archive:
        for member in archive.namelist():
            folder, _, name = member.removesuffix(".npy").rpartition("/")
            if folder != (part or "") or not member.endswith(".npy"):
                continue
            with archive.open(member) as stream:
                old = np.lib.format.read_magic(stream) == (1, 0)
                shape, _, dtype = (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(
                    stream
                )
                limits.check_cells(shape[0] if shape else 1, math.prod(shape[1:]))
                size += math.prod(shape) * dtype.itemsize
                if size > limits.UNPACKED_BYTES:
                    raise InputError(f"The file unpacks to over {limits.UNPACKED_BYTES:,} bytes; keep fewer rows.")
                stream.seek(0)
                if dtype.hasobject:
                    pickled.append(name)
                else:
                    array = np.lib.format.read_array(stream, allow_pickle=False)
                    arrays[name] = np.char.decode(array, "latin-1") if array.dtype.kind == "S" else array
    return arrays, pickled


def _take(arrays: dict[str, Array], names: tuple[str, ...]) -> tuple[str, Array | None]:
    """Remove and return the first array that has one of `names`, in any letter case."""
    key = next((key for name in names for key in arrays if key.lower() == name), "")
    return key, arrays.pop(key, None)


def _points(arrays: dict[str, Array], pickled: list[str]) -> Matrix:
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


def read_npz(content: bytes, label: str | None, part: str | None) -> Dataset:
    arrays, pickled = _arrays(content, part)
    X = _points(arrays, pickled)
    notes = [f"Left out {quoted(name)}: it holds Python objects, which are unsafe to read." for name in pickled]
    options: dict[str, Any] = {name: _take(arrays, (name,))[1] for name in ("image_shape", "feature_names")}
    kind = str(_take(arrays, ("kind",))[1]) if np.ndim(arrays.get("kind", [])) == 0 else "table"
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
    label_name, y = _take(dict(arrays), _LABELS if label is None else (label.lower(),))
    if label and y is None:
        raise InputError(f"The file has no array {quoted(label)}; choose from {listed(map(quoted, arrays)) or 'none'}.")
    if y is not None:
        notes.append(f"{quoted(label_name)} holds the labels.")
    rows = X.shape[0]
    columns = {key: a.ravel() for key, a in arrays.items() if a.shape in ((rows,), (rows, 1)) and a.dtype.kind != "V"}
    meta = pd.DataFrame(columns, index=range(rows))
    return Dataset(X, y, kind, meta=meta, label_name=label_name or "label", notes=notes, **options)
