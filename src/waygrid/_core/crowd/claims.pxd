# One tick while it is being planned: who stands on each cell, and who has claimed it for the next.
#
# This is the rule of collisions. Each cell of a body moves like a unit of its own, and no cell of
# one unit may share a cell with one of another, swap cells with it, or cross its diagonal step.

from libc.stdint cimport int32_t

from ..map.crossings cimport Sides, find_sides
from .bodies cimport area_of, part_of, shifted
from .graph cimport NOBODY, NOWHERE, Cell, Graph, Unit

cdef extern from *:
    const double NO_LIMIT "HUGE_VAL"  # the allowance of a unit that has no speed


cdef struct Mover:  # what PIBT knows of a unit besides its distances. The caller sets the first 7.
    Cell forced  # the only cell that it may take, or NOWHERE
    Unit leader  # the unit that it never pushes, not even through others; or NOBODY
    int32_t order_id  # units with the same, unless it is 0, do not push each other back or aside
    const void* group  # units of one group, unless it is NULL, exchange goals and need not swap
    Cell came_from  # by its last step; or NOWHERE
    double allowance  # a step that costs more than this does not end in this tick
    bint avoids_larger  # it pushes no larger unit that is at rest, not even through others

    Cell wanted  # the next cell of its route, if it has asked for that in this tick; or NOWHERE
    Cell reserved  # where it will go once others have left; or NOWHERE
    int32_t guards  # how many of the units in the chain of pushes have it as their leader
    bint is_pending  # it is in that chain, so its claim may yet be withdrawn
    bint is_mid_step  # its step does not end in this tick, so it claims both ends


cdef struct Claims:
    const Graph* graphs
    const int32_t* layers  # each unit's index in `graphs`
    Mover* movers
    bint is_plain  # every unit is one cell, takes a step in a tick, and may rotate in a ring
    const Cell* now
    Cell* next  # NOWHERE for a unit that has not yet chosen
    # For each cell, 1 + the unit that is there now, and that will be. So 0 is nobody.
    Unit* occupants
    Unit* claimants


cdef inline Mover plain_mover() noexcept nogil:
    return Mover(
        NOWHERE, NOBODY, 0, NULL, NOWHERE, NO_LIMIT, False, NOWHERE, NOWHERE, 0, False, False
    )


cdef inline const Graph* graph_in(const Claims* claims, Unit unit) noexcept nogil:
    return &claims.graphs[claims.layers[unit]]


cdef inline bint share_order(const Claims* claims, Unit a, Unit b) noexcept nogil:
    return 0 != claims.movers[a].order_id == claims.movers[b].order_id


cdef inline Unit unit_at(const Unit* table, Cell cell) noexcept nogil:
    """Read `occupants` or `claimants`."""
    return table[cell] - 1


cdef inline void fill(
    const Claims* claims, Unit* table, Unit unit, Cell cell, Unit value
) noexcept nogil:
    """Write to `occupants` or `claimants`, under the body of a unit that is placed at a cell."""
    table[cell] = value + 1
    if not claims.is_plain:
        for i in range(1, area_of(graph_in(claims, unit))):
            table[part_of(graph_in(claims, unit), cell, i)] = value + 1


cdef inline void replace(
    const Claims* claims, Unit* table, Unit unit, Cell cell, Unit old, Unit new
) noexcept nogil:
    """The same, but only where the table has `old`."""
    cdef Cell part
    for i in range(area_of(graph_in(claims, unit))):
        part = part_of(graph_in(claims, unit), cell, i)
        if unit_at(table, part) == old:
            table[part] = new + 1


cdef inline Unit first_other(
    const Claims* claims, const Unit* table, Unit unit, Cell cell
) noexcept nogil:
    """Another unit that the table has under that body, or NOBODY."""
    cdef Unit other
    for i in range(area_of(graph_in(claims, unit))):
        other = unit_at(table, part_of(graph_in(claims, unit), cell, i))
        if other not in (NOBODY, unit):
            return other
    return NOBODY


cdef inline bint has_other(
    const Claims* claims, const Unit* table, Unit unit, Cell cell
) noexcept nogil:
    return first_other(claims, table, unit, cell) != NOBODY


cdef inline bint collides(const Claims* claims, Unit unit, Cell cell) noexcept nogil:
    """Whether going to a cell, or staying, would collide with a move that has been chosen."""
    if claims.is_plain:
        return claims.claimants[cell] or cell_meets(claims, unit, claims.now[unit], cell)
    return has_other(claims, claims.claimants, unit, cell) or meets(claims, unit, cell)


cdef inline bint meets(const Claims* claims, Unit unit, Cell cell) noexcept nogil:
    """Whether a step would swap with another unit's, or cross it."""
    cdef const Graph* graph = graph_in(claims, unit)
    for i in range(area_of(graph)):
        if cell_meets(claims, unit, part_of(graph, claims.now[unit], i), part_of(graph, cell, i)):
            return True
    return False


cdef inline bint cell_meets(const Claims* claims, Unit unit, Cell start, Cell end) noexcept nogil:
    if start == end:
        return False
    if other_steps(claims, unit, end, start):
        return True
    cdef Sides sides
    cdef Cell a, b
    for i in range(find_sides(graph_in(claims, unit).map, start, end, &sides)):
        a, b = sides.pairs[i][0], sides.pairs[i][1]
        if other_steps(claims, unit, a, b) or other_steps(claims, unit, b, a):
            return True
    return False


cdef inline bint other_steps(const Claims* claims, Unit unit, Cell a, Cell b) noexcept nogil:
    """Whether another unit has chosen to take a cell of its body from a to b."""
    cdef Unit other = unit_at(claims.occupants, a)
    if claims.is_plain:
        return other != NOBODY and other == unit_at(claims.claimants, b)
    if other in (NOBODY, unit) or claims.next[other] == NOWHERE:
        return False
    if claims.now[other] == a:
        return claims.next[other] == b
    return shifted(claims.graphs.map, a, claims.now[other], claims.next[other]) == b
