import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import laplacian
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_info

from subspace_core.data.distinct import distinct_rows
from subspace_core.measures.agreement import agreement
from subspace_core.solvers.graphs import self_tuning_affinity
from subspace_core.solvers.lloyd import best_kmeans
from subspace_core.solvers.neighbors import nearest_neighbors
from subspace_core.solvers.sparse_eigen import laplacian_spectrum
from subspace_core.solvers.threads import serial_blas
from tests.common import normal, seeds


@given(seeds, st.integers(2, 700), st.sampled_from([1, 3, 8, 40, 250]), st.sampled_from([0, 1e3, 1e7]), st.booleans())
def test_neighbors_are_exact(seed, rows, columns, apart, tied):
    X = normal(rows, columns, seed=seed) + apart * (np.arange(rows) % 2)[:, None]
    X = np.round(X) if tied else X
    count = min(rows - 1, 9)
    found, distances = nearest_neighbors(X, count), cdist(X, X) + np.diag(np.full(rows, np.inf))
    np.testing.assert_allclose(found.distances, np.sort(distances)[:, :count], rtol=1e-6, atol=1e-8)
    np.testing.assert_allclose(found.distances, np.take_along_axis(distances, found.indices, 1), rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize(("rows", "columns", "pieces"), [(90, 3, 1), (900, 2, 1), (900, 20, 1), (1200, 8, 3)])
def test_spectrum_agrees_with_a_dense_solver(rows, columns, pieces):
    X = normal(rows, columns) + 100 * (np.arange(rows) % pieces)[:, None]
    affinity = self_tuning_affinity(nearest_neighbors(X, 10))
    spectrum, dense = laplacian_spectrum(affinity, 12), laplacian(affinity.toarray(), normed=True)
    np.testing.assert_allclose(spectrum.values, np.linalg.eigvalsh(dense)[:12], atol=1e-8)
    np.testing.assert_allclose(dense @ spectrum.vectors, spectrum.vectors * spectrum.values, atol=1e-6)
    assert spectrum.piece_count == pieces == (spectrum.values == 0).sum()


def test_spectrum_of_a_cycle_keeps_its_double_eigenvalues():
    step = sparse.eye_array(600, k=1) + sparse.eye_array(600, k=-599)
    expected = 1 - np.cos(2 * np.pi * np.array([0, 1, 1, 2, 2, 3, 3]) / 600)
    np.testing.assert_allclose(laplacian_spectrum((step + step.T).tocsr(), 7).values, expected, atol=1e-10)


@given(seeds)
def test_distinct_rows_restore_the_input(seed):
    X = np.round(normal(60, 2, seed=seed))
    distinct = distinct_rows(X)
    np.testing.assert_array_equal(distinct.points[distinct.of_row], X)
    assert len(distinct.points) == len(set(map(tuple, X)))


def test_overlapping_jobs_leave_the_blas_limit_as_it_was():
    def limits():
        return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]

    before, entered, leave = limits(), threading.Event(), threading.Event()

    def later_job():
        with serial_blas():
            entered.set()
            leave.wait()

    thread = threading.Thread(target=later_job)
    with serial_blas():
        thread.start()
        entered.wait()
    during = limits()
    leave.set()
    thread.join()
    assert 1 in during and limits() == before


@given(seeds, st.integers(1, 6), st.integers(1, 6))
def test_agreement_is_scikit_learn_s(seed, class_count, cluster_count):
    classes, labels = np.random.default_rng(seed).integers((class_count, cluster_count), size=(30, 2)).T
    found = agreement(classes, labels)
    assert found["ari"] == pytest.approx(metrics.adjusted_rand_score(classes, labels))
    assert found["nmi"] == pytest.approx(metrics.normalized_mutual_info_score(classes, labels))


@given(seeds, st.integers(2, 9), st.sampled_from([60, 5000]))
def test_k_means_descends_as_scikit_learn_s_does(seed, count, rows):
    X = normal(rows, 3, seed=seed)
    theirs = KMeans(count, init=X[:count], n_init=1).fit(X).labels_
    assert agreement(theirs, best_kmeans(X, count, 0, 0, start=X[:count]))["clustering_error"] < 0.01


@given(seeds, st.integers(2, 9), st.sampled_from([(60, 3), (700, 3), (700, 300)]))
def test_k_means_fits_in_step_end_as_each_would_alone(seed, count, shape):
    X = normal(*shape, seed=seed)
    start = X[:count].copy()
    start[-1] = 1e3  # its cluster is empty at first
    alone = best_kmeans(X, count, 0, 0, start=start), best_kmeans(X, count, 1, seed)
    errors = [sum(X[labels == k].var(axis=0).sum() * (labels == k).sum() for k in range(count)) for labels in alone]
    together = best_kmeans(X, count, 1, seed, start=start)
    np.testing.assert_array_equal(together, alone[np.argmin(errors)])
