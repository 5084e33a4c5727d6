"""Clustering that tunes itself. It sees the points, their kind and the number of clusters, and never the labels.

Three rules choose:
1. Among cuts of the same set of graphs, whatever the preparation, the one that leaks least wins.
2. Among different sets of graphs, fits of flats and numbers of clusters, the clearest wins.
3. Tracks and video have a structure that is known, so their own methods win.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from subspace_core import limits
from subspace_core.arrays import sample_rows
from subspace_core.catalog import METHODS
from subspace_core.cluster.auto import trials
from subspace_core.cluster.auto.search import Search
from subspace_core.data import preparation
from subspace_core.data.dataset import Dataset
from subspace_core.errors import InputError
from subspace_core.result import Trial

Choice = tuple[tuple[Trial, ...], Trial, str]  # the ranking, the one taken, and why
_OWN_METHODS = {"tracks": "motion", "video": "shots"}


def _ranked(contests: dict[Any, list[Trial]]) -> tuple[Trial, ...]:
    """Each contest's winner by clarity, then the others. Of trials with equal clusters, only the first."""
    orders = sorted((sorted(each, key=trials.cost) for each in contests.values()), key=lambda order: -order[0].clarity)
    others = sorted((trial for order in orders for trial in order[1:]), key=lambda trial: -trial.clarity)
    unique: dict[bytes, Trial] = {}
    for trial in [order[0] for order in orders] + others:
        unique.setdefault(trial.labels.astype(np.int32).tobytes(), trial)
    return tuple(unique.values())


def _why(chosen: Trial, rank: int, tried: int) -> str:
    start = f"Chose {chosen.title}" if rank == 1 else f"Candidate {rank} is {chosen.title}"
    if np.isnan(chosen.clarity):
        return f"{start}, the method for this kind of data."
    if chosen.leak is None:
        evidence = f"points are {2 * chosen.clarity:,.0f} times as far from the next flat as from their own"
    else:
        evidence = f"a cluster loses {chosen.leak:.1%} of its links; one more would cut {chosen.clarity:.1f} times that"
    return f"{start} of {tried} tried: {evidence}."


def _choice(contests: dict[Any, list[Trial]], rank: int) -> Choice:
    ranking = _ranked(contests)
    rank = min(rank, len(ranking))
    return ranking, ranking[rank - 1], _why(ranking[rank - 1], rank, sum(map(len, contests.values())))


def _anchored(trial: Trial, size: int) -> Trial:
    """A trial on the sample stands for the same method with that sample as its anchors."""
    takes_anchors = METHODS[trial.recipe["method"]].takes("n_anchors")
    return replace(trial, recipe=trial.recipe | ({"n_anchors": size} if takes_anchors else {}))


def fit(
    data: Dataset, prepare: str, offer: Callable[..., None], n_clusters: int | None, rank: int, random_state: int
) -> Choice:
    """`offer(share done, *choice)` is called whenever the lead changes before the end."""
    method = _OWN_METHODS.get(data.kind)
    if method == "shots" or (method and len(data) <= limits.PAIRWISE_POINTS and preparation.keeps_columns(prepare)):
        seed = {"random_state": random_state} if method == "motion" else {}
        steps = preparation.spell_out(data, prepare, True)
        with suppress(InputError):  # too few columns, say; the portfolio may still cope
            return _choice({method: [trials.fit_of(data, method, steps, n_clusters=n_clusters, **seed)[0]]}, 1)
    contests: dict[Any, list[Trial]] = {}
    leader, size = None, limits.anchors_for(len(data))
    sample = data.subset(sample_rows(len(data), size)) if size < len(data) else data
    for done, contest, found in Search(sample, prepare, n_clusters, random_state).run():
        contests.setdefault(contest, []).extend(found if sample is data else (_anchored(t, size) for t in found))
        choice = _choice(contests, 1)
        if choice[1] is not leader and done < 1 and rank == 1 and sample is data:
            offer(done, *choice)
        leader = choice[1]
    ranking, chosen, why = _choice(contests, rank)
    return ranking, chosen, why + f" They were tried on {size:,} random rows." * (sample is not data)
