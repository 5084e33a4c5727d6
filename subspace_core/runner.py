"""`run`: the one path from a dataset to a result, shared by the app, the command and Python."""

from typing import Any

from subspace_core.catalog import find_method
from subspace_core.data import preparation
from subspace_core.data.dataset import Dataset
from subspace_core.measures import MEASURES
from subspace_core.parameters import RANDOM_STATE, resolve
from subspace_core.progress import Listener, listening
from subspace_core.result import Result
from subspace_core.stages import Stage


def prepared_stage(data: Dataset, steps: str, linear: bool) -> Stage[preparation.Prepared]:
    # Only the PCA step reads `linear`, so otherwise all methods share the stage.
    return Stage(data, data.digest).then(preparation.prepare, steps, linear and not preparation.keeps_columns(steps))


def run(
    data: Dataset | Any, method: str, *, prepare: str = "auto", progress: Listener | None = None, **parameters: Any
) -> Result:
    """Prepare `data`, run the catalog's `method` on it, and measure the outcome.

    Stages are cached, so a second call repeats only what its parameters change. `progress` is called with a
    `Progress` as the work goes on, and may raise `Cancelled` to stop it.
    """
    from subspace_core.measures.agreement import agreement  # brings in scikit-learn, which is slow to import
    from subspace_core.measures.embedding import with_quality

    data = data if isinstance(data, Dataset) else Dataset(data)
    entry = find_method(method)
    if RANDOM_STATE not in entry.parameters:
        RANDOM_STATE.check(parameters.pop("random_state", 0))  # any method may be given a seed, if only to ignore it
    values = resolve(entry.id, entry.parameters, parameters, data.kind)
    steps = preparation.spell_out(data, prepare, entry.linear)
    with listening(progress):
        prepared = prepared_stage(data, steps, entry.linear)
        points, distances = prepared.part("points"), data.X if data.kind == "distances" and steps == "none" else None
        extras = {
            "classes": lambda: Stage(data.classes[0], (data.digest, "classes")),
            "names": lambda: preparation.column_names(data, steps),
            "distances": lambda: None if distances is None else Stage(distances, (data.digest, "distances")),
        }
        fit = entry.function(points, **values, **{name: extras[name]() for name in entry.reads})
        if "embedding" in entry.yields:
            fit = with_quality(fit, points, distances, (entry.id, *values.values()))
    measures = fit.measures | ({} if fit.labels is None else agreement(data.classes[0], fit.labels))
    return Result(
        **vars(fit)
        | {
            "measures": {name: measures[name] for name in MEASURES if name in measures},
            "notes": (f"Preparation: {preparation.describe(steps)}.", *prepared.value.notes, *fit.notes),
        },
        data=data,
        points=prepared.value.points,
        recipe={"method": entry.id, "prepare": steps, **values},
    )
