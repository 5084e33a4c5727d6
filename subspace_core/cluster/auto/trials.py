"""Running the portfolio's candidates. They are the catalog's own stages, so a trial's recipe repeats it at no cost."""

from collections import Counter
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from subspace_core.arrays import Array
from subspace_core.catalog import METHODS
from subspace_core.cluster.assemble import distinct_points
from subspace_core.cluster.auto import judge
from subspace_core.cluster.auto.portfolio import Family, Setting
from subspace_core.cluster.counting import subspace_dimensions
from subspace_core.cluster.merging import merge_parts
from subspace_core.cluster.spectral_cut import Graph, estimate_cluster_count, partition, spectrum_for
from subspace_core.data import preparation
from subspace_core.data.dataset import Dataset
from subspace_core.data.distinct import Distinct
from subspace_core.errors import InputError
from subspace_core.parameters import resolve
from subspace_core.result import Fit, Trial
from subspace_core.solvers.threads import map_blocks
from subspace_core.stages import Stage

_CUTS = ("direct", "merge")
_MOST_PARTS = 70
_NAMES = {"spectral": "neighbour graph", "ssc": "SSC", "lsr": "LSR", "smce": "SMCE", "mppca": "mixture of flats"}


@dataclass(frozen=True)
class Built:
    setting: Setting
    distinct: Distinct
    graph: Graph

    @property
    def fits_noise(self) -> bool:
        """Whether SSC takes so many neighbours that a closer fit would only cost time."""
        return self.setting[0] == "ssc" and self.graph.affinity.value.nnz > 24 * len(self.distinct.first)

    def cut_of(self, labels: Array) -> float:
        return judge.normalised_cut(self.graph.affinity.value, labels[self.distinct.first])

    def labels(self, count: int, cut: str, seed: int, extra: int = 0) -> Array:
        return partition(self.graph, count, cut, seed, extra).value.labels[self.distinct.of_row]


def _points(data: Dataset, method: str, prepare: str) -> Stage[Array]:
    return preparation.points_for(data, prepare, METHODS[method].linear, METHODS[method].takes_gaps)[0]


def build(data: Dataset, prepare: str, setting: Setting, n_clusters: int | None) -> Built:
    method, parameters = setting
    distinct, X = distinct_points(_points(data, method, prepare), n_clusters)
    graph = import_module(f"subspace_core.{METHODS[method].module}").graph(X, *parameters.values())
    if not graph.linked:
        raise InputError("No point can be linked to any other; choose another method or preparation.")
    return Built(setting, distinct, graph)


def likely_counts(graphs: list[Built], most: int) -> list[int]:
    """The numbers of clusters that the graphs' eigengaps vote for, each with the size of its gap."""

    def vote(place: int, _: int) -> tuple[int, int]:
        spectrum = spectrum_for(graphs[place].graph.affinity, None).value
        count = estimate_cluster_count(spectrum)
        return count, 1 + int(1000 * np.diff(spectrum.values[count - 1 : count + 1] ** 0.25).sum())

    votes: Counter[int] = Counter()
    for count, weight in map_blocks(vote, len(graphs), 1, "Counting clusters") if graphs else ():
        votes[count] += weight
    return [count for count, weight in votes.most_common(most) if 4 * weight > max(votes.values())]


def community_count(built: Built, seed: int) -> int:
    """The number of clusters at which the modularity peaks."""
    parts = partition(built.graph, min(_MOST_PARTS, max(built.graph.linked // 6, 1)), "direct", seed).value.labels
    return int(merge_parts(built.graph.affinity.value, parts, 1, least=1.0).max()) + 1


def subspace_count(data: Dataset, prepare: str) -> int | None:
    """The number of subspaces, if the points plainly lie on some."""
    points = _points(data, "lsr", preparation.spell_out(data, prepare, True))
    return len(distinct_points(points, None)[1].then(subspace_dimensions).value) or None


def _title(method: str, parameters: dict[str, Any]) -> str:
    words = {"alpha": "alpha {}", "n_neighbors": "{} neighbours", "start": "from {}"}
    details = [words[name].format(value) for name, value in parameters.items() if name in words]
    details += ["merged"] * (parameters.get("cut") == "merge")
    return _NAMES.get(method, METHODS[method].title.lower()) + f" ({', '.join(details)})" * bool(details)


def cost(trial: Trial) -> float:
    """What decides among cuts of the same graphs."""
    return (trial.leak or 1.0) * judge.handicap(trial.labels)


def first_impression(built: Built, count: int, seed: int) -> float:
    """The leak of one cut of one graph."""
    count = min(count, built.graph.linked)
    return built.cut_of(built.labels(count, "direct", seed)) / count


def graph_trials(family: Family, graphs: list[Built], count: int, seed: int) -> list[Trial]:
    """Cut every graph both ways, and judge every cut on all the family's graphs."""

    def cut_both_ways(place: int, _: int) -> tuple[list[Array], float]:
        built, further = graphs[place], count + 1.0
        found = [built.labels(count, cut, seed) for cut in _CUTS]
        if count < built.graph.linked:
            further = min(built.cut_of(built.labels(count, cut, seed, extra=1)) for cut in _CUTS)
        return found, further

    found, further = zip(*map_blocks(cut_both_ways, len(graphs), 1, "Cutting graphs"), strict=True)
    tried = [
        (built, *pair) for built, both in zip(graphs, found, strict=True) for pair in zip(_CUTS, both, strict=True)
    ]
    cuts = np.array([[built.cut_of(labels) for built in graphs] for _, _, labels in tried])
    price, trials = judge.next_price(cuts.min(axis=0), np.array(further), count), []
    fair = judge.impartial(cuts, np.arange(len(tried)) // len(_CUTS))
    for (built, cut, labels), own, fairly in zip(tried, cuts, fair, strict=True):
        method, parameters = built.setting[0], built.setting[1] | {"cut": cut}
        linear = {"affine": False} if METHODS[method].linear else {}
        recipe = {"method": method, "prepare": family.prepare, "n_clusters": count, "random_state": seed}
        clarity, leak = price / judge.leak(own, labels), judge.leak(fairly, labels)
        trials.append(Trial(recipe | parameters | linear, _title(method, parameters), labels, clarity, leak))
    return trials


def fit_of(data: Dataset, method: str, prepare: str, **parameters: Any) -> tuple[Trial, Fit, Array]:
    """Run a whole method. The trial is not judged yet."""
    entry, points = METHODS[method], _points(data, method, prepare)
    fit = entry.function(points, **resolve(method, entry.parameters, parameters, data.kind))
    recipe = {"method": method, "prepare": prepare, **parameters}
    return Trial(recipe, _title(method, parameters), fit.labels, np.nan, None), fit, points.value


def flat_trial(data: Dataset, prepare: str, start: str, count: int, seed: int) -> Trial:
    settings = {"n_clusters": count, "subspace_dim": None, "affine": True, "start": start, "random_state": seed}
    trial, fit, X = fit_of(data, "mppca", preparation.spell_out(data, prepare, True), **settings)
    clarity = judge.flat_clarity(X, trial.labels, fit.details["dimensions"]) * (trial.labels.max() + 1 == count)
    return Trial(trial.recipe, trial.title, trial.labels, clarity, None)
