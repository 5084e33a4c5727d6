"""Agglomerative lossy compression: merge the groups whose union is cheapest to describe."""

import numpy as np

from subspace_core.arrays import Array, homogeneous, typical_length
from subspace_core.cluster.assemble import Grouping
from subspace_core.cluster.flat_fit import flat_method
from subspace_core.cluster.pilot import Shape
from subspace_core.solvers.kernels import dot, inner, kernel
from subspace_core.solvers.principal import narrowed
from subspace_core.solvers.threads import map_blocks

_SAMPLE = 600  # the cost is quadratic in the points and cubic in the columns
_WIDEST = 30
_DISTORTIONS = np.geomspace(1e-3, 0.5, 10)
_NEVER = 1e100


@inner
def _code_length(scatters: Array, sizes: Array, a: int, b: int, precision: float, factor: Array) -> float:
    """The bits of groups a and b together; the last group is empty."""
    size, width = sizes[a] + sizes[b], len(factor)
    first, second, gain, volume = scatters[a], scatters[b], precision * width / size, 0.0
    for i in range(width):  # Cholesky
        row = factor[i]
        for j in range(i):
            row[j] = (gain * (first[i, j] + second[i, j]) - dot(row, factor[j], j)) * factor[j, j]
        pivot = max(1.0 + gain * (first[i, i] + second[i, i]) - dot(row, row, i), 1.0)
        row[i] = 1.0 / np.sqrt(pivot)
        volume += np.log2(pivot)
    return (size + width) / 2 * volume - size * np.log2(size / (len(sizes) - 1))


@kernel
def _agglomerate(
    scatters: Array, sizes: Array, precision: float, bits: Array, changes: Array, factor: Array, merges: Array
) -> None:
    """Merge down to one group. Row t of `merges` gets the kept group, the absorbed one, and the change in bits."""
    count = len(bits)
    for a in range(count):
        bits[a] = _code_length(scatters, sizes, a, count, precision, factor)
        for b in range(a):
            changes[a, b] = _code_length(scatters, sizes, a, b, precision, factor) - bits[a] - bits[b]
    for turn in range(count - 1):
        kept, gone, least = 0, 0, _NEVER
        for a in range(count):
            if sizes[a]:
                for b in range(a):
                    if changes[a, b] < least:
                        kept, gone, least = a, b, changes[a, b]
        merges[turn, 0], merges[turn, 1], merges[turn, 2] = kept, gone, least
        for i in range(len(factor)):
            for j in range(i + 1):
                scatters[kept, i, j] += scatters[gone, i, j]
        sizes[kept], sizes[gone], bits[kept] = sizes[kept] + sizes[gone], 0, bits[kept] + bits[gone] + least
        for a in range(count):
            changes[a, gone] = _NEVER
            if sizes[a] and a != kept:
                together = _code_length(scatters, sizes, a, kept, precision, factor)
                changes[max(a, kept), min(a, kept)] = together - bits[a] - bits[kept]


def merge_sequence(X: Array, distortion: float) -> Array:
    count, width = X.shape
    scatters = np.concatenate([np.einsum("ni,nj->nij", X, X), np.zeros((1, width, width))])
    merges, changes = np.empty((count - 1, 3)), np.full((count, count), _NEVER)
    sizes, factor = np.r_[np.ones(count), 0], np.empty((width, width))
    _agglomerate(np.ascontiguousarray(scatters), sizes, distortion**-2.0, np.empty(count), changes, factor, merges)
    return merges


def _groups(merges: Array, count: int) -> tuple[Array, int]:
    """Stop where no merge saves bits, or sooner or later so as to have `count` large groups; the rest become −1.

    Also returns how many large groups there are where the merging would stop by itself.
    """
    owner, kept, natural = np.arange(len(merges) + 1), None, 0
    large = max(2, len(owner) // (10 * count))
    for a, b, change in merges:
        sizes = np.bincount(owner)
        found = int((sizes >= large).sum())
        if change >= 0 and not natural:
            natural = max(found, 1)
        if kept is None or found >= count:
            kept = owner.copy()
        if natural and found <= count:
            break
        owner[owner == b] = a
    assert kept is not None
    largest = np.argsort(-np.bincount(kept), kind="stable")[:count]
    return np.where(np.isin(kept, largest), (kept[:, None] == largest).argmax(axis=1), -1), natural or 1


def _cheapest_group(X: Array, sample: Array, labels: Array, distortion: float) -> Array:
    """The group that takes each point for the fewest extra bits."""
    costs = []
    for points in (sample[labels == label] for label in range(labels.max() + 1)):
        size, width = points.shape
        spread = points.T @ points + distortion**2 * (size + 1) / width * np.eye(width)
        reach = np.einsum("ij,ji->i", X, np.linalg.solve(spread, X.T))
        volume = np.linalg.slogdet(spread / (size + 1))[1]
        costs.append((size + 1 + width) / 2 * np.log1p(reach) + volume / 2 - np.log(max(size, 1e-9)))
    return np.argmin(costs, axis=0)


def group(X: Array, shape: Shape, distortion: float | None, random_state: int) -> Grouping:
    X = narrowed(homogeneous(X) if shape.affine else X, min(shape.span, _WIDEST))
    X = X / typical_length(X)
    rows = np.sort(np.random.default_rng(random_state).permutation(len(X))[:_SAMPLE])
    tried = [distortion] if distortion else _DISTORTIONS
    runs = map_blocks(lambda a, _: _groups(merge_sequence(X[rows], tried[a]), shape.count), len(tried), 1, "Merging")
    # The distortions that stop nearest the right count vote, and the grouping that agrees most with the others wins.
    misses = np.array([abs(np.log(natural / shape.count)) for _, natural in runs])
    together = {a: runs[a][0][:, None] == runs[a][0] for a in np.flatnonzero(misses == misses.min())}
    best = max(together, key=lambda a: sum(np.mean(together[a] == other) for other in together.values()))
    labels, merged = _cheapest_group(X, X[rows], runs[best][0], tried[best]), runs[best][0] >= 0
    labels[rows[merged]] = runs[best][0][merged]
    notes = [f"Chose distortion {tried[best]:.2g}."] * (not distortion)
    notes += [f"Merged a sample of {_SAMPLE} points; the rest joined their cheapest group."] * (len(rows) < len(X))
    return Grouping(labels, notes=tuple(notes))


fit = flat_method(group)
