"""How well clusters agree with the true classes. A class of −1 is unknown, and such rows are left out."""

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.special import entr

from subspace_core.arrays import Array


def _table(classes: Array, labels: Array) -> Array:
    """Clusters x classes: how many rows each two share."""
    known = classes >= 0
    shape = labels.max() + 1, max(classes.max() + 1, 1)
    return sparse.coo_array((np.ones(known.sum()), (labels[known], classes[known])), shape).toarray()


def best_match(classes: Array, labels: Array) -> Array:
    """Return each cluster's class under the one-to-one matching that agrees on most rows; −1 if it gets none."""
    clusters, matched = linear_sum_assignment(_table(classes, labels), maximize=True)
    match = np.full(labels.max() + 1, -1)
    match[clusters] = matched
    return match


def wrong_rows(classes: Array, labels: Array) -> Array:
    return (classes >= 0) & (best_match(classes, labels)[labels] != classes)


def agreement(classes: Array, labels: Array) -> dict[str, float]:
    """All three come from one table. Importing scikit-learn for them would delay every start by most of a second."""
    table = _table(classes, labels)
    if not (total := table.sum()):
        return {}
    counts = table, table.sum(axis=1), table.sum(axis=0)
    both, *each = ((part * (part - 1)).sum() for part in counts)
    chance = each[0] * each[1] / max(total * (total - 1), 1)
    joint, *own = (entr(part / total).sum() for part in counts)
    return {
        "clustering_error": float(1 - table[linear_sum_assignment(table, maximize=True)].sum() / total),
        "ari": float((both - chance) / (np.mean(each) - chance)) if both != np.mean(each) else 1.0,
        "nmi": float(np.clip((sum(own) - joint) / np.mean(own), 0, 1)) if both != np.mean(each) else 1.0,
    }
