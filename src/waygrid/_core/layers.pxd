# The arrays that a search reads, and how the others follow from the costs.

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from .rules cimport STRAIGHT, Rules
from .stops cimport Stops, mark


cdef struct Layers:
    Py_ssize_t width
    Py_ssize_t height
    Py_ssize_t offset[8]  # from a cell's index to its neighbour's
    double* costs  # infinity for a wall

    # The directions in which each cell has an open neighbour. None leads off the map,
    # so a loop that follows them needs no bounds checks, and the arrays no border.
    uint8_t* around
    Stops stops[4]
    Rules rules


cdef inline bint on_map(const Layers* layers, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return 0 <= x < layers.width and 0 <= y < layers.height


cdef inline bint is_open(const Layers* layers, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return on_map(layers, x, y) and layers.costs[y * layers.width + x] < INFINITY


cdef inline unsigned legal_steps(const Layers* layers, Py_ssize_t cell) noexcept nogil:
    return layers.rules.legal[layers.around[cell]]


cdef inline void refresh_cell(Layers* layers, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """Work out what follows from the walls round one cell."""
    cdef Py_ssize_t cell = y * layers.width + x
    cdef unsigned around = 0
    cdef int d, onward
    if 0 < x < layers.width - 1 and 0 < y < layers.height - 1:
        for d in range(8):
            around |= <unsigned>(layers.costs[cell + layers.offset[d]] < INFINITY) << d
    else:
        for d in range(8):
            around |= <unsigned>is_open(layers, x + layers.rules.dx[d], y + layers.rules.dy[d]) << d
    layers.around[cell] = around

    for d in range(STRAIGHT):
        onward = layers.rules.onward[d][around]
        mark(&layers.stops[d], x, y, onward != 1 << d, onward != 0)
