import re

import pytest

from docs.redraw import ROOT, reference


def run_examples(page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    for example in examples:
        exec(example, {})
    return len(examples)


def test_the_reference_follows_the_catalog():
    assert (ROOT / "docs/methods.md").read_text(encoding="utf-8") == reference(), "run: python -m docs.redraw"


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/tuning.md"])
def test_the_examples_run(page):
    assert run_examples(page)
