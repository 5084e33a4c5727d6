"""When exact SSC is sure to use only a point's own subspace (Elhamifar and Vidal 2013). Rows are points."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse
from scipy.optimize import linprog

from subspace_core.arrays import Array, Matrix, complete_matrix, unit_rows
from subspace_core.errors import InputError

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Condition:
    """The two sides of the sufficient condition, for one subspace."""

    dimension: int
    spread: float  # the least singular value of d well-spread points of it, at unit length
    closeness: float  # √d times the cosine of its smallest angle to another subspace

    @property
    def holds(self) -> bool:
        return self.spread > self.closeness


def _basis(rows: ArrayLike) -> Array:
    """Orthonormal columns."""
    vectors = np.atleast_2d(np.asarray(rows, float))
    if not np.isfinite(vectors).all() or not vectors.any():
        raise InputError("A subspace needs finite vectors that are not all zero; give rows that span it.")
    return linalg.orth(vectors.T, _ROUNDING)


def principal_angles(first: ArrayLike, second: ArrayLike) -> Array:
    """The angles, rising and in degrees, between the spans of two sets of rows."""
    a, b = _basis(first), _basis(second)
    if len(a) != len(b):
        raise InputError(f"The rows have {len(a)} and {len(b)} columns; give both sets the same number.")
    return np.degrees(linalg.subspace_angles(a, b)[::-1])


def _groups(X: ArrayLike, labels: ArrayLike) -> tuple[Array, Array]:
    points, labels = complete_matrix(X), np.asarray(labels)
    if labels.shape != (len(points),) or len(np.unique(labels)) < 2:
        raise InputError("The labels must name at least two subspaces; give one label for each row.")
    return points, labels


def sufficient_condition(X: ArrayLike, labels: ArrayLike) -> dict[object, Condition]:
    """For each label's subspace, whether spread > closeness. If so, any new point of it is rebuilt from it alone.

    The points must be free of noise. `spread` is for the d points that pivoted QR picks: a lower bound on the best.
    """
    points, labels = _groups(X, labels)
    groups = {label: unit_rows(points[labels == label]) for label in np.unique(labels).tolist()}
    conditions = {}
    for label, own in groups.items():
        dimension = _basis(own).shape[1]
        picked = own[linalg.qr(own.T, mode="r", pivoting=True)[1][:dimension]]
        angle = min(principal_angles(own, rows)[0] for other, rows in groups.items() if other != label)
        closeness = np.sqrt(dimension) * np.cos(np.radians(angle))
        conditions[label] = Condition(dimension, float(linalg.svdvals(picked)[-1]), float(closeness))
    return conditions


def least_l1_norm(point: Array, others: Array) -> float:
    """The least ‖c‖₁ with c·others = point; infinite if there is no such c."""
    unit = np.abs(others).max() or 1.0
    found = linprog(np.ones(2 * len(others)), A_eq=np.r_[others, -others].T / unit, b_eq=point / unit)
    return float(found.fun) if found.success else np.inf


def intersection_norms(point: ArrayLike, X: ArrayLike, labels: ArrayLike, label: object) -> tuple[float, float]:
    """The least ℓ1 norms that rebuild `point` from the rows with `label`, and from all the other rows.

    SSC succeeds on a subspace exactly if the first is the smaller wherever the subspace meets the sum of the others.
    """
    (points, labels), point = _groups(X, labels), np.asarray(point, float)
    if point.shape != points.shape[1:] or label not in labels:
        raise InputError(
            "The point or the label does not fit the data; give one value a column, and one of the labels."
        )
    return least_l1_norm(point, points[labels == label]), least_l1_norm(point, points[labels != label])


def recovery_error(representation: Matrix, labels: ArrayLike) -> float:
    """The mean share of a row's ℓ1 norm that lies on other subspaces. A zero row counts as wholly wrong."""
    links, labels = abs(sparse.coo_array(representation)), np.asarray(labels)
    own = np.bincount(links.row, links.data * (labels[links.row] == labels[links.col]), len(labels))
    return float(1 - np.mean(own / np.maximum(np.bincount(links.row, links.data, len(labels)), 1e-300)))
