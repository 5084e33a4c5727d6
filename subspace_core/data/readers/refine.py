"""What is decided once a file is read, whatever its format."""

import re

import numpy as np

from subspace_core.data.dataset import Dataset
from subspace_core.errors import InputError
from subspace_core.wording import counted


def _is_film(name: str, X: np.ndarray) -> bool:
    """Order alone would not do: photographs of objects on a turntable follow each other as smoothly as frames."""
    if not re.search("video|movie|film|clip|frames", name, re.IGNORECASE):
        return False
    frames = X[:1000]
    steps, leaps = (
        np.median(np.abs(frames - np.roll(frames, by, axis=0)).mean(axis=1)) for by in (1, len(frames) // 2)
    )
    return bool(steps < leaps / 2)


def _pairwise_kind(X: np.ndarray) -> str | None:
    if len(X) != X.shape[1] or len(X) < 5 or not X.min() >= 0 or not np.allclose(X, X.T, 1e-5, 0):
        return None
    # An adjacency matrix has a zero diagonal too, but distances between different points are seldom zero.
    return "distances" if not X.diagonal().any() and np.count_nonzero(X) > 0.9 * (X.size - len(X)) else "affinities"


def with_kind_guessed(name: str, data: Dataset) -> Dataset:
    if not isinstance(data.X, np.ndarray) or name.lower().endswith(".subspace"):
        return data
    if data.kind == "images" and _is_film(name, data.X):
        return data.replace(kind="video", notes=(*data.notes, "Took the images for a video, by their name and order."))
    if data.kind == "table" and (kind := _pairwise_kind(data.X)):
        return data.replace(kind=kind, notes=(*data.notes, f"Took the square, symmetric table for {kind}."))
    return data


def with_gaps_treated(data: Dataset, treatment: str | None) -> Dataset:
    if treatment in (None, "mean") or not isinstance(data.X, np.ndarray) or not (gaps := np.isnan(data.X)).any():
        return data
    if treatment == "drop":
        if (kept := ~gaps.any(axis=1)).sum() < 2:
            raise InputError("Fewer than two rows have no missing cell; fill the gaps instead.")
        return data.subset(kept).replace(notes=(*data.notes, f"Left out {counted((~kept).sum(), 'row')} with gaps."))
    fills = np.ma.median(np.ma.masked_array(data.X, gaps), axis=0).filled(0) if treatment == "median" else 0.0
    note = f"Filled the gaps with {'zero' if treatment == 'zero' else 'the median of the column'}."
    return data.replace(X=np.where(gaps, fills, data.X), notes=(*data.notes, note))
