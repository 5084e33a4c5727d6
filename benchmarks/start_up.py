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


def until_shown(browser: Any, selector: str, *words: Any, **options: Any) -> float:
    page, start = browser.new_page(), time.perf_counter()
    with serving(*words, **options) as address:
        page.goto(address)
        page.wait_for_selector(selector, timeout=120_000)
        seconds = time.perf_counter() - start
    page.context.close()
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        (empty := Path(folder, "empty.py")).write_text("import streamlit as st\nst.title('Empty')\n")
        words = sys.executable, "-m", "streamlit", "run", empty, "--server.headless=true"

        def ours(compiled: str) -> float:
            with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=str(Path(folder, compiled))):
                return until_shown(browser, ".view.cloud[data-selected]", COMMAND, "--no-browser")

        times = [
            (until_shown(browser, "h1", *words, port_flag="--server.port"), ours(f"new-{turn}")) for turn in range(3)
        ]
        code = "import subspace_core as sc; sc.run(sc.generate('three-subspaces'), 'ssc')"
        subprocess.run([sys.executable, "-c", code], env=os.environ | {"NUMBA_CACHE_DIR": f"{folder}/old"}, check=True)
        bare, first = map(statistics.median, zip(*times, strict=True))
        later = statistics.median(ours("old") for _ in range(3))
    table_head("start", "seconds", "more than the empty page")
    table_row("an empty Streamlit page", bare, "")
    table_row("the app", later, later - bare)
    table_row("the app, with nothing compiled yet", first, first - bare)
    for title, call in (
        ("`--help`", [COMMAND, "--help"]),
        ("`import`", [sys.executable, "-c", "import subspace_core"]),
    ):
        table_row(title, fastest(lambda call=call: subprocess.run(call, capture_output=True, check=True))[0], "")


if __name__ == "__main__":
    main()
