"""MVU, MVE and SPE against cvxpy."""

import numpy as np
import pytest
from scipy.spatial import procrustes

import subspace_core as sc
from subspace_core.embed import spe
from tests import references
from tests.common import normal

pytestmark = pytest.mark.filterwarnings("ignore:Solution may be inaccurate")


def learned(X, method, **parameters):
    result = sc.run(X, method, prepare="none", **parameters)
    return result, result.details["variance_shares"] * result.details["trace"]


@pytest.mark.parametrize(("columns", "n_neighbors", "seed"), [(8, 3, 0), (8, 5, 1), (3, 4, 2)])
def test_mvu_reaches_the_optimum(columns, n_neighbors, seed):
    X = normal(30, columns, seed=seed)
    optimum = references.unfold(X, n_neighbors, solver="CLARABEL")
    exact, _ = learned(X, "mvu", n_neighbors=n_neighbors)
    assert exact.details["trace"] == pytest.approx(optimum, rel=2e-3) and exact.measures["violation"] < 1e-4
    low_rank, _ = learned(X, "mvu", n_neighbors=n_neighbors, solver="low-rank")
    assert low_rank.details["trace"] == pytest.approx(optimum, rel=0.02)


@pytest.mark.parametrize("method", ["mvu", "mve", "spe"])
def test_the_low_rank_forms_unroll_two_thousand_points(method):
    roll = sc.generate("swiss-roll", n_points=2000)
    result, _ = learned(roll, method)
    assert result.measures["explained_variance"] > 0.97 and result.measures["trustworthiness"] > 0.995
    if method != "spe":
        assert result.measures["violation"] < 0.01
        assert procrustes(roll.meta[["along", "across"]], result.embedding)[2] < 0.005


def test_mve_is_a_fixed_point_of_its_program_and_flatter_than_mvu():
    spokes = np.vstack([np.zeros((1, 6)), *(np.outer(1.0 + np.arange(5) * 0.9, axis) for axis in np.eye(6))])
    X = spokes + 0.01 * normal(*spokes.shape)
    result, values = learned(X, "mve", n_neighbors=2)
    leading = np.linalg.qr(result.embedding)[0]
    optimum = references.unfold(X, 2, 2 * leading @ leading.T - np.eye(len(X)), solver="CLARABEL")
    assert 2 * values[:2].sum() - result.details["trace"] == pytest.approx(optimum, rel=5e-3)
    assert (
        result.measures["explained_variance"] > learned(X, "mvu", n_neighbors=2)[0].measures["explained_variance"] + 0.1
    )


@pytest.mark.parametrize("seed", range(3))
def test_spe_reaches_the_optimum_and_preserves_the_graph(seed):
    A = references.adjacency(normal(20, 4, seed=seed), 3)
    terms = A, spe.margin_for(A), spe.SLACK_PRICE
    Y = spe.solve_exactly(A)
    assert references.structure_objective(Y, *terms) == pytest.approx(references.preserve_structure(*terms), rel=1e-3)


@pytest.mark.parametrize("solver", ["exact", "low-rank"])
def test_spe_reads_a_cycle_back(solver):
    angle = np.arange(24) * np.pi / 12
    result, _ = learned(
        np.c_[np.cos(angle), np.sin(angle), 0.1 * np.cos(3 * angle)], "spe", n_neighbors=2, solver=solver
    )
    assert result.measures["wrong_links"] == 0


def test_the_exact_program_refuses_large_data():
    with pytest.raises(sc.InputError, match="solver=low-rank"):
        sc.run(sc.generate("swiss-roll", n_points=2000), "mvu", solver="exact")
