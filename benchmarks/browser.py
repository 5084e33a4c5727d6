"""From letting go of the mouse to the repainted views, in Chromium: python -m benchmarks.browser"""

import os
import shutil
import statistics
import tempfile
from pathlib import Path

import numpy as np

import subspace_core as sc
from benchmarks.timing import table_head, table_row
from tests.driver import COMMAND, App, chromium, serving

# The clock stops once the last of the three views has drawn what is new, and that frame has been presented.
_STOPWATCH = """(isSlider) => {
  const views = [...document.querySelectorAll(".view")].map((root) => root.parentElement.view);
  const before = new Map(views.map((view) => [view, view.signature]));
  window.lap = {};
  addEventListener("pointerup", (event) => (lap.start = event.timeStamp), { once: true, capture: true });
  window.onDrawn && removeEventListener("viewdrawn", onDrawn);
  addEventListener("viewdrawn", (window.onDrawn = ({ target }) => {
    const view = target.parentElement.view;
    if (!lap.start || !before.has(view) || (isSlider && before.get(view) === view.signature)) return;
    before.delete(view);
    setTimeout(() => (lap.stop = performance.now()));
  }));
}"""


def release(app: App, is_slider: bool) -> float:
    app.page.evaluate(_STOPWATCH, is_slider)
    app.page.mouse.up()
    app.page.wait_for_function("lap.stop")
    app.settle()
    return app.page.evaluate("lap.stop - lap.start") / 1000


def measure(app: App, title: str) -> None:
    app.go("Cluster")
    moves, lassos = [], []
    for alpha in (30, 20, 15, 10, 7, 5, 40, 70):  # each is new, so none comes from the cache
        app.hold_slider_at("alpha", alpha)
        moves.append(release(app, True))
    app.view("main").get_by_title("Drag to select").click()
    for row in range(5):
        x, y = app.spot(row)
        app.hold_path([(x - 30, y - 15), (x + 60, y - 15), (x + 60, y + 60), (x - 30, y + 60)])
        lassos.append(release(app, False))
    table_row(title, *(f"{statistics.median(times):.2f} ({max(times):.2f})" for times in (moves, lassos)))


def main() -> None:
    unions = {
        "2,000 x 3": sc.generate("three-subspaces", n_points=(1200, 400, 400)),
        "2,000 x 9": sc.generate("subspaces", ambient_dim=9, dims=3, n_points=400),
        "2,000 x 100": sc.generate("subspaces", ambient_dim=100, dims=5, n_points=400),
    }
    faces = Path(os.environ.get("SUBSPACE_DATA", "")) / "yaleb.npz"
    with tempfile.TemporaryDirectory() as folder:
        for title, data in unions.items():
            np.savez(Path(folder, f"{title}.npz"), X=data.X, y=np.asarray(data.y))
        if faces.is_file():
            shutil.copy(faces, folder)
        with serving(COMMAND, folder, "--no-browser") as address, chromium() as browser:
            table_head("data", "alpha to views, s: median (worst)", "lasso to highlight, s")
            app = App(browser, address)
            for title in unions:
                app.go("Data")
                app.open_card(f"{title}.npz")
                measure(app, title)
            if faces.is_file():
                app.go("Data")
                app.open_card(faces.name)
                app.drag("Keep classes", 10)
                app.pick("Preparation", "Even out lighting")
                measure(app, "Yale B, ten people, lighting evened")


if __name__ == "__main__":
    main()
