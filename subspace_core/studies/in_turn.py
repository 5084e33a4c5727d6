"""One experiment at a time. They share one pool of processes, which a cancelled experiment shuts down."""

import threading
import traceback
from importlib import import_module
from pathlib import Path

from subspace_core.progress import report
from subspace_core.studies import Table

_TURN = threading.Lock()


def run_in_turn(name: str, path: Path | None, trials: int | None) -> list[Table]:
    while not _TURN.acquire(timeout=0.1):
        report("Waiting for another experiment")
    try:
        return import_module(f"subspace_core.studies.{name}").study(path, trials)
    except BaseException as error:
        traceback.clear_frames(error.__traceback__)  # ends its tasks now, and not during the next experiment
        raise
    finally:
        _TURN.release()
