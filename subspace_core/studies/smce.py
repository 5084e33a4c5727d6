"""Elhamifar and Vidal's experiments on sparse manifold clustering."""

from pathlib import Path
from typing import Any

from subspace_core.data.dataset import Dataset
from subspace_core.data.generators import generate
from subspace_core.figures.study_charts import curves, error_bars
from subspace_core.runner import run
from subspace_core.solvers.neighbors import nearest_neighbors
from subspace_core.studies import Table
from subspace_core.studies.parallel import percent_wrong, run_all
from subspace_core.studies.sources import yale_faces

_PUBLISHED_STRAYS = {1: 3.9, 2: 10.2, 3: 23.4, 4: 35.2, 7: 57.0, 10: 64.8}


def _trefoil_row(knots: Dataset, method: str, name: str, value: float) -> tuple[Any, ...]:
    settings: dict[str, Any] = {name: value}
    result = run(knots, method, n_clusters=2, **settings)
    dimensions = " and ".join(map(str, result.details["dimensions"])) if method == "smce" else None
    return f"{method}, {name} {value:g}", 100 * result.measures["clustering_error"], dimensions


def _neighbor_table(faces: Dataset) -> Table:
    two = faces.subset(faces.classes[0] < 2)
    people = two.classes[0]
    strays = people[nearest_neighbors(two.X, max(_PUBLISHED_STRAYS)).indices] != people[:, None]
    rows: list[tuple[Any, ...]] = [
        (str(count), 100 * float(strays[:, :count].any(axis=1).mean()), published)
        for count, published in _PUBLISHED_STRAYS.items()
    ]
    smce, spectral = (percent_wrong(two, {"method": method, "prepare": "none"}) for method in ("smce", "spectral"))
    title = "The first two people of Extended Yale B: images with the other person among their neighbours, %"
    note = f"On these raw pixels SMCE errs on {smce:.1f}%, and spectral clustering on {spectral:.1f}%."
    figure = curves({"ours": [(int(count), *shares) for count, *shares in rows]}, "neighbours", "images, %")
    return Table(title, ("neighbours", "ours", "published"), rows, note, figure)


def study(path: Path | None, _: int | None) -> list[Table]:
    faces = [_neighbor_table(yale_faces(path))] if path else []
    tasks = [("smce", "sparsity", value) for value in (1, 10, 50, 100)]
    tasks += [("spectral", "n_neighbors", value) for value in (3, 5, 10)]
    note = "Published: SMCE separates the knots without error, and finds that each has dimension 1."
    note += " Give the path of Extended Yale B for the table of faces." * (not faces)
    rows = run_all(_trefoil_row, generate("trefoils", ambient_dim=100), tasks, "Clustering the trefoils")
    figure = error_bars([(name, error, None) for name, error, _ in rows])
    return [Table("Two trefoils in 100 dimensions", ("method", "error, %", "dimensions"), rows, note, figure), *faces]
