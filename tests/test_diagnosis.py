"""Each rule fires on a case whose true error its remedy lowers, and stays silent on a healthy one."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import subspace_core as sc
from subspace_core.data.samples import SAMPLES


def noise(columns):
    return sc.Dataset(np.random.default_rng(0).normal(size=(400, columns)), np.zeros(400))


def drowned_blobs():
    blobs = sc.generate("blobs")
    X = np.pad(blobs.X, ((0, 0), (0, 498))) + 0.3 * np.random.default_rng(0).normal(size=(600, 500))
    return sc.Dataset(X @ np.linalg.qr(np.random.default_rng(1).normal(size=(500, 500)))[0], blobs.y)


def true_error(result):
    if result.labels is not None:
        return result.measures["clustering_error"]
    sheet = result.data.meta[["along", "across"]].to_numpy()
    return 1 - np.corrcoef(pdist(sheet), pdist(result.embedding))[0, 1] ** 2


def made(name, **options):
    return lambda: sc.generate(name, **options)


TEN = made("subspaces", n_subspaces=10, ambient_dim=12)
ROLL = made("swiss-roll")
# rule, data, method, the settings that are at fault, and healthy ones
CASES = [
    ("many pieces", made("moons"), "spectral", {"n_neighbors": 2}, {}),
    ("many pieces", ROLL, "isomap", {"n_neighbors": 2}, {}),
    ("many pieces", made("shaded-shapes"), "ssc", {"alpha": 1.5}, {}),
    ("short cuts", ROLL, "isomap", {"n_neighbors": 60}, {"n_neighbors": 15}),
    ("small alpha", made("shaded-shapes"), "ssc", {"alpha": 1.05}, {"alpha": 8}),
    ("dominant column", SAMPLES["wine"].load, "kmeans", {"prepare": "none", "n_clusters": 3}, {"n_clusters": 3}),
    ("unclear gap", made("subspaces"), "ssc", {"n_clusters": 8}, {"n_clusters": 5}),
    (
        "unsteady clusters",
        TEN,
        "k-subspaces",
        {"n_clusters": 10, "subspace_dim": 4, "n_starts": 1, "random_state": 1},
        None,
    ),
    ("no structure", lambda: noise(50), "spectral", {}, {"n_clusters": 1}),
    ("no structure", drowned_blobs, "spectral", {"n_clusters": 4}, {"n_clusters": 4, "prepare": "pca:2"}),
]


@pytest.mark.parametrize(("rule", "make", "method", "faulty", "healthy"), CASES)
def test_a_rule_fires_and_its_remedy_helps(rule, make, method, faulty, healthy):
    data = make()
    before = sc.run(data, method, **faulty)
    finding = sc.diagnose(before)[0]
    assert finding.rule == rule
    assert true_error(sc.run(data, **finding.recipe)) < 0.5 * true_error(before)
    assert not sc.diagnose(sc.run(data, **finding.recipe) if healthy is None else sc.run(data, method, **healthy))
    unlabelled = sc.run(data.replace(y=None), method, **faulty)
    assert sc.diagnose(unlabelled)[0] == finding


@pytest.mark.parametrize("name", ["three-subspaces", "subspaces", "trefoils", "rings", "blobs", "rigid-motions"])
def test_good_results_get_no_advice(name):
    result = sc.run(sc.generate(name), sc.GENERATORS[name].method or "auto-cluster")
    assert result.measures["clustering_error"] == 0 and not sc.diagnose(result)


def test_a_picture_of_noise_is_called_so():
    assert [(each.rule, each.recipe) for each in sc.diagnose(sc.run(noise(20), "pca"))] == [("no structure", {})]
