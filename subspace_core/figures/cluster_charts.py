"""Charts that explain a clustering."""

from collections.abc import Sequence

import numpy as np

from subspace_core.arrays import Array, unit_rows
from subspace_core.figures import style
from subspace_core.figures.charts import image_axes, montage, signed_heatmap
from subspace_core.figures.style import Figure
from subspace_core.result import Trial
from subspace_core.solvers.principal import principal_axes

_MOST_CLUSTERS = 12
_BASIS_IMAGES = 4
_MOST_TRIALS = 6


def grey_images(lines: Sequence[Array], image_shape: tuple[int, int], title: str) -> Figure:
    """A line of images for each array of `lines`. Values run from black at 0 to white at 1."""
    trace = {
        "type": "heatmap",
        "z": montage(np.concatenate(lines), image_shape, len(lines[0])),
        "zmin": 0,
        "zmax": 1,
        "colorscale": style.color_scale(("#000000", "#ffffff")),
        "showscale": False,
        "hoverinfo": "skip",
    }
    return style.figure([trace], **image_axes(title))


def captioned(figure: Figure, captions: Sequence[str], width: int) -> Figure:
    """Name each column of images, `width` pixels wide."""
    middles = (np.arange(len(captions)) + 0.5) * (width + 1)
    figure["layout"]["xaxis"].update(showticklabels=True, tickvals=middles, ticktext=list(captions))
    return figure


def _stretched(images: Array) -> Array:
    """Each image on its own scale, with zero as middle grey unless it has only one sign."""
    sizes = np.quantile(np.abs(images), 0.995, axis=1, keepdims=True) + 1e-300
    return np.where(images.min(axis=1, keepdims=True) < -0.1 * sizes, 0.5 + images / sizes / 2, images / sizes)


def basis_images(pixels: Array, labels: Array, selection: Array, image_shape: tuple[int, int]) -> Figure:
    """The leading axes of each cluster's images: those of the selected rows' clusters, if there are any."""
    clusters = np.unique(labels[selection] if len(selection) else labels)
    shown, bases = clusters[:_MOST_CLUSTERS], np.zeros((_BASIS_IMAGES, _MOST_CLUSTERS, pixels.shape[1]))
    for place, label in enumerate(shown):
        axes = principal_axes(unit_rows(np.nan_to_num(pixels[labels == label][:300])), _BASIS_IMAGES).axes
        bases[: len(axes), place] = _stretched(axes)
    title = "each cluster's basis images" + "; select rows to see other clusters" * (len(shown) < len(clusters))
    figure = grey_images(list(bases[:, : len(shown)]), image_shape, title)
    return captioned(figure, list(map(str, shown)), image_shape[1])


def rebuilt_images(
    given: Array, rebuilt: Array, image_shape: tuple[int, int], title: str, side_by_side: bool = False
) -> Figure:
    """The images, what a model makes of them, and the size of the difference, each column on its own scale."""
    low = given.min(axis=1, keepdims=True)
    span = np.maximum(given.max(axis=1, keepdims=True), rebuilt.max(axis=1, keepdims=True)) - low + 1e-300
    lines = [(given - low) / span, (rebuilt - low) / span, 2 * np.abs(given - rebuilt) / span]
    return grey_images([np.concatenate(lines)] if side_by_side else lines, image_shape, title)


def error_cells(
    errors: Array, given: Array, cleaned: Array, numbers: Array, names: Sequence[str], title: str
) -> Figure:
    """The error term of some rows, in the columns where it is largest. The other arrays are in the user's units."""
    columns = np.sort(np.argsort(-np.abs(errors).max(axis=0), kind="stable")[:40])
    given, cleaned, labels = given[:, columns], cleaned[:, columns], [style.short(names[place]) for place in columns]
    words = [
        [f"{name}: {seen:.4g}, cleaned {clean:.4g}" for name, seen, clean in zip(labels, *pair, strict=True)]
        for pair in zip(given, cleaned, strict=True)
    ]
    trace = signed_heatmap(
        errors[:, columns], y=[f"row {n}" for n in numbers], text=words, hovertemplate="%{y}<br>%{text}<extra></extra>"
    )
    return style.figure(
        [trace],
        xaxis=style.axis(title, tickvals=np.arange(len(columns)), ticktext=labels, showgrid=False),
        yaxis=style.axis(autorange="reversed", showgrid=False),
    )


def surprises_chart(surprises: Array, labels: Array, threshold: float) -> Figure:
    frames, cuts = np.arange(2, len(labels) + 1), np.flatnonzero(np.diff(labels))
    common = {"type": "scatter", "hovertemplate": "before frame %{x}: %{y:.1f}<extra></extra>"}
    line = common | {"mode": "lines", "x": frames, "y": surprises, "line": {"color": style.color(0), "width": 1.5}}
    dots = common | {
        "mode": "markers",
        "x": frames[cuts],
        "y": surprises[cuts],
        "marker": {"color": style.color(1), "size": 9},
    }
    return style.figure(
        [line, dots],
        xaxis=style.axis("frame; the dots are cuts", showgrid=False),
        yaxis=style.axis("miss, in times the usual", rangemode="tozero"),
        shapes=[style.rule("y", threshold)],
    )


def trials_chart(
    trials: Sequence[Trial], used: int, differences: Sequence[float], preparations: Sequence[str]
) -> Figure:
    """The leading trials' clarity, and the share of rows that each places otherwise than the one in use."""
    places = range(min(len(trials), max(_MOST_TRIALS, used + 1)))
    remarks = [
        f"{trials[place].labels.max() + 1} clusters, "
        + ("shown" if place == used else f"{differences[place]:.1%} differ")
        for place in places
    ]
    leaks = ["" if trials[place].leak is None else f"<br>leak {trials[place].leak:.2%}" for place in places]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": [trials[place].clarity for place in places],
        "y": [f"{place + 1}. {trials[place].title}" for place in places],
        "text": remarks,
        "textposition": "auto",
        "constraintext": "none",
        "textfont": {"size": 11},
        "marker": {"color": [style.color(0 if place == used else -1) for place in places]},
        "hovertext": [
            f"{preparations[place]}<br>clarity {trials[place].clarity:.1f}{leaks[place]}" for place in places
        ],
        "hoverinfo": "text",
    }
    return style.figure(
        [trace],
        xaxis=style.axis("clarity; about 2 is an arbitrary cut"),
        yaxis=style.axis(autorange="reversed", showgrid=False),
    )
