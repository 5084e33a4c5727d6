import re

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

import subspace_core as sc
from docs.redraw import ROOT, reference


def run_examples(page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    for example in examples:
        exec(example, {})
    return len(examples)


def test_the_reference_follows_the_catalog():
    assert (ROOT / "docs/methods.md").read_text(encoding="utf-8") == reference(), "run: python -m docs.redraw"


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page):
    assert run_examples(page)


def test_the_conversion_examples_make_files_that_load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("CroppedYale/yaleB01", "Hopkins155/cars"):
        (tmp_path / folder).mkdir(parents=True)
    for light in ("A+000E+00", "A+005E-10", "_Ambient"):
        Image.new("L", (168, 192)).save(f"CroppedYale/yaleB01/yaleB01_P00{light}.pgm")
    tracks = sc.generate("rigid-motions")
    x = np.r_[tracks.X.reshape(240, 30, 2).transpose(2, 0, 1), np.ones((1, 240, 30))]
    savemat("Hopkins155/cars/cars_truth.mat", {"x": x, "s": tracks.y[:, None]})
    run_examples("docs/data.md")
    assert sc.load("yaleb.npz").X.shape == (2, 48 * 42)
    np.testing.assert_array_equal(sc.load("hopkins155.npz", part="cars").X, tracks.X)
