"""What the iterator of edges.pxd asks about a flyer's steps, or a walker's.

The iterator is compiled into every loop that uses it. These are compiled once, here, so that they
take no room in the loops that run on flat maps.
"""

from .flying cimport cube_round, legal_flights, obstacle_to_flight
from .layers cimport has_regular_layers
from .move_tables cimport FLYING
from .walking cimport first_landings, next_landings, obstacle_to_walk


cdef LegalSteps first_legal_steps(View view, Py_ssize_t cell, bint backward) noexcept nogil:
    """All of a flyer's, or those of a walker that end on one floor."""
    cdef LegalSteps steps = LegalSteps(has_regular_layers(view.map, cell), 0, Landing(0, 0))
    if steps.are_known and view.map.rules.motion == FLYING:
        steps.directions = legal_flights(view.map, cube_round(view, cell))
    elif steps.are_known:
        steps.directions = first_landings(view, cell, backward, &steps.landing)
    return steps


cdef LegalSteps next_legal_steps(
    View view, Py_ssize_t cell, bint backward, Landing landing
) noexcept nogil:
    """Those of a walker that end on the next floor."""
    cdef unsigned directions = next_landings(view, cell, backward, &landing)
    return LegalSteps(True, directions, landing)


cdef Obstacle obstacle_in_volume(
    View view, Py_ssize_t a, Py_ssize_t b, int direction
) noexcept nogil:
    if view.map.rules.motion == FLYING:
        return obstacle_to_flight(view, a, direction)
    return obstacle_to_walk(view, a, b, direction)
