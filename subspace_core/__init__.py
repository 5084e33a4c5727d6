"""See the low-dimensional structure in data: `run(load("faces.npz"), "ssc")`.

Names are imported on first use, so that importing the package waits for neither numba nor scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from subspace_core.catalog import METHODS
from subspace_core.errors import Cancelled, InputError
from subspace_core.progress import Progress

if TYPE_CHECKING:
    from subspace_core.data.dataset import Dataset
    from subspace_core.data.generators import GENERATORS, generate
    from subspace_core.data.readers import load
    from subspace_core.result import Result
    from subspace_core.runner import run
    from subspace_core.solvers.lasso import self_expression

_ESTIMATORS = {
    "embedding": "estimators.embedding",
    "clusters": "estimators.clustering",
    "outliers": "estimators.outliers",
}
_HOMES = {
    "Dataset": "data.dataset",
    "GENERATORS": "data.generators",
    "generate": "data.generators",
    "load": "data.readers",
    "Result": "result",
    "trustworthiness": "measures.neighborhoods",
    **dict.fromkeys(("principal_angles", "sufficient_condition", "intersection_norms", "recovery_error"), "theory"),
    "plotly_figures": "figures.overview",
    "explore": "export.explore",
    "save": "export.formats",
    "diagnose": "diagnosis",
    "on_cluster": "solvers.tasks",
    "sweep": "tuning.sweep",
    "run": "runner",
    "self_expression": "solvers.lasso",
} | {method.estimator: _ESTIMATORS[method.yields[0]] for method in METHODS.values() if method.estimator}

__all__ = [
    "GENERATORS",
    "METHODS",
    "Cancelled",
    "Dataset",
    "InputError",
    "Progress",
    "Result",
    "generate",
    "load",
    "run",
    "self_expression",
]
__all__ += [name for name in _HOMES if name not in __all__]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
