import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import decomposition

import subspace_core as sc
from subspace_core.data.samples import SAMPLES
from tests.common import assert_equal_up_to_sign, normal, seeds


@given(seeds, st.integers(5, 40), st.integers(3, 60))
def test_both_routes_agree_with_scikit_learn(seed, rows, columns):
    X, new = normal(rows, columns, seed=seed), normal(4, columns, seed=seed + 1)
    ours, theirs = sc.PCA(3).fit(X), decomposition.PCA(3, svd_solver="full").fit(X)
    np.testing.assert_allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)
    assert_equal_up_to_sign(ours.transform(new), theirs.transform(new))
    assert_equal_up_to_sign(sc.run(X, "pca", n_components=3, prepare="none").embedding, theirs.transform(X))


def test_case_2_a_huge_offset_changes_nothing():
    result = sc.run(normal(600, 3) * [3, 1, 0.2] + 1e9, "pca", prepare="none")
    np.testing.assert_allclose(result.details["variance_shares"], [0.9002, 0.0955, 0.0043], atol=1e-4)


@pytest.mark.parametrize(
    ("prepare", "share", "named"), [("auto", 0.9246, "as given"), ("standardize", 0.7296, "standardised")]
)
def test_case_13_the_scaling_is_named(prepare, share, named):
    result = sc.run(SAMPLES["iris"].load(), "pca", prepare=prepare)
    assert result.details["variance_shares"][0] == pytest.approx(share, abs=1e-4)
    assert named in result.notes[0]


def test_axes_beyond_the_rank_are_zero_and_named():
    result = sc.run(np.outer(np.arange(9.0), [1, 2]), "pca", n_components=3)
    assert result.embedding.shape == (9, 3) and not result.embedding[:, 1:].any()
    assert "only 1 dimension" in result.notes[-1]


@pytest.mark.parametrize("shape", [(600, 500), (3000, 40)])
def test_the_routes_that_skip_centring_agree_too(shape):
    X = normal(*shape) * np.r_[9, 6, 4, np.ones(shape[1] - 3)] + 1
    ours, theirs = sc.PCA().fit(X), decomposition.PCA(2, svd_solver="full").fit(X)
    assert_equal_up_to_sign(ours.embedding_, theirs.transform(X))
    np.testing.assert_allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)
