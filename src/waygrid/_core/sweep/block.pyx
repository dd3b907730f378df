"""Visits one block: copies it and its halo out of the map, sweeps it until it is stable, writes it
back, and makes an offer to each neighbouring block whose costs it can now lower.

A visit writes only its own block's cells. Costs only ever fall, so if another thread is lowering a
neighbour meanwhile, the halo is merely out of date, and that thread will make a new offer.
"""

from libc.math cimport INFINITY
from libc.string cimport memcpy

from ..base.bits cimport larger, pop_lowest_bit, smaller
from ..map.map cimport grown, grown_by
from ..map.move_tables cimport has_neighbor_steps
from ..map.step_cost cimport Charge, charge_of
from ..map.view cimport AVOIDED, DEAD_END, PENALIZED, View
from .costs cimport area_of
from .lengths cimport choose_lengths, file_lengths, lay_out_planes, planes_needed, turn_plane
from .offers cimport offer_to_neighbors
from .passage_cells cimport (
    bar_steps_at_passages,
    flags_in_row,
    is_near_passage,
    is_near_seam,
    list_passage_cells,
    offer_through_passages,
    relax_passage_cells,
)
from .prices cimport bar_walls, fill_bars, fix_prices, has_fixed_prices, price_step
from .rows cimport (
    DOWNWARDS,
    FIXED,
    FIXED_OR_BARRED,
    PRICED,
    STRIDE,
    TOUCHING,
    UPWARDS,
    Unshared,
    at,
    row_bit,
    stabilize,
    transpose,
)
from .steps cimport describe_steps

cdef enum:  # in the time to relax one row of 4 moves
    WORK_PER_VISIT = 110  # to copy a block in and out
    WORK_PER_PRICED_STEP = 16
    WORK_PER_PASSAGE_CELL = 12


cdef int set_up_workspace(Workspace* w, const Map* map, Owner owner) except -1:
    """For a workspace that is all 0. It then serves any map with the same move tables."""
    w.step_count = 8 if map.rules.hexagons else map.rules.count
    w.steps = <Step*>owner.zeros(w.step_count, sizeof(Step))
    describe_steps(w, map, False)
    lay_out_planes(w, map, <double*>owner.zeros(planes_needed(w, map), PLANE * sizeof(double)))
    fill_bars(&w.faces[0])
    fill_bars(&w.faces[1])
    return 0


cdef void begin_work(Workspace* w, const CostField* field, const Heuristic* h) noexcept nogil:
    cdef const Map* map = field.view.map
    w.field, w.heuristic = field, h
    w.kernel.diagonals = map.rules.count > 4 or not has_neighbor_steps(&map.rules)
    w.kernel.pays_to_leave = (
        charge_of(&map.rules, field.backward).leave > 0 or field.has_dead_ends
    )
    if w.backward != field.backward:
        describe_steps(w, map, field.backward)
    if not has_neighbor_steps(&map.rules):
        fix_prices(w, map)


cdef Visit visit(Workspace* w, Claim claim) noexcept nogil:
    """The block's offers are added to `w.offers`."""
    cdef Visit done = Visit(WORK_PER_VISIT, 0)
    w.area = area_of(w.field, claim.block)
    w.window = grown_by(w.field.view.map, w.area, w.faces[0].reach)
    if has_neighbor_steps(&w.field.view.map.rules):
        done.work += load(w, claim.unfilled, 1)
    else:
        done.work += load(w, claim.unfilled, MAX_REACH)
    if claim.next >= 0:
        list_upcoming(w, claim.next)
    mark_offered_rows(w.faces, claim.sides)

    # Each call gets its own compiled copy of the loops, with only the terms that it needs.
    if w.kernel.pricing == PRICED:
        settle(w, Kernel(PRICED, True, False), &done)
    elif w.kernel.pricing == FIXED:
        settle(w, Kernel(FIXED, True, False), &done)
    elif w.kernel.pricing == FIXED_OR_BARRED:
        settle(w, Kernel(FIXED_OR_BARRED, True, False), &done)
    elif w.kernel.diagonals and w.kernel.pays_to_leave:
        settle(w, Kernel(TOUCHING, True, True), &done)
    elif w.kernel.diagonals:
        settle(w, Kernel(TOUCHING, True, False), &done)
    elif w.kernel.pays_to_leave:
        settle(w, Kernel(TOUCHING, False, True), &done)
    else:
        settle(w, Kernel(TOUCHING, False, False), &done)
    offer_through_passages(w)
    return done


cdef inline void settle(Workspace* w, Kernel kernel, Visit* done) noexcept nogil:
    """Sweep the block until it is stable, write it back, and make offers to its neighbours."""
    w.tally.rows = 0
    while True:
        stabilize(w.faces, kernel, &w.tally)
        done.work += WORK_PER_PASSAGE_CELL * w.passage_cell_count
        done.reached = store(w)
        if not w.passage_cell_count or not lowers_a_passage_cell(w):
            break
    done.work += max(w.step_count // 4, 1) * w.tally.rows
    offer_to_neighbors(w, kernel)


cdef bint lowers_a_passage_cell(Workspace* w) noexcept nogil:
    """It is not inline, so that the copies of `settle` share it."""
    return relax_passage_cells(w)


cdef inline void mark_offered_rows(Face* faces, unsigned sides) noexcept nogil:
    """The block was stable after its last visit, so only the offers can change it."""
    cdef unsigned first = row_bit(-1), last = row_bit(SIDE)
    cdef unsigned inside = 2 * last - first if sides & INSIDE else 0
    faces[0].changed_rows[DOWNWARDS] = inside | (first if sides & ACROSS_TOP else 0)
    faces[0].changed_rows[UPWARDS] = inside | (last if sides & ACROSS_BOTTOM else 0)
    faces[1].changed_rows[DOWNWARDS] = inside | (first if sides & ACROSS_LEFT else 0)
    faces[1].changed_rows[UPWARDS] = inside | (last if sides & ACROSS_RIGHT else 0)


# Copying a block in and out. `margin` is how many columns of the halo are copied on each side. It
# is a constant, 1 or MAX_REACH, so that the loops along a row have a fixed length.

cdef inline int load(Workspace* w, unsigned unfilled, int margin) noexcept nogil:
    """Fill in both faces, and choose the block's pricing. Returns the work that this took."""
    cdef const Map* map = w.field.view.map
    cdef Face* face = &w.faces[0]
    cdef double* ground = &w.ground[0] if w.kernel.pays_to_leave else &face.enter[0]
    cdef Py_ssize_t reach = face.reach
    copy_in(face.cost_so_far, w.field.costs, w, margin)
    blank_unfilled(face.cost_so_far, unfilled, margin)
    transpose(w.faces[1].cost_so_far, face.cost_so_far, -reach, SIDE + reach - 1, margin)

    cdef bint is_inner = copy_in(ground, map.costs, w, margin)
    cdef unsigned marks = 0 if w.field.view.overlay == NULL else apply_overlay(w, ground)
    cdef bint has_walls = not is_inner or marks & AVOIDED
    if not has_walls and map.cost_range.open_count < map.width * map.height:
        has_walls = any_wall(ground, reach, margin)
    cdef bint near_passage = is_near_passage(map, w.window)
    w.passage_cell_count = 0
    if near_passage or is_near_seam(map, w.area, reach):
        list_passage_cells(w)

    if has_neighbor_steps(&map.rules):
        w.kernel.pricing = TOUCHING
    elif marks & (PENALIZED | DEAD_END) or not has_fixed_prices(map):
        w.kernel.pricing = PRICED
    else:
        w.kernel.pricing = FIXED_OR_BARRED if has_walls or near_passage else FIXED
    return load_steps(w, ground, has_walls, near_passage, marks & DEAD_END)


cdef int load_steps(
    Workspace* w, const double* ground, bint has_walls, bint near_passage, bint has_dead_ends
) noexcept nogil:
    """Give both faces what the block's pricing reads. Returns the work that this took."""
    cdef Face* face = &w.faces[0]
    cdef int work = 0, d
    if w.kernel.pricing == FIXED:
        return work
    if w.kernel.pricing == FIXED_OR_BARRED:
        bar_walls(w, ground)
    else:
        choose_lengths(w, ground, has_walls)
    if near_passage:
        work += bar_steps_at_passages(w)
    if w.kernel.pricing == FIXED_OR_BARRED:
        return work

    if w.kernel.pays_to_leave:
        share_costs(w, charge_of(&w.field.view.map.rules, w.backward))
        if has_dead_ends:
            bar_dead_ends(w)
    if w.kernel.pricing == PRICED:
        for d in range(w.step_count):
            price_step(w, d)
            turn_plane(w, d)
        return work + WORK_PER_PRICED_STEP * w.step_count
    transpose(w.faces[1].enter, face.enter, -1, SIDE, 0)
    if w.kernel.pays_to_leave:
        transpose(w.faces[1].leave, face.leave, -1, SIDE, 1)
    for d in range(w.step_count):
        turn_plane(w, d)
        file_lengths(w, d)
    return work


cdef inline void list_upcoming(Workspace* w, Py_ssize_t block) noexcept nogil:
    """A block's rows lie far apart in memory, so the processor does not foresee them by itself.
    Three lines of the cache, of 8 cells each, hold most of a row and its halo."""
    cdef const Map* map = w.field.view.map
    cdef Box window = grown(map, area_of(w.field, block))
    cdef Py_ssize_t x, y, cell, count = 0
    for y in range(window.top, window.bottom + 1):
        for x in range(3):
            cell = y * map.width + min(window.left + 8 * x + x // 2, window.right)
            w.tally.upcoming[count][0] = map.costs + cell
            w.tally.upcoming[count][1] = w.field.costs + cell
            count += 1


cdef inline bint copy_in(
    Unshared plane, const double* values, const Workspace* w, int margin
) noexcept nogil:
    """Copy a block and its halo into a plane. What is off the map becomes infinity. Returns whether
    the block is well inside the map."""
    cdef const Map* map = w.field.view.map
    cdef Box wide = grown_by(map, w.area, margin), window = w.window
    cdef const double* row
    cdef Py_ssize_t x, y
    if wide.right - wide.left == wide.bottom - wide.top == SIDE - 1 + 2 * margin:
        for y in range(window.top, window.bottom + 1):
            row = values + y * map.width + wide.left
            copy_row(&plane[at(-margin, y - w.area.top)], row, SIDE + 2 * margin)
        return True
    for x in range(at(-margin, -margin), at(SIDE + margin, SIDE + margin - 1)):
        plane[x] = INFINITY
    for y in range(window.top, window.bottom + 1):
        row = values + y * map.width + window.left
        copy_row(&plane[place_of(w, window.left, y)], row, window.right - window.left + 1)
    return False


cdef inline void copy_row(Unshared target, const double* row, Py_ssize_t count) noexcept nogil:
    memcpy(target, row, count * sizeof(double))


cdef inline void blank_unfilled(double* plane, unsigned unfilled, int margin) noexcept nogil:
    """Put infinity in place of what was copied from blocks that are not filled."""
    cdef Py_ssize_t x, y, left, top
    cdef int place
    while unfilled:
        place = pop_lowest_bit(&unfilled)
        left, top = first_of(place % 3 - 1, margin), first_of(place // 3 - 1, margin)
        for y in range(top, top + (margin if top else SIDE)):
            if left:
                for x in range(margin):
                    plane[at(left + x, y)] = INFINITY
            else:
                for x in range(SIDE):
                    plane[at(x, y)] = INFINITY


cdef inline Py_ssize_t first_of(int side, int margin) noexcept nogil:
    """Along one axis, the halo before a block is side -1, the block 0, and the halo after it 1."""
    return SIDE if side > 0 else side * margin


cdef inline bint any_wall(const double* ground, Py_ssize_t reach, int margin) noexcept nogil:
    cdef double dearest[STRIDE]  # in each column
    cdef Py_ssize_t x, y
    cdef bint found = False
    for x in range(SIDE + 2 * margin):
        dearest[x] = 0
    for y in range(-reach, SIDE + reach):
        for x in range(SIDE + 2 * margin):
            dearest[x] = larger(dearest[x], ground[at(x - margin, y)])
    for x in range(SIDE + 2 * margin):
        found |= dearest[x] == INFINITY
    return found


cdef unsigned apply_overlay(const Workspace* w, double* ground) noexcept nogil:
    """Returns all the marks that the block and its halo have."""
    cdef View view = w.field.view
    cdef Py_ssize_t x, y, cell
    cdef unsigned marks = 0, in_row
    for y in range(w.window.top, w.window.bottom + 1):
        in_row = flags_in_row(view.overlay + y * view.map.width, w.window)
        marks |= in_row
        if not in_row & (AVOIDED | PENALIZED):
            continue
        for x in range(w.window.left, w.window.right + 1):
            cell = y * view.map.width + x
            if view.overlay[cell] & AVOIDED:
                ground[place_of(w, x, y)] = INFINITY
            elif view.overlay[cell] & PENALIZED:
                ground[place_of(w, x, y)] = view.raised_costs[cell]
    return marks


cdef inline void bar_dead_ends(Workspace* w) noexcept nogil:
    cdef View view = w.field.view
    cdef Py_ssize_t x, y
    for y in range(w.window.top, w.window.bottom + 1):
        if flags_in_row(view.overlay + y * view.map.width, w.window) & DEAD_END:
            for x in range(w.window.left, w.window.right + 1):
                if view.overlay[y * view.map.width + x] & DEAD_END:
                    w.faces[0].leave[place_of(w, x, y)] = INFINITY


cdef inline Py_ssize_t place_of(const Workspace* w, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """Where a cell of the map is in a plane of the first face."""
    return at(x - w.area.left, y - w.area.top)


cdef inline void share_costs(Workspace* w, Charge charge) noexcept nogil:
    """Split each cell's cost into the two terms that `step_cost` adds up."""
    cdef Face* face = &w.faces[0]
    cdef Py_ssize_t i
    for i in range(at(-MAX_REACH, -face.reach), at(-MAX_REACH, SIDE + face.reach)):
        face.leave[i] = charge.leave * w.ground[i]
        face.enter[i] = smaller(charge.enter * w.ground[i], INFINITY)  # a wall times 0 is NaN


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
            copy_row(target, row, SIDE)
        else:
            copy_row(target, row, width)
    return reached
