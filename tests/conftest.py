import os
from pathlib import Path

import pytest
from hypothesis import settings

import subspace_core as sc

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def absent(reason):
    """Skip, unless CI has promised that nothing is missing."""
    (pytest.fail if os.environ.get("SUBSPACE_NO_SKIP") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("SUBSPACE_DATA", "unset"))
    if not (folder / "yaleb.npz").is_file():
        absent("SUBSPACE_DATA does not name the folder of real datasets")
    return folder.resolve()


@pytest.fixture(scope="session")
def ten_faces(real_data):
    faces = sc.load(real_data / "yaleb.npz")
    return faces.subset(faces.y < 10)


@pytest.fixture(scope="session")
def browser():
    from tests.driver import CHROMIUM, chromium

    if not CHROMIUM:
        absent("there is no Chromium on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """SUBSPACE_COMMAND names another installation to test, in place of this one."""
    from tests.driver import COMMAND, serving

    command = os.environ.get("SUBSPACE_COMMAND", COMMAND)
    with serving(command, "--no-browser", cwd=tmp_path_factory.mktemp("away")) as found:
        yield found


@pytest.fixture
def address(browser, server):
    yield server
    for context in browser.contexts:
        context.close()
