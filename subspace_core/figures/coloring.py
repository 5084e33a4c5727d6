"""What decides each point's colour."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset
from subspace_core.data.readers.numbers import read_numbers
from subspace_core.figures.style import COLORS, SYMBOLS

_MOST_GROUPS = len(COLORS) * len(SYMBOLS) + 12


@dataclass(frozen=True)
class Coloring:
    """Groups (`values` are places in `names`, each with a palette slot), or with no names a number for each point."""

    title: str
    values: Array
    names: tuple[str, ...] = ()
    slots: tuple[int, ...] = ()


def uniform(count: int) -> Coloring:
    return Coloring("", np.zeros(count, int), ("",), (0,))


def as_groups(coloring: Coloring) -> Coloring:
    """For a view that cannot shade by a number: such a colouring becomes one group."""
    return coloring if coloring.names else uniform(len(coloring.values))


def _groups(title: str, codes: Array, names: list[str], unknown: str = "missing") -> Coloring:
    if len(names) > _MOST_GROUPS:
        common = np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[: _MOST_GROUPS - 1])
        codes = np.where(np.isin(codes, common), np.searchsorted(common, codes), -1)
        names, unknown = [names[code] for code in common], "other"
    slots = tuple(range(len(names)))
    if (codes < 0).any():
        return Coloring(title, np.where(codes < 0, len(names), codes), (*names, unknown), (*slots, -1))
    return Coloring(title, codes, tuple(names), slots)


def by_cluster(labels: Array, slots: Array | None = None) -> Coloring:
    count = int(labels.max()) + 1
    return Coloring("cluster", labels, tuple(map(str, range(count))), tuple(range(count) if slots is None else slots))


def by_flag(flags: Array) -> Coloring:
    return Coloring("flag", flags.astype(int), ("ordinary", "outlier"), (0, 6))


def by_score(scores: Array) -> Coloring:
    """A few wild scores are capped, or they would leave all the others one colour."""
    return Coloring("score", np.minimum(scores, max(3 * np.quantile(scores, 0.9), 2)))


def by_label(data: Dataset) -> Coloring:
    codes, names = data.classes
    if len(names) > _MOST_GROUPS and data.y is not None and data.y.dtype.kind in "iuf":
        return Coloring(data.label_name, data.y.astype(float))
    return _groups(data.label_name, codes, names, "missing" if data.outliers is None else "outlier")


def by_feature(data: Dataset, place: int) -> Coloring:
    values = data.X[:, [place]]
    return Coloring(data.feature_names[place], (values.toarray() if sparse.issparse(values) else values).ravel())


def by_meta(data: Dataset, name: str) -> Coloring:
    cells = data.meta[name]
    if cells.nunique() > len(COLORS):
        if pd.api.types.is_numeric_dtype(cells):
            return Coloring(name, cells.to_numpy(float, na_value=np.nan))
        numbers = read_numbers(cells.astype(str).fillna(""))
        if not numbers.unread(numbers.mark or ".").any():
            return Coloring(name, numbers.by_mark[numbers.mark or "."])
    codes, names = pd.factorize(cells.mask(cells == ""), sort=pd.api.types.is_numeric_dtype(cells))
    return _groups(name, codes, list(map(str, names)))
