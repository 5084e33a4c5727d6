import cvxpy as cp
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse

import subspace_core as sc
from subspace_core.solvers.admm import admm_representation
from subspace_core.solvers.graphs import representation_affinity
from subspace_core.studies.synthetic import three_subspaces
from tests import references
from tests.common import normal, said, seeds


def representation(X, **form):
    return sc.SparseSubspaceClustering(1, **form).fit(X).representation_.toarray()


def optimum(X, cost, affine, exact=False):
    C = cp.Variable((len(X), len(X)))
    constraints = [cp.diag(C) == 0] + [cp.sum(C, axis=1) == 1] * affine + [C @ X == X] * exact
    return cp.Problem(cp.Minimize(cost(C)), constraints).solve(solver="CLARABEL")


@settings(max_examples=12)
@given(seeds, st.sampled_from(["noise", "sparse", "none"]), st.booleans(), st.sampled_from([1e-6, 1, 1e6]))
def test_the_exact_solver_reaches_the_optimum(seed, error, affine, unit):
    assume(affine or error != "noise")
    X = normal(18, 5, seed=seed) + 1
    costs = {
        "noise": lambda C: cp.sum(cp.abs(C)) + 3 / X.var(axis=0).sum() / 2 * cp.sum_squares(X - C @ X),
        "sparse": lambda C: cp.sum(cp.abs(C)) + 3 / np.abs(X).sum(axis=1).max() * cp.sum(cp.abs(X - C @ X)),
        "none": lambda C: cp.sum(cp.abs(C)),
    }
    C = representation(X * unit, alpha=3, error=error, affine=affine)
    assert not C.diagonal().any()
    assert not affine or np.allclose(C.sum(axis=1), 1, atol=1e-6)
    assert error != "none" or np.allclose(C @ X, X, atol=1e-6)
    assert costs[error](C).value == pytest.approx(optimum(X, costs[error], affine, error == "none"), rel=1e-5)


@pytest.mark.parametrize("shape", [(30, 8), (12, 40)])
@pytest.mark.parametrize("affine", [False, True])
@pytest.mark.parametrize("error", ["noise", "sparse"])
def test_the_published_solver_is_the_textbook_iteration(error, affine, shape):
    X = normal(shape[0], 4) @ normal(4, shape[1], seed=1) + 0.1 * normal(*shape, seed=2)
    ours = representation(X, alpha=20, error=error, affine=affine, solver="published")
    np.testing.assert_allclose(ours, references.ssc_admm(X, 20, error, affine, tolerance=0), atol=1e-3)


def test_the_approximate_solver_for_wide_data_nears_the_optimum():
    X = normal(20, 3) @ normal(3, 40, seed=1) + 5 * (normal(20, 40, seed=2) > 1.7)
    rough, exact = admm_representation(X, 5, "sparse", False, False, False), representation(X, alpha=5, error="sparse")
    costs = [abs(C).sum() + 5 / np.abs(X).sum(axis=1).max() * np.abs(X - C @ X).sum() for C in (rough, exact)]
    assert costs[1] <= costs[0] < 1.02 * costs[1]


def test_the_sparse_error_term_finds_the_corrupt_cells():
    settings = {"n_subspaces": 3, "dims": 3, "ambient_dim": 80, "n_points": 50, "noise": 0}
    clean, spoilt = (sc.generate("subspaces", corrupted=share, **settings) for share in (0, 0.03))
    X = spoilt.X[np.argsort(spoilt.y, kind="stable")]
    result = sc.run(sc.Dataset(X, np.sort(spoilt.y)), "ssc", error="sparse", alpha=5, n_clusters=3, prepare="none")
    bases = [np.linalg.svd(clean.X[clean.y == label])[2][:3] for label in range(3)]

    def off(points):
        return np.linalg.norm([part - part @ b.T @ b for part, b in zip(np.split(points, 3), bases, strict=True)])

    assert result.measures["clustering_error"] == 0 and off(result.details["representation"] @ X) < 0.5 * off(X)


def test_exact_ssc_refuses_points_that_nothing_rebuilds():
    with pytest.raises(sc.InputError, match="outside the span"):
        sc.run(normal(10, 20), "ssc", error="none")
    X = np.r_[sc.generate("subspaces", noise=0, n_points=20).X, normal(1, 30, seed=7)]
    assert said(sc.run(X, "ssc", error="none"), "1 point outside the span")


def test_only_the_affine_form_tells_parallel_lines_apart():
    t = np.linspace(-1, 1, 40)
    data = sc.Dataset(np.r_[np.c_[t, 0 * t + 1], np.c_[t, 0 * t + 2]], np.repeat([0, 1], 40))
    errors = [sc.run(data, "ssc", n_clusters=2, affine=each).measures["clustering_error"] for each in (True, False)]
    assert errors[0] == 0 and errors[1] > 0.2


def test_reweighting_takes_weight_off_other_subspaces():
    data = sc.generate("subspaces", angle=15, noise=0.02)
    plain, again = (sc.recovery_error(representation(data.X, reweight=each), data.y) for each in (False, True))
    assert again < plain / 2


@pytest.mark.parametrize(("prepare", "affine"), [("none", False), ("rescale+unit", False), ("standardize", True)])
def test_missing_cells_are_completed_in_the_user_s_units(prepare, affine):
    whole = sc.generate("subspaces", n_subspaces=3, n_points=60, noise=0, affine=affine)
    truth = whole.X * np.linspace(1, 3, 30) * 100
    gaps = np.random.default_rng(0).random(truth.shape) < 0.3
    result = sc.run(whole.replace(X=np.where(gaps, np.nan, truth)), "ssc", prepare=prepare, affine=affine, n_clusters=3)
    completed = result.details["completed"]
    assert result.measures["clustering_error"] == 0 and (completed[~gaps] == truth[~gaps]).all()
    assert np.linalg.norm(completed - truth) < 1e-3 * np.linalg.norm(truth) and not said(result, "mean of the column")


def test_the_estimator_takes_gaps():
    data = sc.generate("subspaces", n_points=40, missing=0.2, noise=0.01)
    model = sc.SparseSubspaceClustering().fit(data.X)
    assert model.n_clusters_ == 5 and np.isfinite(model.completed_).all()


def test_kept_weight_includes_the_link_that_crosses_it():
    C = sparse.csr_array([[0, -5, 3, 2], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]], dtype=float)
    assert representation_affinity(C, 0.7).toarray()[0].tolist() == pytest.approx([0, 1, 0.6, 0])


@pytest.mark.parametrize("angle", [1e-6, 6, 60])
def test_principal_angles_of_the_published_construction(angle):
    data = three_subspaces(angle, 6, 0)
    np.testing.assert_allclose(sc.principal_angles(data.X[data.y == 0], data.X[data.y == 1]), [angle] * 4, rtol=1e-5)


def test_both_sides_of_the_condition_and_both_norms_in_a_closed_form():
    X = np.array([[1, 0], [0.5, 0.75**0.5], [-0.5, 0.75**0.5]])  # three lines, 60° apart
    condition = sc.sufficient_condition(X, list("abc"))["a"]
    assert (condition.spread, condition.closeness) == pytest.approx((1, 0.5)) and condition.holds
    assert sc.intersection_norms([3, 0], X, list("abc"), "a") == pytest.approx((3, 6))


@settings(max_examples=10)
@given(seeds, st.integers(1, 2), st.floats(66, 75))
def test_where_the_condition_holds_exact_ssc_is_subspace_sparse(seed, dim, angle):
    count, ambient = 6 if dim == 1 else 8, 5 if dim == 1 else 14  # disjoint, but not independent
    try:
        settings = {"n_subspaces": count, "dims": dim, "ambient_dim": ambient, "angle": angle}
        data = sc.generate("subspaces", n_points=12, noise=0, random_state=seed, **settings)
    except sc.InputError:
        assume(False)
    X = data.X / np.linalg.norm(data.X, axis=1, keepdims=True) * np.linspace(1, 1.0001, len(data))[:, None]
    for row, label in enumerate(data.y):  # the condition is on the points that are left to rebuild each one
        assume(sc.sufficient_condition(np.delete(X, row, 0), np.delete(data.y, row))[label].holds)
    assert np.linalg.matrix_rank(X) < count * dim and sc.recovery_error(representation(X, error="none"), data.y) < 1e-7
