"""Keeping a picture steady from one result to the next."""

import dataclasses

import numpy as np
from scipy.linalg import orthogonal_procrustes

from subspace_core.arrays import Array
from subspace_core.embed.axes import padded
from subspace_core.figures.scatter import Placement
from subspace_core.measures.agreement import best_match


def steady_slots(labels: Array, earlier: Array) -> Array:
    """Give each cluster the palette slot that most of its rows had `earlier` (−1 for none), or else a free one."""
    slots = best_match(earlier, labels)
    new = slots < 0
    slots[new] = np.setdiff1d(np.arange(2 * len(slots)), slots)[: new.sum()]
    return slots


def on_screen(placement: Placement, dimensions: int) -> Array:
    """The coordinates as they appear: centred, and with reversed axes turned round."""
    shown = placement.coordinates[:, :dimensions]
    return (shown - shown.mean(axis=0)) * np.where(placement.reversed[: shown.shape[1]], -1, 1)


def steady_placement(placement: Placement, dimensions: int, earlier: Array) -> Placement:
    """Turn a placement to face as the coordinates `earlier` did. Axes that mean something are only reversed."""
    shown = on_screen(placement, dimensions)
    earlier = padded(earlier, shown.shape[1])
    if placement.captions:
        return placement
    if not placement.titles:
        return dataclasses.replace(placement, coordinates=shown @ orthogonal_procrustes(shown, earlier)[0])
    lengths = np.linalg.norm(shown, axis=0) * np.linalg.norm(earlier, axis=0)
    opposed = (shown * earlier).sum(axis=0) < -0.5 * lengths
    return dataclasses.replace(placement, reversed=(*opposed.tolist(), False, False))
