import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import StandardScaler

import subspace_core as sc
from subspace_core.data.preparation import automatic, prepare
from tests.common import assert_equal_up_to_sign, normal

UNEVEN = normal(50, 4) * [1, 1, 100, 1] + 5


def test_standardising_agrees_with_scikit_learn():
    X = np.c_[UNEVEN, np.full(50, 0.1)]
    np.testing.assert_allclose(
        prepare(sc.Dataset(X), "standardize", False).points, StandardScaler().fit_transform(X), atol=1e-12
    )


def test_tfidf_agrees_with_scikit_learn():
    counts = sparse.csr_array(np.random.default_rng(0).poisson(0.4, (30, 20)))
    expected = TfidfTransformer().fit_transform(counts).toarray()
    np.testing.assert_allclose(prepare(sc.Dataset(counts), "tfidf", False).points, expected)


@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_pca_first_centres_only_where_the_method_allows(container, linear):
    X = np.maximum(normal(40, 30), 0)
    left, lengths, _ = np.linalg.svd(X if linear else X - X.mean(axis=0))
    assert_equal_up_to_sign(prepare(sc.Dataset(container(X)), "pca:3", linear).points, left[:, :3] * lengths[:3])


def test_auto_rescales_only_tables_in_different_units_and_never_centres_for_subspaces():
    assert [automatic(sc.Dataset(UNEVEN), linear) for linear in (False, True)] == ["standardize", "rescale"]
    assert automatic(sc.Dataset(np.c_[normal(50, 4), np.ones(50)]), False) == "none"
    for alike in ({"kind": "tracks"}, {"image_shape": (2, 2)}, {"same_units": True}):
        assert automatic(sc.Dataset(UNEVEN, **alike), False) == "none"


def test_lighting_removes_a_gradient_whatever_the_grey_scale():
    texture = np.random.default_rng(0).uniform(100, 255, (20, 20))
    images = np.array([texture.ravel(), (texture * np.linspace(0.2, 1, 20)).ravel()])
    evened, scaled = (
        prepare(sc.Dataset(X, image_shape=(20, 20)), "lighting", True).points for X in (images, images / 255)
    )
    assert evened[0] @ evened[1] > 0.99
    np.testing.assert_allclose(evened, scaled, atol=1e-9)


def test_gaps_are_filled_and_named():
    prepared = prepare(sc.Dataset([[1, np.nan], [np.nan, np.nan], [3, np.nan]]), "none", False)
    assert prepared.points.tolist() == [[1, 0], [2, 0], [3, 0]] and prepared.gaps == 4
