"""Reads a file as text or lines, and turns whatever goes wrong into an error that names it."""

import csv
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from .._inputs.costs import MAX_CELLS
from ..errors import WaygridError, quote

# A byte for each cell of the largest map, and room for line ends.
MAX_TEXT_BYTES = MAX_CELLS + (1 << 20)
HEADER_BYTES = 1 << 16  # enough for what a file says before its cells
_SPARE_LINES = 1 << 16  # for titles, headers and legends
_MALFORMED = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError, RecursionError)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the path in front of any error from the block, and report OS errors as our own."""
    try:
        yield
    except WaygridError as error:
        raise type(error)(f"{path}: {error}") from None
    except OSError as error:
        raise WaygridError(f"{path}: {error.strerror or error}") from error


@contextmanager
def expecting(kind: str, *faults: type[Exception]) -> Iterator[None]:
    """Report a file whose parts are missing or of the wrong type, wherever that shows."""
    faults += (*_MALFORMED, csv.Error)
    try:
        yield
    except WaygridError:
        raise
    except KeyError as error:
        raise WaygridError(f"not a whole {kind}: it lacks {quote(error.args[0])}") from error
    except faults as error:
        reason = " ".join(str(error.__cause__ or error).split())[:200]
        raise WaygridError(f"not a valid {kind}, or cut short: {reason}") from error


def read_text(path: Path, first_bytes: int = -1) -> str:
    """The file, or its first bytes, decoded as UTF-8, UTF-16 or UTF-32."""
    size = path.stat().st_size
    if first_bytes < 0 and size > MAX_TEXT_BYTES:
        raise WaygridError(f"the file has {size:,} bytes, too many for a map of 2^30 cells")
    with path.open("rb") as file:
        data = file.read(first_bytes)
    return data.decode(json.detect_encoding(data), errors="replace")


def read_lines(
    path: Path, first_bytes: int = -1, max_rows: int = MAX_CELLS
) -> list[tuple[int, str]]:
    """The lines that are not blank, each with its number. There is at least one."""
    text = read_text(path, first_bytes)
    numbered = enumerate(io.StringIO(text, newline=None), 1)
    kept = ((number, line.rstrip("\n")) for number, line in numbered if not line.isspace())
    lines = list(islice(kept, min(max_rows, MAX_CELLS) + _SPARE_LINES))
    if not lines:
        raise WaygridError("the file is empty")
    if next(kept, None):
        raise WaygridError(f"the map is too large: the limit is {max_rows} x {max_rows}")
    return lines
