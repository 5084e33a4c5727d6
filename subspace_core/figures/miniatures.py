"""A sweep's runs as small pictures, in one orientation and one set of colours."""

from typing import Any

import numpy as np

from subspace_core.arrays import Array
from subspace_core.embed.axes import padded
from subspace_core.embed.pieces import side_by_side
from subspace_core.figures import coloring, steady, style
from subspace_core.figures.scatter import Placement
from subspace_core.tuning.sweep import Cell, Sweep


def _shades(blocks: Array) -> Array:
    roots = np.sqrt(blocks)
    top = np.quantile(roots[roots > 0], 0.97) if roots.any() else 1.0
    return (255 * np.minimum(roots / top, 1)).astype(np.uint8)


def _present(labels: Array) -> Array:
    return np.unique(labels, return_inverse=True)[1]


def miniatures(sweep: Sweep, yields: str, heatmaps: bool, classes: coloring.Coloring) -> list[dict[str, Any] | None]:
    """Each has `colors`, and those of `groups`, `places` and `blocks` that are its own rather than the data's."""
    earlier: dict[str, Array] = {"slots": classes.values[sweep.rows] if classes.names else np.full(len(sweep.rows), -1)}

    def picture(cell: Cell) -> dict[str, Any]:
        if yields == "outliers" and cell.is_outlier is not None:
            return {"groups": cell.is_outlier, "colors": [*map(style.color, coloring.by_flag(cell.is_outlier).slots)]}
        if yields == "clusters" and cell.labels is not None:
            slots = steady.steady_slots(cell.labels, earlier["slots"])
            earlier["slots"] = slots[cell.labels]
            blocks = {"blocks": _shades(cell.blocks)} if heatmaps and cell.blocks is not None else {}
            return {"groups": cell.labels, "colors": list(map(style.color, slots))} | blocks
        assert cell.embedding is not None
        shown = cell.embedding if cell.labels is None else side_by_side(cell.embedding, _present(cell.labels))
        placement = Placement(padded(shown, 2))
        placement = steady.steady_placement(placement, 2, earlier["places"]) if "places" in earlier else placement
        places = earlier["places"] = steady.on_screen(placement, 2)
        places = places / (np.abs(places).max() or 1.0)
        return {"places": places.T.astype(np.float32), "colors": list(map(style.color, classes.slots))}

    return [picture(cell) if cell and not cell.problem else None for cell in sweep.cells]
