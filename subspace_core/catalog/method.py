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
    module: str  # its `fit(points, **parameters)` does the work; imported on first use, so the catalog loads at once
    estimator: str | None = None  # the scikit-learn class in that module
    linear: bool = False  # its subspaces pass through the origin, so the data must not be centred for it

    @property
    def function(self) -> Callable[..., Any]:
        return import_module(f"subspace_core.{self.module}").fit
