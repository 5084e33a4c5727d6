"""How well each run of a sweep agrees with the others. Runs come one by one, and each two are compared once."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from scipy.stats import rankdata

from subspace_core.arrays import Array


class Consensus:
    def __init__(self, runs: int) -> None:
        self._alike = np.zeros((runs, runs))
        self._groups: dict[Hashable, dict[int, Any]] = {}

    def add_labels(self, place: int, labels: Array, asked_for: int | None) -> None:
        """Clusterings are compared only with those that were asked for as many clusters."""
        self._add(place, asked_for, (labels, _pairs(labels)), _alike_labels)

    def add_scores(self, place: int, scores: Array, flags: Array) -> None:
        ranks = rankdata(scores) - (len(scores) + 1) / 2
        self._add(place, None, (ranks / (np.linalg.norm(ranks) + 1e-300), flags), _alike_scores)

    def _add(self, place: int, group: Hashable, run: Any, alike: Callable[..., float]) -> None:
        others = self._groups.setdefault(group, {})
        for other, theirs in others.items():
            self._alike[place, other] = self._alike[other, place] = alike(*run, *theirs)
        others[place] = run

    def means(self) -> dict[int, float]:
        """By place, for the runs that have company."""
        totals, groups = self._alike.sum(axis=1), [group for group in self._groups.values() if len(group) > 1]
        return {place: float(totals[place]) / (len(group) - 1) for group in groups for place in group}


def _pairs(labels: Array) -> int:
    sizes = np.bincount(labels)
    return int(sizes @ (sizes - 1))


def _overlap(both: float, one: float, other: float) -> float:
    return both / (one + other - both) if one + other else 1.0


def _alike_labels(labels: Array, pairs: int, others: Array, other_pairs: int) -> float:
    """The pairs of points that both put together, as a share of those that either does."""
    return _overlap(_pairs(labels * (others.max() + 1) + others), pairs, other_pairs)


def _alike_scores(ranks: Array, flags: Array, other_ranks: Array, other_flags: Array) -> float:
    """The mean of how well they agree in their ranking and in what they flag."""
    return float(ranks @ other_ranks + _overlap((flags & other_flags).sum(), flags.sum(), other_flags.sum())) / 2
