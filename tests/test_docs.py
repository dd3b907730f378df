"""The examples in the docs run, and print what the docs say."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

import waygrid as wg

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)


@pytest.fixture(autouse=True)
def in_a_clone(tmp_path, monkeypatch):
    """Examples read the sample maps, and write files of their own."""
    shutil.copytree(ROOT / "examples" / "maps", tmp_path / "examples" / "maps")
    monkeypatch.chdir(tmp_path)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


@pages_with("pycon")
def test_python_examples(page):
    source = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted
    assert not failed


@pages_with("console")
def test_command_line_examples(page, waygrid):
    """A block shows the start of a command's output. A line may stop short at `, ...`."""
    for block in blocks(page, "console"):
        command, *expected = block.splitlines()
        output = waygrid(*shlex.split(command.removeprefix("$ waygrid "))).output
        lines = [line.rstrip() for line in output.splitlines()[: len(expected)]]
        for line, shown in zip(lines, expected, strict=True):
            assert line.startswith(shown[:-3]) if shown.endswith(", ...") else line == shown


def test_the_package_s_own_example():
    assert doctest.testmod(wg)[:2] == (0, 2)


def test_the_reference_covers_every_public_name():
    reference = (ROOT / "docs" / "api.md").read_text("utf-8")
    classes = (wg.Grid, wg.Moves, wg.Route, wg.Field, wg.Search, wg.Status, wg.Step, wg.Navigator)
    names = {*wg.__all__, *(name for cls in classes for name in vars(cls) if name[0] != "_")}
    assert [name for name in names if not re.search(rf"`[\w.]*\b{name}\b", reference)] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
