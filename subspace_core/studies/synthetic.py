"""Exact SSC on three 4-dimensional subspaces that together span only 8 dimensions."""

from pathlib import Path
from typing import Any

import numpy as np

from subspace_core.data.dataset import Dataset
from subspace_core.data.generators.subspaces import fan
from subspace_core.figures.study_charts import error_map
from subspace_core.runner import run
from subspace_core.studies import Table
from subspace_core.studies.parallel import run_all
from subspace_core.theory import recovery_error

ANGLES = 6, 12, 18, 24, 30, 40, 50, 60
COUNTS = 5, 8, 16, 32, 64, 128
_DIMENSION, _AMBIENT, _USUAL_TRIALS = 4, 50, 20


def three_subspaces(angle: float, count: int, seed: int) -> Dataset:
    return fan(np.random.default_rng([seed, count, round(angle)]), angle, count, _DIMENSION, _AMBIENT)


def errors_at(trials: int, angle: float, count: int) -> tuple[float, float]:
    """The mean subspace-sparse recovery error, and the mean clustering error in per cent."""
    results = [run(three_subspaces(angle, count, seed), "ssc", error="none", n_clusters=3) for seed in range(trials)]
    recovery = np.mean([recovery_error(each.details["representation"], each.data.classes[0]) for each in results])
    return float(recovery), 100 * float(np.mean([each.measures["clustering_error"] for each in results]))


def study(_: Path | None, trials: int | None) -> list[Table]:
    tasks = [(angle, count) for angle in ANGLES for count in COUNTS]
    maps = np.reshape(
        run_all(errors_at, trials or _USUAL_TRIALS, tasks, "Solving exact SSC"), (len(ANGLES), len(COUNTS), 2)
    )
    columns = ("angle \\ points on each", *map(str, COUNTS))

    def rows(which: int) -> list[tuple[Any, ...]]:
        return [(f"{angle}°", *row) for angle, row in zip(ANGLES, maps[..., which].tolist(), strict=True)]

    note = "Published (Elhamifar and Vidal 2013, as maps): both errors vanish only with a wide angle and many points."
    return [
        Table(
            "Subspace-sparse recovery error", columns, rows(0), figure=error_map(maps[..., 0], ANGLES, COUNTS, ".2f")
        ),
        Table("Clustering error, %", columns, rows(1), note, error_map(maps[..., 1], ANGLES, COUNTS, ".0f")),
    ]
