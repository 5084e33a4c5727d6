"""Many independent runs, on all cores."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from joblib import Parallel, delayed

from subspace_core.data.dataset import Dataset
from subspace_core.progress import report
from subspace_core.runner import run

T = TypeVar("T")


def run_all(work: Callable[..., T], tasks: Sequence[tuple[Any, ...]], stage: str) -> list[T]:
    """Return `work(*task)` for each task, in order."""
    outcomes: list[T] = []
    report(stage)
    for outcome in Parallel(-1, return_as="generator")(delayed(work)(*task) for task in tasks):
        outcomes.append(outcome)
        report(stage, len(outcomes) / len(tasks))
    return outcomes


def percent_wrong(data: Dataset, recipe: dict[str, Any]) -> float:
    """The clustering error, with the number of clusters given."""
    return 100 * run(data, n_clusters=len(data.classes[1]), **recipe).measures["clustering_error"]


def spread_over(items: Sequence[T], most: int | None) -> list[T]:
    """At most `most` of the items, evenly spaced."""
    count = min(most or len(items), len(items))
    return [items[place * len(items) // count] for place in range(count)]
