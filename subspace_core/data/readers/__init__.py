"""Files as datasets."""

import io
import os
from pathlib import Path, PurePath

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
