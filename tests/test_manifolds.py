"""The neighbour-graph embeddings, their measures, and what all embeddings must withstand."""

import multiprocessing
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr
from sklearn import manifold

import subspace_core as sc
from subspace_core.solvers.apart import call_apart
from subspace_core.solvers.graphs import bridges, length_graph
from subspace_core.solvers.neighbors import nearest_neighbors
from subspace_core.solvers.shortest_paths import shortest_path, squared_geodesics, sweep_order
from subspace_core.stages import CACHE
from tests.common import QUICK, assert_equal_up_to_sign, normal, said, seeds

GRAPH_METHODS = ["isomap", "lle", "hessian-lle", "laplacian-eigenmaps", "mvu", "mve", "spe"]
ROLL = sc.generate("swiss-roll", n_points=900)
SHEET = ROLL.meta[["along", "across"]].to_numpy()


def unexplained(truth, Y):
    """The largest share of a true coordinate's variance that no affine map of Y gives."""
    basis = np.c_[Y, np.ones(len(Y))]
    return ((truth - basis @ np.linalg.lstsq(basis, truth)[0]).var(axis=0) / truth.var(axis=0)).max()


@given(seeds, st.integers(20, 300), st.integers(2, 10))
def test_geodesics_agree_with_dijkstra(seed, rows, columns):
    graph = length_graph(nearest_neighbors(normal(rows, columns, seed=seed), 9))
    order, sources, expected = sweep_order(graph), np.arange(0, rows, 2), dijkstra(graph)
    np.testing.assert_allclose(squared_geodesics(graph, sources, order), expected[order][:, sources] ** 2, rtol=1e-5)
    path, length = shortest_path(graph, 0, 1)
    assert graph[path[:-1], path[1:]].sum() == pytest.approx(length) == expected[0, 1]


@given(seeds, st.integers(2, 12))
def test_bridges_are_a_minimum_spanning_tree(seed, count):
    X, groups = normal(40, 2, seed=seed), np.arange(40) % count
    gaps = [[cdist(X[groups == a], X[groups == b]).min() for a in range(count)] for b in range(count)]
    assert bridges(X, groups)[1].sum() == pytest.approx(minimum_spanning_tree(gaps).sum())


@pytest.mark.parametrize("rows", [200, 800])
def test_isomap_agrees_with_scikit_learn(rows):
    X, new = ROLL.X[:rows], ROLL.X[-20:]
    ours, theirs = sc.Isomap().fit(X), manifold.Isomap(n_neighbors=10).fit(X)
    assert_equal_up_to_sign(np.r_[ours.embedding_, ours.transform(new)], theirs.transform(np.r_[X, new]), 1e-4)


@pytest.mark.parametrize("n_landmarks", [None, 50])
def test_isomap_unrolls_the_roll_and_finds_two_dimensions(n_landmarks):
    result = sc.run(ROLL, "isomap", n_landmarks=n_landmarks, n_neighbors=8)
    residuals = result.details["residual_variances"]
    assert procrustes(SHEET, result.embedding)[2] < 0.01 and residuals[1] < 0.01 and residuals[0] > 5 * residuals[1]
    assert result.measures["intrinsic_dimension"] == pytest.approx(2, rel=0.1)


def test_lle_agrees_with_scikit_learn():
    X, new = ROLL.X[:800], ROLL.X[800:]
    ours, theirs = (
        sc.LocallyLinearEmbedding().fit(X),
        manifold.LocallyLinearEmbedding(n_neighbors=10, eigen_solver="dense").fit(X),
    )
    assert_equal_up_to_sign(
        np.r_[ours.embedding_, ours.transform(new)], np.r_[theirs.embedding_, theirs.transform(new)], 1e-4
    )


def test_lle_agrees_where_the_graph_is_not_thin():
    X = normal(700, 12)
    assert_equal_up_to_sign(
        sc.LocallyLinearEmbedding().fit_transform(X),
        manifold.LocallyLinearEmbedding(n_neighbors=10, eigen_solver="dense").fit_transform(X),
    )


def test_hessian_lle_agrees_with_scikit_learn_and_ignores_holes():
    theirs = manifold.LocallyLinearEmbedding(n_neighbors=10, method="hessian", eigen_solver="dense").fit_transform(
        ROLL.X
    )
    assert unexplained(theirs, sc.HessianLLE().fit_transform(ROLL.X)) < 0.01
    sheet = sc.generate("swiss-roll", hole=True).meta[["along", "across"]].to_numpy()
    assert unexplained(sheet, sc.HessianLLE().fit_transform(sheet @ np.linalg.qr(normal(5, 2))[0].T)) < 1e-8


def test_laplacian_eigenmaps_agree_with_scikit_learn():
    # scikit-learn counts each point among its own neighbours.
    assert_equal_up_to_sign(
        sc.LaplacianEigenmaps().fit_transform(ROLL.X),
        manifold.SpectralEmbedding(n_neighbors=11, random_state=0).fit_transform(ROLL.X),
        1e-4,
    )


def test_a_ring_maps_to_a_circle():
    angle = np.arange(400) * np.pi / 200
    radii = np.linalg.norm(
        sc.LaplacianEigenmaps(weights="heat").fit_transform(np.c_[np.cos(angle), np.sin(angle)]), axis=1
    )
    assert radii.std() < 1e-6 * radii.mean()


@pytest.mark.parametrize("method", GRAPH_METHODS)
@pytest.mark.parametrize(("copies", "n_neighbors"), [(8, 10), (3, 5)])
def test_case_3_repeated_rows_share_a_spot(method, copies, n_neighbors):
    t = np.repeat(np.linspace(0, 3, 120), copies)
    result = sc.run(np.c_[np.cos(t), np.sin(t), t], method, n_neighbors=n_neighbors, prepare="none")
    np.testing.assert_array_equal(result.embedding[::copies], result.embedding[copies - 1 :: copies])
    assert abs(spearmanr(result.embedding[:, 0], t)[0]) >= 0.99 and not result.details["graph"].diagonal().any()
    assert said(result, f"{120 * (copies - 1)} repeated rows")


def test_case_8_isomap_bridges_the_pieces():
    t = np.r_[np.arange(40), 100 + np.arange(40)]
    result = sc.run(np.c_[t, 0 * t], "isomap", n_neighbors=5, prepare="none")
    assert np.ptp(result.embedding[:, 0]) == pytest.approx(139) and not result.embedding[:, 1].any()
    assert said(result, "2 pieces (40 and 40 points); they were joined")


@pytest.mark.parametrize("method", ["laplacian-eigenmaps", "lle", "hessian-lle", "mvu"])
def test_case_9_pieces_are_repeatable_and_do_not_shrink_to_dots(method):
    X = normal(240, 3) + np.repeat(50 * np.eye(4, 3), 60, 0)
    first = sc.run(X, method, n_neighbors=8, prepare="none")
    CACHE.clear()
    np.testing.assert_allclose(sc.run(X, method, n_neighbors=8, prepare="none").embedding, first.embedding, atol=1e-8)
    assert said(first, "4 pieces") and first.measures["trustworthiness"] > 0.93


def test_case_12_limits_on_neighbours_are_named():
    assert said(sc.run(normal(8, 3), "lle", n_neighbors=8), "at most 7")
    for axes, least in ((2, 6), (3, 10)):
        assert said(sc.run(normal(50, 3), "hessian-lle", n_neighbors=5, n_components=axes), f"at least {least}")


def test_lle_opens_groups_that_choose_only_themselves():
    t = np.r_[np.linspace(0, 0.3, 20), np.linspace(0.5, 2.5, 12), np.linspace(2.7, 3, 20)]
    result = sc.run(np.c_[np.cos(t), np.sin(t), t], "lle", n_neighbors=6, n_components=1)
    assert said(result, "made mutual") and abs(spearmanr(result.embedding[:, 0], t)[0]) > 0.99


def test_a_collapsed_picture_is_named():
    assert said(sc.run(np.r_[normal(200, 3), [[1e4, 1e4, 1e4]]], "pca"), "Axis 1 has collapsed")


@pytest.mark.parametrize("method", [name for name, m in QUICK.items() if "embedding" in m.yields and name != "tsne"])
def test_offsets_units_and_constant_columns_change_nothing(method):
    data = sc.generate("s-curve", n_points=500, noise=0.01)
    X = np.c_[data.X, data.X @ normal(3, 3) / 3 + 0.05 * normal(500, 3, seed=1)]
    plain = sc.run(sc.Dataset(X, data.y), method).embedding
    for changed in (X + 1e8, X * 1e-12, np.c_[X, np.full(500, 7.1)]):
        assert procrustes(plain, sc.run(sc.Dataset(changed, data.y), method).embedding)[2] < 5e-3
    uneven, standard = (
        sc.Dataset(X * [1e3, 1, 1, 1, 1, 1e-3], data.y),
        sc.run(sc.Dataset(X, data.y), method, prepare="standardize"),
    )
    assert procrustes(standard.embedding, sc.run(uneven, method).embedding)[2] < 5e-3


@given(seeds, st.integers(25, 500), st.integers(3, 20), st.sampled_from([0, 1e4]))
def test_trustworthiness_and_continuity_agree_with_scikit_learn(seed, rows, columns, apart):
    X = normal(rows, columns, seed=seed) + apart * (np.arange(rows) % 2)[:, None]
    result = sc.run(X, "pca", prepare="none")
    for name, pair in (("trustworthiness", (X, result.embedding)), ("continuity", (result.embedding, X))):
        assert result.measures[name] == pytest.approx(manifold.trustworthiness(*pair, n_neighbors=10), abs=1e-4)
    near, shown = (nearest_neighbors(points, 10).indices for points in (X, result.embedding))
    kept = [len(set(a) & set(b)) / 10 for a, b in zip(near, shown, strict=True)]
    assert np.abs(result.details["neighbors_kept"] - kept).mean() < 2e-3


def test_trustworthiness_agrees_across_tiles():
    X = normal(2500, 30)
    assert sc.trustworthiness(X, X[:, :2]) == pytest.approx(manifold.trustworthiness(X, X[:, :2]), abs=1e-5)


@pytest.mark.parametrize("method", ["tsne", "umap"])
def test_the_references_separate_blobs_despite_an_offset(method):
    data = sc.generate("blobs", n_points=200, ambient_dim=10, noise=0.05)
    result = sc.run(data.X + 1e8, method, progress=lambda _: None)
    assert (data.y[nearest_neighbors(result.embedding, 5).indices] == data.y[:, None]).all()


def test_a_library_call_is_ended_when_cancelled():
    from subspace_core.progress import listening

    def cancel(_):
        raise sc.Cancelled

    with listening(cancel), pytest.raises(sc.Cancelled):
        call_apart("Sleeping", time.sleep, 3600)
    for child in multiprocessing.active_children():
        child.join(60)
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("method", GRAPH_METHODS)
@pytest.mark.parametrize(("bend", "n_components"), [(0, 2), (1, 1)])
def test_an_evenly_sampled_curve_comes_out_in_order(method, bend, n_components):
    t = np.linspace(0, 3, 450)
    result = sc.run(np.c_[t, 2 * t, bend * np.sin(t)], method, n_components=n_components, prepare="none")
    assert abs(spearmanr(result.embedding[:, 0], t)[0]) > 0.99
