"""Sparse subspace clustering."""

import dataclasses
from contextlib import nullcontext
from typing import Any

import numpy as np

from subspace_core.arrays import Array
from subspace_core.cluster.anchors import with_anchors
from subspace_core.cluster.assemble import distinct_points, subspace_graph_fit
from subspace_core.cluster.flats import complete_clusters, subspace_gaps
from subspace_core.cluster.spectral_cut import Graph
from subspace_core.result import Fit
from subspace_core.solvers.graphs import representation_affinity
from subspace_core.solvers.sparse_forms import Form, express, fill_by_expression
from subspace_core.solvers.threads import serial_blas
from subspace_core.stages import Stage
from subspace_core.wording import counted


def graph(given: Stage[Array], alpha: float) -> Graph:
    """The graph of the default form."""
    X = given.then(fill_by_expression, Form(alpha)) if np.isnan(given.value).any() else given
    return Graph(
        X, X.then(express, Form(alpha)).part("representation").then(representation_affinity, 1.0), subspace_gaps
    )


def _fit(
    points: Stage[Array],
    alpha: float,
    error: str,
    solver: str,
    reweight: bool,
    kept_weight: float | None,
    **cutting: Any,
) -> Fit:
    # An affine fit spreads a little weight over far points, which the authors drop; its graph is then long and thin.
    affine, exact = cutting["affine"], solver == "exact"
    kept_weight = kept_weight or (1.0 if not affine else 0.85 if exact else 0.7)
    cutting["cut"] = cutting["cut"] or ("merge" if affine and exact else "direct")
    distinct, given = distinct_points(points, cutting["n_clusters"])
    form, gaps = Form(alpha, error, affine, solver, reweight), int(np.isnan(points.value).sum())
    X = given.then(fill_by_expression, form) if gaps else given
    expression = X.then_warm(express, form)
    affinity = expression.part("representation").then(representation_affinity, kept_weight)
    found = subspace_graph_fit(distinct, X, affinity, expression.value.representation, **cutting)
    if gaps:
        assert found.labels is not None
        labels = Stage(found.labels[distinct.first], (affinity.key, *cutting.values()))
        rank = cutting["subspace_dim"] and cutting["subspace_dim"] + form.affine
        found.details["completed"] = given.then(complete_clusters, X, labels, rank).value[distinct.of_row]
    filled = (f"Filled {counted(gaps, 'missing cell')} from the subspaces.",) * bool(gaps)
    return dataclasses.replace(found, notes=filled + found.notes + expression.value.notes)


def _fit_all(points: Stage[Array], **parameters: Any) -> Fit:
    # On small data BLAS threads gain nothing, and then spin on the cores that the blocks need.
    with serial_blas() if points.value.size < 200_000 else nullcontext():
        return _fit(points, **parameters)


fit = with_anchors(_fit_all, linear=True)
