# The costs that sweeps work on: one for each cell of the map, infinity until it is reached.
#
# Filling the whole array with infinity would take longer than a short search does. So it is filled
# a block at a time, as the search comes to it, and the other blocks hold whatever was there before.

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from ..map.cell_set cimport Cells, count_below
from ..map.map cimport Box, Map, position
from ..map.view cimport View
from .rows cimport SIDE


cdef struct BlockState:  # all 0 between searches
    double key  # while it is queued: no route through what it has been offered costs less
    uint16_t reached  # how many of its cells have a cost
    uint8_t sides  # those across which it has been offered lower costs; 0 if it is not queued
    uint8_t listed  # among the blocks whose state has to be cleared afterwards
    uint8_t filled
    uint8_t busy  # a thread is sweeping it


cdef struct CostField:
    View view
    bint backward  # whether the costs are to the sources, and not from them
    bint has_dead_ends
    double largest_start  # of the starting costs, in size
    double* costs
    BlockState* blocks  # NULL once all of them are filled
    Py_ssize_t blocks_across
    Py_ssize_t blocks_down


cdef inline Py_ssize_t blocks_in(Py_ssize_t cells) noexcept nogil:
    return (cells + SIDE - 1) // SIDE


cdef inline Py_ssize_t block_at(const CostField* field, size_t x, size_t y) noexcept nogil:
    return y // SIDE * field.blocks_across + x // SIDE


cdef inline Py_ssize_t block_of(const CostField* field, Py_ssize_t cell) noexcept nogil:
    cdef Py_ssize_t x, y
    x, y = position(field.view.map, cell)
    return block_at(field, x, y)


cdef inline Box area_of(const CostField* field, Py_ssize_t block) noexcept nogil:
    """A block's cells. The last block of a row or a column may be smaller than the others."""
    cdef const Map* map = field.view.map
    cdef Py_ssize_t row = <unsigned>block // <unsigned>field.blocks_across
    cdef Py_ssize_t left = (block - row * field.blocks_across) * SIDE, top = row * SIDE
    return Box(left, top, min(left + SIDE, map.width) - 1, min(top + SIDE, map.height) - 1)


cdef inline double cost_at(const CostField* field, Py_ssize_t cell) noexcept nogil:
    """The cost of any cell, whether or not its block is filled."""
    if field.blocks != NULL and not field.blocks[block_of(field, cell)].filled:
        return INFINITY
    return field.costs[cell]


cdef inline Py_ssize_t drop_above(
    CostField* field, Box area, double max_cost, bint* dropped, uint32_t* kept
) noexcept nogil:
    """Drop the costs above a limit from an area that is filled, and set `dropped` if there were
    any. Returns how many cells keep a cost, and may list them, with room needed for one more."""
    cdef Py_ssize_t count = 0, width = field.view.map.width, cell, y
    cdef double* costs = field.costs
    cdef bint is_cut = False
    for y in range(area.top, area.bottom + 1):
        for cell in range(y * width + area.left, y * width + area.right + 1):
            is_cut |= (max_cost < costs[cell]) & (costs[cell] < INFINITY)
            costs[cell] = costs[cell] if costs[cell] <= max_cost else INFINITY
            if kept != NULL:
                kept[count] = cell
            count += costs[cell] < INFINITY
    dropped[0] |= is_cut
    return count


cdef inline double least_cost_in(
    const CostField* field, const Cells* cells, Box area
) noexcept nogil:
    """The least cost so far of any of `cells` that lies in `area`. Its blocks must be filled."""
    cdef double least = INFINITY
    cdef Py_ssize_t y, i, first
    for y in range(area.top, area.bottom + 1):
        first = y * cells.width + area.left
        i = count_below(cells.sorted, cells.count, first)
        while i < cells.count and cells.sorted[i] <= first + area.right - area.left:
            least = min(least, field.costs[cells.sorted[i]])
            i += 1
    return least
