"""Several runs on the same data, and the points on which they disagree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from subspace_core.arrays import Array
from subspace_core.catalog import find_method
from subspace_core.data.dataset import Dataset
from subspace_core.errors import InputError
from subspace_core.measures.agreement import wrong_rows
from subspace_core.progress import Listener, listening, within
from subspace_core.result import Result
from subspace_core.runner import run
from subspace_core.solvers.neighbors import nearest_neighbors

_NEIGHBORS = 10
_WIDER = 30


@dataclass(frozen=True)
class Comparison:
    recipes: tuple[dict[str, Any], ...]
    results: tuple[Result, ...]
    differs: Array  # results x rows: where each result disagrees with the first

    @property
    def disputed(self) -> Array:
        return np.flatnonzero(self.differs.any(axis=0))


def _differs(first: Any, other: Any, yields: str) -> Array:
    """Clusters are matched one to one. Embeddings disagree on a point if most of its nearest points in the first
    are not among a wider circle of them in the other."""
    if yields == "outliers":
        return first.is_outlier != other.is_outlier
    if yields == "clusters":
        return wrong_rows(first.labels, other.labels)
    near, wider = (
        nearest_neighbors(Y, min(count, len(Y) - 1)).indices
        for Y, count in ((first.embedding, _NEIGHBORS), (other.embedding, _WIDER))
    )
    return np.mean([(wider == column[:, None]).any(axis=1) for column in near.T], axis=0) < 0.5


def compare(data: Dataset, recipes: Sequence[dict[str, Any]], yields: str, progress: Listener | None) -> Comparison:
    """The runs take turns, so that their times can be compared."""
    results: list[Result] = []
    with listening(progress):
        for recipe in recipes:
            title = find_method(recipe["method"]).title
            try:
                with within(title, len(results) / len(recipes)):
                    results.append(run(data, **recipe))
            except InputError as error:
                raise InputError(f"{title}: {error}") from None
        differs = [np.zeros(len(data), bool), *(_differs(results[0], other, yields) for other in results[1:])]
    return Comparison(tuple(recipes), tuple(results), np.array(differs))
