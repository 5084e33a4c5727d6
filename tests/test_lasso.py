import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Lasso

import subspace_core as sc
from subspace_core.progress import listening
from tests.common import normal, seeds


def penalties(X, alpha):
    products = np.abs(X @ X.T)
    np.fill_diagonal(products, 0)
    return products.max(axis=1) / alpha


def assert_optimal(X, alpha):
    C = sc.self_expression(X, alpha).toarray()
    penalty = penalties(X, alpha)[:, None]
    correlations = (X - C @ X) @ X.T
    np.fill_diagonal(correlations, 0)
    slack = 1e-6 * penalty + 1e-10 * alpha * penalty
    assert not C.diagonal().any()
    assert (np.abs(correlations) <= penalty + slack).all()
    assert (np.abs(correlations - penalty * np.sign(C)) <= slack)[C != 0].all()


AWKWARD = {
    "plain": lambda X, rng: X,
    "low rank": lambda X, rng: X[:, :2] @ rng.normal(size=(X[:, :2].shape[1], X.shape[1])),
    "nearly low rank": lambda X, rng: X * np.where(np.arange(X.shape[1]) < 3, 1, 0.01),
    "repeats": lambda X, rng: X[rng.integers(len(X) // 2 + 1, size=len(X)) % len(X)],
    "whole numbers": lambda X, rng: np.round(X),
    "zero rows": lambda X, rng: X * (rng.random((len(X), 1)) < 0.7),
    "uneven lengths": lambda X, rng: X * 10 ** rng.uniform(-2, 2, (len(X), 1)),
    "offset": lambda X, rng: X + 30,
}


@settings(max_examples=250)
@given(
    seeds,
    st.integers(2, 400),
    st.integers(1, 40),
    st.sampled_from([1.1, 5, 50, 1e3, 1e5]),
    st.sampled_from(list(AWKWARD)),
)
def test_meets_the_optimality_conditions(seed, rows, columns, alpha, kind):
    rng = np.random.default_rng(seed)
    assert_optimal(AWKWARD[kind](rng.normal(size=(rows, columns)), rng), alpha)


@pytest.mark.parametrize(("columns", "noise"), [(9, 0), (100, 0), (100, 0.05), (120, 0.5), (1500, 0.3)])
def test_is_optimal_on_unions_of_subspaces(columns, noise):
    assert_optimal(sc.generate("subspaces", ambient_dim=columns, n_points=220, noise=noise).X, 50)


def test_agrees_with_coordinate_descent():
    X = normal(60, 8)
    C = sc.self_expression(X, 20).toarray()
    for i, penalty in enumerate(penalties(X, 20)[:10]):
        peer = Lasso(penalty / 8, fit_intercept=False, tol=1e-13, max_iter=10**6).fit(np.delete(X, i, 0).T, X[i])
        np.testing.assert_allclose(np.delete(C[i], i), peer.coef_, atol=1e-7)


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_does_not_depend_on_the_unit(unit):
    X = normal(200, 6)
    assert abs(sc.self_expression(X * unit) - sc.self_expression(X)).max() < 1e-9


def test_independent_subspaces_use_only_their_own_points():
    data = sc.generate("subspaces", noise=0)
    rows, columns = sc.self_expression(data.X, 1000).nonzero()
    assert (data.y[rows] == data.y[columns]).all()


def test_holds_no_square_array():
    X = sc.generate("subspaces", ambient_dim=9, n_points=4000).X
    sc.self_expression(X[:200])
    tracemalloc.start()
    sc.self_expression(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2


@pytest.mark.parametrize(("X", "alpha"), [([[1, np.nan], [1, 2]], 5), ([[1, 2]], 5), ([1, 2], 5), (np.eye(3), 1)])
def test_refuses_bad_input(X, alpha):
    with pytest.raises(sc.InputError):
        sc.self_expression(X, alpha)


@pytest.mark.parametrize("shape", [(30, 40), (120, 10)], ids=["from the Gram matrix", "by scanning"])
def test_even_one_block_can_be_cancelled_midway(shape):
    reports = []

    def cancel(progress):
        reports.append(progress)
        if len(reports) == 3:
            raise sc.Cancelled

    with listening(cancel), pytest.raises(sc.Cancelled):
        sc.self_expression(np.random.default_rng(0).normal(size=shape))
