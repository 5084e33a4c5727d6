"""Sweeps, comparisons and the inspector's numbers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import subspace_core as sc
from subspace_core.measures.inspection import company_of, contrast
from subspace_core.solvers.lasso import lasso_rows
from subspace_core.stages import CACHE
from subspace_core.tuning.comparison import compare
from subspace_core.tuning.sweep import spaced_values


@given(st.integers(0, 99), st.sampled_from([(40, 60), (200, 8)]), st.booleans(), st.floats(1.1, 99), st.floats(1.1, 99))
def test_a_warm_start_never_changes_the_answer(seed, shape, has_ties, alpha, earlier):
    X = np.random.default_rng(seed).normal(size=shape)
    X = np.r_[X.round(), -X[:9].round()] if has_ties else X
    assert abs(lasso_rows(X, alpha, lasso_rows(X, earlier)) - lasso_rows(X, alpha)).max() < 1e-7


def test_a_sweep_gives_what_single_runs_give_and_fills_in():
    data, grid, seen = sc.generate("subspaces", noise=0.3), {"n_clusters": [3, 5], "alpha": [2, 20, 200]}, []
    found = sc.sweep(data, "ssc", grid, progress=lambda progress: seen.append(progress.best))
    assert [sum(map(bool, each.cells)) for each in seen if each] == [1, 2, 3, 4, 5, 6]
    assert [cell.recipe["alpha"] for cell in found.cells] == [2, 20, 200] * 2
    CACHE.clear()
    for cell in found.cells:
        np.testing.assert_array_equal(cell.labels, sc.run(data, **cell.recipe).labels)


@pytest.mark.parametrize(
    ("name", "method", "grid"),
    [
        ("shaded-shapes", "ssc", {"alpha": [1.5, 2, 3, 6, 12, 25, 50]}),
        ("moons", "spectral", {"n_neighbors": [2, 3, 5, 10, 20]}),
        ("blobs", "kmeans", {"n_clusters": range(1, 9)}),
        ("subspaces", "k-subspaces", {"n_clusters": range(2, 8)}),
    ],
)
def test_the_suggested_value_is_right_and_needs_no_labels(name, method, grid):
    data = sc.generate(name)
    suggested = sc.sweep(data, method, grid).suggested
    assert suggested.with_labels == {"accuracy": 1}
    assert sc.sweep(data.replace(y=None), method, grid).suggested.recipe == suggested.recipe


def test_a_value_that_cannot_run_spoils_only_its_cell():
    data = sc.Dataset(np.random.default_rng(0).normal(size=(9, 2)))
    good, bad = sc.sweep(data, "kmeans", {"n_clusters": [2, 12]}).cells
    assert good.labels.max() == 1 and "12 clusters" in bad.problem
    for grid in ({"n_clusters": [12]}, {"alpha": [2]}, {"n_clusters": []}, {}):
        with pytest.raises(sc.InputError):
            sc.sweep(data, "kmeans", grid)


def test_a_sweep_can_be_cancelled():
    def cancel(progress):
        if progress.best:
            raise sc.Cancelled

    with pytest.raises(sc.Cancelled):
        sc.sweep(sc.generate("subspaces"), "ssc", {"alpha": range(2, 300)}, progress=cancel)


def test_every_parameter_has_values_to_sweep():
    for parameter in (p for method in sc.METHODS.values() for p in method.parameters):
        values = spaced_values(parameter, 20)
        assert 2 <= len(values) <= 20 and [parameter.check(value) for value in values] == values


def test_a_comparison_finds_the_disputed_points():
    data = sc.generate("moons")
    found = compare(data, [{"method": method, "n_clusters": 2} for method in ("spectral", "kmeans")], "clusters", None)
    assert len(found.disputed) == round(600 * found.results[1].measures["clustering_error"]) > 0
    roll, methods = sc.generate("swiss-roll"), ("isomap", "isomap", "pca")
    shares = compare(roll, [{"method": method} for method in methods], "embedding", None).differs.mean(axis=1)
    assert shares[1] == 0 and shares[2] > 0.1


def test_a_cached_run_still_knows_its_time():
    data = sc.generate("subspaces", random_state=7)
    sc.run(data, "ssc")
    entries = [seconds for key, (_, _, seconds) in CACHE._entries.items() if data.digest in repr(key)]
    assert sc.run(data, "ssc").seconds > max(entries)


@pytest.mark.parametrize("method", ["ssc", "pca"])
def test_a_point_s_company_rebuilds_it_from_its_own_subspace(method):
    data = sc.generate("subspaces", noise=0)
    found = company_of(sc.run(data, method), 3, 5)
    assert (data.y[found.rows] == data.y[3]).all() and 3 not in found.rows
    assert np.linalg.norm(found.weights @ data.X[found.rows] - data.X[3]) < 0.15 * np.linalg.norm(data.X[3])
    np.testing.assert_array_equal(found.nearest, np.linalg.norm(data.X - data.X[3], axis=1).argsort()[1:6])


@given(st.integers(0, 99), st.integers(0, 5), st.sampled_from([np.asarray, sparse.csr_array]))
def test_the_shifted_column_sets_a_selection_apart_whatever_the_units(seed, column, form):
    X = np.random.default_rng(seed).normal(size=(200, 6))
    X[:40, column] -= 3
    effects = contrast(sc.Dataset(form(X * 10.0 ** np.arange(6))), np.arange(40)).effects
    assert np.abs(effects).argmax() == column and effects[column] == pytest.approx(-3, abs=0.9)
