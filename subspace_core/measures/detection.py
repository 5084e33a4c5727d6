"""How well scores find the rows that are known to be outliers."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset


def known_outliers(data: Dataset) -> tuple[Array, Array] | None:
    """Which rows have a label, and which of those are outliers: the marked rows, or else the rarer of two classes."""
    codes, names = data.classes
    if data.outliers is not None and 0 < data.outliers.sum() < len(data):
        return np.ones(len(data), bool), data.outliers
    if len(names) != 2 or (sizes := np.bincount(codes[codes >= 0]))[0] == sizes[1]:
        return None
    return codes >= 0, codes[codes >= 0] == sizes.argmin()


def detection(data: Dataset, scores: Array) -> dict[str, float]:
    if (known := known_outliers(data)) is None:
        return {}
    from sklearn.metrics import average_precision_score, roc_auc_score  # slow to import

    scores, truth = scores[known[0]], known[1]
    return {
        "roc_auc": float(roc_auc_score(truth, scores)),
        "average_precision": float(average_precision_score(truth, scores)),
    }
