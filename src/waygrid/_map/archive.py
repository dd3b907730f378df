"""Writes and reads `.waygrid` files, which keep all of a grid. docs/files.md gives the format."""

import gzip
import json
import math
import os
import re
import zlib
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from .._inputs.cells import AnyCell
from .._inputs.costs import as_size
from .._inputs.volume import as_spacing
from .._support.atomic import replacing
from .._world.axes import Axes
from ..errors import WaygridError
from ..moves import Moves, Walk
from ..placement import Placement
from .parts import GridParts

SUFFIX = ".waygrid"
# A map is written in the earliest version that holds it, so that older releases can open it.
_PLAIN, _WITH_HEIGHTS, _VOLUME = 1, 2, 3
VERSION = _VOLUME

_ONLY_FLAT = ("elevation", "placement", "unknown", "occupancy", "axes")
_MAX_HEADER = 1 << 28
_PORTION = 1 << 20
# Lists of distinct cells compress by 20 times at most, and padding by up to 1,000. A header that
# grows faster than this as it is decompressed is refused before it takes memory.
_MAX_EXPANSION = 48


def write(path: str | os.PathLike[str], parts: GridParts, question: Any = None) -> None:
    """`question` holds the goals and options of a recorded plan."""
    state, (height, width) = parts.stored(), parts.costs.shape[-2:]
    header = {
        "width": width,
        "height": height,
        "moves": asdict(state["moves"]),
        "start": state["start"],
        "goal": state["goal"],
        "links": [[*a, *b, cost] for (a, b), cost in state["links"].items()],
        "blocks": [[*a, *b] for a, b in sorted(state["blocks"])],
        "placement": state["placement"] and asdict(state["placement"]),
        "real_walls": state["real_walls"],
        "question": question,
    }
    header |= {key: state[key] for key in ("unknown", "occupancy") if state[key] is not None}
    if parts.axes is not None:
        header["axes"] = parts.axes.as_json()
    arrays, version = [state["costs"]], _PLAIN
    if parts.spacing is not None:
        header |= {"depth": len(parts.costs), "spacing": parts.spacing}
        version = _VOLUME
    if (elevation := parts.elevation) is not None:
        header["elevation"] = {"slope": elevation.slope, "max_grade": elevation.max_grade}
        arrays += [array for array in (elevation.heights, elevation.factors) if array is not None]
        version = _WITH_HEIGHTS
    line = json.dumps(header, allow_nan=False, separators=(",", ":")).encode()
    if len(line) >= _MAX_HEADER:
        raise WaygridError(f"the links and blocks take {len(line):,} bytes, and the limit is 2^28")
    with replacing(path) as draft:
        if draft.suffix.lower() != SUFFIX:
            raise WaygridError(f"{path}: a saved grid's name must end in {SUFFIX}")
        with draft.open("wb") as file, gzip.GzipFile("", "wb", 2, file, mtime=0) as packed:
            packed.write(b"waygrid %d\n%s\n" % (version, line))
            for array in arrays:
                packed.write(np.ascontiguousarray(array, "<f8").data)


def read(path: Path, max_side: int, check_volume: Callable[[int, int, Any], object]) -> GridParts:
    """Read a saved grid, and refuse one that is wider or taller than `max_side`.

    `check_volume` is given a volume's width, height and depth before its cells are read.
    """
    try:
        with path.open("rb") as packed, gzip.open(packed) as file:
            _check_version(file.readline(64))
            limit = min(max(max_side**2, 1 << 24), _MAX_HEADER)  # a small map has few links
            header = json.loads(_header_line(file, packed, limit))
            width, height = as_size(header["width"], header["height"], max_side)
            shape, spacing = _shape(header), None
            if "depth" in header:
                check_volume(width, height, header["depth"])
                spacing = as_spacing(header["spacing"])
            moves, elevation = _moves(header["moves"]), header.get("elevation")
            # The costs may be followed by heights, and those by a factor for each direction.
            count = 1 if elevation is None else 2 + (0 if elevation["slope"] else moves.count)
            data = bytearray()  # it grows with what is really there, not with what is claimed
            while len(data) <= 8 * count * math.prod(shape) and (portion := file.read(_PORTION)):
                data += portion
        arrays = np.frombuffer(data, "<f8").reshape(count, *shape)
        if elevation is not None:
            elevation |= {"heights": arrays[1], "factors": arrays[2:] if count > 2 else None}
        axes = len(shape)
        stored = {
            "costs": arrays[0],
            "moves": moves,
            "elevation": elevation,
            "start": header["start"],
            "goal": header["goal"],
            "links": {_pair(ends, axes): cost for *ends, cost in header["links"]},
            "blocks": {_pair(ends, axes) for ends in header["blocks"]},
            "placement": header["placement"] and Placement(**header["placement"]),
            "real_walls": header.get("real_walls"),
            "unknown": header.get("unknown"),
            "occupancy": header.get("occupancy"),
            "axes": Axes.from_json(header["axes"], (height, width)) if "axes" in header else None,
            "spacing": spacing,
        }
        if spacing and any(stored[key] is not None for key in _ONLY_FLAT):
            raise WaygridError("the file is damaged: a 3D map has a part that only flat ones have")
        dict(header["question"] or {})  # so that `question_in` cannot fail
        return GridParts.from_stored(stored)
    except WaygridError:
        raise
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise WaygridError(f"the file is damaged, or is not a saved grid: {error}") from None
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        raise WaygridError("the file is damaged: its header does not describe its cells") from None


def question_in(path: Path) -> dict[str, Any]:
    """The goals and options of a recorded plan, from a file that `read` has accepted."""
    with gzip.open(path) as file:
        file.readline()
        header = json.loads(file.readline())
    question = dict(header["question"] or {})
    if "penalty" in question:
        try:
            question["penalty"] = _penalty(question["penalty"], _shape(header))
        except (ValueError, TypeError, LookupError, OverflowError):
            raise WaygridError(f"{path}: the file is damaged: its penalty cannot be read") from None
    return question


def _shape(header: dict[str, Any]) -> tuple[int, ...]:
    return tuple(int(header[side]) for side in ("depth", "height", "width") if side in header)


def _moves(fields: dict[str, Any]) -> Moves:
    if dict(fields).get("kind") == "walking":
        return Walk(*(fields[name] for name in ("count", "height", "climb", "drop")))
    return Moves(**fields)


def _pair(numbers: list[int], axes: int) -> tuple[AnyCell, AnyCell]:
    """The two cells of a link or a block."""
    return tuple(numbers[:axes]), tuple(numbers[axes:])


def _penalty(stored: Any, shape: tuple[int, ...]) -> Any:
    """Return a recorded penalty in the form in which it was given."""
    pairs = zip(stored["cells"], stored["extras"], strict=True)
    by_cell = {tuple(cell): np.inf if extra is None else extra for cell, extra in pairs}
    if not stored["is_array"]:
        return by_cell
    array = np.zeros(shape)
    for cell, extra in by_cell.items():
        array.flat[np.ravel_multi_index(cell[::-1], shape)] = extra
    return array


def _header_line(file: gzip.GzipFile, packed: BinaryIO, limit: int) -> bytearray:
    """Decompress the line of JSON a portion at a time. `packed` is the file under `file`."""
    line = bytearray()
    while not line.endswith(b"\n") and (portion := file.readline(_PORTION)):
        line += portion
        if len(line) >= limit:
            raise WaygridError(f"its links and blocks take more than {limit:,} bytes")
        if len(line) > _PORTION + _MAX_EXPANSION * packed.tell():
            raise WaygridError("the file is damaged: its header is padded")
    return line


def _check_version(line: bytes) -> None:
    found = re.fullmatch(rb"waygrid ([1-9]\d*)\n", line)
    if not found:
        raise WaygridError("this is not a saved grid" if line else "the file is empty")
    if int(found[1]) > VERSION:
        raise WaygridError(
            f"the file has format version {int(found[1])}, and this waygrid reads up to "
            f"{VERSION}: upgrade waygrid"
        )
