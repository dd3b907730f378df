# Roughly where some cells lie: the map is cut into 32 x 16 boxes, and each has a bit. With it, an
# edit passes over most of a crowd's units without reading their routes.

from libc.stdint cimport uint32_t
from libc.string cimport memset

from .map cimport Map, position

cdef enum:
    COLUMNS = 32  # the bits of a row
    ROWS = 16


cdef struct CoarseMask:
    uint32_t rows[ROWS]


cdef inline void clear_mask(CoarseMask* mask) noexcept nogil:
    memset(mask, 0, sizeof(CoarseMask))


cdef inline void add_to_mask(CoarseMask* mask, const Map* map, Py_ssize_t cell) noexcept nogil:
    cdef Py_ssize_t x, y
    x, y = position(map, cell)
    mask.rows[y * ROWS // map.height] |= <uint32_t>1 << (x * COLUMNS // map.width)


cdef inline bint may_overlap(const CoarseMask* a, const CoarseMask* b) noexcept nogil:
    cdef uint32_t shared = 0
    for row in range(ROWS):
        shared |= a.rows[row] & b.rows[row]
    return shared != 0
