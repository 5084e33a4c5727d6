"""The app in Chromium."""

import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import subspace_core as sc
from subspace_core.figures import VIEWS
from tests.common import QUICK
from tests.driver import COMMAND, App, free_port, running, serving

ROOT = Path(__file__).parent.parent
NINE = "id,u,v,group\n" + "".join(f"r{row},{10 * (row % 3) + row / 10},{row},{'abc'[row % 3]}\n" for row in range(9))


def uploaded(browser, address, tmp_path, text):
    app = App(browser, address, "data")
    (tmp_path / "mine.csv").write_text(text)
    app.upload(tmp_path / "mine.csv")
    return app


def around(spots, margin=12):
    (left, top), (right, bottom) = np.min(spots, axis=0) - margin, np.max(spots, axis=0) + margin
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def assert_serves_the_whole_app(browser, address):
    app = App(browser, address, "embed")  # a cold deep link
    for page in ("Data", "Cluster"):
        app.go(page)
    assert app.measure("clustering_error") == 0 and app.measure("n_clusters") == 3
    assert app.view("side").locator(".heatmaplayer image").count() == 1
    assert app.page.evaluate("[...document.querySelectorAll('[data-testid=stMain]')].every(m => m.scrollHeight <= 768)")
    assert all(url.startswith((address, "data:", "blob:")) for url in app.requests)
    if sys.platform == "linux":  # all of 127/8 is this machine, but a server bound to 127.0.0.1 answers only there
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", urlsplit(address).port), timeout=5)


def test_the_command_serves_the_whole_app(browser, address):
    assert_serves_the_whole_app(browser, address)
    assert App(browser, address, "cluster").measure("n_clusters") == 3


def test_streamlit_run_serves_it_too(browser, tmp_path):
    words = sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.headless=true"
    with serving(*words, port_flag="--server.port", cwd=tmp_path) as address:
        assert_serves_the_whole_app(browser, address)


def test_tuning_alpha_sorts_real_faces_by_person(browser, real_data, ten_faces):
    with serving(COMMAND, real_data, "--no-browser") as address:
        app = App(browser, address, "data")
        app.open_card("yaleb.npz")
        app.keep_classes(10)
        app.pick("Preparation", "Even out lighting")
        app.go("Cluster")
        assert app.measure("n_clusters") == 10 and app.measure("clustering_error") < 1  # with no help
        app.pick("Method", "Sparse subspace clustering")
        assert app.slider_value("alpha") == "50" and app.measure("clustering_error") > 20
        app.drag("alpha", 5)
        assert app.measure("clustering_error") < 2

        weights = np.array(app.inside("side", "view.content.data[0].z.map((line) => [...line])")) ** 2
        block = np.arange(len(weights)) * 10 // len(weights)
        assert weights[block[:, None] == block].sum() > 0.9 * weights.sum()
        columns = app.inside("below", "view.groups")
        assert len(columns) == 10 and all(np.bincount(ten_faces.y[rows]).max() > 60 for rows in columns)
        app.page.mouse.move(*app.spot(5))
        assert app.page.locator(".view-tip canvas").evaluate(
            "c => c.getContext('2d').getImageData(20, 20, 1, 1).data[3]"
        )
        expected = sc.run(ten_faces, "ssc", n_clusters=10, alpha=5, prepare="lighting").labels
        np.testing.assert_array_equal(pd.read_csv(app.download())["cluster"], expected)


def test_case_15_a_lasso_names_the_same_rows_everywhere(browser, address, tmp_path):
    app = uploaded(browser, address, tmp_path, NINE)
    app.go("Embed")
    app.press("Table")
    app.stroke(around([app.spot(row) for row in (1, 4, 7)]))
    assert app.selected_counts() == {3}
    assert app.page.locator(".view tr.selected td:nth-child(3)").all_inner_texts() == ["r1", "r4", "r7"]
    app.pick("Colour by", "Colour: v")
    assert pd.read_csv(app.download("Selection"))["id"].tolist() == ["r1", "r4", "r7"]


def test_case_16_the_heatmap_picks_rows_and_shows_their_links(browser, address):
    app = App(browser, address)
    box = app.view("side").locator(".nsewdrag").bounding_box()
    x, top, step = box["x"] + 50, box["y"], box["height"] / 320
    app.page.mouse.click(x, top + 100 * step)
    expect(app.page.locator(".view-status")).to_contain_text("links most to")
    app.stroke([(x, top + 270 * step), (x, top + 330 * step)])
    (count,) = app.selected_counts()
    assert 47 <= count <= 53 and pd.read_csv(app.download("Selection"))["cluster"].nunique() == 1


def test_case_17_the_camera_holds_and_3d_points_can_be_picked(browser, address):
    app = App(browser, address)
    before = app.spot(0)
    app.stroke([before, (before[0] + 70, before[1] + 30)])
    turned = app.spot(0)
    assert turned != before and app.selected_counts() == {0}
    app.drag("alpha", 20)
    app.go("Data")
    app.go("Cluster")
    assert app.spot(0) == pytest.approx(turned, abs=0.5)
    app.page.mouse.click(*turned)
    app.settle()
    assert app.selected_counts() == {1}


def test_case_18_twelve_plots_all_show_their_points(browser, tmp_path):
    (tmp_path / "many.py").write_text(
        "import streamlit as st, subspace_core as sc\n"
        "from subspace_app import ASSETS, panels\n"
        "st.html(ASSETS / 'style.css')\n"
        "data = sc.generate('swiss-roll', n_points=2000)\n"
        "for plot in range(12):\n"
        "    panels.cloud(str(plot), panels.Placement(data.X), panels.label_coloring(data), 2 + plot % 2)\n"
    )
    words = sys.executable, "-m", "streamlit", "run", tmp_path / "many.py", "--server.headless=true"
    with serving(*words, port_flag="--server.port", cwd=ROOT) as address:
        app = App(browser, address)
        pixels = "view.canvas.getContext('2d').getImageData(0, 0, 999, 999).data"
        inked = f"{pixels}.filter((level, i) => i % 4 == 3 && level > 150).length"
        assert all(app.inside(plot, inked) > 3000 for plot in range(12))


def test_case_19_settings_and_selection_survive_a_visit_elsewhere(browser, address):
    app = App(browser, address)
    app.pick("Method", "Spectral clustering")
    app.drag("Neighbours", 25)
    app.page.mouse.click(*app.spot(3))
    app.pick("Method", "k-means")
    app.go("Embed")
    app.press("3D")
    assert app.slider_value("Axes") == "3" and app.inside("main", "view.solid")
    app.go("Cluster")
    app.pick("Method", "Spectral clustering")
    assert app.slider_value("Neighbours") == "25" and app.selected_counts() == {1}


def test_bad_input_gets_a_sentence_and_the_dataset_stays(browser, address, tmp_path):
    app = uploaded(browser, address, tmp_path, NINE)
    for text, cause in (
        ("", "is empty"),
        ("a,b\nx,y\nz,w", "no numeric"),
        ("a\n1\ninf", "infinite"),
        ("a\n1", "one row"),
    ):
        (tmp_path / "bad.csv").write_text(text)
        app.upload(tmp_path / "bad.csv")
        expect(app.page.locator(".problem")).to_contain_text(cause)
        expect(app.page.locator(".heading")).to_contain_text("mine.csv9 rows")
    app.go("Cluster")
    app.drag("Clusters", 12)
    expect(app.page.locator(".problem")).to_contain_text("12 clusters cannot be made from 9 points")
    assert app.view("main").is_visible()


def test_the_user_s_text_stays_text(browser, address, tmp_path):
    tag = "<img src=x>"
    rows = "".join(f"{row},{row**2 % 7},{(tag, '**x**')[row % 2]}\n" for row in range(2, 12))
    app = uploaded(browser, address, tmp_path, f"{tag},<b>v</b>,label\n{rows}")
    app.go("Embed")
    app.press("Loadings", 1)
    app.page.mouse.move(*app.spot(0))
    expect(app.page.locator(".view-tip")).to_contain_text(tag)
    expect(app.view("main").locator(".legend")).to_contain_text("**x**")
    expect(app.view("below")).to_contain_text("<b>v</b>")
    assert not app.page.locator('img[src="x"]').count()


def test_a_generator_s_preview_follows_its_controls(browser, address):
    app = App(browser, address, "data")
    app.open_card("Swiss roll")
    app.drag("Points", 500)
    assert app.inside("preview", "view.marks.count") == 500
    app.press("Real")
    app.open_card("Digits")
    expect(app.page.locator(".heading")).to_contain_text("1,797 rows")


def test_a_long_run_shows_progress_and_can_be_cancelled(browser, address, tmp_path):
    app = App(browser, address, "data")
    np.savez(tmp_path / "big.npz", X=np.random.default_rng(0).normal(size=(12_000, 200)))
    app.upload(tmp_path / "big.npz")
    app.page.get_by_test_id("stTopNavLink").filter(has_text="Cluster").click()
    expect(
        app.page.get_by_text("Finding the number of clusters").or_(app.page.get_by_text("Linking the points"))
    ).to_be_visible()
    app.press("Cancel")
    expect(app.page.get_by_text("Cancelled.")).to_be_visible()


def test_every_embedding_method_draws_all_its_views(browser, address):
    app = App(browser, address, "embed")
    for method in QUICK.values():
        if "embedding" in method.yields:
            app.pick("Method", method.title if method.in_front else f"{method.title} · {method.family.lower()}")
            assert app.measure("trustworthiness") > 0.8
            app.press(VIEWS[method.views[0]].title)
            assert app.view("side").locator(".main-svg").count()


def test_isomap_draws_the_geodesic_between_two_chosen_points(browser, address):
    app = App(browser, address, "data")
    app.open_card("Swiss roll")
    app.go("Embed")
    app.pick("Method", "Isomap")
    app.page.keyboard.down("Control")
    for row in (0, 1):
        app.page.mouse.click(*app.spot(row))
        app.settle()
    app.page.keyboard.up("Control")
    graph, path = (app.inside("side", f"[...view.content.data[{trace}].customdata]") for trace in (0, 1))
    assert len(graph) > 20_000 and (path[0], path[-2]) == (0, 1)
    app.pick("Colour by", "Colour: neighbours kept")
    assert app.view("side").locator(".ramp").count() == 1


def test_the_user_takes_over_from_auto_cluster(browser, address):
    app = App(browser, address, "data")
    app.open_card("Moons")
    app.go("Cluster")
    assert "Chose neighbour graph" in app.page.locator(".notes").inner_text()
    assert app.inside("below", "view.content.data[0].y")[0].startswith("1. neighbour graph")
    chosen = pd.read_csv(app.download())
    app.press("Take over")
    assert app.page.get_by_role("combobox", name="Method").input_value() == "Spectral clustering"
    assert app.slider_value("Neighbours") == "20" and app.slider_value("Clusters") == "2"
    pd.testing.assert_frame_equal(pd.read_csv(app.download()), chosen)


def test_tracks_play_and_a_video_has_a_timeline(browser, address):
    app = App(browser, address, "data")
    app.open_card("Rigid motions")
    app.go("Cluster")
    before = app.inside("main", "view.spots[0]")
    app.press("Pause")
    assert app.inside("main", "view.spots[0]") != before and app.measure("clustering_error") == 0
    app.go("Data")
    app.open_card("Video shots")
    app.go("Cluster")
    shots, film = app.inside("below", "view.content.shots"), sc.generate("video-shots")
    assert [film.y[shot["key"]] for shot in shots] == [0, 1, 2, 3, 4]
    app.view("below").click(position={"x": 60, "y": 60})
    app.settle()
    assert app.selected_counts() == {(film.y == 0).sum()}


def test_outliers_are_explained_left_out_and_brought_back(browser, address, tmp_path):
    rows = "".join(f"r{row},{row + row % 3 / 9},{2000 * row}\n" for row in range(60))
    app = uploaded(browser, address, tmp_path, f"id,<b>metres,grams\n{rows}odd,30,20000\n")
    app.go("Outliers")
    assert app.measure("flagged") == 1 and "odd" in app.view("below").locator("tbody tr").first.inner_text()
    assert "row 61" in app.view("side").inner_text() and "20,000, expected" in app.view("side").inner_text()
    app.press("Data", 0)
    app.page.mouse.click(*app.spot(59))
    app.settle()
    assert "row 60" in app.view("side").inner_text() and "<b>metres" in app.view("side").inner_text()
    assert pd.read_csv(app.download()).query("is_outlier")["id"].tolist() == ["odd"]
    app.press("Leave out 1 outlier")
    app.drag("Threshold", 0.3)
    assert app.measure("flagged") > 1
    app.go("Embed")
    assert len(pd.read_csv(app.download())) == 60
    app.press("Bring back 1 outlier")
    assert len(pd.read_csv(app.download())) == 61


def test_an_address_and_a_workspace_restore_the_view(browser, address, tmp_path):
    app = App(browser, address, "data")
    app.open_card("Blobs")
    app.drag("Blobs", 6)
    app.go("Cluster")
    app.pick("Method", "Spectral clustering")
    app.drag("Neighbours", 7)
    app.page.mouse.click(*app.spot(5))
    app.settle()
    expected, chosen = pd.read_csv(app.download()), pd.read_csv(app.download("Selection"))
    app.press("More")
    (tmp_path / "mine.subspace").write_bytes(Path(app.download("Workspace")).read_bytes())
    linked, reopened = App(browser, address, app.page.url.removeprefix(f"{address}/")), App(browser, address, "data")
    reopened.upload(tmp_path / "mine.subspace")
    reopened.go("Cluster")
    for other in (linked, reopened):
        assert other.slider_value("Neighbours") == "7"
        pd.testing.assert_frame_equal(pd.read_csv(other.download()), expected)
    assert reopened.selected_counts() == {1}
    pd.testing.assert_frame_equal(pd.read_csv(reopened.download("Selection")), chosen)
    assert App(browser, address, '?view={"data":"../../etc/passwd"}').measure("n_clusters") == 3


def test_figures_are_saved_and_pasted_cells_are_read(browser, address):
    app = App(browser, address)
    for name in ("main", "side"):
        for kind, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG"), ("HTML", b"<!doctype")):
            app.view(name).get_by_role("button", name="Save the figure").click()
            with app.page.expect_download() as download:
                app.view(name).get_by_role("button", name=kind).click()
            assert Path(download.value.path()).read_bytes().startswith(start)
    app.go("Data")
    app.press("Paste")
    app.page.locator("textarea").fill(NINE.replace(",", "\t"))
    app.press("Open")
    expect(app.page.locator(".heading")).to_contain_text("9 rows · 2 columns")


def test_python_opens_the_app_on_a_frame(browser):
    frame, port = pd.DataFrame(sc.generate("moons").X).assign(who="a"), free_port()
    with running(sc.explore(frame, port=port, browser=False), port) as address:
        assert "600 rows" in App(browser, address).page.locator(".heading").inner_text()
