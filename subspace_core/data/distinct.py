"""Repeated rows, merged for a graph method and restored afterwards.

A point's copy is its perfect neighbour, so copies would link only to each other and shatter the graph.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse, either_way
from subspace_core.catalog import sizing
from subspace_core.catalog.method import Method
from subspace_core.errors import InputError
from subspace_core.stages import Stage
from subspace_core.wording import counted

ALL_THE_SAME = "All rows are the same once prepared; give rows that differ, or choose another preparation."


@dataclass(frozen=True)
class Distinct:
    points: Array
    first: Array  # the row where each distinct point first stands
    of_row: Array  # each row's distinct point

    @property
    def notes(self) -> tuple[str, ...]:
        repeats = len(self.of_row) - len(self.first)
        return (f"Merged {counted(repeats, 'repeated row')}; copies share one result.",) if repeats else ()

    def links(self, graph: Sparse) -> Sparse:
        """Give every copy its point's links, each aimed at the first copy of the other end."""
        count = len(self.of_row)
        if count == len(self.first):
            return graph
        rows = graph[self.of_row]
        return sparse.csr_array((rows.data, self.first[rows.indices], rows.indptr), (count, count))

    def affinity(self, graph: Sparse) -> Sparse:
        links = self.links(graph)
        return links if links is graph else either_way(links)


def distinct_rows(X: Array) -> Distinct:
    # Equal rows have equal checksums, so most data is cleared without comparing any rows.
    weights: Any = np.random.default_rng(0).integers(2**62, size=X.shape[1], dtype=np.uint64) * 2 + 1
    bits: Array = (X[:, :: max(X.shape[1] // 64, 1)] + 0.0).view(np.uint64)  # adding zero turns −0 into 0
    checksums = (bits ^ (bits >> 32)).dot(weights[: bits.shape[1]])
    ordered = np.sort(checksums)
    first = of_row = np.arange(len(X))
    if len(suspects := np.flatnonzero(np.isin(checksums, ordered[1:][ordered[1:] == ordered[:-1]]))):
        whole_rows = (X[suspects] + 0.0).view(np.dtype((np.void, 8 * X.shape[1]))).ravel()
        _, where, codes = np.unique(whole_rows, return_index=True, return_inverse=True)
        of_row[suspects] = suspects[where[codes]]
        first, of_row = np.unique(of_row, return_inverse=True)
    if len(first) < 2:
        raise InputError(ALL_THE_SAME)
    return Distinct(X if len(first) == len(X) else X[first], first, of_row)


def check_fits(method: Method, points: Stage[Array], values: dict[str, Any]) -> None:
    """Refuse points that are too many for the method, counting repeated ones once if it has a limit of its own."""
    rows = len(points.value)
    if sizing.refusal(method, rows, values) and method.most_rows:
        rows = len(points.then(distinct_rows).value.first)
    if refusal := sizing.refusal(method, rows, values):
        raise InputError(refusal)
