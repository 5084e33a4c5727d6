"""From a graph to clusters (Ng, Jordan and Weiss 2002): the last stages of every graph method."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from subspace_core.arrays import Array, Sparse, unit_rows
from subspace_core.errors import InputError
from subspace_core.measures.graph import weight_between
from subspace_core.solvers.lloyd import best_kmeans, in_order_of_appearance
from subspace_core.solvers.sparse_eigen import Spectrum, laplacian_spectrum
from subspace_core.stages import Stage
from subspace_core.wording import counted

MOST_ESTIMATED = 50
Gaps = Callable[[Array, Array], Array]  # (points, groups) -> how far apart each two groups are


@dataclass(frozen=True)
class Cut:
    labels: Array
    notes: tuple[str, ...] = ()


def check_cluster_count(n_clusters: int | None, distinct: int, rows: int) -> None:
    if n_clusters is not None and n_clusters > distinct:
        points = counted(distinct, "point" if distinct == rows else "distinct point")
        raise InputError(f"{n_clusters:,} clusters cannot be made from {points}; ask for at most {distinct:,}.")


def spectrum_for(affinity: Stage[Sparse], n_clusters: int | None) -> Stage[Spectrum]:
    """Find a round number of eigenpairs, so that most changes of `n_clusters` reuse them."""
    spectrum = affinity.then(laplacian_spectrum, 16 * ((n_clusters or 0) // 16 + 1))
    if n_clusters is None:
        roots = spectrum.value.values[1:] ** 0.25
        # Look further only if there is room above these eigenvalues for a much larger gap than any among them.
        if len(roots) == 15 and np.diff(roots).max() < 0.3 * (1 - roots[-1]):
            return affinity.then(laplacian_spectrum, MOST_ESTIMATED + 1)
    return spectrum


def estimate_cluster_count(spectrum: Spectrum) -> int:
    """Find the largest gap between the fourth roots of the eigenvalues.

    Plain gaps grow along the spectrum of a long, thin cluster, and ratios see nothing but exact zeros.
    """
    most = min(len(spectrum.values) - 1, max(2, len(spectrum.pieces) // 3))
    if spectrum.piece_count > most or most < 2:
        return max(1, min(spectrum.piece_count, MOST_ESTIMATED))
    return 2 + int(np.diff(spectrum.values[1 : most + 1] ** 0.25).argmax())


def has_bottlenecks(spectrum: Spectrum, affinity: Sparse, labels: Array) -> bool:
    """Whether the clusters meet at real bottlenecks, rather than being slices of one smooth manifold.

    Along a manifold an eigenvalue is at most about four times the one before, and a slice leaks weight at about the
    square root of its eigenvalue.
    """
    count, links = labels.max() + 1, weight_between(affinity, labels)
    if count >= len(spectrum.values) or count <= spectrum.piece_count:
        return count <= spectrum.piece_count
    leak = (1 - links.diagonal() / links.sum(axis=1)).max()
    last, following = spectrum.values[count - 1 : count + 1]
    return bool(following > 6 * last or leak < 0.12 * np.sqrt(last))


def _move_to_bottlenecks(affinity: Sparse, coordinates: Array, labels: Array) -> Array:
    """Slide each cluster's main border to the thinnest place between the two centres, if that halves the cut.

    On long, thin clusters the eigenvectors are smooth even across a bottleneck, and k-means can miss it.
    """
    links, labels = weight_between(affinity, labels), labels.copy()
    np.fill_diagonal(links, 0)
    for a, b in sorted({tuple(sorted((a, b))) for a, b in enumerate(links.argmax(axis=1)) if links[a, b]}):
        rows = np.flatnonzero((labels == a) | (labels == b))
        across = coordinates[labels == b].mean(axis=0) - coordinates[labels == a].mean(axis=0)
        rows = rows[np.argsort(coordinates[rows] @ across, kind="stable")]
        block, in_a = affinity[rows][:, rows].tocoo(), labels[rows] == a
        volumes = np.bincount(block.row, block.data, len(rows))
        crossing = np.bincount(block.row, block.data * np.sign(block.col - block.row), len(rows)).cumsum()[:-1]
        left, whole, now = volumes.cumsum()[:-1], volumes.sum(), volumes[in_a].sum()
        costs = np.where(np.minimum(left, whole - left) > 0.5 * min(now, whole - now), crossing, np.inf) / (
            left * (whole - left) + 1e-300
        )
        present = block.data[in_a[block.row] & ~in_a[block.col]].sum() / (now * (whole - now) + 1e-300)
        if costs.min() < present / 2:
            labels[rows] = np.where(np.arange(len(rows)) <= costs.argmin(), a, b)
    return labels


def spectral_coordinates(spectrum: Spectrum, n_clusters: int) -> Array:
    return unit_rows(spectrum.vectors[:, :n_clusters])


def cut(spectrum: Spectrum, affinity: Sparse, X: Array, n_clusters: int | None, gaps: Gaps, random_state: int) -> Cut:
    """Cut the graph. Where it is in more pieces than clusters it cannot say which belong together, so `gaps` does."""
    linked = spectrum.pieces >= 0
    if not linked.any():
        raise InputError("No point can be linked to any other; choose another method or preparation.")
    count = n_clusters or estimate_cluster_count(spectrum)
    if count > linked.sum():
        raise InputError(f"Only {counted(linked.sum(), 'point')} have links; ask for at most that many clusters.")
    labels, notes = spectrum.pieces[linked], []
    if spectrum.piece_count > count:
        tree = linkage(squareform(gaps(X[linked], labels), checks=False), "single")
        labels = cut_tree(tree, count)[labels, 0]
        notes.append(f"The graph falls into {spectrum.piece_count:,} pieces; the closest were joined to make {count}.")
    elif spectrum.piece_count < count:
        coordinates = spectral_coordinates(spectrum, count)[linked]
        # Pivoted QR picks rows that are as nearly orthogonal as can be: one from each cluster, if they are clear.
        pivots = linalg.qr(spectrum.vectors[linked, :count].T, mode="r", pivoting=True)[1][:count]
        labels = best_kmeans(coordinates, count, 4, random_state, start=coordinates[pivots])
        labels = _move_to_bottlenecks(affinity if linked.all() else affinity[linked][:, linked], coordinates, labels)
    everyone = np.full(len(X), np.bincount(labels).argmax())
    everyone[linked] = labels
    if not linked.all():
        notes.append(f"{counted((~linked).sum(), 'point')} without any link went to the largest cluster.")
    return Cut(in_order_of_appearance(everyone), tuple(notes))
