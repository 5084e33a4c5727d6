import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.utils.estimator_checks import parametrize_with_checks

import subspace_core as sc
from subspace_core.stages import CACHE, Cache
from tests.common import QUICK, normal, seeds

WITH_ESTIMATOR = [method for method in sc.METHODS.values() if method.estimator]


def outcome(result):
    return result.scores if result.embedding is None else result.embedding


def stages_run(data, method, **parameters):
    seen = set()
    sc.run(data, method, progress=lambda progress: seen.add(progress.stage), **parameters)
    return seen


def test_a_late_slider_repeats_only_the_late_stages():
    CACHE.clear()
    data = sc.generate("subspaces")
    assert "Rebuilding each point from the others" in stages_run(data, "ssc", n_clusters=5)
    assert stages_run(data, "ssc", n_clusters=4) == {"Grouping the points", "Fitting each cluster"}
    assert not stages_run(data, "ssc", n_clusters=5)


def test_a_cancelled_run_leaves_nothing_behind():
    data = sc.generate("subspaces", n_points=400, random_state=5)

    def cancel_midway(progress):
        if progress.fraction > 0.2:
            raise sc.Cancelled

    with pytest.raises(sc.Cancelled):
        sc.run(data, "ssc", progress=cancel_midway)
    assert sc.run(data, "ssc").measures["clustering_error"] == 0


def test_the_cache_is_bounded_and_read_only():
    cache = Cache(limit=30_000)
    values = [cache.get(key, lambda: np.zeros(1000)) for key in range(10)]
    assert cache.size <= 30_000 and not values[0].flags.writeable
    assert cache.get(9, list) is values[9] and cache.get(0, list) == []


def test_case_14_one_changed_cell_gives_a_fresh_result():
    X = np.zeros((1000, 600))
    with pytest.raises(sc.InputError, match="All rows are the same"):
        sc.run(X, "pca")
    X[3, 7] = 1
    assert sc.run(X, "pca").embedding[:, 0].argmax() == 3
    X[3, 7], X[4, 7] = 0, 1
    assert sc.run(X, "pca").embedding[:, 0].argmax() == 4


def test_a_dataset_is_immutable_and_digested_whole():
    X = normal(6, 4)
    data = sc.Dataset(X, list("aabbcc"))
    X[0] = 0
    meta = data.meta
    meta["label"] = "x"
    assert data.X[0].any() and data.meta["label"].tolist() == list("aabbcc")
    with pytest.raises(AttributeError):
        data.kind = "text"
    others = [data.replace(y=list("abcabc")), data.replace(kind="tracks"), data.replace(image_shape=(2, 2))]
    assert len({each.digest for each in (data, data.replace(), *others)}) == 4


def test_a_frame_keeps_its_text_beside_the_points():
    data = sc.Dataset(pd.DataFrame({"a": [1, 2], "who": ["x", "y"], "b": [0.5, None]}))
    assert data.feature_names == ("a", "b") and list(data.meta) == ["who"] and np.isnan(data.X[1, 1])


@pytest.mark.parametrize("method", QUICK)
def test_the_recipe_repeats_the_run(method):
    data = sc.generate("blobs", n_points=60, ambient_dim=5, noise=0.3)
    first = sc.run(data, method)
    CACHE.clear()
    again = sc.run(data, **json.loads(json.dumps(first.recipe)))
    np.testing.assert_array_equal(again.embedding, first.embedding)
    np.testing.assert_array_equal(again.labels, first.labels)
    np.testing.assert_array_equal(again.scores, first.scores)


@pytest.mark.parametrize("method", [name for name, method in QUICK.items() if "classes" not in method.reads])
def test_labels_steer_no_unsupervised_method(method):
    data = sc.generate("blobs", n_points=60, ambient_dim=5, noise=0.3)
    np.testing.assert_array_equal(outcome(sc.run(data, method)), outcome(sc.run(data.replace(y=None), method)))


@pytest.mark.parametrize("method", WITH_ESTIMATOR, ids=lambda method: method.id)
def test_an_estimator_gives_what_run_gives(method):
    data = sc.generate("blobs", n_points=60, ambient_dim=5, noise=0.3)
    pipeline, result = (
        make_pipeline(Normalizer(), getattr(sc, method.estimator)()),
        sc.run(data, method.id, prepare="unit"),
    )
    if "clusters" in method.yields:
        np.testing.assert_array_equal(pipeline.fit_predict(data.X), result.labels)
    elif "outliers" in method.yields:
        np.testing.assert_array_equal(
            pipeline.fit_predict(data.X) < 0, result.is_outlier | (result.scores == result.scores.max())
        )
        np.testing.assert_allclose(pipeline[-1].scores_, result.scores, rtol=1e-3)
    else:
        np.testing.assert_allclose(pipeline.fit_transform(data.X, data.y), result.embedding, atol=1e-6)


@parametrize_with_checks([getattr(sc, method.estimator)() for method in WITH_ESTIMATOR])
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


SPOILED = {
    "plain": lambda X: X,
    "rank one": lambda X: np.outer(X[:, 0], X[0]),
    "whole numbers": np.round,
    "constant column": lambda X: np.c_[X, np.full(len(X), 0.1)],
    "tiny": lambda X: X * 1e-12,
    "huge": lambda X: X * 1e12,
    "gaps": lambda X: np.where(X > 1.2, np.nan, X),
    "zero rows": lambda X: X * (X[:, :1] > 0),
}


@pytest.mark.parametrize("method", QUICK)
@settings(max_examples=25)
@given(seeds, st.integers(2, 30), st.integers(1, 12), st.sampled_from(list(SPOILED)))
def test_awkward_data_gives_a_finite_result_or_a_sentence(method, seed, rows, columns, kind):
    try:
        result = sc.run(sc.Dataset(SPOILED[kind](normal(rows, columns, seed=seed)), np.arange(rows) % 2), method)
    except sc.InputError as error:
        assert ";" in str(error)
        return
    assert len(outcome(result)) == rows and np.isfinite(outcome(result)).all()
    assert np.isfinite(list(result.measures.values())).all()


@pytest.mark.parametrize(
    ("method", "parameters", "cause"),
    [
        ("nothing", {}, "no method"),
        ("ssc", {"n_clusters": 11}, "11 clusters cannot be made from 10 points"),
        ("kmeans", {"n_clusters": 2.5}, "whole number"),
        ("ssc", {"alpha": float("nan")}, "alpha cannot be"),
        ("ssc", {"alfa": 3}, "no parameter 'alfa'"),
        ("ssc", {"subspace_dim": 4}, "3 columns"),
        ("pca", {"prepare": "lighting"}, "only be evened out on images"),
        ("pca", {"prepare": "pca:0"}, "no preparation"),
    ],
)
def test_bad_parameters_are_named(method, parameters, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.run(normal(10, 3), method, **parameters)


def test_importing_waits_for_no_heavy_library():
    code = "import sys, subspace_app.command; print({'numba', 'sklearn', 'streamlit', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
