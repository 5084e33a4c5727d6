"""Principal component analysis."""

from dataclasses import dataclass
from functools import partial

from subspace_core.arrays import Array
from subspace_core.data.distinct import ALL_THE_SAME
from subspace_core.embed.axes import padded, project, spectrum_notes
from subspace_core.errors import InputError
from subspace_core.progress import report
from subspace_core.result import Fit
from subspace_core.solvers.principal import Principal, centred_axes
from subspace_core.stages import Stage

SCREE = 12  # axes are found in multiples of this, to show what the next ones would add


@dataclass(frozen=True)
class Decomposition:
    principal: Principal
    mean: Array


def decompose(X: Array, count: int) -> Decomposition:
    report("Finding the principal axes")
    principal, mean = centred_axes(X, count)
    if not principal.total:
        raise InputError(ALL_THE_SAME)
    return Decomposition(principal, mean)


def fit(points: Stage[Array], n_components: int) -> Fit:
    # An estimator caches nothing and draws no scree plot, so it needs only the one more axis that shows a tie.
    count = n_components + 1 if points.key is None else SCREE * (n_components // SCREE + 1)
    found = points.then(decompose, count).value
    shares, axes = found.principal.energy / found.principal.total, padded(found.principal.axes.T, n_components).T
    return Fit(
        embedding=padded(found.principal.scores, n_components),
        place=partial(project, found.mean, axes),
        measures={"explained_variance": float(shares[:n_components].sum())},
        notes=spectrum_notes(shares, n_components),
        details={"variance_shares": shares, "loadings": axes, "mean": found.mean},
    )
