"""One solid's images, or one body's tracks, rebuilt from a few directions."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.figures import style
from subspace_core.figures.style import Trace
from subspace_core.lessons import marks
from subspace_core.lessons.marks import BLUE, ORANGE
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.parameters import Parameter
from subspace_core.result import Result
from subspace_core.solvers.principal import principal_axes

_MOST = 9
_RANK = Parameter("rank", "Dimensions kept", "How many directions rebuild the points.", 2, low=1, high=_MOST)
_IMAGES, _TRACKS = 6, 9


def _truncated(X: Array, rank: int) -> tuple[Array, Panel]:
    """The points rebuilt from `rank` directions, and the singular values."""
    found = principal_axes(X, _MOST)
    values, places = np.sqrt(found.energy / found.energy[0]), np.arange(1, len(found.energy) + 1)
    bars = marks.bars(places, values, [BLUE if place <= rank else marks.FAINT for place in places])
    y = {"type": "log", "range": [-4.5, 0.1], "tickvals": [1, 0.1, 0.01, 0.001, 0.0001], "exponentformat": "none"}
    chart = marks.chart([bars], {"title": "direction", "dtick": 1}, y)
    return found.scores[:, :rank] @ found.axes[:rank], Panel("Singular values", chart)


def _lighting(result: Result, rank: int) -> Drawing:
    data, shape = result.data, result.data.image_shape
    assert shape
    own = np.flatnonzero(data.classes[0] == data.classes[0].max())
    X, lights = np.asarray(data.X)[own], data.meta.iloc[own]
    rebuilt, spectrum = _truncated(X, rank)
    slanting = np.argsort(-lights["light tilt"].to_numpy())[: 3 * _IMAGES]
    shown = slanting[lights["light bearing"].to_numpy()[slanting].argsort()][::3]
    strips = [np.hstack(images[shown].reshape(-1, *shape)) for images in (X, rebuilt)]
    sheet = marks.cells(np.vstack(strips), ("#000000", "#ffffff"), 0, 255, zsmooth="best")
    caption = f"One solid under moving light; below, rebuilt from {rank} basis image{'s' * (rank > 1)}"
    missed = float(np.linalg.norm(X - rebuilt) / np.linalg.norm(X))
    numbers = {"missed": missed, "images": len(X), "pixels": X.shape[1]}
    return Drawing([Panel(caption, marks.picture([sheet]), 2.2), spectrum], numbers)


def _trails(tracks: Array, color: str, width: float) -> list[Trace]:
    frames = tracks.reshape(len(tracks), -1, 2)
    path = np.concatenate([frames, np.full((len(tracks), 1, 2), np.nan)], axis=1).reshape(-1, 2)
    return [marks.line(path, color, width), marks.dots(frames[:, -1], color, 3 + 2 * width)]


def _motion(result: Result, rank: int) -> Drawing:
    tracks, bodies = np.asarray(result.data.X), result.data.classes[0]
    X = tracks[bodies == 0]
    rebuilt, spectrum = _truncated(X, rank)
    scene = [t for body in np.unique(bodies) for t in _trails(tracks[bodies == body][:20], style.color(body), 1.5)]
    compared = [*_trails(X[:_TRACKS], marks.tint(BLUE, 0.4), 7), *_trails(rebuilt[:_TRACKS], ORANGE, 2.5)]
    return Drawing(
        [
            Panel("Points tracked on rigid bodies", marks.space(scene)),
            Panel("The blue body, rebuilt in orange", marks.space(compared, X[:_TRACKS].reshape(-1, 2)), 1.2),
            spectrum,
        ],
        {"missed": float(np.sqrt(np.mean((X - rebuilt) ** 2))), "tracks": len(X), "columns": X.shape[1]},
    )


LIGHTING = Scene(_lighting, (_RANK,), ("shaded-shapes",))
MOTION = Scene(_motion, (_RANK,), ("rigid-motions",))
