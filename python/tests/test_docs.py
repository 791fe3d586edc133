"""Every Python example in the README and the docs runs, and prints what it says it does."""

import doctest
import re
import shutil
from pathlib import Path

import pytest

import gridway

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(?:python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = {page.name: BLOCK.findall(page.read_text("utf-8")) for page in PAGES}


@pytest.mark.parametrize("page", sorted({"python.md", *filter(EXAMPLES.get, EXAMPLES)}))
def test_a_pages_examples(page, tmp_path, monkeypatch):
    """They run in order and share their names, beside a copy of the example files."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    assert EXAMPLES[page]
    for block in EXAMPLES[page]:
        if block.startswith(">>>"):
            session = doctest.DocTestParser().get_doctest(block, names, page, page, 0)
            assert not doctest.DocTestRunner().run(session, clear_globs=False).failed
            names = session.globs
        else:
            exec(compile(block, page, "exec"), names)


def test_the_packages_own_example():
    failed, tried = doctest.testmod(gridway)
    assert (failed, tried > 0) == (0, True)
