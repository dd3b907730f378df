# A visit's offers to other blocks: each says that the block's costs can be lowered, and how far.

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from ..base.array cimport try_reserve
from ..base.bits cimport lowest_bit
from ..heuristic.heuristic cimport distance_to_goal, heuristic_cost
from ..map.lattice cimport Point
from .block cimport (
    ACROSS_BOTTOM,
    ACROSS_LEFT,
    ACROSS_RIGHT,
    ACROSS_TOP,
    INSIDE,
    Offer,
    Offers,
    Workspace,
)
from .costs cimport block_at
from .rows cimport DOWNWARDS, SIDE, UPWARDS, Face, Kernel, at, cost_by_step, relax_row


cdef inline void offer_to_neighbors(Workspace* w, Kernel kernel) noexcept nogil:
    """Relax the halo, which is only a copy, to see which of its cells would get cheaper."""
    cdef int turned, way
    for turned in range(2):
        offer_across_side(w, kernel, turned, DOWNWARDS)
        offer_across_side(w, kernel, turned, UPWARDS)
    for way in range(2 if kernel.diagonals else 0):
        offer_across_corner(w, kernel, way, UPWARDS)
        offer_across_corner(w, kernel, way, DOWNWARDS)


cdef inline Py_ssize_t halo_line(int way, Py_ssize_t depth) noexcept nogil:
    """The rows that come after the block's last, for a sweep that goes this way."""
    return SIDE + depth if way == DOWNWARDS else -1 - depth


cdef inline void offer_across_side(
    Workspace* w, Kernel kernel, bint turned, int way
) noexcept nogil:
    cdef Face* face = &w.faces[turned]
    cdef Offer offer = Offer(-1, INFINITY, 0, ACROSS_TOP if way == DOWNWARDS else ACROSS_BOTTOM)
    cdef Py_ssize_t depth, line, i, x, y
    cdef double before[SIDE]
    cdef double* halo
    if turned:
        offer.sides = ACROSS_LEFT if way == DOWNWARDS else ACROSS_RIGHT
    for depth in range(face.reach):
        line = halo_line(way, depth)
        halo = &face.cost_so_far[at(0, line)]
        for i in range(SIDE):
            before[i] = halo[i]
        if relax_row(face, kernel, way, line, face.longer_than[way][depth]):
            for i in range(SIDE):
                if halo[i] < before[i]:
                    x, y = line if turned else i, i if turned else line
                    add_cell(w, &offer, w.area.left + x, w.area.top + y, halo[i])
                    halo[i] = before[i]
    add_offer(w, offer)


cdef inline void offer_across_corner(
    Workspace* w, Kernel kernel, int way, int turned_way
) noexcept nogil:
    """The corner that both faces come to, when they are swept these ways."""
    cdef const Face* face = &w.faces[0]
    cdef Offer offer = Offer(-1, INFINITY, 0, ACROSS_TOP if way == DOWNWARDS else ACROSS_BOTTOM)
    cdef Py_ssize_t down, across, x, y
    cdef uint64_t steps
    cdef double cost
    for down in range(face.reach):
        for across in range(face.reach):
            x, y = halo_line(turned_way, across), halo_line(way, down)
            steps = face.longer_than[way][down] & w.faces[1].longer_than[turned_way][across]
            while steps:
                cost = cost_by_step(face, kernel, &face.steps[lowest_bit(steps)], x, y)
                if cost < face.cost_so_far[at(x, y)]:
                    add_cell(w, &offer, w.area.left + x, w.area.top + y, cost)
                steps &= steps - 1
    add_offer(w, offer)


cdef inline void offer_cell(Workspace* w, Point cell, double cost) noexcept nogil:
    """Offer a cost to one cell anywhere on the map."""
    cdef Offer offer = Offer(-1, INFINITY, 0, INSIDE)
    add_cell(w, &offer, cell.x, cell.y, cost)
    add_offer(w, offer)


cdef inline void add_cell(
    const Workspace* w, Offer* offer, Py_ssize_t x, Py_ssize_t y, double cost
) noexcept nogil:
    cdef double distance = 0
    if w.heuristic != NULL:
        distance = distance_to_goal(w.heuristic, x, y)
        cost += heuristic_cost(w.heuristic, y * w.field.view.map.width + x, x, y, distance)
    if cost < offer.key or (cost == offer.key and distance < offer.distance):
        offer.block, offer.key, offer.distance = block_at(w.field, x, y), cost, distance


cdef inline void add_offer(Workspace* w, Offer offer) noexcept nogil:
    """An offer that has no cell is dropped."""
    cdef Offers* offers = &w.offers
    if offer.block < 0:
        return
    if not try_reserve(&offers.items, &offers.capacity, offers.count + 1, sizeof(Offer)):
        offers.out_of_memory = True
        return
    offers.items[offers.count] = offer
    offers.count += 1
