"""How long a run will take, and whether it fits in memory, before it starts."""

from collections.abc import Mapping
from typing import Any

from subspace_core import limits
from subspace_core.catalog import METHODS
from subspace_core.catalog.method import Method

_FOR_ANY_SIZE = {"embedding": "pca", "clusters": "ssc", "outliers": "pca-outliers"}
_JOINING = 3e-5  # seconds for each row that joins the anchors


def rows_fitted(method: Method, rows: int, values: Mapping[str, Any]) -> int:
    """How many of the rows go through the method itself, rather than join its anchors."""
    if method.chooses or (method.linear and method.takes("n_anchors")):
        return min(rows, values.get("n_anchors") or limits.anchors_for(rows))
    return min(rows, values.get("n_anchors") or rows)


def seconds_for(method: Method, rows: int, columns: int, values: Mapping[str, Any]) -> float:
    """A rough time on two cores; none if the run will be refused."""
    fitted = rows_fitted(method, rows, values)
    if refusal(method, rows, values):
        return 0.0
    return method.seconds(fitted, columns) + _JOINING * (rows - fitted)


def refusal(method: Method, rows: int, values: Mapping[str, Any]) -> str:
    """Why the run cannot be made, and what can; empty if it fits."""
    fitted = rows_fitted(method, rows, values)
    other = next(each for kind, each in _FOR_ANY_SIZE.items() if kind in method.yields)
    if method.most_rows and fitted > method.most_rows:
        anchors = f"set n_anchors to {method.most_rows:,} or less, " * method.takes("n_anchors")
        return (
            f"{method.id} takes at most {method.most_rows:,} rows, not {fitted:,}; {anchors}keep fewer rows, "
            f"or use {other} ({METHODS[other].title.lower()})."
        )
    for parameter in (each for each in method.parameters if each.row_bytes):
        # No count can exceed that of the rows; the method itself says so.
        if min(values.get(parameter.name) or 0, fitted) * parameter.row_bytes * fitted > limits.WORKING_BYTES:
            most = limits.WORKING_BYTES // (parameter.row_bytes * fitted)
            return (
                f"{parameter.name}={parameter.label(values[parameter.name])} on {fitted:,} rows would exhaust "
                f"the memory; give at most {most:,}, or keep fewer rows."
            )
    return ""
