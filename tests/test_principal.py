import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import subspace_core as sc
from subspace_core.progress import listening
from subspace_core.solvers import principal
from tests.common import normal, seeds


@pytest.fixture(autouse=True, scope="module")
def small_counts_as_large():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(principal, "_STRIP", 1)
        patch.setattr(principal, "_LONG_SEARCH", 300)
        yield


@given(seeds, st.sampled_from([(520, 256), (257, 300), (530, 513)]), st.booleans())
def test_axes_found_in_strips_are_those_of_the_svd(seed, shape, is_sparse):
    X = normal(*shape, seed=seed)
    X[:, :3] *= [9, 6, 3]
    left, lengths, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    scores = principal.leading_scores(sparse.csr_array(X) if is_sparse else X, 2, centred=True)
    np.testing.assert_allclose(np.abs(scores), np.abs(left[:, :2] * lengths[:2]), atol=1e-4)


@pytest.mark.parametrize("is_sparse", [False, True])
@pytest.mark.parametrize("reports", [2, 10])  # during the product, and during the search
def test_a_large_pca_can_be_cancelled_midway(is_sparse, reports):
    X, heard = normal(600, 700), []

    def listen(progress):
        heard.append(progress)
        if len(heard) == reports:
            raise sc.Cancelled

    with listening(listen), pytest.raises(sc.Cancelled):
        principal.leading_scores(sparse.csr_array(X) if is_sparse else X, 3, centred=False)
