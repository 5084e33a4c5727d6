import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.decomposition import KernelPCA

import subspace_core as sc
from subspace_core.arrays import unit_rows
from subspace_core.embed.kernel_pca import Kernel
from subspace_core.outliers import kernel_pca, r_graph
from subspace_core.outliers.subspace import robust_subspace
from subspace_core.solvers.kernel_axes import kernel_axes
from tests.common import normal, seeds

ALL = [name for name, method in sc.METHODS.items() if "outliers" in method.yields]
BY_DISTANCE = ["auto-outliers", "pca-outliers", "union-outliers", "kernel-pca-outliers"]
T = np.linspace(-5, 5, 60)
CASE_1 = np.r_[np.c_[T, 2 * T] + 0.05 * normal(60, 2), [[1, -0.5]]]


def test_case_1_the_distances_to_the_line():
    distances = np.sort(sc.run(CASE_1, "pca-outliers", prepare="none").details["orthogonal_distances"])
    assert distances[-1] == pytest.approx(2.5 / 5**0.5, abs=0.01) and distances[-2] < 0.13  # from the true line


@pytest.mark.parametrize("method", BY_DISTANCE)
@pytest.mark.parametrize("prepare", ["auto", "none"])
def test_case_1_the_point_off_the_line_comes_first(method, prepare):
    result = sc.run(CASE_1, method, prepare=prepare)
    assert result.scores.argmax() == 60 and result.is_outlier[60] and result.is_outlier.sum() <= 2


@pytest.mark.parametrize("method", BY_DISTANCE[:3])
@settings(max_examples=8)
@given(seeds, st.integers(1, 4), st.sampled_from([0, 0.02]), st.sampled_from([1e-9, 1, 1e9]))
def test_off_the_subspace_and_far_along_it_both_count_even_beside_a_wild_row(method, seed, dim, noise, unit):
    frame = np.linalg.qr(normal(8, 8, seed=seed))[0]
    X = normal(200, dim, seed=seed + 1) @ frame[:dim] + noise * normal(200, 8, seed=seed + 2)
    X = np.r_[X, [frame[-1], 10 * frame[0], 1e4 * np.eye(8)[0]]]
    result = sc.run((X + 100) * unit, method)
    assert set(np.argsort(-result.scores)[:3]) == {200, 201, 202} and result.is_outlier[200:].all()


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize("shape", [(1000, 10), (300, 50), (60, 200)])
def test_clean_gaussian_data_is_seldom_flagged(method, shape):
    assert np.mean([sc.run(normal(*shape, seed=seed), method).is_outlier for seed in range(2)]) <= 0.03


@pytest.mark.parametrize("method", BY_DISTANCE[:3])
@settings(max_examples=8)
@given(seeds, st.sampled_from([0, 0.05, 0.3]), st.sampled_from([0, -1]))
def test_a_tight_fifth_of_the_rows_does_not_mask_itself(method, seed, tightness, axis):
    spreads = np.r_[3, 3, 3, np.full(12, 0.3)]
    X = normal(400, 15, seed=seed) * spreads
    X[:80] = X[:80] * tightness + 12 * (np.eye(15) * spreads)[axis]
    flags = sc.run(X @ np.linalg.qr(normal(15, 15, seed=seed + 1))[0], method).is_outlier
    assert flags[:80].all() and flags[80:].mean() <= 0.04


@pytest.mark.parametrize("method", ["union-outliers", "r-graph", "auto-outliers"])
@pytest.mark.parametrize("dim", [2, 6])
def test_outliers_among_five_subspaces_that_fill_the_space(method, dim):
    inliers = [
        unit_rows(normal(100, dim, seed=k)) @ np.linalg.qr(normal(5 * dim, dim, seed=9 + k))[0].T for k in range(5)
    ]
    data = sc.Dataset(np.vstack([*inliers, unit_rows(normal(60, 5 * dim, seed=99))]), outliers=np.arange(560) >= 500)
    assert sc.run(data, method).measures["roc_auc"] >= 0.99


def test_the_combined_score_is_a_mahalanobis_distance_and_the_columns_parts_add_up_to_it():
    X = normal(300, 6) * [5, 3, 1, 1, 1, 1]
    model = robust_subspace(X, 2, 0)
    covariance = model.axes.T * (model.variances - model.noise) @ model.axes + model.noise * np.eye(6)
    distances = model.distances(X)[:, 2]
    np.testing.assert_allclose(distances, cdist(X, [model.mean], "mahalanobis", VI=np.linalg.inv(covariance))[:, 0])
    assert model.reason(X[7]).parts.sum() == pytest.approx(distances[7] ** 2)


def test_the_kernel_residual_is_what_scikit_learn_s_components_leave():
    X, new = normal(50, 3), normal(9, 3, seed=1)
    kernel = Kernel("rbf", 0.3, 1, 0, X.mean(axis=0))
    ours = kernel_pca.residuals(kernel, kernel_axes(kernel.matrix(X, np.float64), 1, 5, 5), X, new)
    among, across = (np.exp(-0.3 * cdist(points, X, "sqeuclidean")) for points in (X, new))
    kept = (KernelPCA(5, kernel="rbf", gamma=0.3).fit(X).transform(new) ** 2).sum(axis=1)
    np.testing.assert_allclose(ours**2, 1 - 2 * across.mean(axis=1) + among.mean() - kept)


@pytest.mark.parametrize("method", ["kernel-pca-outliers", "auto-outliers"])
def test_points_inside_a_ring_are_odd(method):
    X = np.r_[unit_rows(normal(600, 2)) + 0.02 * normal(600, 2, seed=1), [[0, 0], [0.3, 0.3], [-0.5, 0]]]
    result = sc.run(X, method)
    assert set(np.argsort(-result.scores)[:3]) == {600, 601, 602} and result.is_outlier[600]


def test_the_walk_is_the_mean_of_the_matrix_powers():
    C = normal(6, 6) * (np.arange(6) > 0)[:, None]
    P = np.r_[np.full((1, 6), 1 / 6), np.abs(C[1:]) / np.abs(C[1:]).sum(axis=1, keepdims=True)]
    expected = np.mean([np.linalg.matrix_power(P, step).mean(axis=0) for step in range(1, 6)], axis=0)
    np.testing.assert_allclose(r_graph.visits(sparse.csr_array(C), 5), expected)


def test_robust_pca_finds_and_repairs_the_corrupt_cells():
    low_rank, wrong = normal(200, 5) @ normal(5, 200, seed=1) * np.linspace(1, 2, 200), normal(200, 200, seed=2) > 1.65
    X = low_rank + wrong * np.sign(normal(200, 200, seed=3)) * 10
    assert np.linalg.norm(sc.RobustPCA().fit(X).details_["low_rank"] - low_rank) < 1e-4 * np.linalg.norm(low_rank)
    details = sc.run(X, "robust-pca").details
    assert (details["corrupt"] == wrong).all() and (details["repaired"][~wrong] == X[~wrong]).all()
    np.testing.assert_allclose(details["repaired"], low_rank, atol=1e-3)


@pytest.mark.parametrize("method", ALL)
def test_moving_the_threshold_refits_nothing(method):
    data, heard = sc.generate("subspaces", outliers=0.1, n_points=30), []
    first = sc.run(data, method)
    lower = sc.run(data, method, threshold=np.median(first.scores), progress=heard.append)
    assert (
        not heard and (lower.scores == first.scores).all() and lower.is_outlier.mean() == pytest.approx(0.5, abs=0.01)
    )


def test_real_tables_and_faces(real_data):
    tables = [sc.load(file) for file in sorted((real_data / "outliers").glob("*.npz"))]
    assert np.mean([sc.run(data, "auto-outliers").measures["roc_auc"] for data in tables]) >= 0.86
    faces, rng, areas = sc.load(real_data / "yaleb.npz"), np.random.default_rng(0), []
    for person in range(0, 38, 2):
        strangers = [rng.choice(np.flatnonzero(faces.y == other)) for other in np.delete(range(38), person)[:35]]
        data = faces.subset(np.r_[np.flatnonzero(faces.y == person), strangers])
        areas.append(sc.run(data.replace(outliers=data.y != person), "r-graph").measures["roc_auc"])
    assert np.mean(areas) >= 0.98


@pytest.mark.parametrize("method", BY_DISTANCE[:3])
@pytest.mark.parametrize("share", [0.1, 0.2, 0.3])
def test_the_smaller_side_of_a_yes_or_no_column_is_not_odd(method, share):
    X = np.c_[normal(500, 5), np.arange(500) < 500 * share]
    assert sc.run(X, method).is_outlier.mean() <= 0.03


@pytest.mark.parametrize("name", ["three-subspaces", "subspaces", "blobs", "moons", "swiss-roll"])
def test_the_default_flags_few_rows_of_the_generated_shapes(name):
    assert sc.run(sc.generate(name), "auto-outliers").is_outlier.mean() <= 0.03
