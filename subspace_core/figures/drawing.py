"""What each view takes from a result, and which chart it hands that to."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from subspace_core.arrays import Array, sample_rows
from subspace_core.data import preparation
from subspace_core.data.preparation import column_names
from subspace_core.figures import charts, cluster_charts, embedding_charts, heatmap, outlier_charts
from subspace_core.figures.coloring import Coloring, by_cluster
from subspace_core.figures.style import Figure
from subspace_core.measures.agreement import wrong_rows
from subspace_core.measures.detection import known_outliers
from subspace_core.result import Result

_REBUILT_IMAGES = 10


@dataclass(frozen=True)
class Look:
    """The reader's choices that views follow."""

    clusters: Coloring | None = None
    sorted: bool = True
    selection: Array = field(default_factory=lambda: np.empty(0, int))
    window: heatmap.Window | None = None  # the part of a heatmap that is zoomed in on


def _names(result: Result) -> tuple[str, ...]:
    return column_names(result.data, result.used["prepare"]) or tuple(
        f"PC {place + 1}" for place in range(result.points.shape[1])
    )


def pixel_shape(result: Result) -> tuple[int, int] | None:
    return result.data.image_shape if column_names(result.data, result.used["prepare"]) else None


def draw_affinity(result: Result, look: Look) -> Figure:
    return heatmap.affinity_heatmap(result.affinity, result.labels if look.sorted else None, look.window)


def draw_weights(result: Result, look: Look) -> Figure:
    assert result.embedding is not None
    return heatmap.weights_heatmap(
        result.details["weights"], result.embedding[:, 0] if look.sorted else None, look.window
    )


def draw_spectrum(result: Result, _: Look) -> Figure:
    if result.labels is None:
        values, used = result.details["spectrum"][1:], result.used["n_components"]
        return embedding_charts.by_axis_chart(
            values, used, "axis; a smaller eigenvalue is a smoother axis", "eigenvalue"
        )
    return charts.spectrum_chart(result.details["spectrum"], int(result.measures["n_clusters"]))


def draw_profiles(x_title: str, marked: int) -> Callable[[Result, Look], Figure]:
    def draw(result: Result, look: Look) -> Figure:
        assert result.labels is not None
        clusters = look.clusters or by_cluster(result.labels)
        return charts.dimensions_chart(
            result.details["profiles"], result.details["dimensions"], clusters, x_title, marked
        )

    return draw


def draw_by_axis(key: Any, x_title: str, y_title: str, form: str = ".3g") -> Callable[[Result, Look], Figure]:
    def draw(result: Result, _: Look) -> Figure:
        values = dict(result.details)[key]
        return embedding_charts.by_axis_chart(np.asarray(values), result.used["n_components"], x_title, y_title, form)

    return draw


def draw_scree(result: Result, _: Look) -> Figure:
    return charts.scree_chart(result.details["variance_shares"], result.used["n_components"])


def draw_loadings(result: Result, _: Look) -> Figure:
    if shape := pixel_shape(result):
        return charts.loading_images(result.details["loadings"], shape)
    return charts.loadings_chart(result.details["loadings"][:12], _names(result), result.details.get("axis_names", ()))


def _some_rows(rows: Array, most: int) -> Array:
    return rows[np.unique(np.linspace(0, len(rows) - 1, most).astype(int))]


def draw_bases(result: Result, look: Look) -> Figure:
    assert result.labels is not None and result.data.image_shape
    return cluster_charts.basis_images(result.data.X, result.labels, look.selection, result.data.image_shape)


def draw_cleaned(result: Result, look: Look) -> Figure:
    weights, given = result.details["representation"], result.points
    if shape := pixel_shape(result):
        rows = _some_rows(look.selection if len(look.selection) else np.arange(len(given)), 7)
        title = "the images; cleaned, as the others rebuild them; the error term"
        return cluster_charts.rebuilt_images(given[rows], weights[rows] @ given, shape, title)
    return _cell_errors(result, look, weights @ given, "the error term of the rows that are rebuilt worst")


def draw_surprises(result: Result, _: Look) -> Figure:
    assert result.labels is not None
    return cluster_charts.surprises_chart(result.details["surprises"], result.labels, result.used["threshold"])


def draw_trials(result: Result, _: Look) -> Figure:
    assert result.labels is not None
    trials = result.details["trials"]
    shown = result.labels[sample_rows(len(result.data), len(trials[0].labels))]
    differences = [wrong_rows(shown, trial.labels).mean() for trial in trials]
    preparations = [preparation.describe(trial.recipe["prepare"]) for trial in trials]
    return cluster_charts.trials_chart(trials, int(np.argmin(differences)), differences, preparations)


def _in_own_units(result: Result, values: Array, rows: Any) -> Array:
    """`values` are like those `rows` of the points. Where they equal them, the user's cells come back exactly."""
    if not preparation.can_undo(result.data, steps := result.used["prepare"]):
        return values
    cells = result.data.X[rows]
    return np.where(
        (values == result.points[rows]) & ~np.isnan(cells), cells, preparation.undo(result.data, steps, values, rows)
    )


def draw_reason(result: Result, look: Look) -> Figure:
    assert result.explain and result.scores is not None
    among = look.selection if len(look.selection) else np.arange(len(result.data))
    row = int(among[result.scores[among].argmax()])
    reason, point = result.explain(row), result.points[row]
    title = f"row {result.data.row_numbers[row]}, score {result.scores[row]:.2f}"
    if shape := pixel_shape(result):
        figure = cluster_charts.rebuilt_images(point[None], reason.expected[None], shape, title, side_by_side=True)
        return cluster_charts.captioned(figure, ("seen", "expected", "residual"), shape[1])
    seen, expected = _in_own_units(result, np.array([point, reason.expected]), [row, row])
    return outlier_charts.reason_chart(reason.parts, seen, expected, _names(result), title)


def draw_scores(result: Result, look: Look) -> Figure:
    assert result.scores is not None
    return outlier_charts.score_histogram(result.scores, result.measures["threshold"], look.selection)


def draw_curve(kind: str) -> Callable[[Result, Look], Figure]:
    def draw(result: Result, _: Look) -> Figure:
        known = known_outliers(result.data)
        assert known and result.scores is not None
        return outlier_charts.detection_curve(kind, result.scores[known[0]], known[1], result.measures["threshold"])

    return draw


def _cell_errors(result: Result, look: Look, cleaned: Array, title: str) -> Figure:
    """The rows that `cleaned` changes most, among the selected ones if there are any."""
    given = result.points
    worst = np.argsort(-np.linalg.norm(given - cleaned, axis=1), kind="stable")
    rows = (worst[np.isin(worst, look.selection)] if len(look.selection) else worst)[:12]
    seen, mended = (_in_own_units(result, values[rows], rows) for values in (given, cleaned))
    numbers = result.data.row_numbers[rows]
    return cluster_charts.error_cells(given[rows] - cleaned[rows], seen, mended, numbers, _names(result), title)


def draw_corrupt_cells(result: Result, look: Look) -> Figure:
    repaired = np.where(result.details["corrupt"], result.details["low_rank"], result.points)
    return _cell_errors(result, look, repaired, "corrupt cells; hover for their repaired values")


def draw_rebuilt(result: Result, look: Look) -> Figure:
    assert result.embedding is not None
    axes, mean = result.details["loadings"], result.details["mean"]
    if shape := pixel_shape(result):
        rows = _some_rows(look.selection if len(look.selection) else np.arange(len(result.data)), _REBUILT_IMAGES)
        title = f"the images; rebuilt from {len(axes)} components; the difference"
        return cluster_charts.rebuilt_images(result.points[rows], result.embedding[rows] @ axes + mean, shape, title)
    whole, kept = result.points.var(axis=0), result.embedding.var(axis=0) @ axes**2
    shares = np.minimum(kept / np.where(whole > 0, whole, 1), 1)
    return embedding_charts.shares_by_column(shares, _names(result), ("rebuilt", "lost"), whole * (1 - shares))


def draw_communalities(result: Result, _: Look) -> Figure:
    shares, noise = result.details["communalities"], result.details["noise_variances"]
    return embedding_charts.shares_by_column(shares, _names(result), ("communality", "noise"), noise)


def draw_distances(result: Result, _: Look) -> Figure:
    assert result.embedding is not None
    i, j = np.random.default_rng(0).integers(len(result.data), size=(2, 1000))
    true, shown = (np.linalg.norm(X[i] - X[j], axis=1) for X in (result.points, result.embedding))
    if result.data.kind == "distances" and result.used["prepare"] == "none":
        true = result.data.X[i, j]
    keeps_scale = not result.method.free_axes
    return embedding_charts.lengths_chart(
        np.c_[true, shown], "distance in the data, for random pairs", "embedded", keeps_scale
    )


def draw_rods(result: Result, _: Look) -> Figure:
    return embedding_charts.lengths_chart(
        result.details["edge_lengths"], "a link's length in the data; off the line is a violation", "learned"
    )
