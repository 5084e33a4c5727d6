"""What the pages share, and the command."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries app.py, pages/ and assets/ inside the package (see hatch_build.py).
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = ROOT / "assets"
SHELL = _PACKAGE / "shell.py"
LAUNCH_PATH = "SUBSPACE_EXPLORER_PATH"  # the environment variable that names a file or folder for the gallery
