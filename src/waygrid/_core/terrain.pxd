from .cost_range cimport CostRange
from .landmarks cimport Landmarks
from .layers cimport Layers
from .profile cimport Profile
from .regions cimport Regions
from .rules cimport Rulebook


cdef class Terrain:
    cdef Layers layers
    cdef readonly Rulebook rulebook
    cdef CostRange* ranges
    cdef Profile columns  # these two are None where the moves could pass a line by
    cdef Profile rows
    cdef readonly Landmarks landmarks
    cdef Regions regions  # None until a search has failed
    cdef readonly set failures  # questions that have no route in this version
    cdef public object auto_pick  # the algorithm for a plain question in this version, if known
    cdef list spare_scratch
    cdef Py_ssize_t shape[2]
    cdef Py_ssize_t strides[2]
    cdef readonly Py_ssize_t size
    cdef readonly Py_ssize_t open_count
    cdef readonly unsigned long long version

    cdef int allocate(self, Py_ssize_t width, Py_ssize_t height, Rulebook rulebook) except -1
    cdef int check(self, Py_ssize_t cell) except -1
    cdef void store(self, Py_ssize_t x, Py_ssize_t y, double cost) noexcept
    cdef void refresh(
        self, Py_ssize_t left, Py_ssize_t top, Py_ssize_t right, Py_ssize_t bottom
    ) noexcept
