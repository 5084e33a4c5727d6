"""The Learn page in Chromium."""

import os

from playwright.sync_api import expect

from tests.driver import COMMAND, App, serving


def test_a_lesson_answers_opens_in_the_workbench_and_leads_to_the_experiments(browser, tmp_path):
    with serving(os.environ.get("SUBSPACE_COMMAND", COMMAND), "--no-browser", cwd=tmp_path) as address:
        app = App(browser, address, "learn?lesson=when-ssc-succeeds")
        says = app.page.locator(".lesson-says")
        assert app.page.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")
        cells = app.view("lesson-2").locator(".nsewdrag").bounding_box()
        app.page.mouse.click(cells["x"] + cells["width"] - 9, cells["y"] + 9)
        app.settle()
        expect(says).to_contain_text("The sufficient condition holds")
        assert (app.slider_value("Angle θ, in degrees"), app.slider_value("Points on each plane")) == ("60", "24")
        app.drag("Points on each plane", 16)
        app.press("Open in the workbench")
        expect(app.page.locator(".heading")).to_contain_text("Fan of subspaces48")
        app.go("Learn")
        app.press("Next")
        assert app.page.url.endswith("lesson=damaged-data")

        app.pick("Lesson", "Published experiments")
        app.page.get_by_text("Close manifolds").click()
        expect(app.page.locator(".lesson-try")).to_contain_text("Extended Yale B was not found")
        app.press("Run")
        expect(app.page.locator(".study-table")).to_contain_text("smce, sparsity 10")
        app.page.context.close()
