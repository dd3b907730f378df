# Replaces runs of a path's vertices by straight lines, wherever those are clear and no dearer.
# That is all of `smooth`, and the first pass of a route at any angle.

from cpython.exc cimport PyErr_CheckSignals

from ..base.array cimport reserve
from ..base.bits cimport smaller
from .plane cimport Plane, Vector, cross, dot, minus

cdef extern from *:
    # A line along a path's own segments may come out dearer than they are by this factor.
    const double ROUNDING_ALLOWANCE "(1 + 1e-12)"


cdef struct Vertex:
    Vector at
    Vector outward  # from the corner that it goes round; zero if it is held by no corner
    double step_cost  # what the grid charges for the way from the vertex before, or infinity


cdef struct Vertices:  # a growable array
    Vertex* items
    Py_ssize_t count
    Py_ssize_t capacity


cdef inline int append(Vertices* vertices, Vertex vertex) except -1:
    cdef Py_ssize_t room = max(vertices.count + 1, 40)  # so that most lines need no second array
    reserve(&vertices.items, &vertices.capacity, room, sizeof(Vertex))
    vertices.items[vertices.count] = vertex
    vertices.count += 1
    return 0


cdef inline bint goes_straight_on(Vector a, Vector through, Vector b) noexcept:
    cdef Vector before = minus(through, a), after = minus(b, through)
    return cross(before, after) == 0 and dot(before, after) >= 0


cdef inline int take_shortcuts(
    Plane plane, Vertices* vertices, double per_length, double per_cost
) except -1:
    """Go from each vertex that is kept straight to a far one. The search for that is exponential,
    so a long line is tested a few times, and not once for each vertex.

    The path must be clear, and have a vertex. The last two arguments are as for `Plane.price`.
    """
    cdef Vertex* path = vertices.items
    cdef Py_ssize_t last = vertices.count - 1, anchor = 0, good, bad, stride, tried, i
    cdef double as_lines, as_steps, paid_as_lines, paid_as_steps
    cdef Py_ssize_t paid_until
    vertices.count = 1
    while anchor < last:
        PyErr_CheckSignals()
        good, bad, stride = anchor + 1, last + 1, 1
        while good < last and goes_straight_on(path[anchor].at, path[good].at, path[good + 1].at):
            good += 1
        paid_until, paid_as_lines, paid_as_steps = anchor, 0, 0
        while bad - good > 1:
            tried = min(good + stride, last) if bad > last else (good + bad) // 2
            if not plane.is_clear(path[anchor].at, path[tried].at):
                bad = tried
                continue
            as_lines, as_steps = paid_as_lines, paid_as_steps
            for i in range(paid_until, tried):
                as_lines += plane.price(path[i].at, path[i + 1].at, per_length, per_cost)
                as_steps += path[i + 1].step_cost
            if (
                plane.price(path[anchor].at, path[tried].at, per_length, per_cost)
                <= smaller(as_lines, as_steps) * ROUNDING_ALLOWANCE
            ):
                good, stride = tried, 2 * stride
                paid_until, paid_as_lines, paid_as_steps = tried, as_lines, as_steps
            else:
                bad = tried
        anchor, path[vertices.count] = good, path[good]
        vertices.count += 1
    return 0
