"""Every method through Python, the command and the page: python -m benchmarks.everything [--python] [METHOD ...]

Each method gets a process of its own, with nothing cached but compiled code. --python leaves out the command, the page
and the peers.
"""

import json
import multiprocessing
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
from scipy import sparse

import subspace_core as sc
from benchmarks.timing import fastest, own_peak_megabytes, table_head, table_row
from subspace_core.catalog import sizing
from subspace_core.catalog.method import Method
from subspace_core.stages import CACHE
from tests.driver import COMMAND, App, chromium, serving

SETS = "400 x 30", "4,000 x 30", "40,000 x 30", "400 x 5,000", "sparse"
_LONGEST = 25  # seconds, by the catalog's estimate; a longer run on 40,000 rows is left out


def dataset(title: str) -> sc.Dataset:
    """Four noisy, gently bent subspaces; or 2,000 texts on four topics, in 20,000 words."""
    rng = np.random.default_rng(2027)
    if title == "sparse":
        topics, ranks = np.arange(2000) % 4, np.minimum(rng.zipf(1.2, (2000, 80)), 19_999)
        words = np.where(rng.random(ranks.shape) < 0.5, ranks, (ranks + 5000 * topics[:, None] + 2500) % 20_000)
        counts = sparse.csr_array((np.ones(words.size), words.ravel(), np.arange(2001) * 80), (2000, 20_000))
        return sc.Dataset(counts, topics, "text")
    rows, columns = (int(size.replace(",", "")) for size in title.split(" x "))
    flat = sc.generate("subspaces", n_subspaces=4, dims=3, n_points=rows // 4, ambient_dim=columns, random_state=2027)
    return flat.replace(X=flat.X + 0.1 * flat.X**2)


def settings_of(method: Method) -> dict[str, int]:
    return {"n_clusters": 4} if "clusters" in method.yields else {}


def through_python(name: str) -> tuple[dict[str, float], float]:
    """The seconds on each set that the method takes, and the peak memory in MB."""
    method, times = sc.METHODS[name], {}

    def run(data: sc.Dataset) -> None:
        CACHE.clear()
        sc.run(data, name, **settings_of(method))

    run(dataset("200 x 30"))  # imports and compiles
    for title in SETS:
        data = dataset(title)
        if len(data) < 10_000 or sizing.seconds_for(method, *data.X.shape, {}) < _LONGEST:
            with suppress(sc.InputError):
                times[title] = fastest(partial(run, data), budget=0.7)[0]
    return times, own_peak_megabytes()


def against_peer(name: str) -> str:
    """Estimator against estimator, on 4,000 x 30."""
    from benchmarks.peers import contest

    data = dataset(SETS[1])
    X, y = data.X.copy(), np.asarray(data.y)
    if not (found := contest(name, X)):
        return ""
    ours, peers, times = *found, {}
    with warnings.catch_warnings(action="ignore"):
        for title, peer in peers.items():
            with suppress(ValueError):  # ARPACK gives up on a matrix that is exactly singular
                times[title] = fastest(partial(peer, X, y), budget=0.7)[0]
    return f"{min(times.values()) / fastest(partial(ours, X, y), budget=0.7)[0]:.1f}x"


def through_command(method: Method, file: Path) -> float:
    settings = [f"--set={name}={value}" for name, value in settings_of(method).items()]
    start = time.perf_counter()
    subprocess.run([COMMAND, "run", file, "--method", method.id, *settings], capture_output=True, check=True)
    return time.perf_counter() - start


def through_page(app: App, method: Method, label: str = "Method", title: str = "") -> float:
    """From choosing the method to its drawn result. A server's first run of a method also loads its code."""
    box = app.page.get_by_role("combobox", name=label)
    box.click()
    box.fill(title := title or (method.title if method.in_front else f"{method.title} · {method.family.lower()}"))
    app.page.get_by_role("option", name=title, exact=True).click()
    start = time.perf_counter()
    app.page.wait_for_selector(f'.summary[data-method="{method.id}"]:not(:has-text("unit length"))', timeout=300_000)
    app.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    seconds = time.perf_counter() - start
    app.settle()
    return seconds


def page_times(methods: list[Method], folder: Path) -> dict[tuple[str, str], float]:
    times = {}
    # Each page opens on a quick method, with another preparation so that its timed run is new too.
    pages = {"embedding": ("embed", "mds"), "clusters": ("", "shots"), "outliers": ("outliers", "pca-outliers")}
    with serving(COMMAND, folder, "--no-browser") as address, chromium() as browser:
        for title in SETS[:2]:
            for yields, (path, first) in pages.items():
                recipe = {"method": first, "prepare": "unit", **settings_of(sc.METHODS[first])}
                view = {"data": f"{title}.npz", "options": {}, "rows": None, "page": yields, "run": recipe}
                app = App(browser, address, f"{path}?view={quote(json.dumps(view))}")
                times[first, title] = through_page(app, sc.METHODS[first], "Preparation", "Automatic")
                for method in (method for method in methods if method.yields[0] == yields and method.id != first):
                    times[method.id, title] = through_page(app, method)
                app.page.context.close()
    return times


def shown(seconds: float | None) -> str:
    return "–" if seconds is None else f"{seconds:.2g}" if seconds < 10 else f"{seconds:.0f}"


def main() -> None:
    only_python, names = "--python" in sys.argv, [word for word in sys.argv[1:] if word != "--python"]
    methods = [sc.METHODS[name] for name in names or sc.METHODS]
    found: dict[str, Any] = {}
    for method in methods:  # first, since a child inherits its parent's peak memory
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            found[method.id] = pool.submit(through_python, method.id).result()
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{title}.npz") for title in SETS[:2]]
        for file in files:
            np.savez(file, X=dataset(file.stem).X, y=np.asarray(dataset(file.stem).y))
        page = {} if only_python else page_times(methods, Path(folder))
        table_head("method", *SETS, "growth", "MB", "most rows", *("command", "page", "peer") * (not only_python))
        for method in methods:
            times, megabytes = found[method.id]
            small, large = SETS[1:3] if SETS[2] in times else SETS[:2]
            growth = times[large] / times[small]
            cells = [*(shown(times.get(title)) for title in SETS), f"{growth:.{int(growth < 0.5)}f}x"]
            cells += [f"{megabytes:,.0f}", f"{method.most_rows:,}" if method.most_rows else ""]
            if not only_python:
                cells.append(" / ".join(shown(through_command(method, file)) for file in files))
                cells.append(" / ".join(shown(page[method.id, title]) for title in SETS[:2]))
                cells.append(against_peer(method.id))
            table_row(f"`{method.id}`", *cells)


if __name__ == "__main__":
    main()
