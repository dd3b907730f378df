# A path as stretches of equal steps, which is how straightening reads it. Jumps give their paths
# in this form, and any other path is put in it first.

from libc.stdint cimport int64_t

from ..base.bits cimport has_bit
from ..map.lattice cimport Point, point_at
from ..map.map cimport XY, IRREGULAR, ROUGH, Map, cell_index, legal_steps
from ..map.move_tables cimport opposite
from ..map.step_cost cimport cost_over
from ..map.view cimport View, neighborhood_in
from .ground cimport NOT_A_STEP, Ground, Path, Stretch, direction_between, price_along

cdef enum:
    CELLS_AT_ONCE = 8


cdef struct Reader:
    const Stretch* stretches
    const double* prices  # of a step of each stretch; NULL if the map has one cost
    Py_ssize_t count
    Py_ssize_t next  # the first stretch that has not been read

    # The straight run that ends where that stretch begins. The next section begins with it.
    Stretch run
    double price
    Py_ssize_t first  # the place of its first cell in the path


cdef inline Reader reader_of(
    const Stretch* stretches, const double* prices, Py_ssize_t count
) noexcept nogil:
    return Reader(stretches, prices, count, 0, Stretch(0, 0), 0, 0)


cdef inline Py_ssize_t find_stretches(
    const Ground* ground, const Path* path, Stretch* stretches, double* prices
) noexcept nogil:
    """Cut a path wherever its direction or its price may change. Returns the number of parts."""
    cdef const Map* map = ground.view.map
    cdef const XY* cells = path.cells
    cdef Point here, there = point_at(&map.rules, cells[0].x, cells[0].y)
    cdef Py_ssize_t count = 0, t
    cdef int64_t step, last_step = 0
    cdef int direction = NOT_A_STEP
    cdef double price
    for t in range(path.count - 1):
        here, there = there, point_at(&map.rules, cells[t + 1].x, cells[t + 1].y)
        step = (there.y - here.y) * (<int64_t>1 << 32) + there.x - here.x
        if step != last_step:
            direction, last_step = direction_between(map, cells[t], cells[t + 1]), step
        elif count and keeps_price(ground, cells[t]):
            stretches[count - 1].count += 1
            continue
        price = 0 if direction == NOT_A_STEP else price_along(ground, cells + t, direction)
        stretches[count], prices[count] = Stretch(direction, 1), price
        count += 1
    return count


cdef inline bint keeps_price(const Ground* ground, XY cell) noexcept nogil:
    """Whether the step out of a cell is sure to cost what an equal step into it does."""
    if ground.all_even or ground.is_tight != NULL:
        return True
    cdef Py_ssize_t index = cell_index(ground.view.map, cell)
    return ground.plain and not neighborhood_in(ground.view, index) & (ROUGH | IRREGULAR)


cdef inline double price_in(const Map* map, const Reader* reader, Py_ssize_t i) noexcept nogil:
    """What each step of a stretch costs."""
    if reader.prices != NULL:
        return reader.prices[i]
    return cost_over(map.lengths.exact[reader.stretches[i].direction], map.cost_range.cheapest)


cdef inline void begin_run(const Map* map, Reader* reader, Py_ssize_t first) noexcept nogil:
    """Take the next stretch that has any steps as the run. It begins at the cell `first`."""
    while not reader.stretches[reader.next].count:
        reader.next += 1
    reader.run, reader.price = reader.stretches[reader.next], price_in(map, reader, reader.next)
    reader.first, reader.next = first, reader.next + 1


cdef inline bint write_until_loose(
    View view, Reader* reader, Path* path, bint stops
) noexcept nogil:
    """Write the cells of the unread stretches, which have plain moves. If it `stops`, then at the
    first turn that can be cut it takes the reader to that turn's section, and returns True.

    So a path through a maze, where the walls hold every turn, needs no sections at all.
    """
    cdef const Map* map = view.map
    cdef Py_ssize_t t = reader.first + reader.run.count, i
    cdef Py_ssize_t cell = cell_index(map, path.cells[t])
    cdef XY at = path.cells[t]
    cdef int heading = reader.run.direction
    cdef Stretch stretch
    for i in range(reader.next, reader.count):
        stretch = reader.stretches[i]
        if not stretch.count:
            continue
        if stops and can_cut(view, cell, heading, stretch.direction):
            go_back_to_section(map, reader, i, t, 1 << heading | 1 << stretch.direction)
            return True
        heading = stretch.direction
        at = write_stretch(map, path, t, at, stretch)
        t, cell = t + stretch.count, cell + stretch.count * map.offset[heading]
    return False


cdef inline bint can_cut(View view, Py_ssize_t cell, int into, int out) noexcept nogil:
    """Whether the steps into a cell and out of it differ, and can change places."""
    cdef const Map* map = view.map
    cdef unsigned from_before = legal_steps(map, neighborhood_in(view, cell - map.offset[into]))
    cdef unsigned from_after = legal_steps(map, neighborhood_in(view, cell + map.offset[out]))
    return (into != out) & has_bit(from_before, out) & has_bit(from_after, opposite(into))


cdef inline void go_back_to_section(
    const Map* map, Reader* reader, Py_ssize_t i, Py_ssize_t t, unsigned directions
) noexcept nogil:
    """From stretch i, which begins at cell t, go back over the steps in a set of directions."""
    cdef Stretch before
    while i > reader.next:
        before = reader.stretches[i - 1]
        if before.count and not has_bit(directions, before.direction):
            break
        i, t = i - 1, t - before.count
    if i > reader.next or not has_bit(directions, reader.run.direction):
        reader.next = i
        begin_run(map, reader, t)


cdef inline XY write_stretch(
    const Map* map, Path* path, Py_ssize_t t, XY at, Stretch stretch
) noexcept nogil:
    """Write the cells that follow cell t, which is `at`, and return the last. A short stretch
    overruns, and spoils some later cells, so that there is no branch to mispredict."""
    cdef XY* cells = path.cells + t
    cdef int dx = map.rules.dx[stretch.direction], dy = map.rules.dy[stretch.direction], i
    if stretch.count <= CELLS_AT_ONCE < path.count - t:
        for i in range(1, CELLS_AT_ONCE + 1):
            cells[i].x, cells[i].y = at.x + i * dx, at.y + i * dy
    else:
        for i in range(1, stretch.count + 1):
            cells[i].x, cells[i].y = at.x + i * dx, at.y + i * dy
    return XY(at.x + stretch.count * dx, at.y + stretch.count * dy)
