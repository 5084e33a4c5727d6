"""What the catalog knows about a method."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

from subspace_core.parameters import Parameter


@dataclass(frozen=True, kw_only=True)
class Method:
    id: str
    title: str
    idea: str
    use_when: str
    formula: str  # LaTeX
    paper: str
    family: str
    yields: tuple[Literal["embedding", "clusters", "outliers"], ...]
    views: tuple[str, ...]  # keys of figures.VIEWS, the most telling first
    parameters: tuple[Parameter, ...]
    seconds: Callable[[int, int], float]  # a rough time on two cores, from the numbers of rows and columns
    most_rows: int | None = None  # distinct ones, where that is fewer than fit in memory
    module: str  # imported on first use, so that the catalog loads at once
    estimator: str | None = None  # its scikit-learn class, in `estimators`
    fit: str = "fit"  # the function in that module that takes the points and the parameters
    reads: tuple[Literal["classes", "names", "distances"], ...] = ()  # what else `fit` is given of the dataset
    linear: bool = False  # its subspaces pass through the origin, so the data must not be centred for it
    takes_gaps: bool = False  # it is given missing cells as NaN, and returns `details["completed"]`
    chooses: bool = False  # `fit` tries other methods on the dataset, and returns its trials, the best first
    in_front: bool = False  # it is one of the few that the app lists first
    free_axes: bool = False  # only the picture's shape means something, so a view may turn it
    ignores_units: bool = False  # rescaling a column leaves its answer as it was
    has_paths: bool = False  # its graph holds lengths, and shortest paths through it explain the result

    def takes(self, name: str) -> bool:
        return any(parameter.name == name for parameter in self.parameters)

    @property
    def function(self) -> Callable[..., Any]:
        return getattr(import_module(f"subspace_core.{self.module}"), self.fit)


def neighbor_seconds(rows: int, columns: int) -> float:
    return rows * (3e-5 + (columns > 7) * rows * 1.2e-11 * (columns + 30))
