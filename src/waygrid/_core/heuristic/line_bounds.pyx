"""Row and column bounds: a heuristic from the cheapest cell in each column and in each row.

A route has to cross every column and every row between its ends, and pays at least that much for
each. The classic heuristic prices the whole distance at the map's cheapest cell, so one free cell
turns A* into Dijkstra. Here a few cheap cells weaken the heuristic only in their own lines.
"""

cimport cython
from libc.math cimport INFINITY, floor, frexp, ldexp
from libc.stdlib cimport free

from ..base.memory cimport zeroed
from ..map.map cimport Map, is_uniform, wraps
from ..map.move_tables cimport reach_of
from ..map.step_cost cimport Charge, charge_of, step_cost
from ..map.terrain cimport DerivedTable, Edit, old_cost

# Costs are rounded down to whole grains, so that their sums and differences are exact, and equal
# routes tie. The cheapest line is about 2^GRAIN_BITS grains, and none is more than MAX_GRAINS.
cdef enum:
    GRAIN_BITS = 20
    MAX_GRAINS = 1 << 30
    MAX_EXPONENT = 900  # keeps a grain and its inverse finite

cdef enum:
    MAX_LINES = 1 << 16
    MAX_REACH = 8  # longer steps would blur the lines too much


cdef struct Lines:  # the columns of a map, or its rows
    Py_ssize_t count
    double* cheapest  # the cheapest cell in each
    Py_ssize_t* holders  # how many of its cells cost that; 0 if it has to be found afresh
    double* rising
    double* falling
    bint stale  # whether the sums are out of date


@cython.internal
cdef class LineBounds(DerivedTable):
    cdef Lines columns
    cdef Lines rows

    def __cinit__(self, Py_ssize_t width, Py_ssize_t height):
        self.allocate(&self.columns, width)
        self.allocate(&self.rows, height)

    cdef int allocate(self, Lines* lines, Py_ssize_t count) except -1:
        lines.count, lines.stale = count, True
        lines.cheapest = <double*>self.zeros(count, sizeof(double))
        lines.holders = <Py_ssize_t*>self.zeros(count, sizeof(Py_ssize_t))
        lines.rising = <double*>self.zeros(count, sizeof(double))
        lines.falling = <double*>self.zeros(count, sizeof(double))
        return 0

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        cdef Py_ssize_t x, y
        cdef double old, new
        if edit.old_costs != NULL:
            for y in range(edit.area.top, edit.area.bottom + 1):
                for x in range(edit.area.left, edit.area.right + 1):
                    old, new = old_cost(edit, x, y), map.costs[y * map.width + x]
                    change_cell(&self.columns, x, old, new)
                    change_cell(&self.rows, y, old, new)
        return True

    cdef DerivedTable copy_for(self, Map* map):
        return LineBounds(map.width, map.height).filled_from(self)


cdef int read_line_bounds(Terrain terrain, Sums* columns, Sums* rows) except -1:
    """Point at up-to-date sums, unless they would not be valid or would add nothing."""
    cdef const Map* map = &terrain.map
    if map.rules.has_z or not (map.lengths.octile or has_table_on_squares(map)):
        return 0
    if is_uniform(map) or max(map.width, map.height) > MAX_LINES:
        return 0
    cdef LineBounds bounds = terrain.tables.get(LineBounds)
    if bounds is None:
        bounds = terrain.tables.setdefault(LineBounds, LineBounds(map.width, map.height))
    # Sums go stale only by an edit, so no other search can be reading them now.
    if bounds.columns.stale:
        find_cheapest_in_columns(&bounds.columns, map)
        add_up(&bounds.columns, map)
    if bounds.rows.stale:
        find_cheapest_in_rows(&bounds.rows, map)
        add_up(&bounds.rows, map)
    columns[0] = Sums(bounds.columns.rising, bounds.columns.falling)
    rows[0] = Sums(bounds.rows.rising, bounds.rows.falling)
    return 0


cdef inline bint has_table_on_squares(const Map* map) noexcept:
    """Whether it has a table of short steps, such as that of 16 moves, and no edges that join."""
    if map.rules.plain or map.rules.double_x or map.rules.double_y or wraps(map):
        return False
    return reach_of(&map.rules) <= MAX_REACH


cdef inline double cheapest_near(const Lines* lines, Py_ssize_t line, int reach) noexcept:
    cdef double cheapest = INFINITY
    cdef Py_ssize_t other
    for other in range(max(line - reach, 0), min(line + reach + 1, lines.count)):
        cheapest = min(cheapest, lines.cheapest[other])
    return cheapest


cdef inline void change_cell(Lines* lines, Py_ssize_t line, double old, double new) noexcept:
    if not lines.holders[line]:
        return
    if new < lines.cheapest[line]:
        lines.cheapest[line], lines.holders[line], lines.stale = new, 1, True
    else:
        lines.holders[line] += (new == lines.cheapest[line]) - (old == lines.cheapest[line])
        lines.stale |= not lines.holders[line]


cdef int find_cheapest_in_columns(Lines* columns, const Map* map) except -1:
    """It goes down all the unknown columns together, to read the map in its own order."""
    cdef Py_ssize_t* unknown = <Py_ssize_t*>zeroed(columns.count, sizeof(Py_ssize_t))
    cdef Py_ssize_t count = 0, x, y, i
    for x in range(columns.count):
        if not columns.holders[x]:
            columns.cheapest[x], unknown[count] = INFINITY, x
            count += 1
    for y in range(map.height if count else 0):
        for i in range(count):
            count_cell(columns, unknown[i], map.costs[y * map.width + unknown[i]])
    free(unknown)
    return 0


cdef void find_cheapest_in_rows(Lines* rows, const Map* map) noexcept:
    cdef Py_ssize_t x, y
    for y in range(rows.count):
        if not rows.holders[y]:
            rows.cheapest[y] = INFINITY
            for x in range(map.width):
                count_cell(rows, y, map.costs[y * map.width + x])


cdef inline void count_cell(Lines* lines, Py_ssize_t line, double cost) noexcept:
    if cost <= lines.cheapest[line]:
        lines.holders[line] = 1 + (lines.holders[line] if cost == lines.cheapest[line] else 0)
        lines.cheapest[line] = cost


cdef void add_up(Lines* lines, const Map* map) noexcept:
    cdef double least_paid = INFINITY, total = 0, cost
    cdef Py_ssize_t line
    cdef int exponent = 0
    for line in range(lines.count):
        least_paid = min(least_paid, lines.cheapest[line] or INFINITY)
    if least_paid < INFINITY:
        frexp(least_paid, &exponent)
    exponent = min(max(exponent, -MAX_EXPONENT), <int>MAX_EXPONENT) - GRAIN_BITS

    cdef double grain = ldexp(1, exponent), per_grain = ldexp(1, -exponent)
    cdef Charge charge = charge_of(&map.rules, False)
    # A step from a table does not pay evenly for the lines that it crosses, or may leap them. But
    # all that it pays for is within its reach of each.
    cdef int reach = 0 if map.lengths.octile else reach_of(&map.rules)
    for line in range(lines.count):
        cost = cheapest_near(lines, line, reach)
        cost = floor(min(cost * per_grain, <double>MAX_GRAINS)) * grain
        # The lines before this one are paid in full. Of this one, a route that is going up has
        # paid the share for entering, and one that is going down will pay the share for leaving.
        lines.rising[line] = total + step_cost(1, charge, 0, cost)
        lines.falling[line] = total + step_cost(1, charge, cost, 0)
        total += cost
    lines.stale = False
