# cython: nonecheck=True
"""Reads the arguments of a route, if they are written in the usual way. On a short route, Python
would take longer over this than the search does.

Nothing here refuses an argument. Whatever is unusual, or wrong, is left to _planning/query.py.
"""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.math cimport INFINITY

from ..map.cell_set cimport (
    CellSet,
    index_in,
    is_listed,
    read_cells,
    single_cell,
    usual_cell,
    usual_count,
)
from ..map.overlay cimport Overlay
from ..map.ranges cimport has_plain_ranges, plain_range

cdef object RoundRule  # so that it is not looked up by name each time
from ..rounds.rounds import RoundRule


cpdef Query usual_query(Terrain terrain, start, goal):
    """The query for "auto" between two cells that are written as `read_cell` says; otherwise None.
    Its algorithm has yet to be chosen."""
    cdef Py_ssize_t first = usual_cell(&terrain.map, start), last = usual_cell(&terrain.map, goal)
    if first < 0 or last < 0:
        return None
    return Query.__new__(Query, first, single_cell(terrain, last), "auto")


cpdef bint read_usual_options(Terrain terrain, Query query, options, taken) except -1:
    """Give a query its options, of which the call takes those in `taken`. Returns False if any is
    unusual, and then all have to be read again."""
    cdef CellSet avoided = None, dead_ends = None, penalized = None
    cdef double points = -1, left = -1
    cdef bint overdraw = False
    penalties = None
    if type(options) is not dict or query.goals.function is not None:
        return False
    for name, value in (<dict>options).items():
        if type(name) is not str or name not in taken:
            return False
        if value is None:
            continue
        if name == "penalty" and type(value) is dict and value:
            places = list(<dict>value)
            penalized = read_cells(terrain, places)
            if (penalties := usual_penalties(terrain, value, places, penalized)) is None:
                return False
        elif name == "avoid" and (cells := read_cells(terrain, value)) is not None:
            avoided = without_start(terrain, query, cells)
        elif name == "stop_at" and (cells := read_cells(terrain, value)) is not None:
            dead_ends = without_start(terrain, query, cells)
        elif name == "max_cost" and usual_amount(value) >= 0:
            query.max_cost = usual_amount(value)
        elif name == "within" and usual_count(value) >= 0:
            query.within = value
        elif name == "snap" and usual_count(value) >= 0:
            query.snap = value
        elif name == "closest" and type(value) is bool:
            query.closest = value
        elif name == "points_per_round" and 1e-300 <= usual_amount(value) < INFINITY:
            points = usual_amount(value)
        elif name == "points_left" and usual_amount(value) >= 0:
            left = usual_amount(value)
        elif name == "overdraw" and type(value) is bool:
            overdraw = value
        else:
            return False
    if left > points or (overdraw and points < 0):
        return False
    if points > 0:
        query.rounds = RoundRule(points, points if left < 0 else left, overdraw)
    if query.within:
        if query.targets.cells.count != 1 or not has_plain_ranges(&terrain.map):
            return False
        query.goals = plain_range(terrain, query.targets.cells.sorted[0], query.within)
    if avoided is not None or dead_ends is not None or penalized is not None:
        query.overlay = Overlay.__new__(Overlay, terrain, avoided, dead_ends, penalized, penalties)
    return True


cdef double usual_amount(value) noexcept:
    """A float, or an int that is not huge; otherwise -1."""
    return <double>value if type(value) is float else usual_count(value)


cdef CellSet without_start(Terrain terrain, Query query, CellSet cells):
    """A start is never avoided or stopped at. None if that leaves no cells."""
    if is_listed(&cells.cells, query.start):
        cells = cells.without(terrain, single_cell(terrain, query.start))
    return cells if cells.cells.count else None


cdef bytes usual_penalties(Terrain terrain, dict penalty, list places, CellSet penalized):
    """A dict's values in the order of its cells, if all are finite and above 0; otherwise None."""
    if penalized is None:
        return None
    cdef Py_ssize_t count = penalized.cells.count, at
    cdef bytes penalties = PyBytes_FromStringAndSize(NULL, count * sizeof(double))
    cdef double extra
    for place in places:
        extra = usual_amount(penalty[place])
        if not 0 < extra < INFINITY:
            return None
        at = index_in(penalized.cells.sorted, count, usual_cell(&terrain.map, place))
        (<double*>PyBytes_AS_STRING(penalties))[at] = extra
    return penalties
