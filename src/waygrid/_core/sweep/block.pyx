"""Visits one block: copies it and its halo out of the map, sweeps it until it is stable, writes it
back, and makes an offer to each neighbouring block whose costs it can now lower.

A visit writes only its own block's cells. Costs only ever fall, so if another thread is lowering a
neighbour meanwhile, the halo is merely out of date, and that thread will make a new offer.
"""

from libc.math cimport INFINITY

from ..base.array cimport try_reserve
from ..base.bits cimport larger, pop_lowest_bit, smaller
from ..heuristic.heuristic cimport distance_to_goal, heuristic_cost
from ..map.edges cimport Edges, cost_of, list_edges, next_edge
from ..map.map cimport NEAR_PASSAGE, Map, box_holds, grown, has_passages, position, wraps
from ..map.step_cost cimport Charge, charge_of
from ..map.view cimport AVOIDED, DEAD_END, PENALIZED, View, is_marked, is_open
from .costs cimport area_of, block_at, cost_at
from .lengths cimport choose_lengths, set_up_open_ground
from .rows cimport (
    DOWNWARDS,
    SIDE,
    UPWARDS,
    Unshared,
    at,
    cost_through,
    mark_changed,
    relax_row,
    stabilize,
    transpose,
)

cdef enum:
    WORK_PER_PASSAGE_CELL = 24  # in rows


cdef void begin_work(Workspace* w, const CostField* field, const Heuristic* h) noexcept nogil:
    cdef const Map* map = field.view.map
    w.field, w.heuristic, w.offers.count, w.offers.out_of_memory = field, h, 0, False
    w.kernel.diagonals = map.rules.count > 4
    w.kernel.pays_to_leave = (
        charge_of(&map.rules, field.backward).leave > 0 or field.has_dead_ends
    )
    if not w.is_set_up:
        set_up_open_ground(w, map)
        w.is_set_up = True


cdef Visit visit(Workspace* w, Claim claim) noexcept nogil:
    """The block's offers are added to `w.offers`."""
    cdef Visit done = Visit(0, 0)
    w.area = area_of(w.field, claim.block)
    cdef int passage_cells = load(w, claim.unfilled)
    mark_offered_rows(w.faces, claim.sides)
    while True:
        done.work += sweep_until_stable(w) + passage_cells * WORK_PER_PASSAGE_CELL
        done.reached = store(w)
        if not passage_cells or not relax_passage_cells(w):
            break
    make_offers(w)
    if passage_cells:
        make_offers_through_passages(w)
    return done


cdef int sweep_until_stable(Workspace* w) noexcept nogil:
    """Each call gets its own compiled copy of the loops, with only the terms that it needs."""
    if w.kernel.diagonals and w.kernel.pays_to_leave:
        return stabilize(w.faces, Kernel(True, True))
    if w.kernel.diagonals:
        return stabilize(w.faces, Kernel(True, False))
    if w.kernel.pays_to_leave:
        return stabilize(w.faces, Kernel(False, True))
    return stabilize(w.faces, Kernel(False, False))


cdef inline void mark_offered_rows(Face* faces, unsigned sides) noexcept nogil:
    """The block was stable after its last visit, so only the offers can change it."""
    cdef unsigned first = 1, last = 1 << (SIDE + 1), inside = (2 * last - 1) * (sides & INSIDE != 0)
    faces[0].changed_rows[DOWNWARDS] = inside | (first if sides & ACROSS_TOP else 0)
    faces[0].changed_rows[UPWARDS] = inside | (last if sides & ACROSS_BOTTOM else 0)
    faces[1].changed_rows[DOWNWARDS] = inside | (first if sides & ACROSS_LEFT else 0)
    faces[1].changed_rows[UPWARDS] = inside | (last if sides & ACROSS_RIGHT else 0)


# Copying a block in and out.

cdef int load(Workspace* w, unsigned unfilled) noexcept nogil:
    """Fill in both faces. Returns how many of the cells are near a passage."""
    cdef const Map* map = w.field.view.map
    cdef Face* face = &w.faces[0]
    cdef int passage_cells = 0
    copy_in(face.cost_so_far, w.field.costs, map, w.area)
    blank_unfilled(face.cost_so_far, unfilled)
    copy_in(face.enter, map.costs, map, w.area)
    if w.field.view.overlay != NULL:
        apply_overlay(w)
    choose_lengths(w, has_walls(face.enter))

    if w.kernel.pays_to_leave:
        share_costs(face, charge_of(&map.rules, w.field.backward))
        if w.field.has_dead_ends:
            bar_marked(w, face.leave, w.field.view.overlay, DEAD_END)
        transpose(w.faces[1].leave, face.leave)
    if has_passages(map) or wraps(map):  # rows do not enter these: see `relax_passage_cells`
        passage_cells = bar_marked(w, face.enter, map.neighborhoods, NEAR_PASSAGE)
    transpose(w.faces[1].enter, face.enter)
    transpose(w.faces[1].cost_so_far, face.cost_so_far)
    return passage_cells


cdef inline void copy_in(
    Unshared plane, const double* values, const Map* map, Box area
) noexcept nogil:
    """Copy a block and its halo into a plane. What is off the map becomes infinity."""
    cdef Box window = grown(map, area)
    cdef const double* row
    cdef Py_ssize_t x, y
    if window.right - window.left == window.bottom - window.top == SIDE + 1:
        for y in range(-1, SIDE + 1):
            row = values + (area.top + y) * map.width + window.left
            plane[at(-1, y)], plane[at(SIDE, y)] = row[0], row[SIDE + 1]
            copy_row(&plane[at(0, y)], row + 1)
        return
    for x in range(PLANE):
        plane[x] = INFINITY
    for y in range(window.top, window.bottom + 1):
        for x in range(window.left, window.right + 1):
            plane[at(x - area.left, y - area.top)] = values[y * map.width + x]


cdef inline void copy_row(Unshared target, const double* row) noexcept nogil:
    cdef Py_ssize_t x
    for x in range(SIDE):
        target[x] = row[x]


cdef inline void blank_unfilled(double* plane, unsigned unfilled) noexcept nogil:
    """Put infinity in place of what was copied from blocks that are not filled."""
    cdef Py_ssize_t x, y
    cdef int place, dx, dy
    while unfilled:
        place = pop_lowest_bit(&unfilled)
        dx, dy = place % 3 - 1, place // 3 - 1
        for y in range(first_of(dy), last_of(dy) + 1):
            if dx:
                plane[at(first_of(dx), y)] = INFINITY
            else:
                for x in range(SIDE):
                    plane[at(x, y)] = INFINITY


cdef inline Py_ssize_t first_of(int side) noexcept nogil:
    """Along one axis, the halo before a block is side -1, the block 0, and the halo after it 1."""
    return SIDE if side > 0 else side


cdef inline Py_ssize_t last_of(int side) noexcept nogil:
    return -1 if side < 0 else SIDE - 1 + side


cdef inline bint has_walls(const double* ground) noexcept nogil:
    cdef double dearest[SIDE + 2]  # in each column
    cdef Py_ssize_t x, y
    cdef bint found = False
    for x in range(SIDE + 2):
        dearest[x] = 0
    for y in range(-1, SIDE + 1):
        for x in range(SIDE + 2):
            dearest[x] = larger(dearest[x], ground[at(x - 1, y)])
    for x in range(SIDE + 2):
        found |= dearest[x] == INFINITY
    return found


cdef void apply_overlay(Workspace* w) noexcept nogil:
    cdef View view = w.field.view
    cdef Box window = grown(view.map, w.area)
    cdef Py_ssize_t x, y, cell
    cdef double* ground
    for y in range(window.top, window.bottom + 1):
        if not has_flag(view.overlay + y * view.map.width, window, AVOIDED | PENALIZED):
            continue
        for x in range(window.left, window.right + 1):
            cell, ground = y * view.map.width + x, &w.faces[0].enter[place_of(w, x, y)]
            if view.overlay[cell] & AVOIDED:
                ground[0] = INFINITY
            elif view.overlay[cell] & PENALIZED:
                ground[0] = view.raised_costs[cell]


cdef int bar_marked(
    const Workspace* w, double* plane, const unsigned short* flags, unsigned flag
) noexcept nogil:
    """Put infinity in a plane at each cell that has a flag. Returns how many do."""
    cdef const Map* map = w.field.view.map
    cdef Box window = grown(map, w.area)
    cdef Py_ssize_t x, y
    cdef int count = 0
    for y in range(window.top, window.bottom + 1):
        if has_flag(flags + y * map.width, window, flag):
            for x in range(window.left, window.right + 1):
                if flags[y * map.width + x] & flag:
                    plane[place_of(w, x, y)] = INFINITY
                    count += 1
    return count


cdef inline bint has_flag(const unsigned short* row, Box window, unsigned flag) noexcept nogil:
    cdef unsigned short found = 0
    cdef Py_ssize_t x
    for x in range(window.left, window.right + 1):
        found |= row[x]
    return found & flag


cdef inline Py_ssize_t place_of(const Workspace* w, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """Where a cell of the map is in a plane of the first face."""
    return at(x - w.area.left, y - w.area.top)


cdef inline void share_costs(Face* face, Charge charge) noexcept nogil:
    """Split each cell's cost into the two terms that `step_cost` adds up."""
    cdef Py_ssize_t i
    cdef double cost
    for i in range(at(-2, -1), at(-2, SIDE + 1)):
        cost = face.enter[i]
        face.leave[i] = charge.leave * cost
        face.enter[i] = smaller(charge.enter * cost, INFINITY)  # a wall times 0 is NaN


cdef int store(const Workspace* w) noexcept nogil:
    """Write the block back. Returns how many of its cells have been reached."""
    cdef Py_ssize_t width = w.area.right - w.area.left + 1, reached = 0, x, y
    cdef const double* row
    cdef double* target
    for y in range(w.area.bottom - w.area.top + 1):
        row = &w.faces[0].cost_so_far[at(0, y)]
        target = w.field.costs + (w.area.top + y) * w.field.view.map.width + w.area.left
        for x in range(SIDE):
            reached += row[x] < INFINITY
        if width == SIDE:
            copy_row(target, row)
        else:
            for x in range(width):
                target[x] = row[x]
    return reached


# Offers to the neighbouring blocks.

cdef void make_offers(Workspace* w) noexcept nogil:
    """Relax the halo, which is only a copy, to see which of its cells would get cheaper."""
    cdef int turned, way
    for turned in range(2):
        for way in range(2):
            offer_across_side(w, turned, way)
    if w.kernel.diagonals:
        for way in range(2):
            offer_across_corner(w, way, -1)
            offer_across_corner(w, way, 1)


cdef inline void offer_across_side(Workspace* w, bint turned, int way) noexcept nogil:
    cdef Face* face = &w.faces[turned]
    cdef Py_ssize_t line = SIDE if way == DOWNWARDS else -1, i, x, y
    cdef double before[SIDE]
    cdef double* halo = &face.cost_so_far[at(0, line)]
    copy_row(before, halo)
    if not relax_row(face, w.kernel, way, line):
        return
    cdef Offer offer = Offer(-1, INFINITY, 0, ACROSS_TOP if way == DOWNWARDS else ACROSS_BOTTOM)
    if turned:
        offer.sides = ACROSS_LEFT if way == DOWNWARDS else ACROSS_RIGHT
    for i in range(SIDE):
        if halo[i] < before[i]:
            x, y = line if turned else i, i if turned else line
            add_cell(w, &offer, w.area.left + x, w.area.top + y, halo[i])
    copy_row(halo, before)
    add_offer(w, offer)


cdef inline void offer_across_corner(Workspace* w, int way, int dx) noexcept nogil:
    cdef const Face* face = &w.faces[0]
    cdef Py_ssize_t x = SIDE if dx > 0 else -1, y = SIDE if way == DOWNWARDS else -1
    cdef double cost = cost_through(face, w.kernel, way, at(x, y), -dx)
    cdef Offer offer = Offer(-1, INFINITY, 0, ACROSS_TOP if way == DOWNWARDS else ACROSS_BOTTOM)
    if cost < face.cost_so_far[at(x, y)]:
        add_cell(w, &offer, w.area.left + x, w.area.top + y, cost)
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


cdef void add_offer(Workspace* w, Offer offer) noexcept nogil:
    cdef Offers* offers = &w.offers
    if not try_reserve(&offers.items, &offers.capacity, offers.count + 1, sizeof(Offer)):
        offers.out_of_memory = True
        return
    offers.items[offers.count] = offer
    offers.count += 1


# The cells near links, blocks and wrapped edges, whose steps are not the usual ones. Each is
# relaxed on its own, from the list of its edges, so a few of them cost only their own blocks.

cdef bint relax_passage_cells(Workspace* w) noexcept nogil:
    """Returns whether any got cheaper. It goes forwards and back, to follow a line of them."""
    cdef const Map* map = w.field.view.map
    cdef Py_ssize_t width = w.area.right - w.area.left + 1, i, place, x, y, cell
    cdef Py_ssize_t count = width * (w.area.bottom - w.area.top + 1)
    cdef bint changed = False
    cdef double cost
    for i in range(1 - count, count):
        place = count - 1 - max(i, -i)
        x, y = place % width, place // width
        cell = (w.area.top + y) * map.width + w.area.left + x
        if not is_passage_cell(w.field, cell):
            continue
        cost = cheapest_way_in(w.field, cell)
        if cost < w.field.costs[cell]:
            w.field.costs[cell], changed = cost, True
            w.faces[0].cost_so_far[at(x, y)] = w.faces[1].cost_so_far[at(y, x)] = cost
            mark_changed(&w.faces[0], y)
            mark_changed(&w.faces[1], x)
    return changed


cdef inline bint is_passage_cell(const CostField* field, Py_ssize_t cell) noexcept nogil:
    return field.view.map.neighborhoods[cell] & NEAR_PASSAGE and is_open(field.view, cell)


cdef double cheapest_way_in(const CostField* field, Py_ssize_t cell) noexcept nogil:
    cdef Edges edges
    list_edges(&edges, field.view, cell, not field.backward)
    cdef double cheapest = INFINITY
    while next_edge(&edges):
        if not is_marked(field.view, edges.neighbor, DEAD_END):
            cheapest = smaller(cost_at(field, edges.neighbor) + cost_of(&edges), cheapest)
    return cheapest


cdef void make_offers_through_passages(Workspace* w) noexcept nogil:
    """An edge that the rows have left out ends at a passage cell. That is in the halo, or else
    the edge is a link or wraps, and so begins at a passage cell too."""
    cdef const CostField* field = w.field
    cdef Box window = grown(field.view.map, w.area)
    cdef Py_ssize_t x, y, cell
    cdef Edges edges
    for y in range(window.top, window.bottom + 1):
        for x in range(window.left, window.right + 1):
            cell = y * field.view.map.width + x
            if not is_passage_cell(field, cell):
                continue
            if not box_holds(&w.area, x, y):
                offer_to_cell(w, cell, cheapest_way_in(field, cell))
            elif not is_marked(field.view, cell, DEAD_END):
                list_edges(&edges, field.view, cell, field.backward)
                while next_edge(&edges):
                    offer_to_cell(w, edges.neighbor, field.costs[cell] + cost_of(&edges))


cdef void offer_to_cell(Workspace* w, Py_ssize_t cell, double cost) noexcept nogil:
    cdef Offer offer = Offer(-1, INFINITY, 0, INSIDE)
    cdef Py_ssize_t x, y
    if cost < cost_at(w.field, cell):
        x, y = position(w.field.view.map, cell)
        add_cell(w, &offer, x, y, cost)
        add_offer(w, offer)
