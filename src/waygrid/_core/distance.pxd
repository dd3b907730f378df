# How far it is to a set of cells, were there no walls.

from libc.math cimport INFINITY

from .bits cimport larger, smaller
from .cell_set cimport Box, Cells
from .lattice cimport Spot, spot_at
from .layers cimport Layers
from .rules cimport Ruler, Rules


cdef inline double distance_to(
    const Layers* layers, const Cells* cells, Py_ssize_t x, Py_ssize_t y
) noexcept nogil:
    """The length of the way from (x, y) to the nearest box."""
    cdef const Rules* rules = &layers.rules
    cdef const Box* box
    cdef Spot at = spot_at(rules, x, y)
    cdef Py_ssize_t width = layers.width << rules.double_x, height = layers.height << rules.double_y
    cdef Py_ssize_t dx, dy, i
    cdef double nearest = INFINITY
    for i in range(cells.box_count):
        box = &cells.boxes[i]
        dx = gap(at.x, box.left, box.right, width if rules.wrap_x else 0)
        dy = gap(at.y, box.top, box.bottom, height if rules.wrap_y else 0)
        nearest = smaller(nearest, length_of(&layers.ruler, dx, dy))
    return nearest


cdef inline Py_ssize_t gap(
    Py_ssize_t at, Py_ssize_t low, Py_ssize_t high, Py_ssize_t period
) noexcept nogil:
    cdef Py_ssize_t direct = max(low - at, at - high, 0)
    return min(direct, period - (high - low) - direct) if period and direct else direct


cdef inline double length_of(const Ruler* ruler, double dx, double dy) noexcept nogil:
    """No walk that goes (dx, dy) is shorter. Each facet is a lower bound: see rulebook.py."""
    if ruler.octile:
        return octile(dx, dy, ruler.along, ruler.across)
    cdef double length = 0
    cdef int i
    for i in range(ruler.facet_count):
        length = larger(length, dx * ruler.facets[i][0] + dy * ruler.facets[i][1])
    return length


cdef inline double octile(double dx, double dy, double along, double across) noexcept nogil:
    """Each cell along the longer axis adds `along`, and along the shorter one `across`."""
    return larger(dx, dy) * along + smaller(dx, dy) * across
