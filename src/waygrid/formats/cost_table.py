"""Cost tables as people write them: `1=wall,2=5` on a command line, or a small file."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..costs import WALL, as_cost
from ..errors import WaygridError, quote
from .files import expecting, naming, read_lines, read_text

_MAX_BYTES = 1 << 24
_COMMENT = re.compile(r"\s*(//|#\s+[^\s=:,;])")  # `# = wall` and `#ff0000` are not comments
_KEY_COLUMNS = ("value", "id", "code", "class")
_COST_COLUMNS = ("cost", "costs", "resistance", "friction", "weight")


def cost_of(value: object, key: object) -> float:
    """A number, or text that spells one or says "wall"."""
    if isinstance(value, str):
        value = _number(value)
    return as_cost(value, quote(key))


def from_text(text: str) -> Iterator[tuple[str, object]]:
    for entry in filter(str.strip, text.split(";" if ";" in text else ",")):
        key, equals, cost = entry.rpartition("=")
        if not equals:
            raise WaygridError(f"a cost table is like 1=wall,2=5, but it has {quote(entry)}")
        yield key, cost


def from_file(path: Path) -> list[tuple[str, object]]:
    """A JSON object, or a key and a cost on each line."""
    with naming(path), expecting("cost table", csv.Error):
        if not path.is_file():
            raise WaygridError("no such file; a cost table is a file, or is like 1=wall,2=5")
        if path.stat().st_size > _MAX_BYTES:
            raise WaygridError(f"a cost table has at most {_MAX_BYTES:,} bytes")
        if path.suffix.lower() == ".json":
            return list(json.loads(read_text(path)).items())
        return _rows([line for line in read_lines(path) if not _COMMENT.match(line[1])])


def _rows(lines: list[tuple[int, str]]) -> list[tuple[str, object]]:
    """With more than two columns, or the cost first, a heading has to say which is which."""
    last = next((line.strip() for _, line in reversed(lines) if re.search(r"\w", line)), "")
    separator = next((mark[0] for mark in ("=", ";", "\t", "|", ": ", ",") if mark in last), " ")
    entries: list[tuple[str, object]] = []
    columns = None
    for number, line in lines:
        cells = next(csv.reader([line.strip()], delimiter=separator, skipinitialspace=True))
        fields = [cell.strip().strip("'") for cell in cells]
        while fields and not fields[-1]:
            fields.pop()
        key, cost = (fields[i] if i < len(fields) else "" for i in columns or (0, 1))
        if key and not isinstance(_number(cost), str) and (columns or len(fields) == 2):
            entries.append((key, cost))
        elif fields and (entries or (len(fields) > 1 and not isinstance(_number(key), str))):
            raise WaygridError(
                f"line {number} should be a value and its cost, not {quote(line)}; "
                "with more columns, head those two 'value' and 'cost'"
            )
        else:
            columns = _columns([name.lower() for name in fields]) or columns
    if not entries:
        raise WaygridError("no line has a value and its cost, as in 'water, 5'")
    return entries


def _columns(names: list[str]) -> tuple[int, int] | None:
    """Those of the key and of the cost, if this is a row of headings."""
    cost = next((names.index(name) for name in _COST_COLUMNS if name in names), None)
    if cost is None or len(names) < 2:
        return None
    return next((names.index(name) for name in _KEY_COLUMNS if name in names), int(cost == 0)), cost


def _number(text: str) -> float | str:
    if text.strip().lower() == "wall":
        return WALL
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return text
