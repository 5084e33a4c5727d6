"""Clusters that the data does not bear out."""

import numpy as np

from subspace_core.diagnosis.finding import Finding
from subspace_core.measures.agreement import wrong_rows
from subspace_core.result import Result
from subspace_core.runner import run

_LONGEST_REPEAT = 3.0  # seconds, by the catalog's estimate
_MOST_STARTS = 100


def _automatic(rule: str, text: str, result: Result) -> Finding:
    if result.recipe["method"] != result.used["method"]:
        return Finding(rule, text)
    recipe = {"method": "auto-cluster", "prepare": "auto", "n_clusters": result.used["n_clusters"]}
    return Finding(rule, text, "Choose automatically", recipe)


def unsteady_clusters(result: Result) -> Finding | None:
    used = result.used
    if result.labels is None or "random_state" not in used:
        return None
    if result.method.seconds(*result.points.shape) > _LONGEST_REPEAT:
        return None

    moved = []
    for step in (1, 2):
        other = run(result.data, **used | {"random_state": (used["random_state"] + step) % 2**32})
        assert other.labels is not None
        moved.append(wrong_rows(result.labels, other.labels).mean())
    if max(moved) < 0.08:
        return None
    text = f"With another seed, {max(moved):.0%} of the points change cluster."
    if used.get("n_starts", _MOST_STARTS) < _MOST_STARTS:
        return Finding("unsteady clusters", text, f"Use {_MOST_STARTS} starts", used | {"n_starts": _MOST_STARTS})
    return _automatic("unsteady clusters", text, result)


def unclear_gap(result: Result) -> Finding | None:
    if result.labels is None or "spectrum" not in result.details:
        return None
    values, count = result.details["spectrum"], int(result.measures["n_clusters"])
    if not 2 <= count < len(values):
        return None
    jumps = np.diff(values**0.25)  # as in the estimate of the number of clusters
    own, best = jumps[count - 1], 2 + int(jumps[1:].argmax())
    if result.used["n_clusters"] and jumps[best - 1] > max(3 * own, 0.1):
        text = f"The spectrum has no clear gap after {count} clusters, but it has one after {best}."
        return Finding("unclear gap", text, f"Make {best} clusters", result.recipe | {"n_clusters": best})
    if values[count] > 1.5 * values[count - 1] or result.measures["inside_weight"] > 0.9:
        return None
    text = f"The spectrum has no clear gap: {count + 1} clusters would fit this graph about as well as {count}."
    return _automatic("unclear gap", text, result)
