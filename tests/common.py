import numpy as np
from hypothesis import strategies as st

seeds = st.integers(0, 2**16)


def normal(*shape, seed=0):
    """N(a, b) of the hard cases."""
    return np.random.default_rng(seed).normal(size=shape)


def assert_equal_up_to_sign(ours, theirs, tolerance=1e-6):
    signs = np.sign((ours * theirs).sum(axis=0))
    np.testing.assert_allclose(ours * signs, theirs, atol=tolerance * np.abs(theirs).max())
