"""Every method, on awkward data, at the ends of its parameters' ranges."""

import math
import os
import time
import zlib

import numpy as np
import pytest
from scipy.spatial import procrustes

import subspace_core as sc
from subspace_core.figures import Look, views_of
from subspace_core.measures.agreement import wrong_rows
from tests.common import QUICK

TRIALS = int(os.environ.get("SUBSPACE_TRIALS", 12))  # for each method; a larger number searches further


def with_cells(X, rng, value):
    return np.where(rng.random(X.shape) < 0.15, value, X)


AWKWARD = {
    "tiny": lambda X, rng: X[: rng.integers(2, 6), : rng.integers(1, 4)],
    "wide": lambda X, rng: rng.normal(size=(rng.integers(6, 14), 90)),
    "one column": lambda X, rng: X[:, :1],
    "rank one": lambda X, rng: np.outer(X[:, 0], X[0]),
    "duplicated": lambda X, rng: X[rng.integers(rng.integers(2, 12), size=len(X))],
    "constant": lambda X, rng: np.where(np.arange(X.shape[1]) >= rng.integers(3), 7.0, X),
    "zero rows": lambda X, rng: X * (rng.random((len(X), 1)) < 0.6),
    "integers": lambda X, rng: rng.integers(rng.integers(2, 4), size=X.shape),
    "huge": lambda X, rng: X * 1e12,
    "minute": lambda X, rng: X * 1e-12,
    "mixed units": lambda X, rng: X * 10.0 ** rng.choice([-12, 0, 12], X.shape[1]),
    "gaps": lambda X, rng: with_cells(X, rng, np.nan),
}


def an_end(parameter, rng):
    if not parameter.is_number:
        options = parameter.choices or (False, True)
    else:
        high = parameter.high if math.isfinite(parameter.high) else 10**9
        options = parameter.low, high, *(parameter.usual or ())
    return options[rng.integers(len(options))]


def cases(method):
    rng = np.random.default_rng(zlib.crc32(method.id.encode()))
    for trial in range(TRIALS):
        kind = [*AWKWARD][trial % len(AWKWARD)]
        X = AWKWARD[kind](rng.normal(size=(rng.integers(20, 50), rng.integers(3, 9))), rng)
        moved = rng.permutation(len(method.parameters))[: rng.integers(3)]
        settings = {method.parameters[place].name: an_end(method.parameters[place], rng) for place in moved}
        yield kind, X, settings | {"prepare": ("auto", "none")[rng.integers(2)]}


def check(method, X, settings):
    before, deadline = X.copy(), time.monotonic() + 600  # UMAP first compiles for a minute or more

    def no_hang(_):
        assert time.monotonic() < deadline

    try:
        result = sc.run(sc.Dataset(X, np.arange(len(X)) % 2), method.id, progress=no_hang, **settings)
    except sc.InputError:
        return
    finally:
        np.testing.assert_array_equal(X, before)
    for yields, values in zip(
        ("embedding", "clusters", "outliers"), (result.embedding, result.labels, result.scores), strict=True
    ):
        assert yields not in method.yields or (len(values) == len(X) and np.isfinite(values).all())
    assert np.isfinite(list(result.measures.values())).all()
    if "embedding" in method.yields and method.id != "lda":  # which has fewer axes than classes
        assert result.embedding.shape[1] == result.recipe["n_components"]
    assert all(view.draw(result, Look())["data"] for view in views_of(result))
    assert all(finding.text for finding in sc.diagnose(result))


@pytest.mark.parametrize("method", sc.METHODS.values(), ids=sc.METHODS)
def test_awkward_data_gives_a_finite_result_or_a_clear_error(method):
    for kind, X, settings in cases(method):
        try:
            check(method, X, settings)
        except Exception as error:
            error.add_note(f"{kind} data of shape {X.shape}, with {settings}")
            raise


def clear_cut(method):
    """Data on which the method has one right answer, and the settings for it."""
    if "outliers" in method.yields:
        return sc.generate("subspaces", n_subspaces=1, dims=2, ambient_dim=20, noise=0.02, outliers=0.04), {}
    if method.yields == ("embedding",):
        return sc.generate("s-curve", n_points=150), {}
    if method.id == "shots":
        return sc.generate("video-shots", n_shots=3, n_frames=12), {}
    if method.linear or method.chooses:
        return sc.generate("subspaces", n_subspaces=2, dims=3, ambient_dim=12, n_points=50, noise=0.002), {
            "n_clusters": 2
        }
    return sc.generate("blobs", n_points=90, n_blobs=3, noise=0.05), {"n_clusters": 3}


@pytest.mark.parametrize("method", QUICK.values(), ids=QUICK)
def test_neither_the_order_of_the_rows_nor_the_unit_matters(method):
    data, settings = clear_cut(method)
    order = np.arange(len(data)) if method.id == "shots" else np.random.default_rng(0).permutation(len(data))
    first = sc.run(data, method.id, **settings)
    for unit in (1e-12, 1e12):
        second = sc.run(data.subset(order).replace(X=data.X[order] * unit), method.id, **settings)
        if first.labels is not None:
            assert not wrong_rows(first.labels[order], second.labels).any()
        elif first.scores is not None:
            np.testing.assert_array_equal(first.is_outlier[order], second.is_outlier)
        else:
            assert procrustes(first.embedding[order], second.embedding)[2] < (0.1 if method.id == "tsne" else 1e-3)
