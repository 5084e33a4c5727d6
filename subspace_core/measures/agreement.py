"""How well clusters agree with the true classes. A class of −1 is unknown, and such rows are left out."""

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from subspace_core.arrays import Array


def best_match(classes: Array, labels: Array) -> Array:
    """Return each cluster's class under the one-to-one matching that agrees on most rows; −1 if it gets none."""
    known = classes >= 0
    shape = labels.max() + 1, max(classes.max() + 1, 1)
    table = sparse.coo_array((np.ones(known.sum()), (labels[known], classes[known])), shape).toarray()
    clusters, matched = linear_sum_assignment(table, maximize=True)
    match = np.full(len(table), -1)
    match[clusters] = matched
    return match


def wrong_rows(classes: Array, labels: Array) -> Array:
    return (classes >= 0) & (best_match(classes, labels)[labels] != classes)


def agreement(classes: Array, labels: Array) -> dict[str, float]:
    known = classes >= 0
    if not known.any():
        return {}
    return {
        "clustering_error": float(wrong_rows(classes, labels).sum() / known.sum()),
        "ari": float(adjusted_rand_score(classes[known], labels[known])),
        "nmi": float(normalized_mutual_info_score(classes[known], labels[known])),
    }
