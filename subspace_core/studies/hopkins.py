"""Motion segmentation on Hopkins 155, with the number of motions given."""

from pathlib import Path
from typing import Any

import numpy as np

from subspace_core.data.dataset import Dataset
from subspace_core.figures.study_charts import error_bars
from subspace_core.studies import Table
from subspace_core.studies.parallel import percent_wrong, run_all, spread_over
from subspace_core.studies.sources import hopkins_tracks
from subspace_core.wording import counted

_ADMM = {"method": "ssc", "solver": "published"}
# Each runs with its defaults for tracks. The published errors are for two motions, three, and all.
ROWS: dict[str, tuple[dict[str, Any], str | None]] = {
    "SSC, published solver": (_ADMM, "1.53 / 4.40 / 2.18"),
    "reweighted SSC, published solver": (_ADMM | {"reweight": True}, "about 1.0"),
    "SSC, exact solver": ({"method": "ssc"}, None),
    **{
        method: ({"method": method}, published)
        for method, published in {
            "auto-cluster": None,
            "rsim": "0.79",
            "slbf": "1 to 2",
            "lrr": "2.13 / 4.03 / 2.56",
            "lsr": "2.5 to 2.8",
            "alc": "2.40 / 6.69 / 3.37",
            "scc": "2.89 / 8.25 / 4.10",
            "lsa": "4.23 / 7.02 / 4.86",
            "mppca": "4.14 / 8.23 / 5.03",
            "ransac": "5.56 / 22.94 / 9.76",
            "gpca": "4.59 / 28.66 / 10.34",
            "k-subspaces": None,
            "median-k-flats": None,
            "ensc": None,
            "ssc-omp": None,
        }.items()
    },
}


def _overall(published: str | None) -> float | None:
    """The published error over all sequences, where it is one number."""
    last = (published or "").split(" / ")[-1].removeprefix("about ")
    return float(last) if last and " " not in last else None


def _error(sequences: list[Dataset], place: int, recipe: dict[str, Any]) -> float:
    return percent_wrong(sequences[place], recipe)


def study(path: Path | None, trials: int | None) -> list[Table]:
    sequences = spread_over(hopkins_tracks(path), trials)
    tasks = [(place, recipe) for place in range(len(sequences)) for recipe, _ in ROWS.values()]
    errors = np.reshape(run_all(_error, sequences, tasks, "Segmenting motions"), (len(sequences), -1)).T
    two = np.array([len(data.classes[1]) == 2 for data in sequences])
    rows: list[tuple[Any, ...]] = [
        (name, *(float(part.mean()) if len(part) else None for part in (own[two], own[~two], own)), published)
        for (name, (_, published)), own in zip(ROWS.items(), errors, strict=True)
    ]
    title = f"Hopkins 155: mean error over {counted(len(sequences), 'sequence')}, %"
    note = "The published figures cover all 155. That beside mppca is for multi-stage learning, a close relative."
    figure = error_bars([(name, ours, _overall(published)) for name, _, _, ours, published in rows])
    return [Table(title, ("method", "2 motions", "3 motions", "all", "published"), rows, note, figure)]
