from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import silhouette_score

import subspace_core as sc
from subspace_core.arrays import unit_rows
from subspace_core.cluster.kmeans import _silhouette
from subspace_core.measures.agreement import agreement
from tests.common import normal, seeds


@pytest.mark.parametrize(
    ("generator", "method"),
    [(name, "ssc") for name in ("three-subspaces", "subspaces", "shaded-shapes", "rigid-motions", "video-shots")]
    + [(name, "spectral") for name in ("rings", "moons", "blobs")]
    + [("blobs", "kmeans")],
)
def test_defaults_find_the_clusters_and_their_number(generator, method):
    assert sc.run(sc.generate(generator), method).measures["clustering_error"] <= 0.01


@given(seeds, st.lists(st.integers(1, 6), min_size=2, max_size=6), st.sampled_from([0, 0.01]))
def test_ssc_finds_independent_subspaces_with_their_dimensions(seed, dims, noise):
    data = sc.generate("subspaces", n_subspaces=len(dims), dims=dims, ambient_dim=60, noise=noise, random_state=seed)
    result = sc.run(data, "ssc", n_clusters=len(dims))
    assert result.measures["clustering_error"] == 0
    np.testing.assert_array_equal(result.details["dimensions"][result.labels], np.array(dims)[data.y])
    # A cluster's own coordinates keep its points' lengths.
    np.testing.assert_allclose(*(np.linalg.norm(A, axis=1) for A in (result.embedding, data.X)), atol=2 * noise + 1e-9)


@pytest.mark.parametrize("n_clusters", [None, 4])
@pytest.mark.parametrize("dim", [1, 2])
def test_ssc_mends_a_graph_that_shatters_inside_its_subspaces(dim, n_clusters):
    data = sc.generate("subspaces", n_subspaces=4, dims=dim, n_points=200, noise=0)
    result = sc.run(data.replace(X=unit_rows(data.X)), "ssc", alpha=20, n_clusters=n_clusters)
    assert result.measures["clustering_error"] == 0


@pytest.mark.parametrize("method", ["ssc", "spectral", "kmeans"])
def test_copies_share_their_point_s_result(method):
    data = sc.generate("blobs" if method != "ssc" else "subspaces")
    result = sc.run(data.subset(np.repeat(np.arange(len(data)), 3)), method)
    np.testing.assert_array_equal(result.labels[2::3], sc.run(data, method).labels)
    assert result.affinity is None or abs(result.affinity - result.affinity.T).max() == 0


def test_ssc_names_points_that_it_cannot_link():
    data = sc.generate("subspaces")
    result = sc.run(np.vstack([data.X, np.zeros(30)]), "ssc", n_clusters=5)
    assert agreement(data.y, result.labels[:-1])["clustering_error"] == 0
    assert any("1 point without any link" in note for note in result.notes)


def test_case_6_rings_need_no_tuning():
    angle = np.arange(150) * 2 * np.pi / 150
    circle = np.c_[np.cos(angle), np.sin(angle)]
    data = sc.Dataset(np.r_[circle, 0.5 * circle] + 0.03 * normal(300, 2), np.repeat([0, 1], 150))
    assert sc.run(data, "spectral", n_clusters=2).measures["ari"] == 1


def test_case_7_affinities_are_never_negative():
    y = np.repeat([0, 1], 40)
    result = sc.run(sc.Dataset(normal(80, 2) + np.where(y[:, None], [6, 0], [-6, 0]), y), "spectral", prepare="none")
    assert result.affinity.min() >= 0 and result.measures["ari"] == 1


def test_the_closest_pieces_are_joined():
    X = 0.1 * normal(90, 2) + np.repeat([[0, 0], [50, 0], [5, 0]], 30, axis=0)
    assert sc.run(X, "spectral", n_clusters=2, prepare="none").labels[::30].tolist() == [0, 1, 0]


def test_graph_measures_follow_their_definitions():
    result = sc.run(sc.generate("subspaces", noise=0.2), "ssc", n_clusters=5)
    W = result.affinity.toarray()
    values = np.linalg.eigvalsh(np.eye(len(W)) - W / np.sqrt(np.outer(W.sum(0), W.sum(0))))
    assert result.measures["eigengap"] == pytest.approx(values[5] - values[4])
    assert result.measures["inside_weight"] == pytest.approx(W[result.labels[:, None] == result.labels].sum() / W.sum())


@given(seeds)
def test_clustering_error_is_that_of_the_best_renaming(seed):
    classes, labels = np.random.default_rng(seed).integers((3, 4), size=(30, 2)).T
    best = min(np.mean(np.array(names)[labels] != classes) for names in permutations(range(4)))
    assert agreement(classes, labels)["clustering_error"] == pytest.approx(best)


def test_unlabelled_rows_are_not_scored():
    assert agreement(np.array([0, 0, 1, -1]), np.array([1, 1, 0, 0])) == {"clustering_error": 0, "ari": 1, "nmi": 1}


def test_silhouette_agrees_with_scikit_learn():
    X, labels = normal(40, 2), np.r_[np.arange(39) % 3, 3]
    assert _silhouette(np.linalg.norm(X[:, None] - X, axis=2), labels) == pytest.approx(silhouette_score(X, labels))


def test_evened_lighting_sorts_ten_faces(ten_faces):
    errors = [
        sc.run(ten_faces, "ssc", n_clusters=10, alpha=alpha, prepare="lighting").measures["clustering_error"]
        for alpha in (50, 5)
    ]
    assert errors[0] > 0.2 and errors[1] < 0.02


def test_sparse_word_counts_cluster_by_topic(real_data):
    assert sc.run(sc.load(real_data / "text_classic3.npz"), "ssc", n_clusters=3).measures["clustering_error"] < 0.02
