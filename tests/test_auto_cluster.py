import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import subspace_core as sc
from subspace_core.cluster.counting import subspace_dimensions
from subspace_core.stages import CACHE
from tests.common import normal, said, seeds


def error_of(data, **more):
    return sc.run(data, "auto-cluster", n_clusters=len(data.classes[1]), **more).measures["clustering_error"]


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        *((name, {}) for name in ("rings", "moons", "blobs", "trefoils", "three-subspaces", "rigid-motions")),
        ("subspaces", {"n_subspaces": 2, "dims": 2, "ambient_dim": 3, "noise": 0.003}),
        ("subspaces", {"dims": 6, "ambient_dim": 9, "noise": 0.01, "n_points": 150}),
        ("subspaces", {"missing": 0.3}),
    ],
)
def test_one_set_of_defaults_suits_every_shape(name, shape):
    assert error_of(sc.generate(name, **shape)) <= 0.01


def test_real_images_and_text(real_data, ten_faces):
    assert error_of(ten_faces) <= 0.005
    for name, most in (("orl", 0.12), ("coil20", 0.02), ("text_classic3", 0.01)):
        assert error_of(sc.load(real_data / f"{name}.npz")) <= most


@settings(max_examples=15)
@given(seeds, st.integers(2, 10), st.sampled_from([0, 0.05, 0.1]))
def test_subspaces_are_counted_and_measured(seed, count, noise):
    dims = np.random.default_rng(seed).integers(1, 7, count).tolist()
    data = sc.generate("subspaces", n_subspaces=count, dims=dims, noise=noise, n_points=80, random_state=seed)
    assert subspace_dimensions(data.X) == tuple(sorted(dims))


def test_clumps_and_curves_are_not_taken_for_subspaces():
    shapes = sc.generate("blobs", ambient_dim=3, n_blobs=8).X, sc.generate("trefoils").X, normal(300, 10) + 5
    assert not any(map(subspace_dimensions, shapes))


def test_every_trial_can_be_taken_over():
    data = sc.generate("blobs", ambient_dim=6, noise=0.4, n_points=150)
    result = sc.run(data, "auto-cluster", n_clusters=4)
    trials = result.details["trials"]
    assert len(trials) > 3 and said(result, f"Chose {trials[0].title}") and result.recipe["method"] == "auto-cluster"
    assert (sc.run(data, "auto-cluster", n_clusters=4, rank=3).labels == trials[2].labels).all()
    CACHE.clear()
    for trial in trials:
        np.testing.assert_array_equal(sc.run(data, **trial.recipe).labels, trial.labels)


def test_it_offers_its_best_so_far_and_keeps_a_chosen_preparation():
    data, heard = sc.generate("subspaces", noise=0.4), []
    result = sc.run(data, "auto-cluster", n_clusters=5, prepare="rescale", progress=heard.append)
    offers = [progress.best for progress in heard if progress.best]
    assert offers and len(offers[0].labels) == len(data)
    assert all(trial.recipe["prepare"].startswith("rescale") for trial in result.details["trials"])


def test_motion_does_not_depend_on_the_image_s_units(real_data):
    tracks = sc.load(real_data / "hopkins155.npz", part="cars10")
    in_pixels = tracks.replace(X=tracks.X * 320 + np.resize([320, 240], tracks.X.shape[1]))
    assert error_of(tracks) == error_of(in_pixels) < 0.05


def cuts(result):
    return (np.flatnonzero(np.diff(result.labels)) + 1).tolist()


def test_the_six_shots_of_a_real_video(real_data):
    assert cuts(sc.run(sc.load(real_data / "video_bikes.npz"), "auto-cluster")) == [30, 76, 137, 187, 242]


@settings(max_examples=15)
@given(seeds, st.integers(1, 8))
def test_joined_clips_are_cut_at_the_joins_and_not_at_a_blank_frame(seed, count):
    film = sc.generate("video-shots", n_shots=count, n_frames=20, random_state=seed)
    X = film.X.copy()
    X[5] = 0
    assert cuts(sc.run(film.replace(X=X), "shots")) == (np.flatnonzero(np.diff(film.y)) + 1).tolist()
