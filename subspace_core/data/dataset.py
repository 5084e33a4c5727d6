"""The immutable container that every method and view reads."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from subspace_core import limits
from subspace_core.arrays import Array, Matrix, check_affinities, check_distances, check_shape, real_matrix
from subspace_core.errors import InputError
from subspace_core.wording import listed, natural_key, quoted

KINDS = ("table", "images", "tracks", "video", "text", "distances", "affinities")
_SEALED: WeakValueDictionary[int, Array] = WeakValueDictionary()
_LARGEST = 1e100  # sums of squares must stay finite


class Dataset:
    """Points in rows, with what is known about them.

    X: an array, a sparse matrix, or a DataFrame, whose non-numeric columns go to `meta`. NaN marks a gap.
    y: true labels. They colour and score results, and never steer an unsupervised method.
    meta: other columns, carried into exports. Its index holds each row's number in the source.
    same_units: the columns share one unit, so they are never rescaled unasked. True for all kinds but tables.
    outliers: which rows are known to belong to no class.
    origin: the file, generator or sample that it came from, with its options, so that a recipe can name it.
    """

    X: Matrix
    y: Array | None
    kind: str
    image_shape: tuple[int, int] | None
    feature_names: tuple[str, ...]
    label_name: str
    notes: tuple[str, ...]
    name: str
    same_units: bool
    outliers: Array | None
    origin: dict[str, Any]
    _meta: pd.DataFrame

    def __init__(
        self,
        X: Any,
        y: ArrayLike | None = None,
        kind: str = "table",
        *,
        image_shape: Sequence[int] | None = None,
        feature_names: Sequence[str] | None = None,
        meta: pd.DataFrame | None = None,
        label_name: str = "label",
        notes: Sequence[str] = (),
        name: str = "data",
        same_units: bool = False,
        outliers: ArrayLike | None = None,
        origin: dict[str, Any] | None = None,
    ) -> None:
        if kind not in KINDS:
            raise InputError(f"There is no kind of data called {kind!r}; choose from {listed(KINDS)}.")
        if isinstance(X, pd.DataFrame):
            numeric = np.array([pd.api.types.is_numeric_dtype(dtype) for dtype in X.dtypes], dtype=bool)
            meta = X.loc[:, ~numeric].reset_index(drop=True) if meta is None else meta
            feature_names = X.columns[numeric]
            X = X.loc[:, numeric].to_numpy(np.float64, na_value=np.nan)
        X = _own_copy(X)
        rows, columns = X.shape
        names = [f"x{j + 1}" for j in range(columns)] if feature_names is None else list(map(str, feature_names))
        if len(names) != columns:
            raise InputError(f"There are {len(names)} names for {columns} columns; give one name for each column.")
        _check_values(X, names)
        meta = pd.DataFrame(index=range(rows)) if meta is None else meta.rename(columns=str)
        if len(meta) != rows:
            raise InputError(f"meta has {len(meta):,} rows and X has {rows:,}; give one row for each point.")
        labels = _one_per_row(y, rows, "labels")
        if labels is not None and label_name not in meta:
            meta = meta.assign(**{label_name: labels})
        shape = _image_shape(image_shape, kind, columns)
        if kind == "tracks" and columns % 2:
            raise InputError(f"Tracks need an x and a y for each frame, not {columns} columns; read them as a table.")
        if kind == "distances":
            X = check_distances(X.toarray() if sparse.issparse(X) else X)
        if kind == "affinities":
            X = check_affinities(X.toarray() if sparse.issparse(X) else X)
        kind = "images" if shape and kind == "table" else kind
        vars(self).update(
            X=X,
            y=labels,
            kind=kind,
            image_shape=shape,
            feature_names=tuple(names),
            label_name=label_name,
            notes=tuple(notes),
            name=name,
            same_units=same_units or kind != "table",
            outliers=_one_per_row(outliers, rows, "outlier flags", bool),
            origin=origin or {},
            _meta=meta,
        )

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A Dataset cannot be changed; make a new one with `replace` or `subset`.")

    def __len__(self) -> int:
        return int(self.X.shape[0])

    def __repr__(self) -> str:
        return f"Dataset({self.name!r}, {self.kind}, {len(self)} x {self.X.shape[1]})"

    @property
    def meta(self) -> pd.DataFrame:
        return self._meta.copy(deep=False)  # pandas copies on write

    @property
    def is_pairwise(self) -> bool:
        return self.kind in ("distances", "affinities")

    @property
    def row_numbers(self) -> Array:
        """Each row's number in its source, from 1."""
        return self._meta.index.to_numpy() + 1 if self._meta.index.dtype.kind in "iu" else np.arange(len(self)) + 1

    @cached_property
    def digest(self) -> str:
        """A fingerprint of everything in the dataset, to the last cell."""
        described = (self.X.shape, self.kind, self.image_shape, self.same_units, self.feature_names, self.label_name)
        digest = hashlib.sha256(repr((described, list(self._meta.columns))).encode())
        for part in (self.X.data, self.X.indices, self.X.indptr) if sparse.issparse(self.X) else (self.X,):
            digest.update(part)
        for column in (self.y, self.outliers):
            digest.update(b"none" if column is None else pd.util.hash_array(column))
        digest.update(pd.util.hash_pandas_object(self._meta.astype(str)).to_numpy())
        return digest.hexdigest()

    @cached_property
    def classes(self) -> tuple[Array, list[str]]:
        """Each row's class number, −1 where it has none, and the classes' names in order."""
        if self.y is None:
            return np.full(len(self), -1), []
        known = pd.Series(self.y) if self.outliers is None else pd.Series(self.y).mask(self.outliers)
        codes, values = pd.factorize(known, sort=True)
        if all(isinstance(value, str) for value in values):
            order = sorted(range(len(values)), key=lambda code: natural_key(values[code]))
            codes, values = np.append(np.argsort(order), -1)[codes].astype(int), values[order]
        return codes, [f"{value:.15g}" if isinstance(value, float) else str(value) for value in values]

    def replace(self, **changes: Any) -> "Dataset":
        fields = ("X", "y", "kind", "image_shape", "feature_names", "meta", "label_name", "notes", "name", "outliers")
        same_units = self.same_units and self.kind == "table"
        kept: dict[str, Any] = {field: getattr(self, field) for field in fields}
        kept.update({"same_units": same_units, "origin": {} if "X" in changes else self.origin} | changes)
        return Dataset(**kept)

    def subset(self, rows: Any) -> "Dataset":
        """Keep the rows given by numbers, a mask or a slice."""
        rows, square = np.arange(len(self))[rows], self.is_pairwise
        return self.replace(
            origin=self.origin and self.origin | {"subset": True},
            X=self.X[np.ix_(rows, rows)] if square else self.X[rows],
            feature_names=[self.feature_names[row] for row in rows] if square else self.feature_names,
            y=None if self.y is None else self.y[rows],
            outliers=None if self.outliers is None else self.outliers[rows],
            meta=self._meta.iloc[rows],
        )


def _own_copy(X: Any) -> Matrix:
    if sparse.issparse(X):
        X = sparse.csr_array(X, dtype=np.float64, copy=True)
        check_shape(*X.shape)
        X.sum_duplicates()
        X.data.flags.writeable = False
        return X
    if len(shape := getattr(X, "shape", ())) == 2:
        limits.check_cells(*shape)
    matrix = real_matrix(X)
    sealed = id(matrix) in _SEALED  # another dataset's, which nobody can change
    matrix = matrix.copy() if np.may_share_memory(matrix, X) and not sealed else matrix
    _SEALED[id(matrix)] = matrix
    matrix.flags.writeable = False
    return matrix


def _check_values(X: Matrix, names: list[str]) -> None:
    values = X.data if sparse.issparse(X) else X
    if not values.size:
        return
    largest = max(np.fmax.reduce(values, axis=None), -np.fmin.reduce(values, axis=None))
    if np.isnan(largest):
        raise InputError("Every numeric cell is missing; give at least one column with numbers in it.")
    if largest > _LARGEST:
        rows, columns = (abs(X) > _LARGEST).nonzero()
        what = "infinite" if np.isinf(X[rows[0], columns[0]]) else "too large to compute with"
        raise InputError(
            f"Column {quoted(names[columns[0]])} is {what} in data row {rows[0] + 1}; "
            "replace such values with a number, or leave them empty."
        )
    if 0 < largest < 1 / _LARGEST:
        raise InputError("The values are too small to compute with; multiply them by a constant.")


def _one_per_row(values: ArrayLike | None, rows: int, what: str, dtype: type | None = None) -> Array | None:
    if values is None:
        return None
    column: Array = np.array(values, dtype=dtype)
    if column.shape not in ((rows,), (rows, 1), (1, rows)):
        raise InputError(f"The {what} have shape {column.shape} but there are {rows:,} rows; give one for each row.")
    column = column.ravel().astype(object) if column.dtype.kind in "US" else column.ravel()
    column.flags.writeable = False
    return column


def _image_shape(shape: Sequence[int] | None, kind: str, columns: int) -> tuple[int, int] | None:
    if shape is None:
        if kind in ("images", "video"):
            raise InputError(f"Data of kind {kind!r} needs the images' size; give image_shape=(height, width).")
        return None
    sides = np.ravel(shape)
    if (
        len(sides) != 2
        or sides.dtype.kind not in "iuf"
        or (sides % 1).any()
        or sides.min() < 1
        or sides.prod() != columns
    ):
        raise InputError(
            f"The image shape {sides.tolist()} does not match {columns:,} columns; "
            "give a height and a width whose product is the number of columns."
        )
    return int(sides[0]), int(sides[1])
