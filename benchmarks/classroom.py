"""A class on one server: python -m benchmarks.classroom [SESSIONS] [SECONDS]

Every session moves a slider every few seconds. A third of them have uploaded data of their own, and one more runs a
long job throughout. Afterwards a long job is stopped in three ways.
"""

import collections
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil

import subspace_core as sc
from benchmarks.timing import table_head, table_row
from tests.driver import App, chromium, free_port, running

PAUSE = 8  # seconds between two moves of one session
# The real server, but for a note of each self-expression that it finishes.
_SERVER = """
import hashlib, sys
from subspace_app.command import main
from subspace_core.solvers import sparse_forms
solve, path = sparse_forms.lasso_rows, sys.argv[1]
def noted(X, alpha, guess):
    found = solve(X, alpha, guess)
    with open(path, "a") as log:
        print(hashlib.sha256(X).hexdigest(), alpha, file=log)
    return found
sparse_forms.lasso_rows = noted
main(sys.argv[2:])
"""
_TIME_ANSWERS = """(input) => {
  const view = input.closest(".slider").parentElement.view;
  const answered = view.answered.bind(view);
  window.waits = new Map();
  view.answered = (turn) => {
    if (Number.isFinite(turn) && turn && !waits.has(turn)) waits.set(turn, (Date.now() - turn) / 1000);
    answered(turn);
  };
}"""


def on_upload(browser: object, address: str, file: Path) -> App:
    app = App(browser, address, "data")
    app.upload(file)
    app.page.get_by_test_id("stTopNavLink").filter(has_text="Cluster").click()
    box = app.page.get_by_role("combobox", name="Method")
    box.click()
    box.fill("Sparse subspace clustering")
    app.page.get_by_role("option", name="Sparse subspace clustering").click()
    app.slider("alpha").wait_for()
    return app


def seconds_until_idle(server: psutil.Process, stop: Callable[[], object]) -> float:
    time.sleep(3)
    server.cpu_percent()
    time.sleep(0.5)
    assert server.cpu_percent() > 50, "the long job is not running"
    stop()
    start = time.perf_counter()
    while server.cpu_percent(0.1) > 25:
        pass
    return time.perf_counter() - start - 0.1


def teach(apps: list[App], headings: list[str], server: psutil.Process, seconds: float) -> list[float]:
    """Return the server's memory in MB, after each round of moves."""
    rng, start, memory = np.random.default_rng(0), time.monotonic(), []
    while time.monotonic() - start < seconds:
        for place, (app, heading) in enumerate(zip(apps, headings, strict=True)):
            time.sleep(max(start + PAUSE * (len(memory) + place / len(apps)) - time.monotonic(), 0))
            assert app.page.locator(".heading").inner_text() == heading, "a session shows other data"
            assert not app.page.locator('.problem, [data-testid="stException"]').count() and not app.errors
            app.slider("alpha").press(str(rng.choice(["ArrowLeft", "ArrowRight"])))
        memory.append(server.memory_info().rss / 1e6)
    return memory


def main(sessions: int = 30, seconds: int = 300) -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder, port = Path(name), free_port()
        np.savez(folder / "long.npz", X=np.random.default_rng(0).normal(size=(15_000, 200)))
        process = subprocess.Popen([sys.executable, "-c", _SERVER, folder / "log", "--no-browser", f"--port={port}"])
        with running(process, port) as address:
            server, apps = psutil.Process(process.pid), []
            for place in range(sessions):
                if place % 3 == 2:
                    np.savez(own := folder / f"pupil-{place}.npz", X=sc.generate("subspaces", n_points=50 + place).X)
                apps.append(on_upload(browser, address, own) if place % 3 == 2 else App(browser, address))
                apps[-1].settle()
                apps[-1].slider("alpha").evaluate(_TIME_ANSWERS)
            headings = [app.page.locator(".heading").inner_text() for app in apps]
            patient = on_upload(browser, address, folder / "long.npz")
            patient.slider("alpha").press("Home")
            patient.settle()  # so that this value's answer is at hand later, and costs nothing
            patient.slider("alpha").press("End")
            memory = teach(apps, headings, server, seconds)
            waits = [wait for app in apps for wait in app.page.evaluate("[...waits.values()]")]
            for app in apps:
                app.page.context.close()

            stops = {"Cancel": seconds_until_idle(server, patient.page.get_by_role("button", name="Cancel").click)}
            patient.slider("alpha").press("ArrowLeft")
            stops["a newer slider value"] = seconds_until_idle(server, lambda: patient.slider("alpha").press("Home"))
            patient.slider("alpha").press("End")
            patient.slider("alpha").press("ArrowLeft")
            stops["a closed tab"] = seconds_until_idle(server, patient.page.close)
        solved = collections.Counter((folder / "log").read_text().splitlines())
    table_head("of the class", "measured")
    table_row("moves answered", len(waits))
    table_row("wait, s: median, 95%, worst", ", ".join(f"{q:.2f}" for q in np.quantile(waits, (0.5, 0.95, 1))))
    fifths = (f"{statistics.mean(part):.0f}" for part in np.array_split(memory, min(5, len(memory))))
    table_row("the server's memory in each fifth of the time, MB", ", ".join(fifths))
    table_row("self-expressions solved, and distinct ones among them", f"{solved.total()}, {len(solved)}")
    for way, taken in stops.items():
        table_row(f"from {way} to an idle server, s", f"{taken:.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
