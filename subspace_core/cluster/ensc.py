"""Elastic net subspace clustering."""

from subspace_core.arrays import Array, Sparse, unit_rows
from subspace_core.cluster.assemble import self_expressive
from subspace_core.cluster.estimator import SelfExpressiveClustering
from subspace_core.estimator import fields_as_parameters
from subspace_core.solvers.lasso_pool import Program, solve_program
from subspace_core.solvers.principal import narrowed


def represent(X: Array, alpha: float, l1_ratio: float) -> Sparse:
    """The coefficients are those of the rows at unit length."""
    return solve_program(Program(narrowed(unit_rows(X), len(X)), len(X), alpha, ridge=1 / l1_ratio - 1))


fit = self_expressive(represent, "alpha", "l1_ratio")


@fields_as_parameters
class ElasticNetSubspaceClustering(SelfExpressiveClustering):
    """SSC with a little ridge, which links each point to more of its own subspace.

    You, Li, Robinson and Vidal, "Oracle Based Active Set Algorithm for Scalable Elastic Net Subspace Clustering", 2016.
    """

    method = "ensc"

    alpha: float = 50
    l1_ratio: float = 0.9
