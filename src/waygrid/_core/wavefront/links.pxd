# Takes a route's wave through links. The far end of a link is queued as a source would be, and
# waits from round to round until it is due.
#
# So a link must cost at least a straight step, as rounds rely on that, and must not make its far
# end wait for too long. A wave that meets any other gives up in favour of the search loop.

from libc.math cimport llround
from libc.stdint cimport int64_t, uint32_t

from ..map.map cimport NEAR_PASSAGE, Map, position
from ..map.passages cimport Passage, Passages, find_after
from ..map.view cimport is_open
from .successors cimport AT_SOURCE, class_of
from .wave cimport BATCH, ONE_STEP, Aim, Arrival, Wave, estimate, has_room, is_reached

cdef enum:
    LONGEST_WAIT = 512  # in straight steps


cdef inline bint follow_links(
    Wave* wave, const Passages* links, int64_t* costs, int64_t limit, const Aim* aim
) noexcept nogil:
    """Relax the links of the cells that the next batch will expand. False to give up."""
    cdef Py_ssize_t i = max(wave.now.count - BATCH, 0), cell
    while links.count and i < wave.now.count:  # which grows, and the batch moves with it
        cell, i = wave.now.items[i].cell, i + 1
        if wave.view.map.neighborhoods[cell] & NEAR_PASSAGE:
            if priority(costs[cell], cell, aim) < limit:
                if not relax_links(wave, links, cell, costs, limit, aim):
                    return False
    return True


cdef inline Py_ssize_t across_tight_link(
    const Map* map, const Passages* links, const int64_t* costs, Py_ssize_t cell
) noexcept nogil:
    """The cell from which a link gives this one its cost, or -1. `links` go against the wave."""
    cdef Py_ssize_t end = -1
    cdef int64_t length
    cdef uint32_t entry
    while entry := find_after(links, cell, end):
        end, length = links.entries[entry].other, length_of_link(map, &links.entries[entry])
        if length and costs[end] + length <= costs[cell]:
            return end
    return -1


# The parts of the above.

cdef inline bint relax_links(
    Wave* wave,
    const Passages* links,
    Py_ssize_t cell,
    int64_t* costs,
    int64_t limit,
    const Aim* aim,
) noexcept nogil:
    cdef const Map* map = wave.view.map
    cdef Py_ssize_t end = -1, x, y
    cdef int64_t length, cost
    cdef uint32_t entry
    while entry := find_after(links, cell, end):
        end, length = links.entries[entry].other, length_of_link(map, &links.entries[entry])
        cost = costs[cell] + length
        if not is_open(wave.view, end):
            continue
        if not length or priority(cost, end, aim) > limit + LONGEST_WAIT * ONE_STEP:
            return False
        if cost < costs[end] and has_room(wave, &wave.now, 1):
            x, y = position(map, end)
            wave.now.items[wave.now.count] = Arrival(end, AT_SOURCE + class_of(&map.rules, x, y))
            wave.now.count += 1
            wave.reached_cells[wave.reached] = end
            wave.reached += not is_reached(costs[end])
            costs[end] = cost
    return True


cdef inline int64_t length_of_link(const Map* map, const Passage* link) noexcept nogil:
    """In fixed point; 0 if a wave cannot take it."""
    cdef double steps = link.cost / map.cost_range.cheapest
    return llround(steps * ONE_STEP) if 1 <= steps <= LONGEST_WAIT else 0


cdef inline int64_t priority(int64_t cost, Py_ssize_t cell, const Aim* aim) noexcept nogil:
    return cost if aim == NULL else cost + estimate(aim, cell)
