"""From a graph to clusters (Ng, Jordan and Weiss 2002): the last stages of every graph method."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from subspace_core.arrays import Array, Sparse, unit_rows
from subspace_core.cluster.bottlenecks import move_to_bottlenecks
from subspace_core.cluster.merging import merge_parts
from subspace_core.errors import InputError
from subspace_core.solvers.lloyd import best_kmeans, in_order_of_appearance
from subspace_core.solvers.sparse_eigen import Spectrum, laplacian_spectrum
from subspace_core.stages import Stage
from subspace_core.wording import counted

MOST_ESTIMATED = 50
_MOST_PIECES = 5000  # joining them compares every two
Gaps = Callable[[Array, Array], Array]  # (points, groups) -> how far apart each two groups are


@dataclass(frozen=True)
class Graph:
    points: Stage[Array]
    affinity: Stage[Sparse]
    gaps: Gaps

    @property
    def linked(self) -> int:
        """How many points have a link."""
        return int(np.count_nonzero(np.diff(self.affinity.value.indptr)))


@dataclass(frozen=True)
class Cut:
    labels: Array
    notes: tuple[str, ...] = ()


def spectrum_for(affinity: Stage[Sparse], n_clusters: int | None) -> Stage[Spectrum]:
    """Find a round number of eigenpairs, so that most changes of `n_clusters` reuse them."""
    spectrum = affinity.then(laplacian_spectrum, max(16, 8 * ((n_clusters or 0) // 8 + 1)))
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


def spectral_coordinates(spectrum: Spectrum, n_clusters: int) -> Array:
    return unit_rows(spectrum.vectors[:, :n_clusters])


def _join_pieces(X: Array, pieces: Array, count: int, gaps: Gaps) -> Array:
    if pieces.max() >= _MOST_PIECES:
        raise InputError(f"The graph falls into {pieces.max() + 1:,} pieces; give each point more neighbours.")
    return cut_tree(linkage(squareform(gaps(X, pieces), checks=False), "single"), count)[pieces, 0]


def direct_cut(
    spectrum: Spectrum, affinity: Sparse, X: Array, count: int, gaps: Gaps, random_state: int, rough: bool = False
) -> Cut:
    """Cut the graph. Where it is in more pieces than clusters it cannot say which belong together, so `gaps` does.

    A `rough` cut, whose parts will be merged anyway, takes one start of k-means.
    """
    linked = spectrum.pieces >= 0
    if not linked.any():
        raise InputError("No point can be linked to any other; choose another method or preparation.")
    if count > linked.sum():
        raise InputError(f"Only {counted(linked.sum(), 'point')} have links; ask for at most that many clusters.")
    labels, notes = spectrum.pieces[linked], []
    if spectrum.piece_count > count:
        labels = _join_pieces(X[linked], labels, count, gaps)
        notes.append(f"The graph falls into {spectrum.piece_count:,} pieces; the closest were joined to make {count}.")
    elif spectrum.piece_count < count:
        coordinates = spectral_coordinates(spectrum, count)[linked]
        # Pivoted QR picks rows that are as nearly orthogonal as can be: one from each cluster, if they are clear.
        pivots = linalg.qr(spectrum.vectors[linked, :count].T, mode="r", pivoting=True)[1][:count]
        labels = best_kmeans(coordinates, count, 0 if rough else 4, random_state, start=coordinates[pivots])
        if not rough:
            labels = move_to_bottlenecks(affinity if linked.all() else affinity[linked][:, linked], coordinates, labels)
    everyone = np.full(len(X), np.bincount(labels).argmax())
    everyone[linked] = labels
    if not linked.all():
        notes.append(f"{counted((~linked).sum(), 'point')} without any link went to the largest cluster.")
    return Cut(in_order_of_appearance(everyone), tuple(notes))


def partition(graph: Graph, count: int, cut: str, random_state: int, extra: int = 0) -> Stage[Cut]:
    """Cut the graph into `count` + `extra` clusters. The merging cut shares its small parts among values of `extra`."""
    X, affinity, gaps = graph.points, graph.affinity, graph.gaps
    parts = min(max(2 * count, count + 6), graph.linked // 2)
    if cut == "direct" or parts <= count + extra:
        return spectrum_for(affinity, count + extra).then(direct_cut, affinity, X, count + extra, gaps, random_state)
    fine = spectrum_for(affinity, parts).then(direct_cut, affinity, X, parts, gaps, random_state, True)
    return fine.then(_merged, affinity, X, count + extra, gaps)


def _merged(fine: Cut, affinity: Sparse, X: Array, count: int, gaps: Gaps) -> Cut:
    labels = merge_parts(affinity, fine.labels, count)
    return Cut(in_order_of_appearance(_join_pieces(X, labels, count, gaps) if labels.max() >= count else labels))
