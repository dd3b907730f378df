from ..map.map cimport XY, Map
from ..map.view cimport View
from .ground cimport IsTight

cpdef enum Preference:  # among the cheapest paths
    AS_FOUND
    LINE
    FEW_TURNS


cdef void straighten(
    View view, XY* cells, double* running_costs, Py_ssize_t count, int prefer
) noexcept nogil

cdef void straighten_along_tight_steps(
    const Map* map, IsTight is_tight, void* context, XY* cells, Py_ssize_t count, int prefer
) noexcept nogil
