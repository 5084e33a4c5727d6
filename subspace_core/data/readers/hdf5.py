"""HDF5: the arrays of MATLAB 7.3, and AnnData. Links to other files are never followed."""

import io
from typing import Any

import h5py
import numpy as np
import pandas as pd
from scipy import sparse

from subspace_core import limits
from subspace_core.arrays import Array, Matrix
from subspace_core.data.dataset import Dataset
from subspace_core.data.options import Options
from subspace_core.data.readers.failures import parsing
from subspace_core.data.readers.roles import find_column, guess_label
from subspace_core.errors import InputError
from subspace_core.wording import quoted


def _members(group: Any) -> dict[str, Any]:
    return {name: group[name] for name in group if isinstance(group.get(name, getlink=True), h5py.HardLink)}


def _values(node: Any) -> Array:
    if node.external or node.is_virtual:
        raise InputError("The file keeps its data in other files; save it as one whole file.")
    limits.check_cells(node.size, 1)
    limits.check_unpacked(node.nbytes)
    return np.asarray(node.asstr(errors="replace")[()] if h5py.check_string_dtype(node.dtype) else node[()])


def _sparse(group: Any, names: tuple[str, ...], shape: tuple[int, int], by_columns: bool) -> Matrix:
    limits.check_cells(max(shape), 30)  # each row and column costs memory, even an empty one
    data, indices, starts = (_values(_members(group)[name]).ravel() for name in names)
    matrix = (sparse.csc_array if by_columns else sparse.csr_array)(
        (data, indices.astype(int), starts.astype(int)), shape
    )
    matrix.check_format()
    return matrix


def matlab_arrays(content: bytes) -> dict[str, Matrix]:
    arrays = {}
    with parsing("a MATLAB file"), h5py.File(io.BytesIO(content)) as file:
        for name, node in _members(file).items():
            if "MATLAB_sparse" in node.attrs:
                shape = int(node.attrs["MATLAB_sparse"]), len(_members(node)["jc"]) - 1
                arrays[name] = _sparse(node, ("data", "ir", "jc"), shape, True)
            elif (
                isinstance(node, h5py.Dataset)
                and node.dtype.kind in "biuf"
                and node.attrs.get("MATLAB_class") != b"char"
            ):
                arrays[name] = _values(node).T
            limits.check_unpacked(sum(getattr(each, "nbytes", 0) for each in arrays.values()))
    return arrays


def _column(node: Any) -> Any:
    if isinstance(node, h5py.Dataset):
        return _values(node)
    parts = {name: _values(part) for name, part in _members(node).items()}
    if "codes" in parts:
        return pd.Series(pd.Categorical.from_codes(parts["codes"], parts["categories"])).astype(str)
    return pd.Series(parts["values"]).mask(parts["mask"])


def _annotations(group: Any) -> pd.DataFrame:
    members, index = _members(group), group.attrs["_index"]
    names = [index, *(name for name in group.attrs["column-order"] if name != index)]
    return pd.DataFrame({"name" if name == "_index" else name: _column(members[name]) for name in names})


def read_anndata(content: bytes, options: Options) -> Dataset:
    """The anndata package does not yet run on this pandas, so this follows its documented layout."""
    with parsing("an AnnData file of version 0.8 or later"), h5py.File(io.BytesIO(content)) as file:
        node, cells, genes = (_members(file)[name] for name in ("X", "obs", "var"))
        if isinstance(node, h5py.Dataset):
            X = _values(node)
        else:
            by_columns = node.attrs["encoding-type"] == "csc_matrix"
            X = _sparse(node, ("data", "indices", "indptr"), tuple(node.attrs["shape"]), by_columns)
        meta, names = _annotations(cells), _annotations(genes).iloc[:, 0]
    texts = {name: meta[name] for name in meta if meta[name].dtype.kind == "O"}
    label = (
        guess_label(texts, {}, list(texts), True)
        if options.label is None
        else options.label and find_column(list(meta), options.label)
    )
    notes = [f"{quoted(label)} holds the labels."] * bool(label)
    y = meta[label].to_numpy() if label else None
    return Dataset(X, y, feature_names=names, meta=meta, label_name=label or "label", notes=notes, same_units=True)
