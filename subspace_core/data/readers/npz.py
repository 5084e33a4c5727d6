"""NumPy's NPY and NPZ files. Nothing is unpickled."""

import io
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO

import numpy as np

from subspace_core import limits
from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset
from subspace_core.data.options import Options
from subspace_core.data.readers.arrays import arrays_dataset
from subspace_core.errors import InputError
from subspace_core.wording import listed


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


def _array(stream: IO[bytes], unpacked: int = 0) -> Array | None:
    """`unpacked` bytes of the file are in memory already. Returns None for an array of pickled objects."""
    old = np.lib.format.read_magic(stream) == (1, 0)
    shape, _, dtype = (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(stream)
    limits.check_cells(shape[0] if shape else 1, math.prod(shape[1:]))
    limits.check_unpacked(math.prod(shape) * dtype.itemsize + unpacked)
    stream.seek(0)
    if dtype.hasobject:
        return None
    array = np.lib.format.read_array(stream, allow_pickle=False)
    return np.char.decode(array, "latin-1") if array.dtype.kind == "S" else array


def _arrays(content: bytes, part: str | None) -> tuple[dict[str, Array], list[str]]:
    """Return the arrays, and the names of those that hold pickled objects."""
    names = parts(io.BytesIO(content))
    if (names or part) and part not in names:
        remedy = f"choose the part: {listed(names)}" if names else "leave the part out"
        raise InputError(f"The file holds {len(names) or 1} dataset{'s' * (len(names) > 1)}; {remedy}.")
    arrays: dict[str, Array] = {}
    pickled = []
    with _opened(io.BytesIO(content)) as archive:
        for member in archive.namelist():
            folder, _, name = member.removesuffix(".npy").rpartition("/")
            if folder != (part or "") or not member.endswith(".npy"):
                continue
            with archive.open(member) as stream:
                array = _array(stream, sum(each.nbytes for each in arrays.values()))
            if array is None:
                pickled.append(name)
            else:
                arrays[name] = array
    return arrays, pickled


def read_npz(content: bytes, options: Options) -> Dataset:
    arrays, pickled = _arrays(content, options.part)
    return arrays_dataset(arrays, options, pickled)


def read_npy(content: bytes, options: Options) -> Dataset:
    try:
        array = _array(io.BytesIO(content))
    except InputError:
        raise
    except (ValueError, EOFError, SyntaxError, TokenError):
        raise InputError("The file is cut short or is not an NPY array; save it again with numpy.save.") from None
    return arrays_dataset({} if array is None else {"X": array}, options, ["X"] * (array is None))
