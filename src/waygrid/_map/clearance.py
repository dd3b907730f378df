"""Makes the map for a walker that is larger than a point: its configuration space.

Each cell at which the walker would overlap a wall becomes a wall, so a search for a point on the
new map finds a route for the whole walker on the old one.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs.cells import Cell, cell_at
from .._inputs.costs import MAX_CELLS, WALL, Costs
from .._inputs.scalars import count, finite_amount
from .._inputs.volume import Spacing
from .._world.coordinates import cell_sides, is_in_metres, is_too_small
from ..errors import WaygridError, quote
from ..moves import Moves, Offset, is_flat
from ..placement import Placement
from . import lattice
from .distances import squares_to
from .passages import Pair
from .windows import Span

# A disc that just touches a wall fits, even if rounding makes its radius a little too large.
_TOUCHING = 1e-12
# From a cell's centre to its side. No wall is nearer than this.
_HALF_A_CELL = 0.5
# By default, an exponential margin falls by e to this power, to 5%, before it ends.
_DECAY_ACROSS_MARGIN = 3
# A volume is inflated a box at a time, to save memory. A box's side is at least this many voxels,
# and this many times the rule's reach, so that the overlaps at most double the work.
_BOX_SIDE = 96
_REACHES_PER_BOX = 8


class Square:
    """The rule (see derivation.py) of `Grid.for_size`. It needs flat moves."""

    grows_walls = True

    def __init__(self, moves: Moves, n: object) -> None:
        self.size = count(n, "the unit's size", least=1)
        if moves.layout:
            raise WaygridError(f"a square unit needs square cells, not {moves.kind}: use inflated")
        # Whether a step is barred depends on the cells under the unit at both ends of the step.
        reach = self.size - 1 + lattice.reach(moves)
        self.reach = reach, reach, 0

    def check_blocks(self) -> None:
        """A square unit can keep clear of blocks."""

    def apply(
        self, costs: Costs, blocks: set[Pair], moves: Moves, rows: Span
    ) -> tuple[Costs, Collection[Pair]]:
        costs, barred = _for_square(costs, moves, blocks, self.size)
        width = costs.shape[1]
        return costs, [(cell_at(a, width), cell_at(b, width)) for a, b in barred]


class Disc:
    """The rule of `inflated`: a cell is a wall if a disc at its centre would overlap one.

    For a flyer the disc is a ball.

    A window's edges count as the map's. That changes only cells within the rule's reach of them,
    which a live grid does not read.
    """

    grows_walls = True
    size = 1

    def __init__(
        self,
        moves: Moves,
        placement: Placement | None,
        height: int,
        spacing: Spacing | None,
        *,
        radius: float,
        margin: float,
        margin_cost: float,
        units: str | None,
        edge: str,
        falloff: str,
        decay: float | None,
    ) -> None:
        if moves.kind == "walking":
            raise WaygridError(
                f"inflated is for flying and for floors, not for {moves!r}: a walker stands on "
                "the walls that a ball would keep clear of. Its height says what room it needs"
            )
        radius, margin = finite_amount(radius, "radius"), finite_amount(margin, "margin")
        self._radius, self._margin = radius, margin
        self._margin_cost = finite_amount(margin_cost, "margin_cost")
        self._decay = _decay_for(falloff, decay, margin)
        if not isinstance(edge, str) or edge not in ("wall", "open"):
            raise WaygridError(f"edge must be 'wall' or 'open', not {quote(edge)}")
        self._has_edge = edge == "wall"
        name, length = ("radius", radius) if radius else ("margin", margin)
        if units is None:
            if length and is_in_metres(placement):
                raise WaygridError(
                    f"this map is in metres, so a {name} of {length:g} could be metres or cells: "
                    'say units="world" to give it in metres, or units="cells"'
                )
        elif not isinstance(units, str) or units not in ("cells", "world"):
            raise WaygridError(f"units must be 'cells' or 'world', not {quote(units)}")
        self._aspect = self._scale = np.ones((1, 1))
        self._rise = 1.0  # a voxel's side along z, over that along y
        if spacing is not None and units != "cells":
            dx, dy, dz = spacing
            self._aspect, self._scale = np.full((1, 1), dx / dy), np.full((1, 1), dy)
            self._rise = dz / dy
        elif units == "world":
            self._aspect, self._scale = _cell_shape(moves, placement, height)
        elif placement is not None and is_too_small(radius, margin):
            raise WaygridError(
                f"a {name} of {length:g} cells reaches no wall, so it would change nothing: "
                f'say units="world" to give it in {_unit_name(placement)}'
            )

        down = (radius + margin) / float(self._scale.min())
        extents = down / float(self._aspect.min()), down
        if moves.layout:  # rows are over half a cell apart, and a corner is under a cell out
            extents = (2 * (down + 1),) * 2
        columns, rows, floors = (
            math.ceil(min(extent, MAX_CELLS)) + 1 for extent in (*extents, down / self._rise)
        )
        self._is_ball = not is_flat(moves)
        self.reach = columns, rows, floors if self._is_ball else 0

    def check_blocks(self) -> None:
        shortest = min(self._rise, 1) if self._is_ball else 1
        narrowest = (self._scale * np.minimum(self._aspect, shortest)).min()
        if self._radius + self._margin > _HALF_A_CELL * narrowest:
            raise WaygridError(
                "a block has no shape for an inflated grid to keep clear of: "
                "draw thin walls as cells"
            )

    def apply(
        self, costs: Costs, blocks: set[Pair], moves: Moves, rows: Span
    ) -> tuple[Costs, Collection[Pair]]:
        if costs.ndim == 2:
            return self._inflated(costs, moves, rows), blocks
        inflated = np.empty(costs.shape)
        for box in product(*map(_overlapping_spans, costs.shape, self.reach[::-1])):
            kept, read, kept_of_read = zip(*box, strict=True)
            inflated[kept] = self._inflated(costs[read], moves, rows)[kept_of_read]
        return inflated, blocks

    def _inflated(self, costs: Costs, moves: Moves, rows: Span) -> Costs:
        """The new costs, by distances along all the array's axes."""
        aspect, scale = (
            by_row if len(by_row) == 1 else by_row[rows.lines()]
            for by_row in (self._aspect, self._scale)
        )
        # A line of wall goes round the map, or two, so that shifted lines keep their side.
        lines = self._has_edge * (2 if moves.layout else 1)
        on_map: tuple[slice, ...] = ()
        for axis, size in zip("zyx"[-costs.ndim :], costs.shape, strict=True):
            on_map += (slice(0, size) if axis in moves.wrap else slice(lines, lines + size),)
        is_wall = np.ones([span.start + span.stop for span in on_map], np.bool_)
        is_wall[on_map] = costs == WALL
        if len(aspect) > 1:
            aspect = np.pad(aspect, ((on_map[0].start,) * 2, (0, 0)), mode="edge")
        if moves.layout:  # a wall counts as the circle through its corners
            to_corner = 3**-0.5 if moves.kind == "hex" else 2**-0.5
            clear = np.maximum(np.sqrt(squares_to(is_wall, moves)) - to_corner, _HALF_A_CELL)
        else:
            sides = 1, 1, self._rise
            clear = np.sqrt(squares_to(is_wall, moves, to_edge=True, aspect=aspect, sides=sides))
        clear = clear[on_map]
        clear *= scale
        if self._margin:
            costs = costs + self._margin_cost * self._share_of_margin_cost(clear)
        return np.where(clear < self._radius * (1 - _TOUCHING), WALL, costs)

    def _share_of_margin_cost(self, clear: Costs) -> Costs:
        gap = np.maximum(clear - self._radius, 0)  # between the disc and the nearest wall
        if self._decay is None:
            return np.maximum(1 - gap / self._margin, 0)
        in_margin = clear <= (self._radius + self._margin) * (1 + _TOUCHING)
        return np.where(in_margin, np.exp(-self._decay * np.minimum(gap, self._margin)), 0)


def _overlapping_spans(size: int, reach: int) -> Iterator[tuple[slice, slice, slice]]:
    """Cut an axis into parts. Yields each, what is within reach of it, and where it lies there."""
    side = max(_BOX_SIDE, _REACHES_PER_BOX * reach)
    for start in range(0, size, side):
        first, stop = max(start - reach, 0), start + side
        yield slice(start, stop), slice(first, stop + reach), slice(start - first, stop - first)


def _decay_for(falloff: object, decay: object, margin: float) -> float | None:
    """The rate of an exponential falloff, or None for a linear one."""
    if not isinstance(falloff, str) or falloff not in ("linear", "exponential"):
        raise WaygridError(f"falloff must be 'linear' or 'exponential', not {quote(falloff)}")
    if falloff == "linear":
        if decay is not None:
            raise WaygridError("decay is the rate of an exponential falloff: ask for that too")
        return None
    if not margin:
        raise WaygridError("an exponential falloff needs a margin to fall across: give one")
    return _DECAY_ACROSS_MARGIN / margin if decay is None else finite_amount(decay, "decay")


def _for_square(
    costs: Costs, moves: Moves, blocks: set[Pair], n: int
) -> tuple[Costs, list[tuple[int, int]]]:
    """The costs, and the blocks as cell indices, for a unit of n x n cells.

    Each cell stands for the n x n cells of which it is the top left, and costs the most that any
    of them does.
    """
    if n > min(costs.shape):
        return np.full(costs.shape, WALL), []
    costs = _most_under(costs, n, n, moves, WALL)
    height, width = costs.shape

    def wrapped(x: int, y: int) -> Offset:
        return x % width if "x" in moves.wrap else x, y % height if "y" in moves.wrap else y

    def covers(cells: list[Cell], columns: int, rows: int) -> NDArray[np.bool_]:
        mask = np.zeros(costs.shape, np.bool_)
        mask[tuple(np.transpose(cells)[::-1])] = True
        return _most_under(mask, columns, rows, moves, False)

    steps = [*lattice.touching_steps(moves), *(step[:2] for step in lattice.steps(moves))]
    either_way = {wrapped(sign * dx, sign * dy) for dx, dy in steps for sign in (1, -1)}
    barred: list[tuple[int, int]] = []
    starts_of: dict[Offset, list[Cell]] = defaultdict(list)
    thin_walls: dict[Offset, list[Cell]] = defaultdict(list)
    for (x, y), (u, v) in blocks:
        if (step := wrapped(u - x, v - y)) in either_way:
            starts_of[step].append((x, y))
        else:  # it bars a link, and links keep their cells
            barred.append((y * width + x, v * width + u))
        if min(step) == 0 and 0 < max(step) < n and ((u, v), (x, y)) in blocks:
            thin_walls[step].append((x, y))

    # A unit cannot stand astride a thin wall, with a part of it on each side.
    for (dx, dy), cells in thin_walls.items():
        costs = np.where(covers(cells, n - dx, n - dy), WALL, costs)

    # A unit's step is barred if the same step is barred for any cell under it.
    for (dx, dy), cells in starts_of.items():
        rows, columns = np.nonzero(covers(cells, n, n))
        to_columns, to_rows = np.array(wrapped(columns + dx, rows + dy))  # type: ignore[arg-type]
        on_map = (to_columns >= 0) & (to_rows >= 0)
        starts, ends = (rows * width + columns)[on_map], (to_rows * width + to_columns)[on_map]
        # No step passes between two walls.
        matters = np.minimum(costs.flat[starts], costs.flat[ends]) < WALL
        barred += zip(starts[matters].tolist(), ends[matters].tolist(), strict=True)
    return costs, barred


def _most_under(
    values: NDArray[Any], columns: int, rows: int, moves: Moves, off_map: float
) -> NDArray[Any]:
    """The largest value in each rectangle of some size, by the rectangle's top left cell."""
    for axis, size in ("x", columns), ("y", rows):
        covered = 1
        while covered < size:  # each round doubles the span
            shift = min(covered, size - covered)
            beyond = np.concatenate((values[:, shift:], values[:, :shift]), axis=1)
            if axis not in moves.wrap:
                beyond[:, -shift:] = off_map
            values, covered = np.maximum(values, beyond, out=beyond), covered + shift
        values = values.T
    return values


def _unit_name(placement: Placement) -> str:
    return placement.units if placement.surface == "cells" else "metres"


def _cell_shape(moves: Moves, placement: Placement | None, height: int) -> tuple[Costs, Costs]:
    """A cell's width over its height, and its height in the world: for each row, or for all.

    Cells that are not rectangles count as the largest regular ones that are no wider in any
    direction, so that no wall ends up too near.
    """
    if placement is None:
        raise WaygridError(
            'this map has no world coordinates, so units="world" does not apply: give cells'
        )
    a, b, _, d, e, _ = placement.transform
    sides = np.hypot([[a, b]], [[d, e]])
    cosine = abs(a * b + d * e) / sides.prod()  # of the angle between rows and columns
    on_the_ground = cell_sides(placement, height)
    sides = (sides if on_the_ground is None else on_the_ground) * np.sqrt(1 - cosine)
    if moves.layout:
        regular = np.sqrt(lattice.squared_sides(moves)) * np.where(lattice.doubled(moves), 2, 1)
        return np.ones((1, 1)), (sides / regular).min(axis=1, keepdims=True)
    return sides[:, :1] / sides[:, 1:], sides[:, 1:]
