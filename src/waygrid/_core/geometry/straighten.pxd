from ..map.map cimport XY, Map
from ..map.view cimport View
from .ground cimport IsTight, Stretch

cpdef enum Preference:  # among the cheapest paths
    AS_FOUND
    LINE
    FEW_TURNS


cdef struct Outline:  # a path with plain moves, over ground of one cost
    XY start
    const Stretch* stretches  # two in a row may have the same direction, and any may be empty
    Py_ssize_t stretch_count
    Py_ssize_t steps  # in all


cdef void lay_out(
    View view, Outline outline, XY* cells, double* running_costs, int prefer
) noexcept nogil

cdef void straighten(
    View view, XY* cells, double* running_costs, Py_ssize_t count, int prefer
) noexcept nogil

cdef void straighten_along_tight_steps(
    const Map* map, IsTight is_tight, void* context, XY* cells, Py_ssize_t count, int prefer
) noexcept nogil
