import numpy as np
import plotly.graph_objects as go
import pytest

import subspace_core as sc
from subspace_core.figures import Look, coloring, links, placements, steady, views_of
from subspace_core.figures.heatmap import affinity_heatmap
from subspace_core.figures.scatter import Placement, scatter
from tests.common import QUICK, normal


@pytest.mark.parametrize("method", QUICK.values(), ids=QUICK)
@pytest.mark.parametrize("images", [False, True])
def test_every_view_is_a_valid_plotly_figure(method, images):
    data = (
        sc.generate("shaded-shapes", size=12, n_lights=10)
        if images
        else sc.generate("blobs", n_points=60, ambient_dim=5)
    )
    result = sc.run(data, method.id)
    figures = [view.draw(result, Look()) for view in views_of(result)]
    if "graph" in result.details:
        lines = [links.graph_lines(result.details["graph"])]
        figures.append(scatter(placements.embedding_placement(result), coloring.by_label(data), lines=lines))
    figures += [
        scatter(placements.data_placement(result), coloring.by_label(data), axes, data.X[:, 0] > 0) for axes in (2, 3)
    ]
    assert all(go.Figure(figure).data for figure in figures)


def test_case_15_traces_name_their_rows():
    data = sc.Dataset(normal(9, 2), ["a", "<b>", "c"] * 3)
    trace = scatter(Placement(data.X), coloring.by_label(data))["data"][0]
    assert trace["customdata"].tolist() == [1, 4, 7] and trace["name"] == "&lt;b&gt;"


def test_a_heatmap_of_ten_thousand_points_shows_solid_blocks():
    result = sc.run(sc.generate("subspaces", n_subspaces=4, n_points=2500, noise=0.01), "ssc", n_clusters=4)
    shades = affinity_heatmap(result.affinity, result.labels)["data"][0]["z"]
    inside = np.kron(np.eye(4), np.ones((32, 32))) > 0
    assert (shades[inside] > 0).mean() > 0.95 and (shades[~inside] > 0).mean() < 0.05


def test_clusters_keep_their_colours():
    assert steady.steady_slots(np.array([0, 0, 1, 2, 2]), np.array([3, 3, 3, 0, 0])).tolist() == [3, 1, 0]


@pytest.mark.parametrize("titles", [(), ("a", "b")])
def test_embeddings_keep_their_orientation(titles):
    earlier = steady.on_screen(Placement(normal(20, 2)), 2)
    turned = steady.steady_placement(Placement(earlier * [-1, 1], titles), 2, earlier)
    np.testing.assert_allclose(steady.on_screen(turned, 2), earlier, atol=1e-12)
