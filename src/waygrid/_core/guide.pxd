# A*'s estimate of what is left: the best of three bounds, none of which can be too high.
#
#   the distance to the goal, or to a link, times the cost of the cheapest cell;
#   the cheapest cells of the columns and rows that lie between (profile.pyx);
#   what the landmarks prove (landmarks.pyx).

from libc.math cimport INFINITY
from libc.stdint cimport uint16_t, uint32_t
from libc.stdlib cimport llabs

from .bits cimport larger, smaller
from .cell_set cimport Box, Cells, enclose
from .distance cimport distance_to, gap, octile
from .landmarks cimport READINGS, TOP_READING, Bearings, Landmarks, landmark_bound
from .lattice cimport spot_of
from .layers cimport Layers, position
from .memory cimport prefetch
from .passages cimport Passage

cdef enum:
    MAX_LANDMARK_GOALS = 256


cdef struct Sums:  # see Profile
    const double* rising
    const double* falling


cdef struct Guide:
    const Layers* layers
    const Cells* goal
    bint one_cell  # the commonest case: one goal, and the usual moves
    double along
    double across
    double scale  # the least that a unit of distance can cost

    Cells entrances  # of links
    double beyond  # the least that is left once a route has come to its last link
    Sums columns  # NULL if they are not used
    Sums rows
    Bearings bearings


cdef inline double distance_left(const Guide* guide, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    cdef const Box* box = &guide.goal.boxes[0]
    if guide.one_cell:
        return octile(llabs(x - box.left), llabs(y - box.top), guide.along, guide.across)
    return distance_to(guide.layers, guide.goal, x, y)


cdef inline double estimate(
    const Guide* guide, Py_ssize_t cell, Py_ssize_t x, Py_ssize_t y, double distance
) noexcept nogil:
    cdef double left = distance * guide.scale
    if guide.columns.rising != NULL:
        left = larger(left, profile_bound(guide, x, y))
    if guide.entrances.count:
        left = smaller(
            left, distance_to(guide.layers, &guide.entrances, x, y) * guide.scale + guide.beyond
        )
    if guide.bearings.readings != NULL:
        left = larger(left, landmark_bound(&guide.bearings, cell))
    return left


cdef inline void expect(const Guide* guide, Py_ssize_t cell) noexcept nogil:
    """Ask for the memory that this cell's estimate will need."""
    if guide.bearings.readings != NULL:
        prefetch(guide.bearings.readings + cell * READINGS)
        prefetch(guide.bearings.readings + (cell + 1) * READINGS - 1)
    prefetch(guide.layers.around + cell)


cdef inline double profile_bound(const Guide* guide, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    cdef double least = INFINITY, sideways, upright
    cdef const Box* box
    cdef int i
    for i in range(guide.goal.box_count):
        box = &guide.goal.boxes[i]
        sideways = crossing(guide.columns, x, box.left, box.right)
        upright = crossing(guide.rows, y, box.top, box.bottom)
        least = smaller(least, octile(sideways, upright, guide.along, guide.across))
    return least


cdef inline bint outdone(
    const Guide* guide, Py_ssize_t cell, Py_ssize_t x, Py_ssize_t y
) noexcept nogil:
    """Whether the landmarks beat the profile here, so that it is not worth its time."""
    if guide.bearings.readings == NULL or guide.columns.rising == NULL:
        return False
    return landmark_bound(&guide.bearings, cell) > 1.1 * profile_bound(guide, x, y)


cdef inline double crossing(
    Sums sums, Py_ssize_t at, Py_ssize_t low, Py_ssize_t high
) noexcept nogil:
    cdef double up = sums.rising[low] - sums.rising[at]
    return larger(larger(up, sums.falling[at] - sums.falling[high]), 0)


cdef inline uint32_t steps_left(const Guide* guide, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """No route to the goal has fewer steps."""
    cdef const Box* box = &guide.goal.boxes[0]
    if not guide.one_cell or guide.entrances.count:
        return 0
    x, y = gap(x, box.left, box.right, 0), gap(y, box.top, box.bottom, 0)
    return x + y if guide.layers.rules.count == 4 else max(x, y)


cdef inline void heed_links(Guide* guide) noexcept nogil:
    cdef const Layers* layers = guide.layers
    cdef const Passage* link
    cdef Py_ssize_t i, x, y
    guide.entrances.count = guide.entrances.box_count = 0
    guide.beyond = INFINITY
    for i in range(1, layers.links.last + 1):
        link = &layers.links.entries[i]
        if link.cost >= 0:
            enclose(&guide.entrances, spot_of(layers, link.cell))
            x, y = position(layers, link.other)
            guide.beyond = min(guide.beyond, link.cost + distance_left(guide, x, y) * guide.scale)


cdef inline void heed_landmarks(Guide* guide, Landmarks landmarks, double cost_unit) noexcept nogil:
    cdef Bearings* bearings = &guide.bearings
    cdef const uint16_t* own
    cdef Py_ssize_t i, k
    bearings.readings = NULL
    if landmarks is None or not 0 < guide.goal.count <= MAX_LANDMARK_GOALS:
        return
    bearings.readings = &landmarks.readings[0, 0]
    bearings.unit, bearings.slack = landmarks.unit / cost_unit, landmarks.slack
    for k in range(READINGS):
        bearings.low[k] = TOP_READING if k < landmarks.outward_end else 0
        bearings.high[k] = 0 if k >= landmarks.inward_start else TOP_READING
    for i in range(guide.goal.count):
        own = bearings.readings + <Py_ssize_t>guide.goal.sorted[i] * READINGS
        for k in range(READINGS):
            bearings.low[k] = min(bearings.low[k], own[k])
            bearings.high[k] = max(bearings.high[k], own[k])
