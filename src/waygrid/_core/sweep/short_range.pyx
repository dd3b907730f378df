"""Works out a field that reaches only a few steps from one source, as a unit's range does.

Such a field lies across up to four blocks, and uses a small part of each. Plain Dijkstra gives the
same costs in less time than sweeps do, and gives its cells in order of cost too.
"""

from libc.stdint cimport uint32_t

from ..base.array cimport raise_out_of_memory
from ..base.hand_over cimport SHORT_RANGE_STEPS
from ..base.memory cimport uninitialized
from ..graph.dijkstra cimport Dijkstra, dijkstra_over, expand, next_cell, relax
from ..map.cell_set cimport adopt_cells
from ..map.map cimport Box, Map, box_round, has_passages, wraps
from ..map.move_tables cimport has_neighbor_steps
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport view_through
from ..map.step_cost cimport least_for_a_step
from ..map.terrain cimport Terrain
from ..map.view cimport is_open
from ..relax.rounding cimport with_allowance
from ..search.query cimport Query
from .costs cimport drop_above
from .store cimport CostStore

cdef enum:
    MOST_CELLS = (2 * SHORT_RANGE_STEPS + 1) * (2 * SHORT_RANGE_STEPS + 1)


def search_if_short(Terrain terrain not None, Query query not None):
    """For a query from one cell. Returns None if it may reach too far.

    Otherwise it returns the `CostStore`, the set of the cells that were reached, those cells as
    uint32 with the cheapest first, and whether the limit has cut anything off.
    """
    cdef const Map* map = &terrain.map
    cdef Py_ssize_t source = query.start, cell
    terrain.check(source)
    query.check_fits(terrain)
    if not has_neighbor_steps(&map.rules) or has_passages(map) or wraps(map):
        return None
    if not is_open(view_through(map, query.overlay), source):
        return None
    cdef double steps = with_allowance(query.max_cost) / least_for_a_step(map)
    if not 0 <= steps < SHORT_RANGE_STEPS + 0.5:
        return None
    require_neighborhoods(terrain)

    cdef CostStore store = CostStore.__new__(CostStore, terrain, query)
    # The search looks at one step more than it can pay for, and rounding may allow another.
    cdef Box area = box_round(map, source, <Py_ssize_t>(steps + 0.25) + 1)
    store.fill_box(area)
    cdef Dijkstra search = dijkstra_over(
        store.field.view, query.backward, store.field.costs, &store.memory.frontier
    )
    cdef uint32_t order[MOST_CELLS]
    search.max_cost = store.max_cost
    relax(&search, source, 0)
    while store.reached < MOST_CELLS and (cell := next_cell(&search)) >= 0:
        order[store.reached] = cell
        store.reached += 1
        expand(&search, cell)
    if search.frontier.out_of_memory:
        raise_out_of_memory()

    cdef uint32_t* cells = <uint32_t*>uninitialized(store.reached + 1, sizeof(uint32_t))
    cdef bint is_cut = False
    reached = adopt_cells(
        terrain, cells, drop_above(&store.field, area, store.max_cost, &is_cut, cells)
    )
    return store, reached, (<char*>order)[: store.reached * sizeof(uint32_t)], is_cut


def as_tuples(bytes cells not None, unsigned width):
    """Turn uint32 cells into a list of (x, y)."""
    cdef const uint32_t* at = <const uint32_t*><char*>cells
    cdef Py_ssize_t count = len(cells) // sizeof(uint32_t) if width else 0, i
    return [(at[i] % width, at[i] // width) for i in range(count)]
