from .layers cimport Layers

cdef enum:
    MAX_LINES = 1 << 16


cdef class Profile:
    cdef bint of_columns
    cdef Py_ssize_t count  # of lines
    cdef double* lowest  # the cheapest cell in each line
    cdef Py_ssize_t* holders  # how many cells cost that; 0 if it has to be found afresh
    cdef bint stale

    # Going from line i up to line j costs at least rising[j] - rising[i], and going back
    # down at least falling[j] - falling[i].
    cdef double* rising
    cdef double* falling

    cdef Profile copy(self)
    cdef void note(self, Py_ssize_t line, double old, double new) noexcept
    cdef int refresh(self, const Layers* layers) except -1
    cdef int find_lowest(self, const Layers* layers) except -1
