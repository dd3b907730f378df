"""A table of questions for `waygrid batch`: the x and y of a start and of a goal on each row."""

import csv
import io
import json
import re
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import WaygridError, quote
from .files import naming
from .numerals import number
from .sheet import separator_of

_AXES = (
    re.compile(r"(?:^|[^a-z]|start|from|goal|to|end|^[a-z])x(?![a-z])|col(?:umn)?\b|lon|east"),
    re.compile(r"(?:^|[^a-z]|start|from|goal|to|end|^[a-z])y(?![a-z])|row\b|lat|north"),
)
_GOAL = re.compile(r"goal|\bto|\bend|dest|dst|target|^g[xy]|2")


class Row(NamedTuple):
    line: int
    numbers: tuple[float, ...] | None  # the start's x and y, then the goal's
    fault: str = ""


def read(path: Path) -> Generator[Row, None, None]:
    """One row at a time, so that the file can be of any length."""
    with naming(path), path.open("rb") as file:
        encoding = json.detect_encoding(file.peek(4)[:4])
        with io.TextIOWrapper(file, encoding, errors="replace") as text:
            yield from _rows(text)


def _rows(text: Iterable[str]) -> Iterator[Row]:
    columns: list[int] | None = None
    begun = False
    for line, content in enumerate(text, 1):
        fields = _split(content[:10_000])
        if not any(fields):
            continue
        is_number = [number(field) is not None for field in fields]
        if not (begun or is_number[0] or sum(is_number) > 2):
            columns = _columns(fields) or columns  # a title, or the columns' names
            continue
        begun = True
        if columns is None:
            wanted = [field for field in fields if field]
        else:
            wanted = [fields[i] for i in columns if i < len(fields)]
        numbers = tuple(value for value in map(number, wanted) if value is not None)
        if len(wanted) == len(numbers) == 4:
            yield Row(line, numbers)
        else:
            yield Row(line, None, f"expected four numbers, x y x y, not {quote(content.strip())}")
    if not begun:
        raise WaygridError("it has no rows of numbers: each needs a start's x and y, and a goal's")


def _split(line: str) -> list[str]:
    line = line.strip("\r\n").replace("\0", "?")
    mark = separator_of(line)
    fields = line.split() if mark == " " else next(csv.reader([line], delimiter=mark), [])
    return [field.strip(" \t()[]'") for field in fields]


def _columns(names: list[str]) -> list[int] | None:
    names = [name.lower().replace("_", " ") for name in names]
    found = [[i for i, name in enumerate(names) if axis.search(name)] for axis in _AXES]
    if len(found[0]) != 2 or len(found[1]) != 2:
        return None
    xs, ys = (sorted(pair, key=lambda i: _GOAL.search(names[i]) is not None) for pair in found)
    return [xs[0], ys[0], xs[1], ys[1]]
