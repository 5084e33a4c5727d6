"""From the command to the first picture, beside an empty Streamlit page: python -m benchmarks.start_up"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks.timing import fastest, table_head, table_row
from tests.driver import COMMAND, chromium, serving

_POINTS = "document.querySelector('.view.cloud[data-selected]')"
_CHARTS = "document.querySelectorAll('.js-plotly-plot').length > 1"
_ALL = f"{_CHARTS} && !document.querySelector('.view:not([data-selected])')"


def until_true(browser: Any, conditions: list[str], *words: Any, **options: Any) -> list[float]:
    """Seconds from the command until each condition holds on the page."""
    page, start, seconds = browser.new_page(), time.perf_counter(), []
    with serving(*words, **options) as address:
        page.goto(address)
        for condition in conditions:
            page.wait_for_function(condition, timeout=120_000)  # `wait_for_selector` looks only twice a second
            seconds.append(time.perf_counter() - start)
    page.context.close()
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        (script := Path(folder, "empty.py")).write_text("import streamlit as st\nst.title('Empty')\n")
        words = sys.executable, "-m", "streamlit", "run", script, "--server.headless=true"

        def empty() -> list[float]:
            return until_true(browser, ["document.querySelector('h1')"], *words, port_flag="--server.port")

        def ours(compiled: str) -> list[float]:
            with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=str(Path(folder, compiled))):
                return until_true(browser, [_POINTS, _ALL], COMMAND, "--no-browser")

        code = "import subspace_core as sc; sc.run(sc.generate('three-subspaces'), 'ssc')"
        subprocess.run([sys.executable, "-c", code], env=os.environ | {"NUMBA_CACHE_DIR": f"{folder}/old"}, check=True)
        times = [[*empty(), *ours("old"), *ours(f"new-{turn}")] for turn in range(9)]
    bare, *others = map(statistics.median, zip(*times, strict=True))
    table_head("start", "seconds", "more than the empty page")
    table_row("an empty Streamlit page", bare, "")
    titles = "the points", "all views", "the points, with nothing compiled yet", "all views, with nothing compiled yet"
    for title, seconds in zip(titles, others, strict=True):
        table_row(title, seconds, seconds - bare)
    for title, call in (
        ("`--help`", [COMMAND, "--help"]),
        ("`import`", [sys.executable, "-c", "import subspace_core"]),
    ):
        table_row(title, fastest(lambda call=call: subprocess.run(call, capture_output=True, check=True))[0], "")


if __name__ == "__main__":
    main()
