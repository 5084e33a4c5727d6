"""Parameters described once, for validation, controls, the command's help and the reference."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from subspace_core.errors import InputError
from subspace_core.limits import ANCHORS, UNANCHORED_ROWS


@dataclass(frozen=True)
class Parameter:
    """`low` and `high` are the limits; `usual` is the narrower range that a slider offers, if there is one."""

    name: str
    title: str
    help: str
    default: Any
    type: Literal["int", "float", "ints", "bool", "choice"] = "int"
    low: float = 0
    high: float = math.inf
    usual: tuple[float, float] | None = None
    scale: Literal["linear", "log"] = "linear"
    choices: tuple[str, ...] = ()
    if_none: str | None = None  # what None means, where it is allowed
    by_kind: Mapping[str, Any] = field(default_factory=dict)  # other defaults for some kinds of data
    advanced: bool = False
    row_bytes: int = 0  # the memory that each unit of it takes for each row

    def default_for(self, kind: str) -> Any:
        return self.by_kind.get(kind, self.default)

    @property
    def is_number(self) -> bool:
        return self.type in ("int", "float")

    @property
    def allowed(self) -> str:
        """The allowed values, in words."""
        limits = f"from {self.low:,.10g} " + ("up" if self.high == math.inf else f"to {self.high:,.10g}")
        words = {
            "int": f"a whole number {limits}",
            "float": f"a number {limits}",
            "ints": f"one or more whole numbers {limits}",
            "bool": "true or false",
            "choice": "one of " + ", ".join(self.choices),
        }[self.type]
        return words + (f", or none ({self.if_none})" if self.if_none else "")

    def label(self, value: Any) -> str:
        if value is None:
            return str(self.if_none)
        return f"{value:,.10g}" if self.is_number else str(value).lower()

    def check(self, value: Any) -> Any:
        """Return `value`, which may be typed text, as a plain Python value of the right type."""
        if self.if_none and str(value).lower() in ("none", "auto") and "none" not in self.choices:
            return None
        try:
            return self._convert(value)
        except (TypeError, ValueError, KeyError, OverflowError):
            raise InputError(f"{self.name} cannot be {value!r}; give {self.allowed}.") from None

    def _convert(self, value: Any) -> Any:
        match self.type:
            case "bool":
                return {"true": True, "1": True, "false": False, "0": False}[str(value).lower()]
            case "choice":
                return self.choices[self.choices.index(str(value).lower())]
            case "ints":
                items = value.replace(",", " ").split() if isinstance(value, str) else value
                first, *rest = items if hasattr(items, "__iter__") else [items]
                return tuple(self._number(item) for item in (first, *rest))
        return self._number(value)

    def _number(self, value: Any) -> float:
        number = float(value)
        whole = self.type != "float"
        if isinstance(value, bool) or not self.low <= number <= self.high or (number != int(number) and whole):
            raise ValueError
        return int(number) if whole else number


def resolve(owner: str, parameters: Sequence[Parameter], given: Mapping[str, Any], kind: str = "") -> dict[str, Any]:
    """Return a checked value for every parameter, with defaults where none is given."""
    names = [parameter.name for parameter in parameters]
    for name in given:
        if name not in names:
            raise InputError(f"{owner} has no parameter {name!r}; it takes {', '.join(names)}.")
    return {p.name: p.check(given.get(p.name, p.default_for(kind))) for p in parameters}


RANDOM_STATE = Parameter(
    "random_state", "Seed", "Equal seeds give equal results.", 0, high=2**32 - 1, usual=(0, 100), advanced=True
)
N_CLUSTERS = Parameter(
    "n_clusters",
    "Clusters",
    "How many clusters to cut the data into.",
    None,
    low=1,
    usual=(1, 50),
    if_none="estimated",
    row_bytes=50,
)
N_COMPONENTS = Parameter(
    "n_components", "Axes", "How many coordinates each point gets.", 2, low=1, high=1000, usual=(1, 10), row_bytes=50
)
N_NEIGHBORS = Parameter(
    "n_neighbors",
    "Neighbours",
    "How many nearest points each point is linked to. Too few break the graph; too many link what is apart.",
    10,
    low=1,
    high=1000,
    usual=(2, 60),
    row_bytes=150,
)
SUBSPACE_DIM = Parameter(
    "subspace_dim",
    "Subspace dimension",
    "The dimension of the flat that is fitted to each cluster.",
    None,
    low=1,
    usual=(1, 30),
    row_bytes=30,
    if_none="estimated",
    advanced=True,
)
AFFINE = Parameter(
    "affine", "Affine", "The flats need not pass through the origin.", False, "bool", by_kind={"tracks": True}
)
CUT = Parameter(
    "cut",
    "Cut",
    "direct: k-means on k eigenvectors. merge: cut into twice as many parts, then join the most closely linked.",
    "direct",
    "choice",
    choices=("direct", "merge"),
    advanced=True,
)
N_ANCHORS = Parameter(
    "n_anchors",
    "Anchors",
    f"Cluster only this many random rows, and let the others join them. Automatic is {ANCHORS:,} above "
    f"{UNANCHORED_ROWS:,} rows.",
    None,
    low=20,
    usual=(200, 20_000),
    scale="log",
    if_none="automatic",
    advanced=True,
)
ALPHA = Parameter(
    "alpha",
    "alpha",
    "How closely each point is rebuilt. A larger alpha takes more neighbours; lower it for noisy data.",
    50,
    "float",
    low=1.01,
    high=1e6,
    usual=(1.5, 1000),
    scale="log",
)
