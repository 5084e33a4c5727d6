"""Results as plotly figures. `VIEWS` lists those that explain a result; the catalog says which suit each method."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from subspace_core.catalog import METHODS
from subspace_core.data import preparation
from subspace_core.figures import drawing, heatmap
from subspace_core.figures.drawing import Look
from subspace_core.figures.style import Figure
from subspace_core.result import Result


@dataclass(frozen=True)
class View:
    title: str
    draw: Callable[[Result, Look], Figure]
    applies: Callable[[Result], object] = lambda _: True
    square: bool = False  # a matrix over the rows
    sortable: bool = False


def views_of(result: Result) -> list[View]:
    listed = (VIEWS[name] for name in dict.fromkeys(result.method.views + METHODS[result.recipe["method"]].views))
    return [view for view in listed if view.applies(result)]


def _has(key: str) -> Callable[[Result], bool]:
    return lambda result: key in result.details


VIEWS = {
    "affinity": View(
        "Affinity", drawing.draw_affinity, lambda result: result.affinity is not None, square=True, sortable=True
    ),
    "weights": View("Weights", drawing.draw_weights, square=True, sortable=True),
    "kernel": View("Kernel", lambda result, _: heatmap.sample_heatmap(result.details["kernel"]), square=True),
    "spectrum": View("Spectrum", drawing.draw_spectrum, _has("spectrum")),
    "bases": View(
        "Bases", drawing.draw_bases, lambda result: result.data.image_shape and isinstance(result.data.X, np.ndarray)
    ),
    "cleaned": View("Cleaned", drawing.draw_cleaned, lambda result: preparation.keeps_columns(result.used["prepare"])),
    "reason": View("Why", drawing.draw_reason),
    "cells": View("Cells", drawing.draw_corrupt_cells, lambda result: not drawing.pixel_shape(result)),
    "scores": View("Scores", drawing.draw_scores),
    "roc": View("ROC", drawing.draw_curve("roc"), lambda result: "roc_auc" in result.measures),
    "precision": View("Precision", drawing.draw_curve("precision"), lambda result: "roc_auc" in result.measures),
    "surprises": View("Cuts", drawing.draw_surprises),
    "trials": View("Tried", drawing.draw_trials, lambda result: np.isfinite(result.details["trials"][0].clarity)),
    "dimensions": View(
        "Dimensions", drawing.draw_profiles("each cluster's spectrum; the large dot is its dimension", 0)
    ),
    "chosen": View(
        "Dimensions", drawing.draw_profiles("a typical point's weights; d + 1 stand out in d dimensions", 1)
    ),
    "scree": View("Scree", drawing.draw_scree, _has("variance_shares")),
    "eigenvalues": View("Eigenvalues", drawing.draw_by_axis("eigenvalues", "axis", "eigenvalue"), _has("eigenvalues")),
    "fisher": View(
        "Fisher", drawing.draw_by_axis("fisher", "axis; variance between classes over that within", "criterion")
    ),
    "residuals": View(
        "Residuals",
        drawing.draw_by_axis("residual_variances", "axes; the elbow is the dimension", "residual variance", ".2g"),
    ),
    "wrong-links": View(
        "Violations",
        drawing.draw_by_axis("wrong_links", "axes from which the graph is read back", "wrong links", ".0%"),
    ),
    "loadings": View("Loadings", drawing.draw_loadings),
    "rebuilt": View("Rebuilt", drawing.draw_rebuilt, _has("loadings")),
    "communalities": View("Communalities", drawing.draw_communalities),
    "distances": View("Distances", drawing.draw_distances),
    "rods": View("Violations", drawing.draw_rods),
}
