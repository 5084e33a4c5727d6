"""Points on a union of linear or affine subspaces."""

from itertools import combinations

import numpy as np
from scipy.optimize import brentq

from subspace_core import limits
from subspace_core.arrays import Array, unit_rows
from subspace_core.data.dataset import Dataset
from subspace_core.errors import InputError


def orthonormal_rows(matrix: Array) -> Array:
    q, r = np.linalg.qr(matrix.T)
    return (q * np.where(np.diag(r) < 0, -1, 1)).T


def _smallest_angle(bases: list[Array]) -> float:
    cosine = max(float(np.linalg.norm(a @ b.T, 2)) for a, b in combinations(bases, 2))
    return float(np.degrees(np.arccos(min(cosine, 1.0))))


def _spread_out(bases: list[Array], angle: float) -> list[Array]:
    """Turn the subspaces away from each other until all are `angle` apart, or no more can be gained."""
    stacked, ends = np.vstack(bases), np.cumsum([len(basis) for basis in bases])[:-1]
    if len(stacked) <= stacked.shape[1]:
        return np.split(orthonormal_rows(stacked), ends)
    for step in range(200):
        if step % 10 == 0 and _smallest_angle(bases) >= angle:
            break
        for i, basis in enumerate(bases):
            others = bases[:i] + bases[i + 1 :]
            overlaps = [basis @ other.T for other in others]
            # A high power of the cosines, so that the closest neighbour pushes hardest.
            push = sum(np.linalg.matrix_power(c @ c.T, 5) @ c @ b for c, b in zip(overlaps, others, strict=True))
            bases[i] = orthonormal_rows(basis - 0.3 * (1 - step / 200) * push / (np.linalg.norm(push) or 1.0))
    return bases


def _at_angle(bases: list[Array], angle: float) -> list[Array]:
    """Spread the subspaces, then lean them all towards the largest until the closest two are `angle` apart."""
    bases = _spread_out(bases, angle)
    widest = _smallest_angle(bases)
    if widest < angle - 1e-6:
        raise InputError(
            f"These subspaces fit only about {widest:.0f}° apart in {bases[0].shape[1]} dimensions; "
            "lower the smallest angle or their dimensions, or raise the ambient dimension."
        )
    largest = max(bases, key=len)

    def leaning(share: float) -> list[Array]:
        return [orthonormal_rows((1 - share) * basis + share * largest[: len(basis)]) for basis in bases]

    return bases if widest <= angle else leaning(brentq(lambda t: _smallest_angle(leaning(t)) - angle, 0, 1))


def _one_each(values: tuple[int, ...], count: int, name: str) -> Array:
    if len(values) not in (1, count):
        raise InputError(f"{name} lists {len(values)} values for {count} subspaces; give one for all, or one for each.")
    return np.resize(values, count)


def subspaces(
    rng: np.random.Generator,
    n_subspaces: int,
    ambient_dim: int,
    dims: tuple[int, ...],
    n_points: tuple[int, ...],
    angle: float | None,
    affine: bool,
    noise: float,
    outliers: float,
    corrupted: float,
    missing: float,
) -> Dataset:
    each_dim, counts = _one_each(dims, n_subspaces, "dims"), _one_each(n_points, n_subspaces, "n_points")
    if each_dim.max() >= ambient_dim:
        raise InputError(
            f"A subspace of dimension {each_dim.max()} needs more than {ambient_dim} ambient dimensions; "
            "lower the one or raise the other."
        )
    strays = round(counts.sum() * outliers / (1 - outliers))
    limits.check_cells(counts.sum() + strays, ambient_dim, "ask for fewer points or dimensions")
    bases = [orthonormal_rows(rng.normal(size=(dim, ambient_dim))) for dim in each_dim]
    if angle is not None and n_subspaces > 1:
        bases = _at_angle(bases, angle)

    def in_shell(count: int, dim: int) -> Array:
        # Near the origin, where all linear subspaces meet, a point would belong to none in particular.
        return unit_rows(rng.normal(size=(count, dim))) * rng.uniform(0.1, 1, (count, 1)) ** (1 / dim)

    offsets = unit_rows(rng.normal(size=(n_subspaces, ambient_dim))) * affine
    parts = [in_shell(count, len(b)) @ b + offset for count, b, offset in zip(counts, bases, offsets, strict=True)]
    X = np.vstack([*parts, in_shell(strays, ambient_dim) * (np.sqrt(2) if affine else 1)])
    y = np.r_[np.repeat(np.arange(n_subspaces), counts), np.full(strays, -1)]
    X += noise / np.sqrt(ambient_dim) * rng.normal(size=X.shape)
    damage = rng.random(X.shape)
    X[damage < corrupted] = np.abs(X).max() * rng.uniform(-1, 1, (damage < corrupted).sum())
    X[damage > 1 - missing] = np.nan
    order = rng.permutation(len(X))
    return Dataset(X[order], y[order], same_units=True, outliers=y[order] < 0 if strays else None)


def fan(rng: np.random.Generator, angle: float, n_points: int, dim: int, ambient_dim: int) -> Dataset:
    """Three subspaces that span only 2 x dim dimensions; the middle one is `angle` degrees from each of the others."""
    if ambient_dim < 2 * dim:
        raise InputError(
            f"These subspaces span {2 * dim} dimensions, not {ambient_dim}; "
            "lower their dimension or raise the ambient one."
        )
    frame, turns = orthonormal_rows(rng.normal(size=(2 * dim, ambient_dim))), np.radians([angle, 0, -angle])
    bases = [np.kron([np.cos(turn), np.sin(turn)], np.eye(dim)) @ frame for turn in turns]
    X = np.vstack([unit_rows(rng.normal(size=(n_points, dim))) @ basis for basis in bases])
    return Dataset(X, np.repeat(range(3), n_points), same_units=True)
