"""The columns that set a selection apart."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset
from subspace_core.figures import cluster_charts, style
from subspace_core.figures.style import Figure
from subspace_core.measures.inspection import contrast

_MOST_COLUMNS = 8


def contrast_chart(data: Dataset, selection: Array) -> Figure:
    found = contrast(data, selection)
    if shape := data.image_shape:
        inside, outside = (np.nan_to_num(mean)[None] for mean in (found.inside, found.outside))
        title = "mean images, and their difference"
        figure = cluster_charts.rebuilt_images(inside, outside, shape, title, side_by_side=True)
        return cluster_charts.captioned(figure, ("selected", "others", "difference"), shape[1])
    shown = np.argsort(-np.abs(found.effects), kind="stable")[:_MOST_COLUMNS]
    effects = found.effects[shown]
    ticks = [
        f"<b>{style.short(data.feature_names[j])}</b><br>{found.inside[j]:.4g} vs {found.outside[j]:.4g}" for j in shown
    ]
    bars = {
        "type": "bar",
        "y": effects,
        "marker": {"color": [style.color(int(effect > 0)) for effect in effects]},
        "width": 0.55,
        "customdata": [style.plain(data.feature_names[j]) for j in shown],
        "hovertemplate": "%{customdata}: %{y:+.2f} standard deviations<extra></extra>",
    }
    title = "the columns that set the selection apart: its mean vs that of the other rows"
    return style.figure(
        [bars],
        xaxis=style.axis(title, tickvals=np.arange(len(shown)), ticktext=ticks, tickangle=0, showgrid=False),
        yaxis=style.axis("gap / spread"),
    )
