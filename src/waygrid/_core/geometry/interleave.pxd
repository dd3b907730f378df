# Straightens a path in a volume, where a straight line takes three kinds of step or more, and a
# walker's line has to follow the ground.
#
# A stretch of a path can take its steps in any order, if each is then legal and costs what it did.
# Spread evenly, they follow the straight line between the stretch's ends. So this is greedy string
# pulling: from a cell, find the furthest one to which that line is clear, and go on from there. A
# second pass, back from the end, moves the bends that the first has left loose.

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..base.memory cimport try_resize
from ..map.edges cimport Edges, cost_of, is_legal, list_edges, next_candidate
from ..map.lattice cimport cell_along, ray_from
from ..map.layers cimport is_in_volume
from ..map.map cimport Map, cell_index, position
from ..map.move_tables cimport WALKING
from ..map.view cimport leads_on
from .ground cimport LISTED_RISES, NOT_A_STEP, Ground, Path, direction_between

cdef enum:
    MOST_KINDS = 6  # of step in one line. A cheapest way through open space has at most so many


cdef struct Stride:  # one step of a path
    uint32_t end
    int direction
    double price  # 0 in a field, where any tight step will do


cdef struct Kind:
    int direction
    double price
    int64_t count
    int64_t done


cdef struct Lines:
    const Ground* ground
    bint few_turns  # take all the steps of one kind together
    Stride* strides  # by the cell at which each ends, so the first is no step
    Stride* trial  # room for as many


cdef inline void interleave(const Ground* ground, Path* path, bint few_turns) noexcept nogil:
    cdef const Map* map = ground.view.map
    cdef Stride* strides = <Stride*>try_resize(NULL, 2 * path.count, sizeof(Stride))
    if strides == NULL:
        return
    cdef Lines lines = Lines(ground, few_turns, strides, strides + path.count)
    cdef Py_ssize_t last = path.count - 1, at = 0, i
    strides[0].end = cell_index(map, path.cells[0])
    for i in range(1, path.count):
        strides[i] = stride_between(ground, path, i - 1)
    if not redraw(&lines, 0, last):
        while at < last:
            at = draw_longest_line(&lines, at, last)
        while at > 0:
            at = draw_longest_line(&lines, at, 0)
    for i in range(1, last):
        path.cells[i].x, path.cells[i].y = position(map, strides[i].end)
    path.priced = 1
    free(strides)


cdef inline Stride stride_between(
    const Ground* ground, const Path* path, Py_ssize_t i
) noexcept nogil:
    """The step from one of a path's cells to the next."""
    cdef const Map* map = ground.view.map
    cdef Py_ssize_t a = cell_index(map, path.cells[i]), b = cell_index(map, path.cells[i + 1])
    cdef int direction = direction_between(map, path.cells[i], path.cells[i + 1])
    cdef Edges edges
    if direction != NOT_A_STEP and ground.is_tight != NULL:
        if ground.is_tight(ground.context, a, b, direction):
            return Stride(b, direction, 0)
    elif direction != NOT_A_STEP:
        list_steps_along(&edges, ground, a, direction)
        while next_step_along(&edges, direction):
            if edges.neighbor == b:
                return Stride(b, direction, cost_of(&edges))
    return Stride(b, NOT_A_STEP, 0)


cdef inline Py_ssize_t draw_longest_line(
    Lines* lines, Py_ssize_t first, Py_ssize_t limit
) noexcept nogil:
    """Redraw the path from its cell `first` towards its cell `limit`, which may be the earlier.
    Returns the cell at which the line ends. Its length is found by doubling, and then bisecting."""
    cdef Py_ssize_t sign = 1 if limit > first else -1, clear = 1, length, end
    cdef Py_ssize_t most = sign * (limit - first), barred = most + 1
    while barred - clear > 1:
        length = min(2 * clear, most) if barred > most else (clear + barred) // 2
        end = first + sign * length
        if redraw(lines, min(first, end), max(first, end)):
            clear = length
        else:
            barred = length
    return first + sign * clear


cdef inline bint redraw(Lines* lines, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
    """Reorder the steps between two cells of the path, if the new order is legal."""
    cdef Kind kinds[MOST_KINDS]
    cdef int count = count_kinds(lines.strides + first + 1, last - first, kinds)
    if count < 2:
        return count == 1
    cdef Py_ssize_t cell = lines.strides[first].end, i
    cdef Kind* kind
    for i in range(last - first):
        kind = next_kind(kinds, count, lines.few_turns)
        if (cell := end_of_step(lines.ground, cell, kind)) < 0:
            return False
        lines.trial[i] = Stride(cell, kind.direction, kind.price)
    if cell != lines.strides[last].end:  # a walker has come out above or below it
        return False
    memcpy(lines.strides + first + 1, lines.trial, (last - first) * sizeof(Stride))
    return True


cdef inline int count_kinds(const Stride* strides, Py_ssize_t length, Kind* kinds) noexcept nogil:
    """Sort some steps by their direction. Returns the number of kinds; or 0 if there is a link
    among them, or steps of one direction differ in price."""
    cdef int count = 0, k
    cdef Stride stride
    for stride in strides[:length]:
        k = 0
        while k < count and kinds[k].direction != stride.direction:
            k += 1
        if stride.direction == NOT_A_STEP or k == MOST_KINDS:
            return 0
        if k == count:
            kinds[k], count = Kind(stride.direction, stride.price, 0, 0), count + 1
        if kinds[k].price != stride.price:
            return 0
        kinds[k].count += 1
    return count


cdef inline Kind* next_kind(Kind* kinds, int count, bint few_turns) noexcept nogil:
    """Step m of a kind's n is due at (m + 1/2) / n of the way."""
    cdef Kind* best = kinds
    cdef int k
    for k in range(1, count):
        if few_turns:
            best = &kinds[k] if best.done == best.count else best
        elif (2 * kinds[k].done + 1) * best.count < (2 * best.done + 1) * kinds[k].count:
            best = &kinds[k]
    best.done += 1
    return best


cdef inline Py_ssize_t end_of_step(
    const Ground* ground, Py_ssize_t cell, const Kind* kind
) noexcept nogil:
    """Where a step of this kind leads, or -1 if there is none at its price."""
    cdef Edges edges
    if ground.is_tight != NULL:
        return end_of_tight_step(ground, cell, kind.direction)
    if leads_on(ground.view, cell):
        list_steps_along(&edges, ground, cell, kind.direction)
        while next_step_along(&edges, kind.direction):
            if cost_of(&edges) == kind.price:
                return edges.neighbor
    return -1


cdef inline Py_ssize_t end_of_tight_step(
    const Ground* ground, Py_ssize_t cell, int direction
) noexcept nogil:
    cdef const Map* map = ground.view.map
    cdef Py_ssize_t level = cell_along(map, ray_from(map, cell, direction), 1), end, i
    for i in range(0 if level < 0 else LISTED_RISES if map.rules.motion == WALKING else 1):
        end = level + (-(i + 1) // 2 if i % 2 else i // 2) * map.per_floor  # 0, -1, 1, -2...
        if is_in_volume(map, end) and ground.is_tight(ground.context, cell, end, direction):
            return end
    return -1


cdef inline void list_steps_along(
    Edges* edges, const Ground* ground, Py_ssize_t cell, int direction
) noexcept nogil:
    list_edges(edges, ground.view, cell, False)
    if ground.view.map.rules.motion != WALKING:  # whose steps are listed a floor at a time
        edges.untried &= <uint64_t>1 << direction


cdef inline bint next_step_along(Edges* edges, int direction) noexcept nogil:
    while edges.untried and next_candidate(edges):
        if edges.direction == direction and is_legal(edges):
            return True
    return False
