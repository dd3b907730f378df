"""One pass of an exact distance transform, in time that is linear in the cells.

Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions", 2012.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdlib cimport free

from .memory cimport zeroed


cdef struct Parabola:
    double place
    double height
    double lowest_from


def lower_envelope(double[:, ::1] rows not None, double weight, double shift):
    """In each row, replace item x by the least of row[j] + weight * (x - j - shift) ** 2."""
    cdef Py_ssize_t size = rows.shape[1], count, row, x, at
    cdef Parabola* lowest = <Parabola*>zeroed(size, sizeof(Parabola))
    cdef Parabola new
    try:
        for row in range(rows.shape[0]):
            PyErr_CheckSignals()
            count = 0
            for x in range(size):
                new = Parabola(x + shift, rows[row, x], -INFINITY)
                if new.height == INFINITY:
                    continue
                while count:
                    new.lowest_from = crossing(lowest[count - 1], new, weight)
                    if new.lowest_from > lowest[count - 1].lowest_from:
                        break
                    count -= 1
                lowest[count] = new
                count += 1
            at = 0
            for x in range(size if count else 0):
                while at + 1 < count and lowest[at + 1].lowest_from < x:
                    at += 1
                new = lowest[at]
                rows[row, x] = new.height + weight * (x - new.place) * (x - new.place)
    finally:
        free(lowest)


cdef inline double crossing(Parabola a, Parabola b, double weight) noexcept:
    return ((b.height - a.height) / (weight * (b.place - a.place)) + a.place + b.place) / 2
