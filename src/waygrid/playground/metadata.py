"""A map's metadata as JSON: its moves, placement, slope rule, links and blocks, but no arrays.

The page owns its map, so these have to make the trip in both directions with nothing lost.
"""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .. import Grid, Moves, Placement, WaygridError
from .._grid_access import Passages, elevation_of, passages, replace_passages
from . import wire

MAX_PASSAGES = 250_000

_Record = TypeVar("_Record")


def check_passages(count: int, kind: str) -> None:
    """Refuse more portals (links) or thin walls (blocks) than the page can hold."""
    if count > MAX_PASSAGES:
        raise WaygridError(
            f"the map has {count:,} {kind}, counting each way, "
            f"and the playground's limit is {MAX_PASSAGES:,}"
        )


def describe(grid: Grid) -> wire.Fields:
    """The grid's metadata, for the page."""
    links, blocks = passages(grid, None, links=True), passages(grid, None, links=False)
    check_passages(len(links), "portals")
    check_passages(len(blocks), "thin walls")
    return {
        "moves": asdict(grid.moves),
        "placement": grid.placement and asdict(grid.placement),
        "elevation": _slope_rule(grid),
        "links": [(*pair, links[pair]) for pair in sorted(links)],
        "blocks": sorted(blocks),
    }


def _slope_rule(grid: Grid) -> wire.Fields | None:
    """`cellSize` is in metres, and is only for shading the hills."""
    if (elevation := elevation_of(grid)) is None:
        return None
    if elevation.slope is None:
        raise WaygridError("the playground takes only the named slope rules, not a function")
    placement = grid.placement
    sides = placement.ground_lengths([(1, 0), (0, 1)], grid.height) if placement else None
    size = 1.0 if sides is None else float(np.mean(sides))
    return {"slope": elevation.slope, "maxGrade": elevation.max_grade, "cellSize": size}


def slopes_of(grid: Grid) -> dict[str, Any] | None:
    """The arguments with which `Grid.from_elevation` would give a grid the same slopes."""
    if (elevation := elevation_of(grid)) is None:
        return None
    return {"heights": grid.heights, "slope": elevation.slope, "max_grade": elevation.max_grade}


def read_grid(deflated: bytes, size: wire.Size, fields: wire.Fields) -> Grid:
    """A grid from its costs, which any heights follow, and metadata as `describe` gives it."""
    placement, rule, slopes = fields.get("placement"), fields.get("elevation"), None
    costs, *heights = wire.read_layers(size, deflated, 1 if rule is None else 2)
    if heights:
        if not isinstance(rule, dict):
            raise WaygridError("elevation must have a slope and a maxGrade")
        slope, max_grade = rule.get("slope"), rule.get("maxGrade")
        slopes = {"heights": heights[0], "slope": slope, "max_grade": max_grade}
    barred = wire.read_rows(fields, "blocks", "from", "to")
    check_passages(len(barred), "thin walls")
    placement = None if placement is None else _record(Placement, placement, "placement")
    links, blocks = read_links(fields, size), {_pair(a, b, size): 0.0 for a, b in barred}
    return _assemble(costs, read_moves(fields), placement, slopes, links, blocks)


def remade(grid: Grid, **changes: Any) -> Grid:
    """A new grid like this one, but for some of the arguments of `_assemble`."""
    parts: dict[str, Any] = {"costs": grid.costs, "moves": grid.moves, "placement": grid.placement}
    links, blocks = passages(grid, None, links=True), passages(grid, None, links=False)
    parts |= {"slopes": slopes_of(grid), "links": links, "blocks": blocks}
    return _assemble(**parts | changes)


def _assemble(
    costs: ArrayLike,
    moves: Moves,
    placement: Placement | None,
    slopes: dict[str, Any] | None,
    links: Passages,
    blocks: Passages,
) -> Grid:
    """A block is kept even if these moves lack the step that it bars, as others may have it."""
    if slopes is None:
        grid = Grid.from_costs(costs, moves=moves, placement=placement)
    else:
        grid = Grid.from_elevation(friction=costs, moves=moves, placement=placement, **slopes)
    for are_links, wanted in (True, links), (False, blocks):
        replace_passages(grid, np.empty(0, np.uint32), wanted, links=are_links)
    return grid


def read_moves(fields: wire.Fields) -> Moves:
    return _record(Moves, fields.get("moves", {}), "moves")


def read_links(fields: wire.Fields, size: Grid | wire.Size) -> Passages:
    links = wire.read_rows(fields, "links", "from", "to", "cost")
    check_passages(len(links), "portals")
    return {_pair(a, b, size): wire.read_amount(cost, "a portal's cost") for a, b, cost in links}


def _pair(a: Any, b: Any, size: Grid | wire.Size) -> tuple[int, int]:
    if (cell := wire.read_cell(a, size)) == wire.read_cell(b, size):
        raise WaygridError(f"a portal or thin wall needs two cells, not {cell} twice")
    return a, b


def _record(kind: Callable[..., _Record], fields: Any, name: str) -> _Record:
    try:
        return kind(**fields)
    except (TypeError, LookupError):
        raise WaygridError(f"{name} must have the fields of a wg.{name.title()}") from None
