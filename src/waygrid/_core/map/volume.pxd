from libc.stdint cimport uint32_t

from .line cimport Obstacle
from .view cimport View
from .walking cimport Landing


cdef struct LegalSteps:
    bint are_known  # if not, each step has to be tried
    uint32_t directions
    Landing landing


cdef LegalSteps first_legal_steps(View view, Py_ssize_t cell, bint backward) noexcept nogil
cdef LegalSteps next_legal_steps(
    View view, Py_ssize_t cell, bint backward, Landing landing
) noexcept nogil
cdef Obstacle obstacle_in_volume(
    View view, Py_ssize_t a, Py_ssize_t b, int direction
) noexcept nogil
