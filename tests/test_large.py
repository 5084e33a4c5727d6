"""Many rows: anchors, limits, sparse data, and work on other machines."""

import os
import signal
import threading
import time
import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import subspace_core as sc
from subspace_app.command import main
from subspace_app.sources import generator_source
from subspace_core import limits
from subspace_core.arrays import sample_rows
from subspace_core.figures.heatmap import affinity_heatmap
from subspace_core.solvers.lasso import lasso_on_leading
from subspace_core.solvers.tasks import as_done
from subspace_core.stages import CACHE
from subspace_core.studies import reproduce
from tests.common import normal, said


@pytest.fixture(scope="module")
def many():
    return sc.generate("subspaces", n_points=5000, noise=0.1)


@pytest.mark.parametrize("method", [m.id for m in sc.METHODS.values() if m.takes("n_anchors")])
def test_anchors_label_every_row_and_say_so(many, method):
    result = sc.run(many, method, n_clusters=5, n_anchors=600)
    alone = sc.run(many.subset(sample_rows(len(many), 600)), method, n_clusters=5).measures["clustering_error"]
    assert result.measures["clustering_error"] < 1.2 * alone + 0.01 and said(result, "600 random anchors")
    assert result.affinity.shape == (25_000, 25_000) and result.measures["inside_weight"] > 0.5
    assert len(result.embedding) == 25_000 and list(dict.fromkeys(result.labels)) == [0, 1, 2, 3, 4]


def test_many_rows_get_anchors_unasked_and_the_choice_can_be_repeated(many, monkeypatch):
    monkeypatch.setattr(limits, "ANCHORS", 800)
    rebuilt = sc.run(many, "ssc").details["representation"] @ many.X
    assert np.linalg.norm(rebuilt - many.X) < 0.25 * np.linalg.norm(many.X)
    chosen = sc.run(many, "auto-cluster")
    assert chosen.measures["clustering_error"] < 0.01 and said(chosen, "tried on 800 random rows")
    np.testing.assert_array_equal(sc.run(many, **chosen.used).labels, chosen.labels)
    assert sc.plotly_figures(chosen)


def test_gaps_are_filled_beyond_the_anchors():
    whole, holed = (sc.generate("subspaces", n_points=400, noise=0, missing=share) for share in (0, 0.1))
    result = sc.run(holed, "ssc", n_clusters=5, n_anchors=400, subspace_dim=4)
    assert result.measures["clustering_error"] < 0.01
    assert np.median(np.abs(result.details["completed"] - whole.X)[np.isnan(holed.X)]) < 0.005


@pytest.mark.parametrize("atoms", [37, 64])
def test_the_lasso_on_anchors_is_optimal(atoms):
    X = normal(200, 12) / 3
    C, penalties = lasso_on_leading(X, atoms, 10).toarray(), np.abs(X[atoms:] @ X[:atoms].T).max(axis=1) / 10
    pull = (X[atoms:] - C @ X[:atoms]) @ X[:atoms].T / penalties[:, None]
    assert np.abs(pull).max() < 1 + 1e-6 and np.allclose(pull[C != 0], np.sign(C[C != 0]))


@pytest.mark.parametrize("method", [m for m in sc.METHODS.values() if m.most_rows], ids=lambda m: m.id)
def test_too_many_rows_are_refused_before_any_work_and_another_method_is_named(method):
    stages = []
    with pytest.raises(sc.InputError, match=f"at most {method.most_rows:,} rows.*use (pca|ssc)"):
        X = normal(method.most_rows + 1, 2)
        sc.run(X, method.id, progress=lambda progress: stages.append(progress.stage))
    assert set(stages) <= {"Preparing the data"}


@pytest.mark.parametrize(
    ("method", "name"), [("spectral", "n_neighbors"), ("pca", "n_components"), ("kmeans", "n_clusters")]
)
def test_a_setting_that_would_exhaust_the_memory_is_refused(method, name):
    with pytest.raises(sc.InputError, match=f"{name}=1,000 on 200,000 rows.*at most"):
        sc.run(normal(200_000, 2), method, **{name: 1000})


@pytest.mark.parametrize("prepare", ["auto", "none", "tfidf", "standardize+pca:20"])
def test_sparse_text_stays_sparse(prepare, monkeypatch):
    monkeypatch.setattr(limits, "SPARSE_AXES", 20)
    rng, topics = np.random.default_rng(0), np.arange(1500) % 3
    words = 20_000 * topics[:, None] + np.minimum(rng.zipf(1.3, (1500, 60)), 19_999)
    counts = sparse.csr_array((np.ones(words.size), words.ravel(), np.arange(1501) * 60), (1500, 60_000))
    data = sc.Dataset(counts, topics, "text")
    tracemalloc.start()
    result = sc.run(data, "pca", prepare=prepare)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.3 * 8 * 1500 * 60_000 and result.embedding.shape == (1500, 2)


def test_a_heatmap_s_cells_are_true_means_and_sharpen_to_single_weights():
    weights = sparse.random_array((1280, 1280), density=0.05, rng=0, format="csr")
    whole = affinity_heatmap(weights)["data"][0]["z"] ** 2
    np.testing.assert_allclose(whole, weights.toarray().reshape(128, 10, 128, 10).mean(axis=(1, 3)), atol=1e-6)
    part = affinity_heatmap(weights, window=(700, 30, 50))["data"][0]["z"] ** 2
    np.testing.assert_allclose(part, weights[30:80, 700:750].toarray(), atol=1e-6)


class Parcel:
    """Notes each process that unpacks it."""

    def __init__(self, log):
        self.log = log

    def __setstate__(self, state):
        self.log = state["log"]
        with self.log.open("a") as file:
            print(os.getpid(), file=file)


def slow_pid(_):
    time.sleep(0.05)
    return os.getpid()


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as started:
        yield started


def test_the_data_goes_to_each_worker_once(cluster, tmp_path):
    with sc.on_cluster(cluster.scheduler_address):
        workers = {pid for _, pid in as_done(slow_pid, Parcel(tmp_path / "log"), [()] * 20, "")}
    unpacked = list(map(int, (tmp_path / "log").read_text().split()))
    assert len(workers) == 2 and all(unpacked.count(pid) == 1 for pid in workers - {os.getpid()})


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(cluster):
    data, X, grid = sc.generate("subspaces"), normal(6000, 6), {"alpha": range(2, 26)}
    killed = threading.Event()

    def kill_a_worker(progress):
        if progress.best and not killed.is_set():
            killed.set()
            os.kill(next(iter(cluster.workers.values())).pid, signal.SIGTERM)

    def outcomes(progress=None):
        CACHE.clear()
        table = reproduce("smce", None, None)[0].rows
        return table, sc.self_expression(X), sc.sweep(data, "ssc", grid, progress=progress).cells

    table, C, cells = outcomes()
    with sc.on_cluster(cluster.scheduler_address):
        remote_table, remote_C, remote_cells = outcomes(kill_a_worker)
    assert killed.is_set() and not CACHE.size > 10_000  # so the work was not done here
    assert remote_table == table and abs(remote_C - C).max() == 0
    assert all((ours.labels == theirs.labels).all() for ours, theirs in zip(cells, remote_cells, strict=True))


def test_the_command_takes_a_scheduler(cluster, capsys):
    assert main(["reproduce", "smce", "--scheduler", cluster.scheduler_address]) == 0
    assert "smce, sparsity 10" in capsys.readouterr().out
    assert main(["reproduce", "smce", "--scheduler", "nonsense://x"]) == 2
    assert "No Dask scheduler" in capsys.readouterr().err


def test_the_app_refuses_to_generate_what_would_exhaust_the_memory():
    with pytest.raises(sc.InputError, match="at most 30,000,000 cells"):
        generator_source("subspaces").open(n_points=200_000, ambient_dim=100)
