# The arrays that a search reads, and how the others follow from the costs.

from libc.math cimport INFINITY
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from .passages cimport Passages
from .rules cimport STRAIGHT, Ruler, Rules
from .stops cimport Stops, mark

cdef enum:  # the bits of `around`
    OPEN_NEIGHBORS = 255  # one for each plain direction
    ROUGH = 256  # an open cell that is free or special, or has a neighbour of another cost
    SPECIAL = 512  # its steps are not those of the plain tables: see edges.pxd
    PASSAGE_END = 1024  # a link or a block begins or ends here


cdef struct Layers:
    Py_ssize_t width
    Py_ssize_t height
    double* costs  # infinity for a wall

    # No open neighbour lies off the map, so a loop that follows them needs no bounds
    # checks, and the arrays no border.
    uint16_t* around
    uint64_t* clear  # a bit for each cell whose `around` is just OPEN_NEIGHBORS; it stays in cache
    Py_ssize_t offset[8]  # from a cell's index to its neighbour's
    Stops stops[4]
    Py_ssize_t rough_count

    Passages links
    Passages links_back  # the same pairs, turned round
    Passages blocks
    Ruler ruler
    Rules rules


cdef inline bint on_map(const Layers* layers, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return 0 <= x < layers.width and 0 <= y < layers.height


cdef inline (Py_ssize_t, Py_ssize_t) position(const Layers* layers, Py_ssize_t cell) noexcept nogil:
    cdef Py_ssize_t y = <uint32_t>cell // <uint32_t>layers.width  # quicker in 32 bits
    return cell - y * layers.width, y


cdef inline bint has_passages(const Layers* layers) noexcept nogil:
    return layers.links.count or layers.blocks.count


cdef inline bint is_plain(const Layers* layers) noexcept nogil:
    """Whether no cell is special."""
    cdef const Rules* rules = &layers.rules
    return rules.plain and not (rules.wrap_x or rules.wrap_y or has_passages(layers))


cdef inline unsigned legal_steps(const Layers* layers, Py_ssize_t cell) noexcept nogil:
    """The cell is not special."""
    return layers.rules.legal[layers.around[cell] & OPEN_NEIGHBORS]


cdef inline unsigned onward_steps(const Layers* layers, unsigned around, int d) noexcept nogil:
    return layers.rules.onward[d][around & (OPEN_NEIGHBORS | ROUGH)]


cdef inline void refresh_cell(Layers* layers, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """Work out what follows from the cells round one cell."""
    cdef const Rules* rules = &layers.rules
    cdef Py_ssize_t cell = y * layers.width + x
    cdef unsigned before = layers.around[cell], around = before & PASSAGE_END, alike = 0, onward
    cdef bint on_side = not 0 < x < layers.width - 1, on_end = not 0 < y < layers.height - 1
    cdef double own = layers.costs[cell], other
    cdef int d
    if not rules.plain:
        layers.around[cell] = around | SPECIAL
        return

    if on_side or on_end or has_passages(layers):
        if around or on_side and rules.wrap_x or on_end and rules.wrap_y:
            around |= SPECIAL
        for d in range(8):
            if on_map(layers, x + rules.dx[d], y + rules.dy[d]):
                other = layers.costs[cell + layers.offset[d]]
                around |= <unsigned>(other < INFINITY) << d
                alike |= <unsigned>(other == own) << d
                if layers.around[cell + layers.offset[d]] & PASSAGE_END:
                    around |= SPECIAL
    else:
        for d in range(8):
            other = layers.costs[cell + layers.offset[d]]
            around |= <unsigned>(other < INFINITY) << d
            alike |= <unsigned>(other == own) << d
    if own < INFINITY and (around & (OPEN_NEIGHBORS | SPECIAL) != alike or own == 0):
        around |= ROUGH
    layers.around[cell] = around
    layers.clear[cell >> 6] &= ~(<uint64_t>1 << (cell & 63))
    layers.clear[cell >> 6] |= <uint64_t>(around == OPEN_NEIGHBORS) << (cell & 63)
    layers.rough_count += (around & ROUGH != 0) - (before & ROUGH != 0)

    for d in range(STRAIGHT):
        onward = onward_steps(layers, around, d)
        mark(&layers.stops[d], x, y, onward != 1u << d, onward & ~(1u << d) != 0)
