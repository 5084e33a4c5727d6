"""Curves, sheets and clumps."""

import numpy as np
import pandas as pd

from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset
from subspace_core.data.generators.subspaces import orthonormal_rows


def _noisy(rng: np.random.Generator, X: Array, y: Array, noise: float, **true_coordinates: Array) -> Dataset:
    meta = pd.DataFrame(true_coordinates) if true_coordinates else None
    return Dataset(X + noise * rng.normal(size=X.shape), y, meta=meta, same_units=True)


def _groups(n_points: int, count: int) -> tuple[Array, Array]:
    """Return each point's group, and its place from 0 to 1 within it, evenly spaced."""
    y = np.arange(n_points) * count // n_points
    return y, (np.arange(n_points) - np.searchsorted(y, y)) / np.bincount(y)[y]


def _quarter(along: Array) -> Array:
    """A sheet is one manifold; its labels are four bands along its length."""
    return np.minimum((4 * along).astype(int), 3)


def swiss_roll(rng: np.random.Generator, n_points: int, hole: bool, noise: float) -> Dataset:
    sheet = rng.random((2 * n_points + 100, 2))
    along, across = sheet[~(hole & (np.abs(sheet - 0.5) < (0.12, 0.2)).all(axis=1))][:n_points].T
    turn = 1.5 * np.pi * np.sqrt(1 + 8 * along)  # even in arc length, so the outer turns are no sparser
    length = (turn * np.hypot(1, turn) + np.arcsinh(turn)) / 2
    X = np.c_[turn * np.cos(turn), 21 * across, turn * np.sin(turn)]
    return _noisy(rng, X, _quarter(along), noise, along=length - length.min(), across=21 * across)


def s_curve(rng: np.random.Generator, n_points: int, noise: float) -> Dataset:
    along, across = rng.random((2, n_points))
    turn = 3 * np.pi * (along - 0.5)
    X = np.c_[np.sin(turn), 2 * across, np.sign(turn) * (np.cos(turn) - 1)]
    return _noisy(rng, X, _quarter(along), noise, along=3 * np.pi * along, across=2 * across)


def trefoils(rng: np.random.Generator, n_points: int, ambient_dim: int, shift: float, noise: float) -> Dataset:
    y, place = _groups(n_points, 2)
    t = 2 * np.pi * place
    radius = 2 + np.cos(3 * t)
    X = np.c_[radius * np.cos(2 * t) + shift * y, radius * np.sin(2 * t), np.sin(3 * t)]
    if ambient_dim > 3:
        X = X @ orthonormal_rows(rng.normal(size=(3, ambient_dim)))
    return _noisy(rng, X, y, noise, along=t)


def rings(rng: np.random.Generator, n_points: int, n_rings: int, noise: float) -> Dataset:
    y, place = _groups(n_points, n_rings)
    circle = np.c_[np.cos(2 * np.pi * place), np.sin(2 * np.pi * place)]
    return _noisy(rng, circle * (y[:, None] + 1) / 2, y, noise)


def moons(rng: np.random.Generator, n_points: int, noise: float) -> Dataset:
    y, place = _groups(n_points, 2)
    arc = np.c_[np.cos(np.pi * place), np.sin(np.pi * place)]
    return _noisy(rng, np.where(y[:, None], (1, 0.5) - arc, arc), y, noise)


def blobs(rng: np.random.Generator, n_points: int, n_blobs: int, ambient_dim: int, noise: float) -> Dataset:
    candidates = rng.normal(size=(20 * n_blobs, ambient_dim))
    centres, room = [], np.full(len(candidates), np.inf)
    for _ in range(n_blobs):
        centres.append(candidates[room.argmax()])
        gap = room.max()
        room = np.minimum(room, np.linalg.norm(candidates - centres[-1], axis=1))
    y, _ = _groups(n_points, n_blobs)
    return _noisy(rng, np.array(centres)[y] / gap, y, noise)  # the closest two centres are 1 apart
