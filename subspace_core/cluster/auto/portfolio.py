"""What `auto-cluster` tries, for each kind of data."""

from dataclasses import dataclass
from typing import Any

from subspace_core.data import preparation
from subspace_core.data.dataset import Dataset

Setting = tuple[str, dict[str, Any]]  # a method with a `graph`, and that function's parameters

_WIDEST = 300
_RIDGE = 3.0  # for rows at unit length


@dataclass(frozen=True)
class Family:
    """Graphs of several densities, on one preparation, that look for one kind of structure."""

    prepare: str
    settings: tuple[Setting, ...]


def _near(*counts: int) -> tuple[Setting, ...]:
    return tuple(("spectral", {"n_neighbors": count}) for count in counts)


def _sparse(*alphas: float) -> tuple[Setting, ...]:
    return tuple(("ssc", {"alpha": alpha}) for alpha in alphas)


def _ridge(*counts: int) -> tuple[Setting, ...]:
    return tuple(("lsr", {"ridge": _RIDGE, "n_neighbors": count}) for count in counts)


def _joined(*steps: str) -> str:
    return "+".join(step for step in steps if step not in ("", "none")) or "none"


def families(data: Dataset, prepare: str) -> list[Family]:
    """A preparation that the user chose is kept, and only followed by what a graph needs."""
    rows, columns = data.X.shape
    if data.image_shape:
        # On the sphere, near and sparse graphs see the same structure, so they make one family.
        reduced, settings = f"svd:{min(_WIDEST, max(rows // 2, 2))}+unit", _ridge(10, 20, 4) + _near(8, 3) + _sparse(5)
        firsts = ("gradients", "lighting", "unit") if prepare == "auto" else (prepare,)
        return [Family(_joined(first, reduced), settings) for first in firsts]
    plain, linear = (preparation.spell_out(data, prepare, linear) for linear in (False, True))
    narrow = not preparation.keeps_columns(plain)
    if data.kind == "text":
        return [Family(plain, _near(40, 20, 10))]
    distances = _joined(plain, "pca:50" * (columns > 100 and not narrow))
    directions = _joined(linear, f"svd:{_WIDEST}" * (columns > _WIDEST and not narrow), "unit")
    return [
        Family(distances, _near(20, 10, 5)),
        Family(distances, (("smce", {"sparsity": 10}),)),
        Family(directions, _ridge(10) + _sparse(3, 10, 50)),
    ]


def flat_starts(data: Dataset, clearest: float) -> tuple[str, ...]:
    """Where mixtures of flats start, given the best graph's clarity.

    In few dimensions crossing flats defeat every graph, and random starts succeed. In many, flats can only mend a
    graph that has found something, but not clearly.
    """
    if data.image_shape or data.kind == "text":
        return ()
    return ("ssc", "k-subspaces") if data.X.shape[1] <= 10 else ("ssc",) * bool(1.3 < clearest < 4)
