# Prices a table of steps for a block. A long step pays for each cell that it crosses, which is too
# much arithmetic to repeat in every sweep, so each step gets a plane of prices first.
#
# On uniform ground a step has the same price everywhere, and all that varies is whether a wall bars
# it. That takes a bit for each cell, and a row of them comes from a few shifts of the walls' bits.
#
# The sums are those of `cost_of_step`, term by term, so the costs agree with it to the last bit.

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from ..map.lattice cimport Point
from ..map.map cimport Map, has_slope, is_uniform
from ..map.step_cost cimport Charge, charge_of, cost_over, step_cost
from .block cimport MOST_CROSSED, Step, Workspace
from .lengths cimport SPAN
from .rows cimport FIRST_BAR, MAX_REACH, STRIDE, Arrivals, Face, Unshared, at
from .steps cimport as_seen, offset_of


cdef struct Terms:  # these are constants in each compiled copy of the loop
    int crossed  # cells to add up, of which the last may have a share of 0
    bint pays_to_leave
    bint has_lengths  # the step's own plane has them; otherwise they are all the same


cdef inline void price_step(Workspace* w, int d) noexcept nogil:
    """Turn the first face's lengths for a step into prices."""
    cdef int count = w.steps[d].crossed_count
    if count == 0:
        price_with_terms(w, d, 0)
    elif count <= 2:
        price_with_terms(w, d, 2)
    elif count <= 4:
        price_with_terms(w, d, 4)
    else:
        price_with_terms(w, d, MOST_CROSSED)
    w.faces[0].steps[d].plane = w.steps[d].own[0]


cdef inline void price_with_terms(Workspace* w, int d, int crossed) noexcept nogil:
    cdef bint is_own = w.faces[0].steps[d].plane == w.steps[d].own[0]
    if is_own and w.kernel.pays_to_leave:
        price_rows(w, d, Terms(crossed, True, True))
    elif is_own:
        price_rows(w, d, Terms(crossed, False, True))
    elif w.kernel.pays_to_leave:
        price_rows(w, d, Terms(crossed, True, False))
    else:
        price_rows(w, d, Terms(crossed, False, False))


cdef inline void price_rows(Workspace* w, int d, Terms terms) noexcept nogil:
    cdef const Step* step = &w.steps[d]
    cdef double length = w.field.view.map.lengths.exact[d]
    cdef Py_ssize_t y, first
    for y in range(step.span.top, step.span.bottom + 1):
        first = at(step.span.left, y)
        price_row(step.own[0] + first, w, step, first, terms, length)


cdef inline void price_row(
    Unshared row, const Workspace* w, const Step* step, Py_ssize_t first, Terms terms, double length
) noexcept nogil:
    cdef const double* entered = &w.faces[0].enter[first]
    cdef const double* left = &w.faces[0].leave[first - offset_of(step.move)]
    cdef const double* ground = entered
    cdef double between, mean
    cdef Py_ssize_t x
    cdef int i
    if terms.pays_to_leave:
        ground = &w.ground[first]
    for x in range(SPAN):
        mean = left[x] + entered[x] if terms.pays_to_leave else entered[x]
        if terms.crossed:
            between = -0.0  # to add this changes nothing, so a compiler leaves it out
            for i in range(terms.crossed):
                between += cost_over(step.shares[i], ground[x + offset_of(step.crossed[i])])
            mean = between + cost_over(step.share_of_ends, mean)
        row[x] = cost_over(row[x] if terms.has_lengths else length, mean)


cdef inline bint has_fixed_prices(const Map* map) noexcept nogil:
    return is_uniform(map) and not has_slope(map) and not map.lengths.row_stride


cdef inline void fix_prices(Workspace* w, const Map* map) noexcept nogil:
    """Give each step its one price on a uniform map."""
    cdef double cost = map.cost_range.cheapest, mean
    cdef Charge charge = charge_of(&map.rules, False)
    cdef const Step* step
    cdef int d, i
    for d in range(w.step_count):
        step, mean = &w.steps[d], 0
        for i in range(step.crossed_count):
            mean += cost_over(step.shares[i], cost)
        mean += step_cost(step.share_of_ends, charge, cost, cost)
        w.faces[0].steps[d].price = w.faces[1].steps[d].price = cost_over(
            map.lengths.exact[d], mean
        )


cdef inline void fill_bars(Face* face) noexcept nogil:
    cdef int bits, i
    for bits in range(16):
        for i in range(4):
            face.bars[bits][i] = INFINITY if bits >> i & 1 else 0


cdef inline void bar_walls(Workspace* w, const double* ground) noexcept nogil:
    """Set the bits of the steps that walls bar, on both faces."""
    cdef uint32_t walls[2][STRIDE]
    cdef int sides_needed = w.field.view.map.rules.sides_needed, d, turned
    cdef const Step* step
    find_walls(walls[0], walls[1], ground)
    for d in range(w.step_count):
        step = &w.steps[d]
        for turned in range(2):
            if as_seen(step.move, turned).y:
                bar_step(&w.faces[turned].steps[d], step, turned, walls[turned], sides_needed)


cdef inline void find_walls(uint32_t* rows, uint32_t* columns, const double* ground) noexcept nogil:
    """For each row and each column of a plane, a word with a bit for each of its walls."""
    cdef uint64_t in_column[STRIDE]  # as wide as a double, for the sake of vectors
    cdef uint64_t bit[STRIDE]
    cdef uint64_t in_row, wall
    cdef Py_ssize_t x, y
    for x in range(STRIDE):
        in_column[x], bit[x] = 0, <uint64_t>1 << x
    for y in range(STRIDE):
        in_row = 0
        for x in range(STRIDE):
            wall = ~<uint64_t>0 if ground[y * STRIDE + x] == INFINITY else 0
            in_row |= wall & bit[x]
            in_column[x] |= wall & bit[y]
        rows[y] = in_row
    for x in range(STRIDE):
        columns[x] = in_column[x]


cdef inline void bar_step(
    Arrivals* arrivals, const Step* step, bint turned, const uint32_t* walls, int sides_needed
) noexcept nogil:
    cdef Py_ssize_t top = min(as_seen(step.move, turned).y, 0) + MAX_REACH, y
    cdef uint32_t barred[SPAN]
    cdef uint32_t a, b
    cdef Point one, other
    cdef int i
    for y in range(SPAN):
        barred[y] = walls_at(walls, top + y, Point(0, 0, 0))
    for i in range(step.crossed_count):
        one = as_seen(step.crossed[i], turned)
        for y in range(SPAN):
            barred[y] |= walls_at(walls, top + y, one)
    for i in range(step.corner_count):
        one, other = as_seen(step.beside[i][0], turned), as_seen(step.beside[i][1], turned)
        for y in range(SPAN):
            a, b = walls_at(walls, top + y, one), walls_at(walls, top + y, other)
            barred[y] |= a | b if sides_needed == 2 else a & b
    for y in range(SPAN):
        arrivals.barred[top + y] = barred[y]


cdef inline uint32_t walls_at(const uint32_t* walls, Py_ssize_t row, Point away) noexcept nogil:
    """A bit for each cell of a row that has a wall so far away from it."""
    return walls[row + away.y] << <int>(FIRST_BAR - MAX_REACH - away.x)


cdef inline void bar_price(Workspace* w, int d, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """Make one step into one cell illegal."""
    w.faces[0].steps[d].barred[y + MAX_REACH] |= 1u << (x + FIRST_BAR)
    w.faces[1].steps[d].barred[x + MAX_REACH] |= 1u << (y + FIRST_BAR)
