"""Many independent runs, on all cores."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from subspace_core.data.dataset import Dataset
from subspace_core.runner import run
from subspace_core.solvers.tasks import as_done

T = TypeVar("T")


def run_all(work: Callable[..., T], shared: Any, tasks: Sequence[tuple[Any, ...]], stage: str) -> list[T]:
    """Return `work(shared, *task)` for each task, in order."""
    outcomes = dict(as_done(work, shared, tasks, stage, processes=True))
    return [outcomes[place] for place in range(len(tasks))]


def percent_wrong(data: Dataset, recipe: dict[str, Any]) -> float:
    """The clustering error, with the number of clusters given."""
    return 100 * run(data, n_clusters=len(data.classes[1]), **recipe).measures["clustering_error"]


def spread_over(items: Sequence[T], most: int | None) -> list[T]:
    """At most `most` of the items, evenly spaced."""
    count = min(most or len(items), len(items))
    return [items[place * len(items) // count] for place in range(count)]
