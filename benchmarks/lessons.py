"""How long each lesson takes to answer, without the browser: python -m benchmarks.lessons"""

import time

import numpy as np

from benchmarks.timing import table_head, table_row
from subspace_app import ASSETS
from subspace_core.lessons import Case, lesson_files, read_lesson
from subspace_core.stages import CACHE


def milliseconds(case: Case, values: dict[str, object]) -> float:
    CACHE.clear()
    start = time.perf_counter()
    case.answer(values)
    return 1000 * (time.perf_counter() - start)


if __name__ == "__main__":
    table_head("lesson", "first answer, ms", "median, ms", "slowest, ms")
    for path in lesson_files(ASSETS / "lessons").values():
        for case in read_lesson(path).cases:
            first = milliseconds(case, {})  # includes imports and compiled code that no earlier lesson needed
            times = [milliseconds(case, values) for values in case.extremes()]
            table_row(case.title, round(first), round(np.median(times)), round(max(times)))
