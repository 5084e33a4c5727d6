"""Elastic net subspace clustering."""

from subspace_core.arrays import Array, Sparse, unit_rows
from subspace_core.cluster.assemble import self_expressive
from subspace_core.solvers.lasso_pool import Program, solve_program
from subspace_core.solvers.principal import narrowed


def represent(X: Array, alpha: float, l1_ratio: float) -> Sparse:
    """The coefficients are those of the rows at unit length."""
    return solve_program(Program(narrowed(unit_rows(X), len(X)), len(X), alpha, ridge=1 / l1_ratio - 1))


fit = self_expressive(represent, "alpha", "l1_ratio")
