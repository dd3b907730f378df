"""Learns from a plan where the traffic is, and sets tolls that steer the next plan round it.

Units that each take a shortest way meet head on in the same few corridors. A toll on going
against the flow turns those into one-way lanes, and a toll on the cells where units were held up
sends some of them another way. After a few plans the traffic has sorted itself out.

    The two tolls follow Chen, Harabor, Li and Stuckey, "Traffic Flow Optimisation for Lifelong
    Multi-Agent Path Finding", 2024. Here they come from whole plans, and not from single routes.
"""

from ..map.edges cimport LINK, Edges, list_edges, next_edge
from ..map.neighborhoods cimport require_neighborhoods
from ..map.terrain cimport Terrain
from ..map.view cimport View, plain_view
from .distances cimport check_cells
from .graph cimport Cell, toll_index


def count_traffic(
    Terrain terrain not None,
    const Cell[:, ::1] plan not None,
    float[::1] along not None,
    float[::1] against not None,
    float[::1] waits not None,
):
    """For each cell and direction, count the plan's steps that go that way, those that come the
    other way, and the ticks for which units that have yet to arrive wait at the step's end."""
    if not len(along) == len(against) == len(waits) == terrain.size * terrain.map.rules.count:
        raise ValueError("each cell and direction needs a count")
    cdef Py_ssize_t unit, tick, arrival
    for tick in range(len(plan)):
        check_cells(terrain, plan[tick])
    require_neighborhoods(terrain)
    cdef View view = plain_view(&terrain.map)
    cdef Cell a, b
    with nogil:
        for unit in range(plan.shape[1]):
            arrival = plan.shape[0] - 1
            while arrival > 0 and plan[arrival - 1, unit] == plan[arrival, unit]:
                arrival -= 1
            for tick in range(arrival):
                a, b = plan[tick, unit], plan[tick + 1, unit]
                if a == b:
                    count_steps_into(view, a, &waits[0])
                else:
                    count_step(view, a, b, &along[0])
                    count_step(view, b, a, &against[0])


cdef inline void count_step(View view, Cell a, Cell b, float* counts) noexcept nogil:
    cdef Edges steps
    list_edges(&steps, view, a, False)
    while next_edge(&steps):
        if steps.neighbor == b and steps.direction != LINK:
            counts[toll_index(&steps)] += 1


cdef inline void count_steps_into(View view, Cell cell, float* counts) noexcept nogil:
    cdef Edges steps
    list_edges(&steps, view, cell, True)
    while next_edge(&steps):
        if steps.direction != LINK:
            counts[toll_index(&steps)] += 1
