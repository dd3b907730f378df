from .cost_range cimport CostRange
from .layers cimport Layers
from .regions cimport Regions


cdef class Terrain:
    cdef Layers layers
    cdef CostRange* ranges
    cdef Regions regions  # None until a search has failed
    cdef readonly set failures  # questions that have no route in this version
    cdef list spare_scratch
    cdef Py_ssize_t shape[2]
    cdef Py_ssize_t strides[2]
    cdef readonly Py_ssize_t size
    cdef readonly unsigned long long version

    cdef int check(self, Py_ssize_t cell) except -1
    cdef void write(
        self,
        Py_ssize_t left,
        Py_ssize_t top,
        Py_ssize_t x_step,
        Py_ssize_t y_step,
        const double[:, :] block,
    ) noexcept
    cdef void store(self, Py_ssize_t x, Py_ssize_t y, double cost) noexcept
    cdef void refresh(
        self, Py_ssize_t left, Py_ssize_t top, Py_ssize_t right, Py_ssize_t bottom
    ) noexcept
