import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import subspace_core as sc
from subspace_core.solvers.kernels import interpreting


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, **options).stdout


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import subspace_core", "numba numpy streamlit"),
        ("from subspace_app.command import _run_parser; _run_parser().format_help()", "numba numpy streamlit"),
        ("import subspace_core as sc; sc.run(sc.generate('moons'), 'spectral')", "sklearn streamlit distributed"),
    ],
)
def test_slow_imports_wait_until_they_are_needed(code, unwanted):
    assert not {*python(f"{code}; import sys; print(*sys.modules)").split()} & {*unwanted.split()}


def test_the_opening_picture_is_the_same_without_the_compiler():
    X = sc.generate("three-subspaces").X
    with interpreting():
        interpreted = sc.self_expression(X)
    assert abs(interpreted - sc.self_expression(X)).max() < 1e-9


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    """Permissions do not bind root, so a file stands wherever a cache's folder would go."""
    copy = shutil.copytree(Path(sc.__file__).parent, tmp_path / "subspace_core", ignore=lambda *_: ["__pycache__"])
    for package in copy.rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(copy / "__pycache__"))
    code = "import subspace_core as sc; print(sc.__file__, sc.run(sc.generate('moons'), 'spectral', cut='merge'))"
    printed = python(code, cwd=tmp_path, env=os.environ | nowhere)
    assert str(copy) in printed and "clustering_error=0," in printed
