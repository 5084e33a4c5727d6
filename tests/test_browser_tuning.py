"""The inspector, the diagnosis, the history and the Compare page, in Chromium."""

import pandas as pd
from playwright.sync_api import expect

import subspace_core as sc
from tests.driver import App


def test_the_views_follow_a_held_slider_and_the_history_keeps_where_it_was_let_go(browser, address):
    app, data = App(browser, address), sc.generate("three-subspaces")
    app.slider("alpha").press("ArrowLeft")
    app.settle()
    app.hold_slider_at("alpha", 3)
    app.settle()
    assert app.measure("eigengap") == float(f"{sc.run(data, 'ssc', alpha=3).measures['eigengap']:.2g}")
    app.page.mouse.move(0, 0)
    app.page.mouse.up()
    app.settle()
    app.press("History")
    titles = app.view("below-history").locator("td:first-child").all_inner_texts()
    assert [title.partition(", ")[2] for title in titles] == ["alpha 1.5", "alpha 40", ""]
    app.press_in("below-history", "☆ Pin", 1)
    app.press_in("below-history", "Go back", 0)
    assert app.slider_value("alpha") == "40"
    app.go("Compare")
    app.press("Compare the pinned runs")
    assert app.page.locator(".caption").all_inner_texts()[0].endswith("alpha 40")


def test_a_remedy_is_one_click_away(browser, address):
    app = App(browser, address)
    expect(app.page.locator(".advice")).to_contain_text("No common trouble")
    app.drag("alpha", 3)
    app.drag("Clusters", 6)
    expect(app.page.locator(".advice").first).to_contain_text("no clear gap after 6")
    app.press("Make 3 clusters")
    assert app.slider_value("Clusters") == "3" and app.measure("clustering_error") == 0


def test_rows_are_found_inspected_and_run_on_alone(browser, address, tmp_path):
    rows = "".join(f"<b>r{row},{row % 7},{50 * (row >= 30) + row / 9},{'ab'[row >= 30]}\n" for row in range(60))
    (tmp_path / "mine.csv").write_text(f"id,same,telling,group\n{rows}")
    app = App(browser, address, "data")
    app.upload(tmp_path / "mine.csv")
    app.go("Embed")
    app.find("<B>R5")
    expect(app.view("below")).to_contain_text("Row 6<b>r5")
    assert app.view("below").locator(".bars").last.locator("button").count() == 10
    app.find("b")
    assert app.selected_counts() == {30} and "telling" in app.view("below").locator(".xtick").first.text_content()
    app.press("Only these")
    assert pd.read_csv(app.download())["group"].tolist() == ["b"] * 30
    app.press("Back to 60 rows")
    assert app.selected_counts() == {30} and len(pd.read_csv(app.download())) == 60


def test_the_heatmap_sharpens_where_it_is_zoomed(browser, address):
    app = App(browser, address)
    box = app.view("side").locator(".nsewdrag").bounding_box()
    app.page.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + 0.9 * box["height"])
    app.page.mouse.wheel(0, -600)
    app.settle()
    left, top, span = app.inside("side", "view.content.layout.meta.window")
    assert span < 50 and min(left, top) > 240 and app.inside("side", "view.content.data[0].z.length") == span
    app.page.mouse.click(box["x"] + 20, box["y"] + 0.5 * box["height"] / span)
    app.settle()
    expect(app.view("below")).to_contain_text(f"Row {app.inside('side', f'view.order[{top}]') + 1}")


def test_runs_are_compared_and_a_swept_value_is_adopted(browser, address):
    app = App(browser, address)
    app.drag("Clusters", 3)
    app.go("Compare")
    for _ in range(3):
        app.press("Add a run")
    assert app.page.locator(".view.cloud").count() == 6
    app.page.get_by_role("button", name="disputed").click()
    app.settle()
    (disputed,) = app.selected_counts()
    assert disputed > 50 and app.page.get_by_role("button", name=f"Select the {disputed} disputed").is_visible()
    app.press("Sweep")
    tiles = app.view("sweep").get_by_role("option")
    assert tiles.count() == 20 and app.view("sweep").locator(".suggested").count() == 1
    tiles.nth(6).hover()
    expect(app.view("sweep").get_by_role("status")).to_contain_text("alpha 12")
    tiles.nth(6).click()
    expect(app.slider("alpha")).to_have_attribute("aria-valuetext", "12")
