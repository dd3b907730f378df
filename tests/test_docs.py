"""The examples in the docs and docstrings run, and the docstrings cover the public names.

Links and anchors are checked when the site is built, by `make docs`.
"""

import doctest
import inspect
import pkgutil
import re
import shlex
import shutil
from enum import Enum
from functools import cached_property
from importlib import import_module
from pathlib import Path

import pytest

import waygrid as wg
from waygrid._inputs.options import FieldOptions, RouteOptions
from waygrid.base_grid import BaseGrid

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs" / "tutorial.md"
# Classes whose instances come from a method, so that their constructors are not public.
NOT_CALLED_BY_USERS = {
    "DiskField",
    "Field",
    "Grid",
    "Grid3D",
    "PlanExecution",
    "Polyline",
    "Route",
    "Search",
    "Trajectory",
    "World",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)


def tutorial_code():
    """Run the tutorial's listings, and return the names that they define."""
    names = {}
    exec("\n".join(blocks(TUTORIAL, "python")), names)
    return names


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
    names = tutorial_code() if page == TUTORIAL else {}
    test = doctest.DocTestParser().get_doctest(source, names, page.name, str(page), 0)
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
            if shown.endswith(", ..."):
                line = line[: len(shown) - 3] + "..."
            assert line == shown


def test_docstring_examples():
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    names = [found.name for found in pkgutil.walk_packages(wg.__path__, "waygrid.")]
    for module in wg, *(import_module(name) for name in names if not name.endswith("__main__")):
        for test in doctest.DocTestFinder().find(module):
            runner.run(test)
    assert runner.tries
    assert not runner.failures


def public_things(module=wg):
    """Yield the name and the value of each public class, function, method and property."""
    exported = getattr(module, "__all__", None)
    for name in exported or [name for name in vars(module) if not name.startswith("_")]:
        thing = getattr(module, name)
        if not exported and getattr(thing, "__module__", None) != module.__name__:
            continue
        if inspect.ismodule(thing):
            yield from public_things(thing)
        elif callable(thing):
            yield name, thing
        if inspect.isclass(thing):
            for key in [*vars(thing), *(vars(BaseGrid) if thing is wg.Grid else ())]:
                member = None if key.startswith("_") else getattr(thing, key)
                if inspect.isroutine(member) or isinstance(member, (property, cached_property)):
                    yield f"{name}.{key}", member


def arguments_of(name, thing):
    if not callable(thing) or name in NOT_CALLED_BY_USERS or isinstance(thing, type(Enum)):
        return []
    parameters = [*inspect.signature(thing).parameters]
    if name == "Grid.route":  # the other takers of `**options` refer to this list of them
        parameters[-1:] = RouteOptions.__annotations__
    if name == "Grid.field_from":
        parameters[-1:] = FieldOptions.__annotations__
    return [name for name in parameters if name != "self" and not name.startswith("_")]


@pytest.mark.parametrize(("name", "thing"), [pytest.param(*it, id=it[0]) for it in public_things()])
def test_each_public_docstring_names_its_arguments(name, thing):
    docstring = thing.__doc__ or ""
    assert docstring.strip()
    assert not docstring.startswith(f"{name}("), "this is the docstring that dataclass makes"
    described = re.findall(r"^\s+\**(\w+)(?: \(.*\))?: \S", docstring, re.M)
    assert [argument for argument in arguments_of(name, thing) if argument not in described] == []
