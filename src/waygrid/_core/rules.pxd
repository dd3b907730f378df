# A movement rule as look-up tables, so that no loop has to know about corners.
#
# A set of directions is a byte, with bit d for direction d. Each table is indexed by
# the set of directions in which a cell has an open neighbour. tables.py fills them.

from libc.stdint cimport uint8_t

cdef enum:
    STRAIGHT = 4  # directions 0 to 3 are up, down, left and right; 4 to 7 are diagonal
    FROM_NOWHERE = 8  # the heading at the start of a search


cdef struct Rules:
    int count  # of directions
    int dx[8]
    int dy[8]
    double diagonal  # a diagonal step's length
    bint squeezes  # whether a diagonal step may pass between two walls
    uint8_t legal[256]  # the steps that may be taken

    # For jump point search: see jump.pxd.
    uint8_t onward[9][256]  # by heading, the steps that are worth taking
    uint8_t branches[8]  # by heading, the scans that leave each cell of a sweep


cdef inline int direction_of(Py_ssize_t dx, Py_ssize_t dy) noexcept nogil:
    """The direction with the signs of dx and dy, which are not both 0."""
    if dx == 0:
        return dy > 0
    if dy == 0:
        return 2 + (dx > 0)
    return 4 + 2 * (dy > 0) + (dx > 0)
