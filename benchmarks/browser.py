"""From a move of the mouse to the repainted views, in Chromium: python -m benchmarks.browser"""

import os
import shutil
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import subspace_core as sc
from benchmarks.timing import table_head, table_row
from tests.driver import COMMAND, App, chromium, serving

# The clock stops once the last view has drawn what is new, and that frame has been presented.
_STOPWATCH = """([trigger, awaitsContent]) => {
  const views = [...document.querySelectorAll(".view")].map((root) => root.parentElement.view);
  const before = new Map(views.map((view) => [view, view.signature]));
  window.lap = {};
  addEventListener(trigger, (event) => (lap.start = event.timeStamp), { once: true, capture: true });
  window.onDrawn && removeEventListener("viewdrawn", onDrawn);
  addEventListener("viewdrawn", (window.onDrawn = ({ target }) => {
    const view = target.parentElement.view;
    if (!lap.start || !before.has(view) || (awaitsContent && before.get(view) === view.signature)) return;
    if (!awaitsContent && before.get(view) !== view.signature) return;
    before.delete(view);
    setTimeout(() => (lap.stop = performance.now()));
  }));
}"""


def timed(app: App, trigger: str, act: Callable[[], object], awaits_content: bool = False) -> float:
    """The seconds from the first `trigger` event of `act` to the painted views."""
    app.page.evaluate(_STOPWATCH, [trigger, awaits_content])
    act()
    app.page.wait_for_function("lap.stop", timeout=120_000)
    app.settle()
    return app.page.evaluate("lap.stop - lap.start") / 1000


def summary(times: list[float]) -> str:
    return f"{statistics.median(times):.2f} ({max(times):.2f})"


def lassos(app: App) -> list[float]:
    app.view("main").get_by_title("Drag to select").click()
    times = []
    for row in range(5):
        x, y = app.spot(row)
        app.hold_path([(x - 30, y - 15), (x + 60, y - 15), (x + 60, y + 60), (x - 30, y + 60)])
        times.append(timed(app, "pointerup", app.page.mouse.up))
    app.page.keyboard.press("Escape")
    app.settle()
    return times


def measure(app: App, title: str, alphas: tuple[int, ...] = (30, 20, 15, 10, 7, 5, 40, 70), sweep: bool = True) -> None:
    app.go("Cluster")
    app.pick("Method", "Sparse subspace clustering")
    moves = []
    for alpha in alphas:  # each is new, so none comes from the cache
        moves.append(timed(app, "input", partial(app.drag, "alpha", alpha), True))
    selecting, scrubs = lassos(app), []
    if sweep:
        app.go("Compare")
        app.press("Sweep")
        tiles = app.view("sweep").locator('[role="option"]:not(.suggested)').all()
        scrubs = [timed(app, "pointermove", tile.hover) for tile in tiles[::3]]
    table_row(title, summary(moves), summary(selecting), summary(scrubs) if scrubs else "")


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
            table_head("data", "alpha to views, s: median (worst)", "lasso to highlight, s", "scrubbing a sweep, s")
            app = App(browser, address)
            for title in unions:
                app.go("Data")
                app.open_card(f"{title}.npz")
                measure(app, title)
            if faces.is_file():
                app.go("Data")
                app.open_card(faces.name)
                app.keep_classes(10)
                app.pick("Preparation", "Even out lighting")
                measure(app, "Yale B, ten people, lighting evened")


if __name__ == "__main__":
    main()
