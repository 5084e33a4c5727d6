from itertools import combinations

import numpy as np
import pytest
from scipy.linalg import orth, subspace_angles

import subspace_core as sc


@pytest.mark.parametrize("name", sc.GENERATORS)
def test_is_seeded_and_labelled(name):
    first, again, other = (sc.generate(name, random_state=seed) for seed in (3, 3, 4))
    assert first.digest == again.digest != other.digest and len(first.classes[1]) > 1


@pytest.mark.parametrize(
    ("ambient", "dims", "angle"), [(30, (2, 3, 5), 20), (3, (2, 1, 1), 40), (9, (3,) * 5, 30), (8, (4, 4), 90)]
)
def test_subspaces_have_the_dimensions_sizes_and_angle_asked_for(ambient, dims, angle):
    counts = 20 + np.arange(len(dims))
    data = sc.generate(
        "subspaces", n_subspaces=len(dims), ambient_dim=ambient, dims=dims, n_points=counts, angle=angle, noise=0
    )
    bases = [orth(data.X[data.y == label].T, 1e-9) for label in range(len(dims))]
    assert tuple(basis.shape[1] for basis in bases) == dims and (np.bincount(data.y) == counts).all()
    assert np.degrees(min(subspace_angles(a, b).min() for a, b in combinations(bases, 2))) == pytest.approx(
        angle, abs=1e-4
    )


def test_affine_subspaces_miss_the_origin():
    data = sc.generate("subspaces", affine=True, noise=0)
    points = data.X[data.y == 0]
    assert [np.linalg.matrix_rank(X, 1e-9) for X in (points, points - points.mean(axis=0))] == [5, 4]


def test_damage_comes_in_the_shares_asked_for():
    clean, damaged = sc.generate("subspaces"), sc.generate("subspaces", corrupted=0.1, missing=0.2)
    assert np.isnan(damaged.X).mean() == pytest.approx(0.2, abs=0.02)
    assert np.isin(damaged.X, clean.X).mean() == pytest.approx(0.7, abs=0.02)
    assert sc.generate("subspaces", outliers=0.2).outliers.mean() == 0.2


@pytest.mark.parametrize("impossible", [{"dims": 30}, {"dims": (1, 2)}, {"ambient_dim": 5, "angle": 10}, {"noise": -1}])
def test_impossible_subspaces_are_refused(impossible):
    with pytest.raises(sc.InputError):
        sc.generate("subspaces", **impossible)


@pytest.mark.parametrize(
    ("name", "options", "rank"), [("rigid-motions", {}, 4), ("shaded-shapes", {"light_angle": 1}, 3)]
)
def test_physics_makes_subspaces(name, options, rank):
    data = sc.generate(name, noise=0, **options)
    values = np.linalg.svd(data.X[data.y == data.y[0]], compute_uv=False)
    assert values[rank] < 1e-6 * values[0] < values[rank - 1]


def test_the_hole_is_empty():
    def in_middle(hole):
        sheet = sc.generate("swiss-roll", hole=hole).meta[["along", "across"]]
        return ((sheet / sheet.max() - 0.5).abs() < 0.1).all(axis=1).sum()

    assert in_middle(True) == 0 < in_middle(False)
