# A movement rule as tables, so that no loop has to know about corners or hexagons.
# tables.py fills them.

from libc.stdint cimport uint8_t

cdef enum:
    MAX_STEPS = 64
    STRAIGHT = 4  # plain directions 0 to 3 are up, down, left and right; 4 to 7 are diagonal
    FROM_NOWHERE = 8  # the heading at the start of a search


cdef struct Rules:
    int count  # of steps
    int dx[MAX_STEPS]  # along the axes of the lattice: see lattice.pxd
    int dy[MAX_STEPS]
    int sides_needed  # how many of the two cells beside a diagonal step must be open
    bint leaps  # whether a step ignores the cells that it passes
    bint mean  # whether a step pays for half of each of its cells, not the one it enters
    bint two_way  # whether each step has an opposite of the same length
    bint wrap_x
    bint wrap_y

    bint hexagons
    bint double_x  # every other row is shoved half a cell
    bint double_y  # or every other column
    int shoved  # 1 if the odd ones are, 0 if the even
    int axes[2][2]

    # A plain rule has the usual 4 or 8 steps, on square cells. A set of its directions is a
    # byte. These tables are indexed by the directions in which a cell has an open neighbour.
    bint plain
    uint8_t legal[256]  # the steps that may be taken
    uint8_t onward[9][512]  # by heading, the steps that a jump search takes; see also ROUGH
    uint8_t branches[8]  # by heading, the scans that leave each cell of a sweep


cdef struct Ruler:
    const double* lengths  # of step d from row y, at y * stride + d
    const double* tidy  # the same, rounded so that their sums do not depend on order
    Py_ssize_t stride  # 0 unless rows differ, as they do on a globe
    double shortest
    double longest

    # How far apart two cells are, were there no walls: see distance.pxd.
    bint octile
    double along
    double across
    int facet_count
    double facets[MAX_STEPS + 1][2]


cdef class Rulebook:
    cdef Rules rules
    cdef Ruler ruler
    cdef const double[:, ::1] lengths
    cdef const double[:, ::1] tidy


cdef inline int direction_of(Py_ssize_t dx, Py_ssize_t dy) noexcept nogil:
    """The plain direction with the signs of dx and dy, or FROM_NOWHERE."""
    cdef int place = 4 + (dx > 0) - (dx < 0) + 3 * ((dy > 0) - (dy < 0))  # in the 3 x 3 cells
    return <unsigned long long>0x716382504 >> 4 * place & 15  # a table, with no branch to guess
