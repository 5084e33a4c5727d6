"""One method over many values of one or two parameters."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from subspace_core.arrays import Array, sample_rows
from subspace_core.catalog import find_method
from subspace_core.data.dataset import Dataset
from subspace_core.data.settings import checked_recipe
from subspace_core.errors import InputError
from subspace_core.measures.graph import mean_weights
from subspace_core.parameters import Parameter
from subspace_core.progress import Listener, is_listening, listening, report
from subspace_core.result import Result
from subspace_core.runner import run
from subspace_core.solvers.tasks import as_done
from subspace_core.stages import warm_starts
from subspace_core.tuning import quality
from subspace_core.tuning.consensus import Consensus

MOST_RUNS = 400
_STAGE = "Sweeping"
_BLOCKS = 80
_FEW_ROWS = 3000  # with more, one run keeps the cores busy, and two would need twice the memory


@dataclass(frozen=True)
class Cell:
    """One run of a sweep, without its large arrays. `run(data, **recipe)` gives the whole result."""

    recipe: dict[str, Any]
    problem: str = ""  # why these values cannot be run
    measures: dict[str, float] = field(default_factory=dict)
    without_labels: dict[str, float] = field(default_factory=dict)
    with_labels: dict[str, float] = field(default_factory=dict)
    labels: Array | None = None  # these four are for `Sweep.rows`
    embedding: Array | None = None
    scores: Array | None = None
    is_outlier: Array | None = None
    blocks: Array | None = None  # the affinity's mean weights, with the rows sorted by cluster


@dataclass(frozen=True)
class Sweep:
    """`cells` has the last parameter varying fastest, and None for a run that is still to come."""

    grid: dict[str, list[Any]]
    cells: tuple[Cell | None, ...]
    rows: Array  # all rows, or a sample of many

    @property
    def suggested(self) -> Cell | None:
        """The best cell without labels. A graph that is too sparse has a fine gap too, so of the cells that are
        at least half as good as the best, and have its number of clusters, the steadiest is taken."""
        if not (cells := [cell for cell in self.cells if cell and cell.without_labels]):
            return None
        first = np.array([next(iter(cell.without_labels.values())) for cell in cells])
        count, bar = cells[first.argmax()].recipe.get("n_clusters"), first.max() - abs(first.max()) / 2
        good = [c for c, own in zip(cells, first, strict=True) if own >= bar and c.recipe.get("n_clusters") == count]
        last = np.array([[*cell.without_labels.values()][-1] for cell in good])
        best = np.flatnonzero(last >= last.max() - 1e-6)
        return good[best[(len(best) - 1) // 2]]


def spaced_values(parameter: Parameter, count: int, span: tuple[float, float] | None = None) -> list[Any]:
    """At most `count` round values over `span`, or else over the parameter's usual range."""
    if not parameter.is_number:
        return [False, True] if parameter.type == "bool" else list(parameter.choices)
    low, high = span or parameter.usual or (parameter.low, parameter.high)
    is_wide = low > 0 and (parameter.scale == "log" or (parameter.type == "int" and high - low >= count))
    values = (np.geomspace if is_wide else np.linspace)(low, high, count)
    if parameter.type == "int":  # where rounding would repeat a value, take the next
        steps = np.arange(count)
        return sorted({int(v) for v in np.minimum(np.maximum.accumulate(values.round() - steps) + steps, high)})
    digits = 2 + (high < 3 * low)
    return sorted({min(max(float(f"{value:.{digits}g}"), low), high) for value in values})


def _summary(result: Result, yields: str, rows: Array) -> Cell:
    def shown(values: Array | None) -> Array | None:
        return None if values is None else values[rows]

    blocks = None
    if result.labels is not None and result.affinity is not None:
        blocks = mean_weights(result.affinity, np.argsort(result.labels, kind="stable"), _BLOCKS)
    return Cell(
        result.recipe,
        measures=result.measures,
        without_labels=quality.without_labels(result, yields),
        with_labels=quality.with_labels(result, yields),
        labels=shown(result.labels),
        embedding=shown(None if result.embedding is None else result.embedding[:, :2]),
        scores=shown(result.scores),
        is_outlier=shown(result.is_outlier),
        blocks=blocks,
    )


def _cell(data: Dataset, recipe: dict[str, Any], yields: str, rows: Array) -> Cell:
    try:
        with warm_starts():
            return _summary(run(data, **recipe), yields, rows)
    except InputError as error:
        return Cell(recipe, str(error))


def _with_agreement(cells: list[Cell | None], consensus: Consensus) -> tuple[Cell | None, ...]:
    judged = list(cells)
    for place, mean in consensus.means().items():
        cell = cells[place]
        assert cell is not None
        judged[place] = replace(cell, without_labels=cell.without_labels | {"agreement with the others": mean})
    return tuple(judged)


def sweep(
    data: Dataset | Any,
    method: str,
    grid: Mapping[str, Sequence[Any]],
    *,
    yields: str | None = None,
    progress: Listener | None = None,
    **fixed: Any,
) -> Sweep:
    """Run `method` on every combination of the values in `grid`, such as {"alpha": [2, 5, 20]}.

    `fixed` takes `prepare` and the other parameters. `yields` says what to judge, for a method that yields several
    things. Each report to `progress` that brings a new cell has the sweep so far as its `best`.
    """
    data, entry = data if isinstance(data, Dataset) else Dataset(data), find_method(method)
    values = {name: list(each) if np.ndim(each) else [each] for name, each in grid.items()}
    if not values or not 0 < (count := math.prod(map(len, values.values()))) <= MOST_RUNS:
        raise InputError(f"A sweep takes from 1 to {MOST_RUNS} runs; give a list of values for each parameter.")
    recipes = [
        checked_recipe({"method": entry.id, **fixed, **dict(zip(values, chosen, strict=True))}, data.kind, yields)
        for chosen in product(*values.values())
    ]
    cells: list[Cell | None] = [None] * count
    yields = yields or entry.yields[0]
    rows = sample_rows(len(data), quality.SAMPLE)
    tasks, consensus = [(recipe, yields, rows) for recipe in recipes], Consensus(count)
    with listening(progress):
        for done, (place, cell) in enumerate(as_done(_cell, data, tasks, _STAGE, in_turn=len(data) > _FEW_ROWS), 1):
            cells[place] = cell
            if yields == "clusters" and cell.labels is not None:
                consensus.add_labels(place, cell.labels, cell.recipe["n_clusters"])
            elif yields == "outliers" and cell.scores is not None and cell.is_outlier is not None:
                consensus.add_scores(place, cell.scores, cell.is_outlier)
            if done == count or is_listening():  # each report copies every cell
                report(_STAGE, done / count, found := Sweep(values, _with_agreement(cells, consensus), rows))
    if all(cell and cell.problem for cell in cells):
        raise InputError(cell.problem)
    return found
