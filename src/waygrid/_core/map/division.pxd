# Divides the open cells of one tile into pieces, each of which is connected within the tile, and
# lists the edges that leave it.
#
# This is labelling by union-find (Rosenfeld and Pfaltz, "Sequential Operations in Digital Picture
# Processing", 1966). Each cell points to an earlier one of its piece, and the first to itself. The
# cells of an unbroken run in a row begin as one set, and runs are then united with those above.
# Walls come close to at random, so the loops over cells have no branch: an item is always written
# to the end of a list, and is kept by raising the count.

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from ..base.array cimport reserve
from ..base.bits cimport has_bit
from .adjacency cimport Adjacency, Neighbors, is_plain_everywhere, list_neighbors
from .map cimport NEAR_PASSAGE, Box, Map, box_holds, grown, position
from .move_tables cimport WALKING, direction_of
from .view cimport is_open, plain_view

cdef enum:
    SIDE = 16  # of a tile
    TILE_CELLS = SIDE * SIDE
    # The arrays below are by *place*: the tile and a border of one cell, in reading order.
    ROW = SIDE + 2
    PLACES = ROW * ROW


cdef struct Exit:  # an edge, in either direction, between a cell of the tile and one outside it
    uint32_t inside
    uint32_t outside


cdef struct Division:  # it begins as all zeros, and is used for one tile after another
    Box box
    uint8_t is_open[PLACES]
    uint8_t steps[PLACES]  # `Adjacency.touching`; 0 in the border, for a wall, or near a passage
    uint16_t earlier[PLACES]  # 0 for a wall, and in the border
    Exit* exits
    Py_ssize_t exit_count
    Py_ssize_t exit_capacity


cdef inline int divide(
    Division* tile, Neighbors* neighbors, const Adjacency* adjacency, const Map* map, Box box
) except -1:
    """Fill in `earlier` and `exits`. Any open cell that has no `steps` takes `list_neighbors`."""
    cdef Py_ssize_t x, y, dx, dy, place
    tile.box, tile.exit_count = box, 0
    read_cells(tile, adjacency, map)
    find_runs(tile)
    for dy in range(-1, 2):
        for dx in range(-1, 2):
            if (dx or dy) and has_bit(adjacency.any_touching, direction_of(dx, dy)):
                list_exits(tile, map, dx, dy)
                if dy < 0:
                    unite_upwards(tile, dx)
    if not is_plain_everywhere(adjacency, map):
        for y in range(box.top, box.bottom + 1):
            for x in range(box.left, box.right + 1):
                place = place_at(box, x, y)
                if tile.is_open[place] and not tile.steps[place]:
                    list_neighbors(neighbors, adjacency, map, y * map.width + x)
                    unite_with_neighbors(tile, neighbors, map, x, y)
    return 0


cdef inline Py_ssize_t place_at(Box box, Py_ssize_t x, Py_ssize_t y) noexcept:
    return (y - box.top + 1) * ROW + x - box.left + 1


# The parts of the above.

cdef inline void read_cells(Division* tile, const Adjacency* adjacency, const Map* map) noexcept:
    cdef Box box = tile.box, wider = grown(map, box)
    cdef uint8_t touching[2][SIDE]  # for whole rows, so that the loop over them is vectorised
    cdef const double* costs
    cdef Py_ssize_t x, y, place
    memset(tile.is_open, 0, sizeof(tile.is_open))
    for y in range(wider.top, wider.bottom + 1):
        costs = map.costs + y * map.width
        for x in range(wider.left, wider.right + 1):
            tile.is_open[place_at(box, x, y)] = costs[x] < INFINITY
    for y in range(wider.top, wider.bottom + 1 if map.rules.motion == WALKING else 0):
        for x in range(wider.left, wider.right + 1):
            tile.is_open[place_at(box, x, y)] = is_open(plain_view(map), y * map.width + x)

    for x in range(SIDE):
        touching[0][x], touching[1][x] = adjacency.touching[0][x & 1], adjacency.touching[1][x & 1]
    for y in range(SIDE):
        place = (y + 1) * ROW + 1
        for x in range(SIDE):
            tile.steps[place + x] = touching[y & 1][x] * tile.is_open[place + x]
    if not is_plain_everywhere(adjacency, map):
        for y in range(box.top, box.bottom + 1):
            for x in range(box.left, box.right + 1):
                tile.steps[place_at(box, x, y)] *= not is_near_passage(map, y * map.width + x)


cdef inline bint is_near_passage(const Map* map, Py_ssize_t cell) noexcept:
    """With no neighbourhoods to tell, any cell may be."""
    return map.neighborhoods == NULL or map.neighborhoods[cell] & NEAR_PASSAGE != 0


cdef inline void find_runs(Division* tile) noexcept:
    """A run goes on to the right of each cell that has `steps`."""
    cdef Py_ssize_t row, place
    cdef uint16_t run = 0
    for row in range(1, SIDE + 1):
        for place in range(row * ROW + 1, row * ROW + 1 + SIDE):
            run = run if tile.steps[place - 1] else <uint16_t>place
            tile.earlier[place] = run & -tile.is_open[place]


cdef inline void unite_upwards(Division* tile, Py_ssize_t dx) noexcept:
    """Follow the steps (dx, -1) within the tile."""
    cdef uint8_t is_needed[PLACES]
    cdef uint16_t needed[PLACES]
    cdef const uint8_t* steps = tile.steps
    cdef Py_ssize_t count = 0, up = dx - ROW, place
    cdef uint8_t bit = 1 << direction_of(dx, -1)
    cdef bint is_step, is_repeat
    for place in range(2 * ROW, PLACES - ROW):
        is_step = (steps[place] & bit != 0) & (steps[place + up] != 0)
        is_repeat = (steps[place - 1] & bit != 0) & (steps[place + up - 1] != 0)  # of the same runs
        is_needed[place] = is_step & (not is_repeat)
    for place in range(2 * ROW, PLACES - ROW):
        needed[count] = place
        count += is_needed[place]
    for place in needed[:count]:
        unite(tile.earlier, place, place + up)


cdef inline int list_exits(Division* tile, const Map* map, Py_ssize_t dx, Py_ssize_t dy) except -1:
    """Add the steps (dx, dy) that leave the tile."""
    cdef Box box = tile.box
    cdef Py_ssize_t x, y
    reserve(&tile.exits, &tile.exit_capacity, tile.exit_count + 2 * SIDE, sizeof(Exit))
    if dx:
        for y in range(box.top, box.bottom + 1):
            try_exit(tile, map, box.left if dx < 0 else box.right, y, dx, dy)
    if dy:
        for x in range(box.left, box.right + 1):
            try_exit(tile, map, x, box.top if dy < 0 else box.bottom, dx, dy)
    return 0


cdef inline void try_exit(
    Division* tile, const Map* map, Py_ssize_t x, Py_ssize_t y, Py_ssize_t dx, Py_ssize_t dy
) noexcept:
    cdef Py_ssize_t place = place_at(tile.box, x, y), cell = y * map.width + x
    cdef bint is_step = has_bit(tile.steps[place], direction_of(dx, dy))
    tile.exits[tile.exit_count] = Exit(cell, cell + dy * map.width + dx)
    tile.exit_count += is_step & tile.is_open[place + dy * ROW + dx]


cdef inline int unite_with_neighbors(
    Division* tile, const Neighbors* neighbors, const Map* map, Py_ssize_t x, Py_ssize_t y
) except -1:
    """The general way, for a cell whose neighbours have just been listed."""
    cdef Py_ssize_t column, row
    cdef uint32_t neighbor
    reserve(&tile.exits, &tile.exit_capacity, tile.exit_count + neighbors.count, sizeof(Exit))
    for neighbor in neighbors.cells[:neighbors.count]:
        column, row = position(map, neighbor)
        if box_holds(&tile.box, column, row):
            unite(tile.earlier, place_at(tile.box, x, y), place_at(tile.box, column, row))
        else:
            tile.exits[tile.exit_count] = Exit(y * map.width + x, neighbor)
            tile.exit_count += 1
    return 0


cdef inline void unite(uint16_t* earlier, unsigned a, unsigned b) noexcept:
    a, b = find_root(earlier, a), find_root(earlier, b)
    earlier[max(a, b)] = min(a, b)


cdef inline unsigned find_root(uint16_t* earlier, unsigned place) noexcept:
    while True:
        earlier[place] = earlier[earlier[place]]  # path halving
        place = earlier[place]
        if earlier[place] == place:
            return place
