"""The last step of LLE and Hessian LLE."""

import numpy as np

from subspace_core.arrays import Array, Sparse
from subspace_core.embed.axes import padded, tie_notes
from subspace_core.solvers.principal import leading_signs
from subspace_core.solvers.sparse_eigen import bottom_eigenpairs


def flattest_axes(errors: Sparse, X: Array, count: int) -> tuple[Array, tuple[str, ...]]:
    """Return the orthonormal axes y, other than the constant, with the least ‖errors y‖, and any notes."""
    values, vectors = bottom_eigenpairs((errors.T @ errors).tocsr(), count + 2, stiff=True)
    # Eigenvalues this near zero get mixed by rounding, the constant among them. `errors` itself, which is not
    # squared, can still tell them apart.
    basis = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)[0][:, : len(values) - 1]
    misfit = errors @ basis
    values, mix = np.linalg.eigh(misfit.T @ misfit)
    axes = basis @ mix
    if (exact := np.count_nonzero(values < 1e-15)) > 1:  # all equally perfect, so follow the data's own axes
        axes[:, :exact] = (
            axes[:, :exact] @ np.linalg.svd(axes[:, :exact].T @ (X - X[0]), full_matrices=X.shape[1] < exact)[0]
        )
    axes = axes[:, :count]
    return padded(axes * leading_signs(axes), count), tie_notes(values, count, rounding=1e-17)
