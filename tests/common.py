import numpy as np
from hypothesis import strategies as st

import subspace_core as sc

# UMAP compiles for half a minute, so it has one test of its own.
QUICK = {name: method for name, method in sc.METHODS.items() if name != "umap"}
seeds = st.integers(0, 2**16)


def normal(*shape, seed=0):
    """N(a, b) of the hard cases."""
    return np.random.default_rng(seed).normal(size=shape)


def assert_equal_up_to_sign(ours, theirs, tolerance=1e-6):
    signs = np.sign((ours * theirs).sum(axis=0))
    np.testing.assert_allclose(ours * signs, theirs, atol=tolerance * np.abs(theirs).max())


def said(result, words):
    return any(words in note for note in result.notes)
