"""Reads and edits a map's costs through `grid[...]`, for cells, slices, masks and geometries."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .._core.map import queries
from .._core.map.cell_set import read_cell
from .._core.map.editor import Editor
from .._core.map.terrain import Terrain
from .._inputs import costs
from .._inputs.cell_sets import Indices, as_indices, is_geometry
from .._inputs.cells import (
    as_cell,
    axes_in_words,
    cell_in,
    index_of,
    indices_of,
    refuse_geometry,
    shape_of,
)
from ..errors import WaygridError, quote

if TYPE_CHECKING:
    from .windows import Box

_NO_CELLS = slice(0, 0), slice(0, 0)
_TILE = 128  # in cells: a geometry is written a square of this side at a time
_VOXEL_TILE = 16  # and so are the voxels of a mask, unless they fill a fair share of their box
_FAIR_SHARE = 1 / 32
_SURELY_A_FLOAT = 1e300  # a larger int may overflow one


Area = tuple[int, int, int, int, costs.Costs]  # the arguments of `set_area`


class Writer(Protocol):
    """An `Editor`, which makes each edit at once, or a `Draft`, which holds it back."""

    @property
    def terrain(self) -> Terrain: ...
    def set_cell(self, x: int, y: int, cost: float) -> None: ...
    def set_area(
        self, left: int, top: int, x_step: int, y_step: int, costs: costs.Costs
    ) -> None: ...
    def set_passage(
        self, is_link: bool, a: int, b: int, cost: float | None, both_ways: bool
    ) -> None: ...


def costs_of(terrain: Terrain) -> costs.Costs:
    """A read-only view, by row. It holds the terrain, so later edits go to a copy."""
    return np.asarray(terrain)


def shaped_costs(terrain: Terrain) -> costs.Costs:
    """The same view as `[y, x]`, or as `[z, y, x]`."""
    rows, volume = np.asarray(terrain), terrain._volume
    return rows if volume is None else volume.stacked(rows.ravel())


def are_open(terrain: Terrain, cells: Indices) -> NDArray[np.bool_]:
    """Return whether a route can enter each of some cells."""
    marks = np.empty(cells.size, np.uint8)
    queries.mark_open(terrain, cells.ravel(), marks)
    return marks.view(np.bool_).reshape(cells.shape)


def read(terrain: Terrain, key: Any) -> float | costs.Costs:
    """Return `grid[key]`: one cost, or a new array of them."""
    if (index := read_cell(terrain, key)) is not None:
        return terrain.cost_at(index)
    if type(key) is not tuple and (cells := _scattered(terrain, key)) is not None:
        return costs_of(terrain).take(cells)
    if not _has_slice(key):
        return terrain.cost_at(index_of(key, terrain))
    _spans(key, terrain)
    place = tuple(part if isinstance(part, slice) else int(part) for part in key[::-1])
    return np.array(shaped_costs(terrain)[place])


def write(editor: Writer, key: Any, value: Any) -> None:
    """Carry out `grid[key] = value`."""
    # No local name may hold the terrain here, or the edit would copy the whole map.
    is_plain = type(value) is float or (type(value) is int and value < _SURELY_A_FLOAT)
    if is_plain and value >= 0 and (index := read_cell(editor.terrain, key)) is not None:
        row, x = divmod(index, editor.terrain.width)  # the usual edit needs no more checks
        editor.set_cell(x, row, value)
        return
    if type(key) is not tuple and (cells := _scattered(editor.terrain, key)) is not None:
        _write_scattered(editor, cells, value, "geometry" if is_geometry(key) else "mask")
        return
    volume = editor.terrain._volume
    if _has_slice(key):
        spans = _spans(key, editor.terrain)
        shape = [len(span) for span, part in zip(spans, key, strict=True) if type(part) is slice]
    else:
        cell = as_cell(key, editor.terrain)
        x, row = cell if volume is None else (cell[0], cell[2] * volume.pitch + cell[1])
        if not isinstance(value, np.ndarray):
            editor.set_cell(x, row, costs.as_cost(value, f"cell {cell}"))
            return
        spans, shape = [range(at, at + 1) for at in cell], []

    area = _spread(value, tuple(shape[::-1]), spans, axes_in_words(editor.terrain))
    xs, ys = spans[:2]
    if xs.step < 0:
        xs, area = xs[::-1], area[..., ::-1]
    if ys.step < 0:
        ys, area = ys[::-1], area[..., ::-1, :]
    if not area.size:
        return
    steps = min(xs.step, xs[-1] + 1), min(ys.step, ys[-1] + 1)
    if volume is None:
        editor.set_area(xs[0], ys[0], *steps, area)
    else:
        tops = [z * volume.pitch + ys[0] for z in spans[2]]
        _write_areas(editor, [(xs[0], top, *steps, it) for top, it in zip(tops, area, strict=True)])


def _write_areas(editor: Writer, areas: list[Area]) -> None:
    """Write them as one edit, so that no reader sees a part of it."""
    if len(areas) > 1 and isinstance(editor, Editor):
        from .._core.map.commit import PendingEdit, commit

        pending = PendingEdit(editor)
        for area in areas:
            pending.set_area(*area)
        commit([pending])
    else:
        for area in areas:
            editor.set_area(*area)


def selection(terrain: Terrain, key: Any) -> tuple[Box, Any]:
    """A box round the cells that a key selects, and their index into an array of that box."""
    if type(key) is not tuple and (cells := _scattered(terrain, key)) is not None:
        return _box_round(*np.divmod(cells, terrain.width)) if len(cells) else (_NO_CELLS, ...)
    if not _has_slice(key):
        x, y = as_cell(key, terrain)
        return (slice(y, y + 1), slice(x, x + 1)), ...
    xs, ys = (span if span.step > 0 else span[::-1] for span in _spans(key, terrain))
    if not (xs and ys):
        return _NO_CELLS, ...
    box = slice(ys[0], ys[-1] + 1), slice(xs[0], xs[-1] + 1)
    return box, (slice(None, None, ys.step), slice(None, None, xs.step))


def _scattered(terrain: Terrain, key: Any) -> Indices | None:
    """The cells that a geometry or a mask selects, in reading order. None for any other key."""
    if is_geometry(key):
        from .._world.geometries import cells_marked  # which most programs never need
        from .._world.layers import layers_in

        refuse_geometry(terrain, key)
        return indices_of(cells_marked(terrain, layers_in(key), whole_outline=True), terrain.width)
    if isinstance(key, list) and key and isinstance(key[0], (list, np.ndarray)):
        key = costs.numbers(key, "mask's values")[0]
    elif getattr(key, "ndim", 0) not in (2, 3):
        return None
    mask = np.asanyarray(key)
    if mask.dtype != np.bool_:
        cell = "[x, y]" if terrain._volume is None else "[x, y, z]"
        raise WaygridError(
            f"a grid takes {cell}, slices or a boolean mask, not an array of {mask.dtype}"
        )
    return as_indices(mask, terrain, "edit")


def _write_scattered(editor: Writer, cells: Indices, value: Any, kind: str) -> None:
    """Rewrite the boxes round some cells."""
    (array, missing), width = _new_costs(value), editor.terrain.width
    if array.shape not in ((), (1,), cells.shape):
        raise WaygridError(
            f"the {kind} selects {len(cells):,} cells, so give one cost or that many in reading "
            f"order, not an array of shape {array.shape}"
        )
    if not len(cells):
        return
    new = costs.checked(array.ravel(), missing, lambda n: cell_in(editor.terrain, int(cells[n])))
    rows, columns = np.divmod(cells, width)
    tile = _TILE if kind == "geometry" else 0  # one box round a road could be the whole map
    if editor.terrain._volume is not None:  # and one round two floors has all the rows between
        tile = _VOXEL_TILE if len(cells) < _FAIR_SHARE * int(cells[-1] - cells[0]) else 0
    groups: list[Any] = [slice(None)]
    if tile:
        tiles = rows // tile * (width // tile + 1) + columns // tile
        order = tiles.argsort(kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1)
    areas: list[Area] = []
    for those in groups:
        box, selected = _box_round(rows[those], columns[those])
        area = costs_of(editor.terrain)[box].copy()
        area[selected] = new[those] if len(new) > 1 else new
        areas.append((box[1].start, box[0].start, 1, 1, area))
    _write_areas(editor, areas)


def _box_round(rows: Indices, columns: Indices) -> tuple[Box, Any]:
    """The least box round cells in reading order, and their index into an array of that box."""
    left, top = int(columns.min()), int(rows[0])
    box = slice(top, int(rows[-1]) + 1), slice(left, int(columns.max()) + 1)
    return box, (rows - top, columns - left)


def _new_costs(value: Any) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    array, missing = costs.numbers(value, "new costs")
    if array.dtype == np.bool_:
        raise WaygridError(f"a cost is a number or wg.WALL, not a boolean: {quote(value)}")
    return array, missing


def _has_slice(key: Any) -> bool:
    return type(key) is tuple and slice in map(type, key)


def _spans(key: tuple[Any, ...], terrain: Terrain) -> list[range]:
    """What a key with a slice selects along x, y and perhaps z."""
    sizes = shape_of(terrain)[::-1]
    if len(key) != len(sizes):
        as_cell(key, terrain)  # which says what a cell of this map is
    cell = as_cell([0 if type(part) is slice else part for part in key], terrain)
    return list(map(_span, key, cell, sizes))


def _span(part: Any, single: int, size: int) -> range:
    if type(part) is not slice:
        return range(single, single + 1)
    try:
        span = range(size)[part]
    except (TypeError, ValueError):
        raise WaygridError(
            f"a slice needs whole numbers and a step other than 0, not {quote(part)}"
        ) from None
    # grid[x - 1 : x + 2] at the left edge would otherwise select nothing, in silence.
    if not span and span.step > 0 and (part.start or 0) < 0 <= (part.stop or -1):
        raise WaygridError(f"the slice {part.start}:{part.stop} starts off the map: start it at 0")
    return span


def _spread(value: Any, shape: tuple[int, ...], spans: list[range], axes: str) -> costs.Costs:
    """The value spread over the selected cells, and checked."""
    array, missing = _new_costs(value)
    if array.size == 1 and missing is None:
        array = array.astype(np.float64)  # before it is spread, so that it takes no memory
    try:
        spread = np.broadcast_to(array, shape).reshape([len(span) for span in spans[::-1]])
    except ValueError:
        raise WaygridError(
            f"costs of shape {array.shape} do not fit the selected cells, "
            f"of shape {shape}: arrays are {axes}"
        ) from None
    if missing is not None:
        missing = np.broadcast_to(missing, shape).reshape(spread.shape)
    return costs.checked(
        spread, missing, lambda *at: tuple(map(range.__getitem__, spans, at[::-1]))
    )
