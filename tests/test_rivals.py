from itertools import pairwise

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.linear_model import ElasticNet, Ridge, orthogonal_mp

import subspace_core as sc
from subspace_core.arrays import unit_rows
from subspace_core.catalog.rivals import RIVALS
from subspace_core.cluster import alc, ensc, gpca, k_subspaces, lrr, lsr, rsim, scc, ssc_omp
from subspace_core.cluster.flat_fit import fit_flat
from subspace_core.solvers.flat_mixture import mixture_steps
from subspace_core.solvers.principal import span_coordinates
from tests.common import normal, seeds

CLEAN = {
    "equal": {"n_subspaces": 4, "dims": 3, "ambient_dim": 20, "n_points": 40},
    "unequal": {"n_subspaces": 3, "dims": (1, 2, 3), "ambient_dim": 12, "n_points": 50},
    "wide": {"n_subspaces": 2, "dims": 3, "ambient_dim": 200, "n_points": 40},
    "affine": {"n_subspaces": 3, "dims": 2, "ambient_dim": 10, "n_points": 50, "affine": True},
}


@pytest.mark.parametrize("method", [method.id for method in RIVALS])
@pytest.mark.parametrize("shape", CLEAN.values(), ids=CLEAN)
def test_clean_subspaces_are_clustered_without_error(method, shape):
    for seed, count in ((0, shape["n_subspaces"]), (1, None)):
        data = sc.generate("subspaces", noise=0, random_state=seed, **shape)
        assert sc.run(data, method, n_clusters=count, affine="affine" in shape).measures["clustering_error"] == 0


def others(X, row):
    return np.delete(X, row, axis=0).T


@settings(max_examples=10)
@given(seeds)
def test_the_self_expressive_rivals_solve_scikit_learn_s_regressions(seed):
    X, row = unit_rows(normal(40, 9, seed=seed)), seed % 40
    penalty = np.abs(X[row] @ others(X, row)).max() / 20 / 0.7 / 9
    net = ElasticNet(penalty, l1_ratio=0.7, fit_intercept=False, tol=1e-12, max_iter=10**6)
    for ours, theirs in (
        (lsr.represent(X, 0.3, None), Ridge(0.3, fit_intercept=False).fit(others(X, row), X[row]).coef_),
        (ensc.represent(X, 20, 0.7), net.fit(others(X, row), X[row]).coef_),
        (ssc_omp.represent(X, 4), orthogonal_mp(others(X, row), X[row], n_nonzero_coefs=4)),
    ):
        np.testing.assert_allclose(ours.toarray()[row], np.insert(theirs, row, 0), atol=1e-6)


def test_lsr_keeps_the_largest_weights():
    whole, cut = (lsr.represent(normal(300, 9), 1, kept).toarray() for kept in (None, 5))
    np.testing.assert_allclose(cut, whole * (np.abs(whole) >= np.sort(np.abs(whole))[:, [-5]]), atol=1e-6)


@pytest.mark.parametrize("error", ["rows", "noise"])
def test_lrr_reaches_the_optimum(error):
    X, C = unit_rows(normal(14, 5)), cp.Variable((14, 14))
    misfit = cp.sum(cp.norm(X - C @ X, axis=1)) if error == "rows" else cp.sum_squares(X - C @ X) / 2
    cost = cp.normNuc(C) + 0.5 * misfit
    best = cp.Problem(cp.Minimize(cost)).solve(solver="CLARABEL")
    left, right = lrr.factors(X, 0.5, error)
    C.value = left @ right.T
    assert cost.value == pytest.approx(best, rel=1e-3)


@given(seeds)
def test_k_subspaces_and_the_mixture_never_get_worse(seed):
    X = normal(60, 4, seed=seed)
    flats = [fit_flat(part, 2, True) for part in np.split(X, 3)]
    costs = [k_subspaces.descend(X, flats, True, steps)[1] for steps in range(5)]
    likelihoods = [value for _, value in mixture_steps(X, np.eye(3)[np.arange(60) % 3], 1, True, 1e-9, 20)]
    assert all(b <= a + 1e-9 for a, b in pairwise(costs)) and all(b >= a - 1e-9 for a, b in pairwise(likelihoods))


def test_median_k_flats_resists_outliers_better_than_k_subspaces():
    def wrong(method):
        errors = []
        for seed in range(4):
            data = sc.generate("subspaces", n_subspaces=3, dims=2, ambient_dim=5, outliers=0.3, random_state=seed)
            data = data.replace(X=data.X * np.where(data.outliers, 3, 1)[:, None])
            errors.append(sc.run(data, method, n_clusters=3, subspace_dim=2).measures["clustering_error"])
        return np.mean(errors)

    assert wrong("median-k-flats") < 0.02 < wrong("k-subspaces")


def test_gpca_s_gradients_are_the_planes_normals():
    normals = unit_rows(normal(2, 3, seed=1))
    Z = np.vstack([points - np.outer(points @ n, n) for points, n in zip(normal(2, 9, 3), normals, strict=True)])
    found = unit_rows(gpca.vanishing_gradients(Z, 2)[1][:, 0])
    np.testing.assert_allclose(np.abs((found * normals.repeat(9, axis=0)).sum(axis=1)), 1)


def test_what_would_explode_is_refused_with_a_remedy():
    with pytest.raises(sc.InputError, match=r"92,378 monomials.*use ssc"):
        sc.run(normal(500, 30), "gpca", n_clusters=10, subspace_dim=9)
    with pytest.raises(sc.InputError, match=r"at most 4,000.*use ssc"):
        sc.run(normal(4001, 3), "lrr")


def test_alc_s_merges_add_up_to_the_code_length_of_the_whole():
    X = normal(20, 3)

    def bits(Z):
        return (len(Z) + 3) / 2 * np.log2(np.linalg.det(np.eye(3) + 3 * Z.T @ Z / len(Z) / 0.01)) - len(Z) * np.log2(
            len(Z) / 20
        )

    assert alc.merge_sequence(X, 0.1)[:, 2].sum() == pytest.approx(bits(X) - sum(bits(x[None]) for x in X))


def test_polar_curvature_of_a_triangle():
    bends = scc.curvatures(np.array([[0.0, 4], [7, 0]]), np.array([[[0.0, 0], [3, 0]]]))
    assert bends[0] == pytest.approx([25 * (1 + 0.6**2 + 0.8**2), 0], abs=1e-9)  # diameter² times Σ sin²


def test_shape_interaction_ignores_mixing_of_the_columns():
    X = normal(20, 5)
    both = (rsim.shape_interaction(span_coordinates(Z)[0], 3.8) for Z in (X, X @ normal(5, 5, seed=1)))
    np.testing.assert_allclose(*both, atol=1e-9)
