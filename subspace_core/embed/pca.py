"""Principal component analysis."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from subspace_core.arrays import Array
from subspace_core.errors import InputError
from subspace_core.estimator import MethodEstimator
from subspace_core.progress import report
from subspace_core.result import Fit
from subspace_core.solvers.principal import Principal, centre, principal_axes
from subspace_core.stages import Stage
from subspace_core.wording import counted

_SCREE = 20  # axes found even if fewer are asked for, to show what the rest would add


@dataclass(frozen=True)
class Decomposition:
    principal: Principal
    mean: Array


def decompose(X: Array, count: int) -> Decomposition:
    report("Finding the principal axes")
    centred, mean = centre(X)
    principal = principal_axes(centred, count)
    if not principal.total:
        raise InputError("All rows are the same once prepared; give rows that differ, or choose another preparation.")
    return Decomposition(principal, mean)


def fit(points: Stage[Array], n_components: int) -> Fit:
    found = points.then(decompose, max(n_components, _SCREE)).value
    principal = found.principal
    rank = int(np.count_nonzero(principal.energy))
    spare = max(n_components - len(principal.energy), 0)
    shares = principal.energy / principal.total
    return Fit(
        embedding=np.pad(principal.scores[:, :n_components], ((0, 0), (0, spare))),
        measures={"explained_variance": float(shares[:n_components].sum())},
        notes=(f"The data spans only {counted(rank, 'dimension')}; further axes are zero.",) * (rank < n_components),
        details={
            "variance_shares": shares,
            "loadings": np.pad(principal.axes[:n_components], ((0, spare), (0, 0))),
            "mean": found.mean,
        },
    )


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, MethodEstimator):
    """The orthogonal axes of most variance. Fitted: `components_`, `mean_`, `explained_variance_ratio_`."""

    method = "pca"

    def __init__(self, n_components: int = 2) -> None:
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        details = self._fit_method(X).details
        self.components_, self.mean_ = details["loadings"], details["mean"]
        self.explained_variance_ratio_ = details["variance_shares"][: self.n_components]
        self._n_features_out = len(self.components_)
        return self

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return (validate_data(self, X, dtype=np.float64, reset=False) - self.mean_) @ self.components_.T
