"""The forms of SSC's program, each sent to the solver that suits it."""

from dataclasses import dataclass

import numpy as np

from subspace_core.arrays import Array, Sparse, homogeneous, typical_length, with_means
from subspace_core.errors import InputError
from subspace_core.solvers.admm import admm_representation, error_scale
from subspace_core.solvers.lasso import lasso_rows
from subspace_core.solvers.lasso_pool import Program, solve_program
from subspace_core.solvers.principal import narrowed, span_coordinates
from subspace_core.wording import counted

_WIDEST_EXACT = 100  # columns; with sparse errors every column takes an atom, so the cost is cubic in them
_SUM_WEIGHT = 10.0
_SMALL_PENALTY = 1e-3  # when all columns are exact, any λ gives the same answer; a small one needs few moves
_FILL_ROUNDS = 5


@dataclass(frozen=True)
class Form:
    alpha: float
    error: str = "noise"
    affine: bool = False
    solver: str = "exact"
    reweight: bool = False


@dataclass(frozen=True)
class Expression:
    representation: Sparse
    notes: tuple[str, ...] = ()


def _with_noise(X: Array, form: Form, observed: Array | None = None) -> Sparse:
    X = X if observed is not None else narrowed(X, len(X))
    if not form.affine:
        return solve_program(
            Program(X / typical_length(X), len(X), form.alpha, observed=observed, reweight=form.reweight)
        )
    # An affine fit ignores the origin, so λ must too: it is the mean squared distance from the mean, over alpha.
    return solve_program(
        Program(
            homogeneous(X, _SUM_WEIGHT),
            len(X),
            penalty=1 / form.alpha,
            exact=np.arange(X.shape[1] + 1) == X.shape[1],
            observed=None if observed is None else np.c_[observed, np.ones(len(X), bool)],
            reweight=form.reweight,
        )
    )


def _exactly(atoms: Array, count: int, reweight: bool) -> Sparse:
    """Basis pursuit. Mixing the columns does not change it, so they are made orthonormal, which is best conditioned."""
    white = span_coordinates(atoms)[0]
    white = white / typical_length(white[:count])
    exact = np.ones(white.shape[1], bool)
    return solve_program(Program(white, count, penalty=_SMALL_PENALTY, exact=exact, reweight=reweight))


def _without_error(X: Array, form: Form) -> Expression:
    atoms = homogeneous(X) if form.affine else X
    alone = (span_coordinates(atoms)[0] ** 2).sum(axis=1) > 1 - 1e-6
    if alone.mean() > 0.5:
        raise InputError(
            f"{alone.sum():,} of {len(X):,} points lie outside the span of the others, so they cannot be rebuilt "
            "exactly; use error=noise, or fewer dimensions."
        )
    note = f"{counted(alone.sum(), 'point')} outside the span of the others could not be rebuilt."
    return Expression(_exactly(atoms * ~alone[:, None], len(X), form.reweight), (note,) * bool(alone.any()))


def _with_sparse_errors(X: Array, form: Form) -> Expression:
    if X.shape[1] > _WIDEST_EXACT:
        note = f"Above {_WIDEST_EXACT} columns, sparse errors are found approximately, by ADMM."
        return Expression(admm_representation(X, form.alpha, "sparse", form.affine, form.reweight, False), (note,))
    X = X / typical_length(X)
    atoms = np.r_[X, error_scale(X, form.alpha) * np.eye(X.shape[1])]
    atoms = np.c_[atoms, np.arange(len(atoms)) < len(X)] if form.affine else atoms
    return Expression(_exactly(atoms, len(X), form.reweight))


def express(X: Array, form: Form, earlier: Expression | None = None) -> Expression:
    if form.error == "none":  # the published iteration has no such form
        return _without_error(X, form)
    if form.solver == "published":
        return Expression(admm_representation(X, form.alpha, form.error, form.affine, form.reweight, True))
    if form.error == "sparse":
        return _with_sparse_errors(X, form)
    if form.affine or form.reweight:
        return Expression(_with_noise(X, form))
    return Expression(lasso_rows(X, form.alpha, earlier and earlier.representation))


def fill_by_expression(X: Array, form: Form) -> Array:
    """Rebuild each point on its own observed columns (Yang, Robinson and Vidal 2015), fill its gaps, and repeat."""
    observed = ~np.isnan(X)
    if observed.all():
        return X
    filled = with_means(X) if form.affine else np.where(observed, X, 0.0)
    for turn in range(_FILL_ROUNDS):
        # The first fillings are rough, so fitting them closely would only fit their error.
        rough = Form(min(form.alpha, (50 if form.affine else 5) * 2**turn), affine=form.affine, reweight=True)
        filled = np.where(observed, X, _with_noise(filled, rough, observed) @ filled)
    return filled
