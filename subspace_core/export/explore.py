"""Opening the app from Python."""

import atexit
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from subspace_core.data.dataset import Dataset
from subspace_core.data.readers.workspace import SUFFIX, Workspace, workspace_bytes


def explore(data: Dataset | Any, *, port: int | None = None, browser: bool = True) -> subprocess.Popen[bytes]:
    """Open the app on `data`, in a process of its own, which ends with this one or by its `terminate`.

    In a script, call `.wait()` on the process to keep it open.
    """
    folder = tempfile.TemporaryDirectory()
    file = Path(folder.name) / f"data{SUFFIX}"
    file.write_bytes(workspace_bytes(Workspace(data if isinstance(data, Dataset) else Dataset(data), {})))
    flags = [f"--port={port}"] * (port is not None) + ["--no-browser"] * (not browser)
    server = subprocess.Popen([sys.executable, "-m", "subspace_app", file, *flags])
    atexit.register(folder.cleanup)
    atexit.register(server.terminate)
    return server
