"""Many rows, through Python, the command and the page: python -m benchmarks.large"""

import multiprocessing
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import subspace_core as sc
from benchmarks.browser import lassos, summary, timed
from benchmarks.timing import own_peak_megabytes, table_head, table_row
from tests.driver import COMMAND, App, chromium, serving


def ten_subspaces(rows: int) -> sc.Dataset:
    dims = 4, 5, 6, 7, 8, 9, 10, 10, 12, 15
    return sc.generate("subspaces", n_subspaces=10, dims=dims, ambient_dim=100, n_points=rows // 10, noise=0.15)


def million() -> sc.Dataset:
    """Five factors in 50 columns; one row in a hundred is pushed off them."""
    rng, odd = np.random.default_rng(0), np.arange(1_000_000) % 100 == 0
    X = rng.normal(size=(len(odd), 5)) @ rng.normal(size=(5, 50))
    X += rng.normal(size=X.shape) * np.where(odd, 0.5, 0.1)[:, None]
    return sc.Dataset(X, odd)


def fit(method: str, rows: int) -> tuple[float, float, str]:
    sc.run(ten_subspaces(2000), method)  # imports and compiles
    data = million() if rows > 100_000 else ten_subspaces(rows)
    start = time.perf_counter()
    measures = sc.run(data, method).measures
    name = next(name for name in ("clustering_error", "roc_auc", "explained_variance") if name in measures)
    return time.perf_counter() - start, own_peak_megabytes(), f"{name.replace('_', ' ')} {measures[name]:.4f}"


def in_the_browser(folder: Path) -> None:
    table_head("in the browser", "seconds")
    with serving(COMMAND, folder, "--no-browser") as address, chromium() as browser:
        app = App(browser, address, "data")

        def step(title: str, act: object, *words: str) -> None:
            start = time.perf_counter()
            act(*words)
            table_row(title, f"{time.perf_counter() - start - 0.45:.1f}")  # less the driver's wait for quiet

        step("open 100,000 x 100", app.open_card, "100000.npz")
        step("`auto-cluster`, to the drawn views", app.go, "Cluster")
        step("`ssc`, to the drawn views", app.pick, "Method", "Sparse subspace clustering")
        assert app.inside("main", "view.marks.count") == 100_000
        table_row("lasso to highlight: median (worst)", summary(lassos(app)))
        app.view("side").hover()
        table_row(
            "zoom to a sharper heatmap", f"{timed(app, 'wheel', lambda: app.page.mouse.wheel(0, -900), True):.1f}"
        )
        app.go("Data")
        step("open 1,000,000 x 50", app.open_card, "1000000.npz")
        step("`pca`, to the drawn views", app.go, "Embed")
        assert app.inside("main", "view.marks.count") == 1_000_000


def main() -> None:
    cases = [(method, rows) for method in ("ssc", "auto-cluster") for rows in (10_000, 100_000)]
    found = {}
    for case in [*cases, ("pca", 1_000_000), ("pca-outliers", 1_000_000)]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            found[case] = pool.submit(fit, *case).result()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for data in (ten_subspaces(10_000), ten_subspaces(100_000), million()):
            np.savez(folder / f"{len(data)}.npz", X=data.X, y=np.asarray(data.y))
        table_head("method", "rows", "Python, s", "peak MB", "quality", "command, s")
        for (method, rows), (seconds, megabytes, quality) in found.items():
            start = time.perf_counter()
            subprocess.run(
                [COMMAND, "run", folder / f"{rows}.npz", "--method", method], capture_output=True, check=True
            )
            table_row(f"`{method}`", f"{rows:,}", seconds, f"{megabytes:,.0f}", quality, time.perf_counter() - start)
        in_the_browser(folder)


if __name__ == "__main__":
    main()
