# A reservation table: for each cell, the visits that units pay to it, in order of time.
#
# The gaps between a cell's visits are its safe intervals. Interval i ends just before visit i, so
# a cell has one more interval than it has visits. Some intervals are empty.
#
# Each cell of a large body pays visits of its own.

from libc.stdint cimport int32_t
from libc.stdlib cimport qsort
from libc.string cimport memmove

from ..base.array cimport reserve
from ..map.crossings cimport Sides, find_sides
from ..map.map cimport Map
from .bodies cimport area_of, part_of
from .graph cimport NOBODY, NOWHERE, Cell, Graph, Unit

ctypedef int32_t Tick

cdef enum:
    FOREVER = 1 << 30


cdef struct Visit:
    Tick first
    Tick last  # FOREVER at the unit's goal
    Unit unit
    Cell leaves_to


cdef struct Timeline:
    Visit* visits
    Py_ssize_t count
    Py_ssize_t capacity


cdef struct Path:  # a unit's cell at each tick, until it is at its goal for good
    Cell* cells
    Tick arrival
    Py_ssize_t capacity


cdef inline Py_ssize_t first_visit_from(const Timeline* line, Tick tick) noexcept nogil:
    """The index of the first visit that is not over by that tick. It is a binary search."""
    cdef Py_ssize_t low = 0, size = line.count, half
    while size > 1:
        half = size // 2
        low += half * (line.visits[low + half - 1].last < tick)
        size -= half
    return low + (size > 0 and line.visits[low].last < tick)


cdef inline Tick interval_start(const Timeline* line, Py_ssize_t i) noexcept nogil:
    return line.visits[i - 1].last + 1 if i else 0


cdef inline Tick interval_end(const Timeline* line, Py_ssize_t i) noexcept nogil:
    return line.visits[i].first - 1 if i < line.count else FOREVER


cdef inline Unit visitor_at(const Timeline* line, Tick tick) noexcept nogil:
    cdef Py_ssize_t i = first_visit_from(line, tick)
    return line.visits[i].unit if i < line.count and line.visits[i].first <= tick else NOBODY


cdef inline bint is_step_taken(const Timeline* table, Cell a, Cell b, Tick tick) noexcept nogil:
    """Whether some unit is at a at this tick, and at b at the next."""
    cdef const Timeline* line = &table[a]
    cdef Py_ssize_t i = first_visit_from(line, tick)
    return i < line.count and line.visits[i].last == tick and line.visits[i].leaves_to == b


cdef inline bint is_crossed(
    const Timeline* table, const Map* map, Cell a, Cell b, Tick tick
) noexcept nogil:
    """Whether a step from a to b, which starts at this tick, crosses another."""
    cdef Sides sides
    cdef Cell left, right
    for i in range(find_sides(map, a, b, &sides)):
        left, right = sides.pairs[i][0], sides.pairs[i][1]
        if is_step_taken(table, left, right, tick) or is_step_taken(table, right, left, tick):
            return True
    return False


cdef inline bint meets_a_step(
    const Timeline* table, const Graph* graph, Cell a, Cell b, Tick tick
) noexcept nogil:
    """Whether any cell of a body that takes that step swaps with another unit's, or crosses it."""
    cdef Cell start, end
    for part in range(area_of(graph)):
        start, end = part_of(graph, a, part), part_of(graph, b, part)
        if is_step_taken(table, end, start, tick) or is_crossed(table, graph.map, start, end, tick):
            return True
    return False


cdef inline int merge_visits(
    const Timeline* table, const Graph* graph, Cell cell, Tick gap, Timeline* merged
) except -1 nogil:
    """List the times at which a body cannot be at a cell, because another unit is under it then or
    within `gap` ticks. They belong to no one unit."""
    cdef const Timeline* line
    cdef Py_ssize_t count = 0, i
    cdef Visit visit
    for part in range(area_of(graph)):
        line = &table[part_of(graph, cell, part)]
        reserve(&merged.visits, &merged.capacity, count + line.count, sizeof(Visit))
        for visit in line.visits[: line.count]:
            merged.visits[count] = Visit(visit.first - gap, visit.last + gap, NOBODY, NOWHERE)
            count += 1
    if graph.size > 1 and count:
        qsort(merged.visits, count, sizeof(Visit), compare_visits)
    merged.count = min(count, 1)
    for i in range(1, count):
        visit = merged.visits[i]
        if visit.first > merged.visits[merged.count - 1].last + 1:
            merged.visits[merged.count], merged.count = visit, merged.count + 1
        elif visit.last > merged.visits[merged.count - 1].last:
            merged.visits[merged.count - 1].last = visit.last
    return 0


cdef inline int compare_visits(const void* a, const void* b) noexcept nogil:
    return (<const Visit*>a).first - (<const Visit*>b).first


cdef inline Visit visit_from(
    const Graph* graph, const Path* path, Unit unit, int part, Tick first
) noexcept nogil:
    """The visit that one cell of a body begins at a tick of a path."""
    cdef Tick last = first
    while last < path.arrival and path.cells[last + 1] == path.cells[first]:
        last += 1
    if last == path.arrival:
        return Visit(first, FOREVER, unit, NOWHERE)
    return Visit(first, last, unit, part_of(graph, path.cells[last + 1], part))


cdef inline int reserve_path(
    Timeline* table, const Graph* graph, const Path* path, Unit unit
) except -1 nogil:
    cdef Tick tick
    cdef Timeline* line
    cdef Py_ssize_t i
    for part in range(area_of(graph)):
        tick = 0
        while tick <= path.arrival:
            line = &table[part_of(graph, path.cells[tick], part)]
            reserve(&line.visits, &line.capacity, line.count + 1, sizeof(Visit))
            i = first_visit_from(line, tick)
            memmove(line.visits + i + 1, line.visits + i, (line.count - i) * sizeof(Visit))
            line.visits[i], line.count = visit_from(graph, path, unit, part, tick), line.count + 1
            tick = line.visits[i].last + 1
    return 0


cdef inline void release_path(Timeline* table, const Graph* graph, const Path* path) noexcept nogil:
    cdef Tick tick
    cdef Timeline* line
    cdef Py_ssize_t i
    for part in range(area_of(graph)):
        tick = 0
        while tick <= path.arrival:
            line = &table[part_of(graph, path.cells[tick], part)]
            i = first_visit_from(line, tick)
            tick, line.count = line.visits[i].last + 1, line.count - 1
            memmove(line.visits + i, line.visits + i + 1, (line.count - i) * sizeof(Visit))
