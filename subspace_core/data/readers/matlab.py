"""MATLAB files."""

import io
import math

import numpy as np
from scipy import sparse
from scipy.io import loadmat, whosmat
from scipy.io.matlab import matfile_version

from subspace_core import limits
from subspace_core.arrays import Matrix
from subspace_core.data.dataset import Dataset
from subspace_core.data.options import Options
from subspace_core.data.readers.arrays import arrays_dataset
from subspace_core.data.readers.failures import parsing
from subspace_core.data.readers.hdf5 import matlab_arrays


def _variables(content: bytes) -> dict[str, Matrix]:
    with parsing("a MATLAB file"):
        if matfile_version(io.BytesIO(content))[0] == 2:
            return matlab_arrays(content)
        listing = whosmat(io.BytesIO(content))
        for _, shape, kind in listing:
            limits.check_cells(*((max(shape), 30) if kind == "sparse" else (shape[0], math.prod(shape[1:]))))
        limits.check_unpacked(8 * sum(math.prod(shape) for _, shape, kind in listing if kind != "sparse"))
        wanted = [name for name, _, kind in listing if kind not in ("struct", "object", "function", "opaque")]
        found = loadmat(io.BytesIO(content), variable_names=wanted, spmatrix=False)
        for value in filter(sparse.issparse, found.values()):
            value.tocsc().check_format()
    return {name: found[name] for name in wanted}


def _plain(value: Matrix) -> Matrix | None:
    """Vectors get one axis, and cells of strings become an array of text. Other cells are of no use."""
    if sparse.issparse(value):
        return value if min(value.shape) > 1 else value.toarray().ravel()
    if value.dtype == object:
        words = value.ravel()
        is_text = all(isinstance(word, np.ndarray) and word.dtype.kind == "U" for word in words)
        return np.array(["".join(word.ravel()) for word in words]) if is_text else None
    return value.ravel() if value.ndim == 2 and min(value.shape) <= 1 else value


def read_matlab(content: bytes, options: Options) -> Dataset:
    arrays = {name: plain for name, value in _variables(content).items() if (plain := _plain(value)) is not None}
    x, motions = arrays.get("x", np.empty(0)), arrays.get("s", np.empty(0))
    if x.ndim == 3 and len(x) == 3 and motions.shape == x.shape[1:2]:  # Hopkins 155; its y holds pixels, not labels
        tracks = x[:2].transpose(1, 2, 0).reshape(len(motions), -1)
        y, notes = None if options.label == "" else motions, ["Read the tracks x and their motions s."]
        return Dataset(tracks, y, "tracks", label_name="motion", notes=notes)
    return arrays_dataset(arrays, options, matlab=True)
