import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import subspace_core as sc
from subspace_core.solvers.affine_lasso import affine_coefficients
from subspace_core.solvers.neighbors import nearest_neighbors
from tests import references
from tests.common import normal, seeds


@given(seeds, st.integers(2, 30), st.sampled_from([0.01, 1, 10, 1000]), st.integers(2, 49))
def test_meets_the_optimality_conditions(seed, columns, sparsity, n_candidates):
    X = normal(60, columns, seed=seed)
    C = affine_coefficients(X, nearest_neighbors(X, n_candidates), sparsity)
    for (Z, penalties), c in zip(references.smce_programs(X, sparsity, n_candidates), C, strict=True):
        slopes = Z @ (c @ Z)
        multipliers = (slopes + penalties * np.sign(c))[c != 0]
        assert c.sum() == pytest.approx(1, abs=1e-8) and np.ptp(multipliers) < 1e-6
        assert (np.abs(slopes - multipliers[0]) <= penalties + 1e-6).all()


def test_agrees_with_the_published_iteration():
    X = normal(60, 20)
    expected = [references.smce_admm(*program) for program in references.smce_programs(X, 10)]
    np.testing.assert_allclose(affine_coefficients(X, nearest_neighbors(X, 49), 10), expected, atol=2e-3)


@pytest.mark.parametrize("n_clusters", [2, None])
@pytest.mark.parametrize("sparsity", [10, 20, 50, 100])
def test_separates_the_trefoils_into_loops(sparsity, n_clusters):
    result = sc.run(sc.generate("trefoils", ambient_dim=100), "smce", sparsity=sparsity, n_clusters=n_clusters)
    assert result.measures["clustering_error"] == 0 and result.details["dimensions"].tolist() == [1, 1]
    radii = np.linalg.norm(result.embedding, axis=1)
    assert radii.std() < 0.1 * radii.mean()


@pytest.mark.parametrize("seed", range(3))
def test_tells_a_curve_from_a_nearby_surface(seed):
    u, v = np.random.default_rng(seed).uniform(-1, 1, (2, 800))
    t = np.linspace(-0.9, 0.9, 100)
    X = np.r_[np.c_[u, v, 0.3 * u**2], np.c_[t, 0.5 * np.sin(2 * t), 0.3 * t**2 + 0.15]]
    result = sc.run(sc.Dataset(X, np.repeat([0, 1], [800, 100])), "smce", n_clusters=2)
    assert result.measures["clustering_error"] < 0.005 and result.details["dimensions"].tolist() == [2, 1]


def test_one_manifold_stays_whole():
    assert sc.run(sc.generate("swiss-roll"), "smce").measures["n_clusters"] == 1


def test_separates_two_faces(ten_faces):
    assert sc.run(ten_faces.subset(ten_faces.y < 2), "smce", n_clusters=2).measures["clustering_error"] <= 0.03
