"""Normal clouds, each made to show what one linear method does."""

import numpy as np

from subspace_core.data.dataset import Dataset

_TILT = np.radians(30)
_ALONG_AND_ACROSS = np.array([[np.cos(_TILT), np.sin(_TILT)], [-np.sin(_TILT), np.cos(_TILT)]])
# How much each exam draws on a gift for words, and on one for numbers.
_EXAMS = {
    "Reading": (0.88, 0.12),
    "Essay": (0.75, 0.02),
    "History": (0.7, 0.3),
    "Physics": (0.3, 0.7),
    "Algebra": (0.12, 0.82),
    "Geometry": (0.0, 0.7),
}


def cigars(rng: np.random.Generator, n_points: int, stretch: float, gap: float) -> Dataset:
    y = np.arange(n_points) % 2
    own = rng.normal(size=(n_points, 2)) * (stretch, 1) + np.outer(y - 0.5, (0, gap))
    return Dataset(own @ _ALONG_AND_ACROSS, y, same_units=True)


def exam_marks(rng: np.random.Generator, n_points: int) -> Dataset:
    loadings, gifts = np.array(list(_EXAMS.values())), rng.normal(size=(n_points, 2))
    luck = rng.normal(size=(n_points, len(loadings))) * np.sqrt(1 - (loadings**2).sum(axis=1))
    y = np.where(gifts[:, 0] > gifts[:, 1], "words", "numbers")
    X = 55 + 12 * (gifts @ loadings.T + luck)
    return Dataset(X, y, feature_names=list(_EXAMS), label_name="better at", same_units=True)


def line_with_strays(rng: np.random.Generator, n_points: int, n_strays: int, along: float, off: float) -> Dataset:
    ordinary = rng.normal(size=(n_points, 2)) * (1, 0.15)
    scatter = 0.12 * rng.normal(size=(n_strays, 2))
    own = np.r_[ordinary, scatter - scatter.mean(axis=0) + (along, off)]
    y = np.repeat(["ordinary", "outlier"], (n_points, n_strays))
    return Dataset(own @ _ALONG_AND_ACROSS, y, same_units=True)
