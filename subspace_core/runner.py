"""`run`: the one path from a dataset to a result, shared by the app, the command and Python."""

import dataclasses
from typing import Any

import numpy as np

from subspace_core.catalog import find_method
from subspace_core.catalog.method import Method
from subspace_core.data import preparation
from subspace_core.data.dataset import Dataset
from subspace_core.data.distinct import check_fits
from subspace_core.measures import MEASURES
from subspace_core.measures.agreement import agreement
from subspace_core.measures.detection import detection
from subspace_core.measures.embedding import with_quality
from subspace_core.parameters import RANDOM_STATE, resolve
from subspace_core.progress import Listener, Progress, listening
from subspace_core.result import Result, Trial
from subspace_core.stages import Stage, stopwatch


def run(
    data: Dataset | Any, method: str, *, prepare: str = "auto", progress: Listener | None = None, **parameters: Any
) -> Result:
    """Prepare `data`, run the catalog's `method` on it, and measure the outcome.

    Stages are cached, so a second call repeats only what its parameters change. `progress` is called with a
    `Progress` as the work goes on, and may raise `Cancelled` to stop it.
    """
    data = data if isinstance(data, Dataset) else Dataset(data)
    entry = find_method(method)
    if RANDOM_STATE not in entry.parameters:
        RANDOM_STATE.check(parameters.pop("random_state", 0))  # any method may be given a seed, if only to ignore it
    values = resolve(entry.id, entry.parameters, parameters, data.kind)
    with listening(progress), stopwatch() as clock:
        found = _choose(data, entry, prepare, values, progress) if entry.chooses else _fit(data, entry, prepare, values)
        return dataclasses.replace(found, seconds=clock())


def _choose(data: Dataset, entry: Method, prepare: str, values: dict[str, Any], progress: Listener | None) -> Result:
    steps = "auto" if str(prepare).strip().lower() == "auto" else preparation.spell_out(data, prepare, entry.linear)

    def adopt(trials: tuple[Trial, ...], chosen: Trial, why: str) -> Result:
        result = run(data, progress=progress, **chosen.recipe)
        return dataclasses.replace(
            result,
            recipe={"method": entry.id, "prepare": steps, **values},
            notes=(why, *result.notes),
            details=result.details | {"trials": trials},
        )

    def offer(fraction: float, *best: Any) -> None:
        if progress:
            progress(Progress("Comparing clusterings", fraction, adopt(*best)))

    return adopt(*entry.function(data, steps, offer, **values))


def _fit(data: Dataset, entry: Method, prepare: str, values: dict[str, Any]) -> Result:
    steps = preparation.spell_out(data, prepare, entry.linear, "outliers" in entry.yields)
    recipe = {"method": entry.id, "prepare": steps, **values}
    points, notes = preparation.points_for(data, steps, entry.linear, entry.takes_gaps)
    check_fits(entry, points, values)
    distances = data.X if data.kind == "distances" and steps == "none" else None
    extras = {
        "classes": lambda: Stage(data.classes[0], (data.digest, "classes")),
        "names": lambda: preparation.column_names(data, steps),
        "distances": lambda: None if distances is None else Stage(distances, (data.digest, "distances")),
    }
    fit = entry.function(points, **values, **{name: extras[name]() for name in entry.reads})
    if "embedding" in entry.yields:
        fit = with_quality(fit, points, distances, (entry.id, *values.values()))
    if "completed" in fit.details:
        points = Stage(fit.details["completed"], (points.key, *recipe.values()))
        fit.details["completed"] = np.where(np.isnan(data.X), preparation.undo(data, steps, points.value), data.X)
    if "repaired" in fit.details and preparation.can_undo(data, steps):
        fit.details["repaired"] = np.where(
            fit.details["corrupt"], preparation.undo(data, steps, fit.details["repaired"]), data.X
        )
    measures = fit.measures | ({} if fit.labels is None else agreement(data.classes[0], fit.labels))
    measures |= {} if fit.scores is None else detection(data, fit.scores)
    return Result(
        **vars(fit)
        | {
            "measures": {name: measures[name] for name in MEASURES if name in measures},
            "notes": (f"Preparation: {preparation.describe(steps)}.", *notes, *fit.notes),
        },
        data=data,
        prepared=points,
        recipe=recipe,
        used=recipe,
    )
