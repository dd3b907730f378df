"""Reads cost tables: `1=wall,2=5` on a command line, or a small CSV or JSON file."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from .._inputs.costs import WALL, as_cost
from ..errors import WaygridError, quote
from . import sheet
from .files import expecting, naming, read_lines, read_text
from .numerals import Numerals, lone_number, number

_MAX_BYTES = 1 << 24
_COMMENT = re.compile(r"\s*(//|#\s+[^\s=:,;])")  # `# = wall` and `#ff0000` are not comments
_KEY_COLUMNS = ("value", "id", "code", "class", "name", "key", "terrain")
_COST_COLUMNS = ("cost", "costs", "resistance", "friction", "weight", "price")


def cost_of(value: object, key: object) -> float:
    """A number, or text that spells one or says "wall"."""
    cost = _cost(value, lone_number) if isinstance(value, str) else None
    return as_cost(value if cost is None else cost, quote(key))


def from_text(text: str) -> list[tuple[str, object]]:
    separator, entries = ";" if ";" in text else ",", []
    for place, entry in enumerate(filter(str.strip, text.split(separator)), 1):
        key, equals, cost = entry.rpartition("=")
        if not equals:
            raise WaygridError(f"a cost table is like 1=wall,2=5, but it has {quote(entry)}")
        entries.append((place, key, cost))
    return _with_numbers(entries, Numerals(comma_is_decimal=separator == ";", row_name="in entry"))


def from_file(path: Path) -> list[tuple[str, object]]:
    """A JSON object, or a key and a cost on each line."""
    with naming(path), expecting("cost table"):
        if not path.is_file():
            raise WaygridError("no such file; a cost table is a file, or is like 1=wall,2=5")
        if path.stat().st_size > _MAX_BYTES:
            raise WaygridError(f"a cost table has at most {_MAX_BYTES:,} bytes")
        if path.suffix.lower() == ".json":
            return list(json.loads(read_text(path)).items())
        return _rows([line for line in read_lines(path) if not _COMMENT.match(line[1])])


def _rows(lines: list[tuple[int, str]]) -> list[tuple[str, object]]:
    """With more than two columns, or the cost first, a heading has to say which is which."""
    separator, rows = sheet.split(lines, lambda text: _cost(text) is not None, "=;\t|:, ")
    entries: list[tuple[int, str, str]] = []
    columns, width = None, 2
    for line, row in rows:
        fields = [field.strip("'") for field in row]
        key, cost = (fields[i] if i < len(fields) else "" for i in columns or (0, 1))
        if key and _cost(cost) is not None and not _overflows(fields, columns, width):
            entries.append((line, key, cost))
        elif not entries and (found := _columns([name.lower() for name in fields])):
            columns, width = found, len(fields)
        elif any(row) and (entries or columns or key.isdigit() or (cost and not any(row[2:]))):
            shown = f"{quote(separator.join(row))}; a heading calls them 'value' and 'cost'"
            raise WaygridError(f"line {line} should be a value and its cost, not {shown}")
    if not entries:
        raise WaygridError("no line has a value and its cost, as in 'water, 5'")
    return _with_numbers(entries, Numerals(comma_is_decimal=separator == ";"))


def _overflows(fields: list[str], columns: tuple[int, int] | None, width: int) -> bool:
    """Whether a row has more fields than it should, as where a comma splits 1,200 or 2,5."""
    if columns is None:
        return any(fields[width:])
    # A remark may have commas of its own.
    return any(fields[width:]) and any(fields[i + 1][:1].isdigit() for i in columns)


def _with_numbers(
    entries: list[tuple[int, str, str]], numerals: Numerals
) -> list[tuple[str, object]]:
    """Read the numbers of each line's key and cost, which all have one decimal mark."""
    read: list[tuple[str, object]] = []
    for line, key, cost in entries:
        numbers, words = numerals.row(line, [key.strip(), cost.strip()])
        read.append((words.get(0, key.replace(",", ".")), words.get(1, float(numbers[1]))))
    numerals.check()
    return read


def _columns(names: list[str]) -> tuple[int, int] | None:
    """Those of the key and of the cost, if this is a row of headings."""
    costs = [i for word in _COST_COLUMNS for i, name in enumerate(names) if name == word]
    costs += [i for i, name in enumerate(names) if {*re.findall("[a-z]+", name)} & {*_COST_COLUMNS}]
    keys = [names.index(name) for name in _KEY_COLUMNS if name in names]
    keys += [i for i, name in enumerate(names) if name and i not in costs[:1]]
    return (keys[0], costs[0]) if keys and costs else None


def _cost(text: str, read: Callable[[str], float | None] = number) -> float | None:
    return WALL if text.strip().lower() == "wall" else read(text)
