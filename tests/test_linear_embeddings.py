"""MDS, LDA, factor analysis and kernel PCA."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn import decomposition, discriminant_analysis, manifold

import subspace_core as sc
from subspace_core.data.samples import SAMPLES
from subspace_core.embed.rotation import rotate
from tests.common import assert_equal_up_to_sign, normal, said, seeds


def test_all_components_rebuild_the_data_and_fewer_lose_the_dropped_variance():
    X = normal(50, 5)
    full, part = sc.PCA(5).fit(X), sc.PCA(2).fit(X)
    np.testing.assert_allclose(full.inverse_transform(full.transform(X)), X, atol=1e-12)
    lost = ((part.inverse_transform(part.transform(X)) - X) ** 2).sum(axis=1).mean()
    assert lost == pytest.approx(full.embedding_[:, 2:].var(axis=0).sum())


def test_a_tie_between_axes_is_named():
    assert said(sc.run(np.r_[np.eye(3), -np.eye(3)], "pca"), "equally good")


@pytest.mark.parametrize("rows", [40, 700])
def test_mds_of_euclidean_distances_is_pca(rows):
    X, new = normal(rows, 5) * [5, 4, 3, 2, 1], normal(6, 5, seed=1)
    ours, pca = sc.ClassicalMDS(metric="precomputed").fit(cdist(X, X)), sc.PCA().fit(X)
    assert_equal_up_to_sign(np.r_[ours.embedding_, ours.transform(cdist(new, X))], pca.transform(np.r_[X, new]))


def test_mds_of_other_distances_agrees_with_scikit_learn_and_says_what_it_dropped():
    distances = cdist(*[normal(600, 4) * [4, 3, 2, 1]] * 2, "cityblock")
    data = sc.Dataset(distances, kind="distances")
    result = sc.run(data, "mds")
    assert_equal_up_to_sign(result.embedding, manifold.ClassicalMDS(metric="precomputed").fit_transform(distances))
    assert said(result, "negative eigenvalues")
    assert result.measures["trustworthiness"] == pytest.approx(
        manifold.trustworthiness(distances, result.embedding, n_neighbors=10, metric="precomputed")
    )
    assert sc.run(data.subset(slice(100)), "isomap").measures["trustworthiness"] > 0.8
    with pytest.raises(sc.InputError, match="symmetric"):
        sc.Dataset(np.triu(distances), kind="distances")


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_lda_agrees_with_scikit_learn_and_reports_fisher_s_criterion(name):
    data = SAMPLES[name].load()
    result, classes = sc.run(data, "lda"), data.classes[0]
    theirs = discriminant_analysis.LinearDiscriminantAnalysis(n_components=2).fit_transform(data.X, classes)
    assert_equal_up_to_sign(result.embedding / result.embedding.std(axis=0), theirs / theirs.std(axis=0))
    means = np.array([result.embedding[classes == each].mean(axis=0) for each in np.unique(classes)])[classes]
    np.testing.assert_allclose(result.details["fisher"][:2], means.var(axis=0) / (result.embedding - means).var(axis=0))
    assert result.measures["held_out_accuracy"] > 0.93


def test_case_4_a_column_that_is_constant_inside_classes_wins():
    y = np.repeat([0, 1, 2], 30)
    result = sc.run(sc.Dataset(np.c_[y, normal(90, 3)], y), "lda", prepare="none")
    assert abs(np.corrcoef(result.embedding[:, 0], y)[0, 1]) > 0.999 and said(result, "separate them: “x1”")


@pytest.mark.parametrize("axes", [2, 3])
def test_case_5_missing_discriminants_are_filled_in_and_named(axes):
    y = np.repeat([0, 1], 40)
    result = sc.run(sc.Dataset(normal(80, 4) + y[:, None] * [6, 0, 0, 0], y), "lda", n_components=axes, prepare="none")
    assert result.embedding[:40, 0].max() < result.embedding[40:, 0].min() and said(
        result, "2 classes give 1 discriminant axis"
    )
    assert all("filler" in name for name in result.details["axis_names"][1:])
    np.testing.assert_allclose(np.corrcoef(result.embedding.T), np.eye(axes), atol=1e-9)


def test_held_out_accuracy_sees_through_wide_data():
    X, y = normal(60, 500), np.arange(60) % 2
    noise, signal = (sc.run(sc.Dataset(X + shift * y[:, None], y), "lda") for shift in (0, 0.5))
    assert noise.measures["held_out_accuracy"] < 0.7 and signal.measures["held_out_accuracy"] > 0.95
    assert said(noise, "random labels")
    with pytest.raises(sc.InputError, match="needs labels"):
        sc.run(X, "lda")


def with_covariance(covariance, rows=200):
    Z = normal(rows, len(covariance))
    return np.linalg.qr(Z - Z.mean(axis=0))[0] * rows**0.5 @ np.linalg.cholesky(covariance).T


@given(seeds, st.sampled_from([None, "varimax", "quartimax", "promax"]))
def test_factor_analysis_recovers_an_exact_model_under_any_rotation(seed, rotation):
    loadings, noise = normal(10, 3, seed=seed), np.linspace(0.3, 2, 10)
    model = sc.FactorAnalysis(3, rotation).fit(with_covariance(loadings @ loadings.T + np.diag(noise)) + 1e6)
    np.testing.assert_allclose(model.noise_variance_, noise, atol=2e-3)
    np.testing.assert_allclose(
        model.components_.T @ model.factor_correlations_ @ model.components_, loadings @ loadings.T, atol=2e-3
    )


@pytest.mark.parametrize("shape", [(300, 12), (40, 90)])
def test_factor_analysis_agrees_with_scikit_learn(shape):
    X = normal(shape[0], 2, seed=1) @ normal(2, shape[1], seed=2) + normal(*shape) * np.linspace(0.5, 2, shape[1])
    ours, theirs = sc.FactorAnalysis().fit(X), decomposition.FactorAnalysis(2, tol=1e-10, svd_method="lapack").fit(X)
    np.testing.assert_allclose(ours.noise_variance_, theirs.noise_variance_, rtol=1e-3)
    assert_equal_up_to_sign(ours.transform(X), theirs.transform(X), 1e-3)


@pytest.mark.parametrize("rotation", ["varimax", "quartimax", "promax"])
def test_rotation_finds_a_simple_structure(rotation):
    simple = np.kron(np.diag([0.9, 0.7]), np.ones((4, 1)))
    pattern, _ = rotate(simple @ [[0.8, 0.6], [-0.6, 0.8]], rotation)
    np.testing.assert_allclose(np.abs(pattern), simple, atol=1e-5)


def test_case_11_a_heywood_case_is_named():
    result = sc.run(
        with_covariance([[1, 0.8, 0.7], [0.8, 1, 0.4], [0.7, 0.4, 1]]),
        "factor-analysis",
        n_components=1,
        prepare="none",
    )
    np.testing.assert_allclose(result.details["loadings"], [[1, 0.8, 0.7]], atol=0.01)
    assert result.details["loadings"].max() <= 1 and result.details["noise_variances"].min() >= 0
    assert said(result, "Heywood case: the factors leave no noise of its own in “x1”;")


@pytest.mark.parametrize("rows", [60, 1300])
@pytest.mark.parametrize("kernel", ["rbf", "polynomial", "sigmoid", "cosine"])
def test_kernel_pca_agrees_with_scikit_learn(kernel, rows):
    X, new = normal(rows, 4) * [3, 2, 1, 0.5] + 1, normal(5, 4, seed=1)
    ours = sc.KernelPCA(kernel=kernel, gamma=0.05).fit(X)
    theirs = decomposition.KernelPCA(2, kernel=kernel.removesuffix("nomial"), gamma=0.05, eigen_solver="dense").fit(X)
    assert_equal_up_to_sign(np.r_[ours.embedding_, ours.transform(new)], theirs.transform(np.r_[X, new]), 1e-4)


def test_a_mirrored_kernel_agrees_too():
    X = normal(1100, 120) * np.r_[9, 6, np.ones(118)]
    assert_equal_up_to_sign(
        sc.KernelPCA(gamma=0.002).fit_transform(X),
        decomposition.KernelPCA(2, kernel="rbf", gamma=0.002).fit_transform(X),
        1e-4,
    )


def test_case_10_negative_eigenvalues_are_named():
    result = sc.run(normal(40, 3) + 1, "kernel-pca", kernel="sigmoid", gamma=2, coef0=1, n_components=3, prepare="none")
    np.testing.assert_allclose((result.embedding**2).sum(axis=0), [8.696, 3.241, 2.550], atol=1e-3)
    assert said(result, "the lowest is -4.788")
