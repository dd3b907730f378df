# Where a step leads, on any layout and across wrapped edges.
#
# Where every other row is shoved half a cell, doubling x gives each cell a spot on a regular
# lattice, and a step is then the same from every cell. Likewise for columns. On square cells
# a spot is just (x, y).

from .layers cimport Layers, position
from .rules cimport Rules


cdef struct Spot:
    Py_ssize_t x
    Py_ssize_t y


cdef inline Spot spot_at(const Rules* rules, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    if rules.double_x:
        return Spot(2 * x + (y & 1 == rules.shoved), y)
    if rules.double_y:
        return Spot(x, 2 * y + (x & 1 == rules.shoved))
    return Spot(x, y)


cdef inline Spot spot_of(const Layers* layers, Py_ssize_t cell) noexcept nogil:
    cdef Py_ssize_t x, y
    x, y = position(layers, cell)
    return spot_at(&layers.rules, x, y)


cdef inline Spot moved(const Rules* rules, Spot at, Py_ssize_t u, Py_ssize_t v) noexcept nogil:
    """`u` steps along the lattice's first axis, and `v` along its second."""
    return Spot(
        at.x + u * rules.axes[0][0] + v * rules.axes[1][0],
        at.y + u * rules.axes[0][1] + v * rules.axes[1][1],
    )


cdef inline Py_ssize_t cell_at(const Layers* layers, Spot at) noexcept nogil:
    """-1 if the spot is off the map."""
    cdef const Rules* rules = &layers.rules
    cdef Py_ssize_t x = onto(at.x, layers.width << rules.double_x, rules.wrap_x)
    cdef Py_ssize_t y = onto(at.y, layers.height << rules.double_y, rules.wrap_y)
    return -1 if x < 0 or y < 0 else (y >> rules.double_y) * layers.width + (x >> rules.double_x)


cdef inline Py_ssize_t onto(Py_ssize_t at, Py_ssize_t size, bint wraps) noexcept nogil:
    if 0 <= at < size:
        return at
    return (at % size + size) % size if wraps else -1


cdef inline (Py_ssize_t, Py_ssize_t) steps_between(
    const Rules* rules, Spot a, Spot b
) noexcept nogil:
    """The opposite of `moved`."""
    cdef Py_ssize_t dx = b.x - a.x, dy = b.y - a.y
    cdef Py_ssize_t area = rules.axes[0][0] * rules.axes[1][1] - rules.axes[0][1] * rules.axes[1][0]
    return (
        (dx * rules.axes[1][1] - dy * rules.axes[1][0]) // area,
        (dy * rules.axes[0][0] - dx * rules.axes[0][1]) // area,
    )


cdef inline Spot nearest_copy(const Layers* layers, Spot of, Spot to) noexcept nogil:
    """On a wrapped map a cell has many spots. This is the one nearest `to`."""
    cdef const Rules* rules = &layers.rules
    cdef Py_ssize_t width = layers.width << rules.double_x, height = layers.height << rules.double_y
    if rules.wrap_x:
        of.x += width * ((2 * (to.x - of.x) > width) - (2 * (of.x - to.x) > width))
    if rules.wrap_y:
        of.y += height * ((2 * (to.y - of.y) > height) - (2 * (of.y - to.y) > height))
    return of
