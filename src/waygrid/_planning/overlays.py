"""Reads the options that change the map for one query alone: `avoid`, `stop_at` and `penalty`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core.map.cell_set import CellSet
from .._core.map.overlay import Overlay
from .._core.map.terrain import Terrain
from .._inputs.cell_sets import Indices, as_cell_set, as_indices, members
from .._inputs.cells import any_geometry, index_of
from .._inputs.costs import WALL, as_cost, checked, numbers
from .._inputs.scalars import real
from ..errors import WaygridError, quote
from ..route import NO_NOTES, Notes

# With penalties at more than one cell in this many, it is quicker to mark all the cells alike.
_CELLS_PER_PENALTY = 64


class Marks(NamedTuple):
    """The arguments of an `Overlay`. Unlike it, they hold for any map of the same size."""

    avoided: CellSet | None
    dead_ends: CellSet | None
    penalized: CellSet | None
    penalties: NDArray[np.float64] | None


def read_overlay(
    terrain: Terrain, starts: CellSet, avoid: Any, stop_at: Any, penalty: Any
) -> Overlay | None:
    """Mark the cells for one query."""
    marks = read_marks(terrain, starts, avoid, stop_at, penalty)
    return None if marks is None else Overlay(terrain, *marks)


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
            others = barred[:0] if avoided is None else members(avoided)
            avoided = CellSet(terrain, np.concatenate([barred, others]))
    if avoided is not None:
        avoided = avoided.without(terrain, starts) or None
    if stop_at is not None:
        dead_ends = (
            as_cell_set(stop_at, terrain, "cell to stop at").without(terrain, starts) or None
        )
    if avoided is None and dead_ends is None and penalties is None:
        return None
    return Marks(avoided, dead_ends, penalized, penalties)


def freed_at(terrain: Terrain, overlay: Overlay | None, starts: CellSet) -> Overlay | None:
    """Return the overlay for a route that sets out from other cells than it was read for."""
    if overlay is None or overlay.dead_ends is None:
        return overlay
    dead_ends = overlay.dead_ends.without(terrain, starts)
    return Overlay(terrain, overlay.avoided, dead_ends, overlay.penalized, overlay.penalties)


def notes_for(overlay: Overlay | Marks | None) -> Notes:
    """Return what smoothing needs to know: it keeps its lines out of all the marked cells."""
    if overlay is None:
        return NO_NOTES
    marked = overlay.avoided, overlay.dead_ends, overlay.penalized
    penalizes_all = overlay.penalized is None and overlay.penalties is not None
    return Notes((), (), b"".join([cells.tobytes() for cells in marked if cells]), penalizes_all)


def read_penalty(
    terrain: Terrain, penalty: Any
) -> tuple[CellSet | None, NDArray[np.float64] | None, Indices]:
    """Return the cells (None for all of them), their penalties, and the cells whose penalty is
    infinite, which are walls."""
    if isinstance(penalty, Mapping):
        cells, extras = _penalties_by_place(terrain, penalty)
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


def _penalties_by_place(
    terrain: Terrain, penalty: Mapping[Any, Any]
) -> tuple[Indices, NDArray[np.float64]]:
    """Return the cells in rising order, and their penalties. Where places overlap they add up."""
    role, places = "penalized cell", list(penalty)
    extras = np.array([_as_penalty(extra, place) for place, extra in penalty.items()])
    if any_geometry(places):
        groups = [as_indices(place, terrain, role) for place in places]
        cells, which = np.unique(np.concatenate(groups), return_inverse=True)
        sums = np.zeros(len(cells))
        np.add.at(sums, which, extras.repeat([len(group) for group in groups]))
        return cells, sums
    cells = np.array([index_of(place, terrain, role) for place in places], np.uint32)
    order = cells.argsort()
    return cells[order], extras[order]


def _as_penalty(extra: object, place: object) -> float:
    if (cost := real(extra)) is not None and cost >= 0:  # so no error message need be prepared
        return cost
    return as_cost(extra, f"the penalty at {quote(place)}")


def _penalty_array(terrain: Terrain, penalty: Any) -> NDArray[np.float64]:
    array, missing = numbers(penalty, "penalties")
    if array.shape != (terrain.height, terrain.width) or array.dtype == np.bool_:
        raise WaygridError(
            "penalty must be {cell or geometry: extra cost}, or a [y, x] array of numbers with "
            f"the shape {(terrain.height, terrain.width)}, not {quote(penalty)}"
        )
    return checked(array, missing, lambda row, column: (column, row)).ravel()
