"""Reads the arguments of a field into a query: its sources, and the options that move them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core.map.cell_set import CellSet, read_cell
from .._core.map.overlay import Overlay
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._inputs.cell_sets import NO_CELLS, Indices, as_indices, by_cell, members, starting_costs
from .._inputs.cells import by_index, cell_in, is_dict, shape_of
from .._inputs.costs import numbers
from .._inputs.options import checked_options
from .._map.editing import are_open
from .._map.real_walls import RealWalls
from ..errors import WaygridError
from .overlays import Marks, freed_at, pop_marks, read_marks
from .query import read_rounds, read_within, ring_round
from .snapping import Snapper
from .tree import field_query


class Seeds(NamedTuple):
    """The cells from which a field spreads."""

    cells: Indices
    costs: NDArray[np.float64] | None
    owners: NDArray[np.intp] | None = None  # the source that each stands for, if not itself

    def match(self, other: "Seeds") -> bool:
        """Return whether one request has given the same seeds twice."""
        return self.cells is other.cells or (
            np.array_equal(self.cells, other.cells) and np.array_equal(self.owners, other.owners)  # type: ignore[arg-type]
        )


class FieldRequest(NamedTuple):
    """A field's arguments once they have been read. They hold for any map of the same size, and
    the caller cannot change them."""

    sources: Seeds
    inward: bool
    numbers: dict[str, Any]  # the options that are not about cells
    marks: Marks | None

    def stored(self) -> tuple[Any, ...]:
        """Return it in plain types, for a pickle."""
        return tuple(self.sources), self.inward, self.numbers, self.marks and self.marks.stored()

    @classmethod
    def from_stored(cls, terrain: Terrain, stored: tuple[Any, ...]) -> "FieldRequest":
        sources, inward, options, marks = stored
        return cls(Seeds(*sources), inward, options, marks and Marks.from_stored(terrain, marks))


def read_request(
    terrain: Terrain, given: Any, inward: bool, options: Mapping[str, Any]
) -> FieldRequest:
    """Read and check the arguments of `field_from` or `field_to`."""
    rest, marks = checked_options(options, "a field"), None
    sources = read_sources(terrain, given, "goal" if inward else "start")
    if "points_per_round" in rest and sources.costs is not None:
        raise WaygridError(
            "with points_per_round a field counts rounds from 0, so it cannot take starting "
            "costs: give cells or a mask, and points_left"
        )
    if "avoid" in rest or "stop_at" in rest or "penalty" in rest:
        # With a range, a source is only a target, and may be one of the cells to avoid.
        has_range = "within" in rest and rest["within"] not in (0, (0, 0))
        # An array makes nearly every cell a source, so to exempt those would leave no marks.
        is_array = _is_array_of_costs(terrain, given)
        starts = CellSet(terrain, NO_CELLS if has_range or is_array else _plainly(sources))
        marks = read_marks(terrain, starts, *pop_marks(rest))
        if is_array and marks is not None and marks.dead_ends is not None:
            _refuse_sources_among(marks.dead_ends, sources, terrain)
    return FieldRequest(sources, inward, rest, marks)


def read_sources(terrain: Terrain, sources: Any, role: str) -> Seeds:
    """Read one cell, several, a mask, `{cell: starting cost}` or an array of starting costs."""
    if (cell := read_cell(terrain, sources)) is not None:
        return Seeds(np.array([cell], np.uint32), None)
    if callable(sources):
        raise WaygridError(f"a field needs its {role}s: give cells or a mask, not a function")
    if is_dict(sources):
        return Seeds(*by_cell(list(sources), starting_costs(sources), terrain, role))
    if _is_array_of_costs(terrain, sources):
        return _from_array(terrain, sources)
    is_table = isinstance(sources, np.ndarray) and sources.shape == shape_of(terrain)
    if is_table and sources.dtype.kind in "iu" and sources.shape[1:] != (2,):  # not n x 2 cells
        raise WaygridError(
            f"an array of {sources.dtype} does not say which cells are {role}s: give a boolean "
            "mask, or starting costs as floats with infinity at the other cells"
        )
    return Seeds(as_indices(sources, terrain, role), None)


def query_for(
    terrain: Terrain, request: FieldRequest, real_walls: RealWalls | None
) -> tuple[Query, Seeds]:
    """Return the query for a field on this terrain, and its seeds."""
    sources, inward, options, marks = request
    query, seeds = field_query(terrain, _plainly(sources), inward), sources
    query.max_cost, query.snap = options.get("max_cost", np.inf), options.get("snap", 0)
    if "points_per_round" in options:
        query.rounds = read_rounds(dict(options))
    if "within" in options:
        read_within(query, terrain, options["within"])
    if marks is not None:
        query.overlay = Overlay(terrain, *marks)
    if query.within or query.snap:
        seeds = _moved(terrain, sources, query, real_walls)
        query.overlay = freed_at(terrain, query.overlay, CellSet(terrain, seeds.cells))
        query.start = seeds.cells
    query.start_costs = seeds.costs
    return query, seeds


def blocked_sources(terrain: Terrain, sources: Seeds, seeds: Seeds) -> Indices:
    """Return the sources for which the field has no open cell to spread from."""
    if seeds is sources and len(seeds.cells) == 1:  # the usual case, without NumPy's overhead
        return NO_CELLS if terrain.is_open(seeds.cells.item()) else seeds.cells
    is_open = are_open(terrain, seeds.cells)
    if seeds.owners is not None:
        is_open = np.bincount(seeds.owners[is_open], minlength=len(sources.cells)) > 0
    blocked: Indices = sources.cells[~is_open]
    return blocked


def _is_array_of_costs(terrain: Terrain, sources: Any) -> bool:
    is_floats = isinstance(sources, np.ndarray) and sources.dtype.kind == "f"
    return is_floats and sources.shape == shape_of(terrain)


def _refuse_sources_among(dead_ends: CellSet, sources: Seeds, terrain: Terrain) -> None:
    """A search goes on from each source, so other routes would pass through it too."""
    if len(both := np.intersect1d(members(dead_ends), sources.cells, assume_unique=True)):
        raise WaygridError(
            f"{cell_in(terrain, int(both[0]))} has a starting cost and is in stop_at, so routes "
            "could pass through it: make its starting cost infinity"
        )


def _plainly(sources: Seeds) -> int | Indices:
    """One cell as an int, which the core reads faster than an array."""
    cells = sources.cells
    return cells.item() if len(cells) == 1 and sources.costs is None else cells


def _moved(terrain: Terrain, sources: Seeds, rules: Query, real_walls: RealWalls | None) -> Seeds:
    """Replace each source by the open cells `within` its range or, failing those, by the cells to
    which it snaps. `rules` has those options, and the cells to avoid."""
    snapper, groups = Snapper(terrain, rules, real_walls), []
    for source in sources.cells.tolist():
        cells = NO_CELLS
        if rules.within:
            ring = ring_round(terrain, CellSet(terrain, source), rules.at_least, rules.within)
            cells = members(rules.open_cells(terrain, ring))
        if not len(cells) and not rules.at_least:
            cells = np.array(snapper.stand_ins(source), np.uint32)
        groups.append(cells)
    owners = np.repeat(np.arange(len(groups)), [len(cells) for cells in groups])
    costs = None if sources.costs is None else sources.costs[owners]
    return Seeds(np.concatenate([NO_CELLS, *groups]), costs, owners)


def _from_array(terrain: Terrain, sources: NDArray[np.floating]) -> Seeds:
    """Infinity of either sign is no source, so that a field's costs can be scaled by -1."""
    array, missing = numbers(sources, "starting costs")
    is_source = np.isfinite(array) if missing is None else np.isfinite(array) & ~missing
    costs = array[is_source].astype(np.float64, copy=False)
    return Seeds(np.flatnonzero(by_index(terrain, is_source)).astype(np.uint32), costs)
