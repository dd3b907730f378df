"""Brings a live crowd's routes, windows, fields and slow steps up to date after edits."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memset

from ..map.cell_set cimport Cells, CellSet, is_listed
from ..map.coarse_mask cimport CoarseMask, add_to_mask, may_overlap
from ..map.components cimport cells_known_apart
from ..map.map cimport Map
from ..map.view cimport is_open, plain_view
from .distances cimport graph_of, no_way
from .flow cimport Flow
from .graph cimport NOWHERE, Cell, Graph, Unit, edge_cost
from .guides cimport Guide, Guides
from .live cimport LiveCrowd
from .window cimport find_slot

cdef enum:
    FILTER_SIZE = 1 << 13


cdef struct Touched:  # the cells whose steps an edit may have changed
    const Cells* cells  # NULL if any may have
    CoarseMask mask
    # Set at each cell's remainder. It rules out nearly all others, and stays in the fastest cache.
    uint8_t filter[FILTER_SIZE]


def follow_edits(LiveCrowd crowd not None, Py_ssize_t layer, CellSet changed):
    """`changed` has every cell of a layer whose steps may have changed, or is None if any may have.

    Returns three lists of units: those whose routes are broken beyond a local repair, those whose
    routes got heavier, and those whose fields are outdated.
    """
    crowd.check_attached()
    cdef Guides guides = crowd.guides
    cdef Touched touched
    touched.cells = NULL
    if changed is not None:
        changed.check_fits(guides.terrains[layer])
        index_cells(&touched, guides.graphs[layer].map, &changed.cells)

    broken, heavier, in_flows = [], [], []
    cdef const Flow* checked = NULL
    cdef Guide* guide
    cdef Py_ssize_t i
    cdef Unit unit
    for i in range(crowd.count):
        unit = crowd.by_age[i]
        guide = &guides.guides[unit]
        if guides.layers[unit] != layer:
            continue
        if crowd.ends[unit] != crowd.cells[unit] and not reprice_step(crowd, unit):
            guides.drop_route(unit, guides.goals[unit])
            broken.append(unit)
        elif guide.flow != NULL:
            if guide.flow != checked and not guide.flow.is_outdated:
                guide.flow.is_outdated, checked = covers_any(guide.flow, &touched), guide.flow
            if guide.length and is_touched(guide, &touched):  # its field's way out may be shut
                if not (guides.reprice(guide) or guides.repair(guide)):
                    guide.flow.is_outdated, guide.length = True, 0
            in_flows.append(unit)
        elif guide.length and is_touched(guide, &touched):
            check_route(crowd, unit, broken, heavier)
    return broken, heavier, [unit for unit in in_flows if guides.guides[unit].flow.is_outdated]


def may_reach(LiveCrowd crowd not None, Unit unit, Cell goal):
    """False if it is known without a search that there is no way."""
    crowd.check_attached()
    crowd.check_unit(unit)
    crowd.check_cell(goal)
    cdef const Map* map = graph_of(crowd.guides, unit).map
    if not (is_open(plain_view(map), crowd.ends[unit]) and is_open(plain_view(map), goal)):
        return False
    terrain = crowd.guides.terrains[crowd.guides.layers[unit]]
    return not cells_known_apart(terrain, crowd.ends[unit], goal)


cdef bint reprice_step(LiveCrowd crowd, Unit unit) except -1:
    """Keep the share of a slow step that is done, or undo the step if it is no longer legal."""
    cdef const Graph* graph = graph_of(crowd.guides, unit)
    cdef double cost = edge_cost(graph, crowd.cells[unit], crowd.ends[unit])
    cost = max(cost, 1e-290)  # a step that has become free must still have a share
    if cost == crowd.members[unit].step_cost:
        return True
    crowd.undo.append((unit, crowd.step_of(unit)))
    if cost == INFINITY:
        crowd.ends[unit], crowd.members[unit].credit = crowd.cells[unit], 0
        return False
    crowd.members[unit].credit *= cost / crowd.members[unit].step_cost
    crowd.members[unit].step_cost = cost
    return True


cdef int check_route(LiveCrowd crowd, Unit unit, list broken, list heavier) except -1:
    cdef Guides guides = crowd.guides
    cdef Guide* guide = &guides.guides[unit]
    cdef bint is_whole = guides.follow_window(guide, crowd.ends[unit])
    cdef int64_t before = guide.distances[guide.length - 1]
    is_whole &= is_open(plain_view(graph_of(guides, unit).map), crowd.ends[unit])
    if not (is_whole and (guides.reprice(guide) or guides.repair(guide))):
        guides.drop_route(unit, guides.goals[unit])
        broken.append(unit)
    elif guide.distances[guide.length - 1] > before:
        heavier.append(unit)
    else:
        return 0
    crowd.members[unit].progress.least_distance = no_way()
    return 0


cdef void index_cells(Touched* touched, const Map* map, const Cells* cells) noexcept:
    cdef Py_ssize_t i
    memset(touched, 0, sizeof(Touched))
    touched.cells = cells
    for i in range(cells.count):
        add_to_mask(&touched.mask, map, cells.sorted[i])
        touched.filter[cells.sorted[i] % FILTER_SIZE] = True


cdef bint covers_any(const Flow* flow, const Touched* touched) noexcept:
    cdef Py_ssize_t i
    for i in range(touched.cells.count if touched.cells != NULL else 0):
        if find_slot(&flow.window, touched.cells.sorted[i]) != NULL:
            return True
    return touched.cells == NULL


cdef bint is_touched(const Guide* guide, const Touched* touched) noexcept:
    if touched.cells == NULL:
        return True
    if not may_overlap(&guide.mask, &touched.mask):
        return False
    cdef Py_ssize_t i
    for i in range(guide.length):
        if has_cell(touched, guide.cells[i]):
            return True
    for i in range(guide.window.size):
        if guide.window.slots[i].cell != NOWHERE and has_cell(touched, guide.window.slots[i].cell):
            return True
    return False


cdef inline bint has_cell(const Touched* touched, uint32_t cell) noexcept:
    return touched.filter[cell % FILTER_SIZE] and is_listed(touched.cells, cell)
