"""Reads the options that change the map for one query alone: `avoid`, `stop_at` and `penalty`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core.map.cell_set import CellSet, joined_bytes
from .._core.map.overlay import Overlay
from .._core.map.terrain import Terrain
from .._inputs.cell_sets import Indices, as_cell_set, by_cell, members
from .._inputs.cells import any_geometry, axes_in_words, by_index, shape_of
from .._inputs.costs import WALL, as_cost, checked, numbers
from .._inputs.scalars import real
from ..errors import WaygridError, quote
from ..route import NO_NOTES, Notes

# With penalties at more than one cell in this many, it is quicker to mark all the cells alike.
_CELLS_PER_PENALTY = 64


class Marks(NamedTuple):
    """The arguments of an `Overlay`. Unlike it, they hold for any map of the same size."""

    avoided: CellSet | None = None
    dead_ends: CellSet | None = None
    penalized: CellSet | None = None
    penalties: NDArray[np.float64] | None = None

    def overlay(self, terrain: Terrain) -> Overlay | None:
        has_any = self.avoided or self.dead_ends or self.penalties is not None
        return Overlay(terrain, *self) if has_any else None

    def without(self, terrain: Terrain, starts: CellSet) -> "Marks":
        """Return the marks for routes from these cells, which are not avoided or stopped at."""
        avoided, dead_ends = ((it and it.without(terrain, starts)) or None for it in self[:2])
        return Marks(avoided, dead_ends, self.penalized, self.penalties)

    def stored(self) -> list[Any]:
        """Return them in plain types, for a pickle."""
        return [members(it) if isinstance(it, CellSet) else it for it in self]

    @classmethod
    def from_stored(cls, terrain: Terrain, stored: list[Any]) -> "Marks":
        sets = [None if cells is None else CellSet(terrain, cells) for cells in stored[:3]]
        return cls._make([*sets, stored[3]])


def pop_marks(options: dict[str, Any]) -> tuple[Any, Any, Any]:
    """Take the options that mark cells out of the others, in the order that `read_marks` has."""
    return options.pop("avoid", None), options.pop("stop_at", None), options.pop("penalty", None)


def read_marks(
    terrain: Terrain, starts: CellSet, avoid: Any, stop_at: Any, penalty: Any
) -> Marks | None:
    """Read the cells to mark. A start is never avoided or stopped at, as it may well be in the
    list of all units, or beside an enemy."""
    avoided = dead_ends = penalized = penalties = None
    if avoid is not None:
        avoided = as_cell_set(avoid, terrain, "cell to avoid")
    if penalty is not None:
        penalized, penalties, barred = read_penalty(terrain, penalty)
        if len(barred):
            avoided = CellSet(terrain, np.concatenate([barred, members(avoided)]))
    if stop_at is not None:
        dead_ends = (
            as_cell_set(stop_at, terrain, "cell to stop at").without(terrain, starts) or None
        )
    if avoided is not None:
        avoided = avoided.without(terrain, starts) or None
    if avoided is None and dead_ends is None and penalties is None:
        return None
    return Marks(avoided, dead_ends, penalized, penalties)


def freed_at(terrain: Terrain, overlay: Overlay | None, starts: CellSet) -> Overlay | None:
    """Return the overlay for a search that sets out from these cells, so must not stop at them.
    They are stand-ins for a start, or the goals of a backward search, and may still be avoided."""
    if overlay is None or overlay.dead_ends is None:
        return overlay
    dead_ends = overlay.dead_ends.without(terrain, starts)
    return Overlay(terrain, overlay.avoided, dead_ends, overlay.penalized, overlay.penalties)


def notes_for(overlay: Overlay | Marks | None) -> Notes:
    """Return what smoothing needs to know: it keeps its lines out of all the marked cells."""
    if overlay is None:
        return NO_NOTES
    marked = joined_bytes(overlay.avoided, overlay.dead_ends, overlay.penalized)
    penalizes_all = overlay.penalized is None and overlay.penalties is not None
    return Notes((), (), marked, penalizes_all)


def read_penalty(
    terrain: Terrain, penalty: Any
) -> tuple[CellSet | None, NDArray[np.float64] | None, Indices]:
    """Return the cells (None for all of them), their penalties, and the cells whose penalty is
    infinite, which are walls."""
    if isinstance(penalty, Mapping):
        extras = np.array([_as_penalty(extra, place) for place, extra in penalty.items()])
        cells, extras = by_cell(list(penalty), extras, terrain, "penalized cell")
        order = cells.argsort()
        cells, extras = cells[order], extras[order]
        if any_geometry(penalty):  # where places overlap, their penalties add up
            cells, firsts = np.unique(cells, return_index=True)
            extras = np.add.reduceat(extras, firsts)
    else:
        extras = _penalty_array(terrain, penalty)
        if np.count_nonzero(extras) * _CELLS_PER_PENALTY > terrain.size:
            is_finite = extras < WALL
            return (
                None,
                np.where(is_finite, extras, 0),
                np.flatnonzero(~is_finite).astype(np.uint32),
            )
        cells = np.flatnonzero(extras).astype(np.uint32)
        extras = extras[cells]
    is_finite = extras < WALL
    if not (counts := is_finite & (extras > 0)).any():
        return None, None, cells[~is_finite]
    return CellSet(terrain, cells[counts]), extras[counts], cells[~is_finite]


def _as_penalty(extra: object, place: object) -> float:
    if (cost := real(extra)) is not None and cost >= 0:  # so no error message need be prepared
        return cost
    return as_cost(extra, f"the penalty at {quote(place)}")


def _penalty_array(terrain: Terrain, penalty: Any) -> NDArray[np.float64]:
    array, missing = numbers(penalty, "penalties")
    if array.shape != shape_of(terrain) or array.dtype == np.bool_:
        raise WaygridError(
            f"penalty must be {{cell or geometry: extra cost}}, or a {axes_in_words(terrain)} "
            f"array of numbers with the shape {shape_of(terrain)}, not {quote(penalty)}"
        )
    return by_index(terrain, checked(array, missing))
