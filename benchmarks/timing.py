"""What the benchmarks share."""

import multiprocessing
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any


def fastest(work: Callable[[], Any], budget: float = 2.0) -> tuple[float, Any]:
    """Return the least time of up to five calls, fewer once `budget` seconds are spent, and the last outcome."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < budget:
        time.sleep(0.15)  # lets the other side's idle threads stop spinning
        start = time.perf_counter()
        outcome = work()
        times.append(time.perf_counter() - start)
    return min(times), outcome


def own_peak_megabytes() -> float:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _peak_after(work: Callable[..., Any], *arguments: Any) -> float:
    work(*arguments)
    return own_peak_megabytes()


def peak_megabytes(work: Callable[..., Any], *arguments: Any) -> float:
    """The peak memory of a whole new process that calls `work`. Call it early: a child inherits its parent's peak."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_peak_after, work, *arguments).result()


def table_head(*titles: str) -> None:
    table_row(*titles)
    table_row(*["---"] * len(titles))


def table_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
