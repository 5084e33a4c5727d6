"""Files as datasets."""

import io
import os
import re
from pathlib import Path, PurePath

import numpy as np

from subspace_core import limits
from subspace_core.data.dataset import Dataset
from subspace_core.data.readers.delimited import read_cells
from subspace_core.data.readers.npz import parts, read_npz
from subspace_core.data.readers.table import table_dataset
from subspace_core.errors import InputError
from subspace_core.wording import listed, quoted

SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".npz")


def parts_of(name: str, file: Path | bytes) -> list[str]:
    """The datasets in a file that holds several; otherwise none."""
    return (
        parts(io.BytesIO(file) if isinstance(file, bytes) else file) if name.lower().endswith(".npz") and file else []
    )


def _is_film(name: str, data: Dataset) -> bool:
    """Order alone would not do: photographs of objects on a turntable follow each other as smoothly as frames."""
    if not re.search("video|movie|film|clip|frames", name, re.IGNORECASE) or not isinstance(data.X, np.ndarray):
        return False
    frames = data.X[:1000]
    steps, leaps = (
        np.median(np.abs(frames - np.roll(frames, by, axis=0)).mean(axis=1)) for by in (1, len(frames) // 2)
    )
    return bool(steps < leaps / 2)


def read(
    name: str, content: bytes, *, label: str | None = None, kind: str | None = None, part: str | None = None
) -> Dataset:
    """Read the `content` of the file called `name`. The options are those of `load`."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(
            f"{quoted(name)} is not a kind of file that can be read; save it as one of {listed(SUFFIXES)}."
        )
    if not content or content.isspace():
        raise InputError(f"{quoted(name)} is empty; choose a file with one row for each point.")
    data = read_npz(content, label, part) if suffix == ".npz" else table_dataset(read_cells(content), label)
    if not kind and data.kind == "images" and _is_film(name, data):
        data = data.replace(kind="video", notes=(*data.notes, "Took the images for a video, by their name and order."))
    return data.replace(name=f"{name}: {part}" if part else name, kind=kind or data.kind)


def load(
    path: str | os.PathLike[str], *, label: str | None = None, kind: str | None = None, part: str | None = None
) -> Dataset:
    """Read a delimited text file or an NPZ file. `data.notes` says what was decided on the way.

    label: the column or array that holds the true labels, in place of the guess; "" for none.
    kind: the kind of data, in place of the guess.
    part: which dataset to take from an NPZ file that holds several, as "name/X".
    """
    file = Path(path).expanduser()
    try:
        if file.stat().st_size > limits.FILE_BYTES:
            raise InputError(f"{quoted(file.name)} is over the limit of {limits.FILE_BYTES:,} bytes; keep fewer rows.")
        content = file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {file} ({error.strerror}); give the path of a data file.") from None
    return read(file.name, content, label=label, kind=kind, part=part)
