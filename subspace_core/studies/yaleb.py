"""Elhamifar and Vidal's experiment on faces: every set of 2 to 10 people within each group of ten."""

from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from subspace_core.data.dataset import Dataset
from subspace_core.figures.study_charts import curves
from subspace_core.studies import Table
from subspace_core.studies.parallel import percent_wrong, run_all, spread_over
from subspace_core.studies.sources import yale_faces

SIZES = 2, 3, 5, 8, 10
_USUAL_TRIALS = {3: 24, 5: 12, 8: 6}  # all 1,364 of these take over twenty minutes a row on two cores
_PUBLISHED = {"method": "ssc", "prepare": "none", "error": "sparse", "alpha": 20, "solver": "published"}
ROWS: dict[str, tuple[dict[str, Any], tuple[float | None, ...]]] = {
    "SSC, raw pixels": (_PUBLISHED, (1.86, 3.10, 4.31, 5.85, 10.94)),
    "reweighted SSC, raw pixels": (_PUBLISHED | {"reweight": True}, (0.57, 1.09, 2.21, 3.97, 4.79)),
    "SSC (alpha 5), lighting evened": ({"method": "ssc", "prepare": "lighting", "alpha": 5}, ()),
}


def subsets(people: int, size: int) -> list[tuple[int, ...]]:
    return [
        chosen for start in range(0, people, 10) for chosen in combinations(range(start, min(start + 10, people)), size)
    ]


def _error(faces: Dataset, chosen: tuple[int, ...], recipe: dict[str, Any]) -> float:
    return percent_wrong(faces.subset(np.isin(faces.classes[0], chosen)), recipe)


def study(path: Path | None, trials: int | None) -> list[Table]:
    faces = yale_faces(path)
    count = len(faces.classes[1])
    every = {size: subsets(count, size) for size in SIZES}
    chosen = {size: spread_over(sets, trials or _USUAL_TRIALS.get(size)) for size, sets in every.items() if sets}
    cells = [(name, size, each) for name in ROWS for size, sets in chosen.items() for each in sets]
    tasks = [(each, ROWS[name][0]) for name, _, each in cells]
    errors = run_all(_error, faces, tasks, "Clustering faces")
    rows: list[tuple[Any, ...]] = []
    for name, (_, published) in ROWS.items():
        for size, figure in zip(chosen, published or (None,) * len(SIZES), strict=False):
            own = [error for error, cell in zip(errors, cells, strict=True) if cell[:2] == (name, size)]
            rows.append((name, size, f"{len(own)} of {len(every[size])}", float(np.mean(own)), figure))
    note = "Published: Elhamifar and Vidal 2013; Xu, Xu, Chen and Ruan 2015. Both use raw pixels and every set."
    series = {name: [(row[1], *row[3:]) for row in rows if row[0] == name] for name in ROWS}
    columns = ("method", "people", "sets", "ours", "published")
    return [Table("Extended Yale B: mean error, %", columns, rows, note, curves(series, "people", "error, %"))]
