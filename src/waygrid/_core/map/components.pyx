"""Labels for connected components, which prove at once that some routes cannot exist.

The invariant is that open cells with a step between them, in either direction, have the same
label. So labels that differ prove that there is no route, and labels that agree prove nothing.
That lets the labels be partial: all start at 0, and one component at a time can get its own. A
new wall or a new cost cannot break the invariant. Only a way that opens can.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from .edges cimport Edges, list_edges, next_edge
from .map cimport Map, box_holds, has_slope, may_be_irregular, on_map
from .move_tables cimport LEFT, STRAIGHT_COUNT, UP, UP_LEFT, UP_RIGHT
from .neighborhoods cimport require_neighborhoods
from .terrain cimport Edit, old_cost
from .view cimport plain_view

cdef enum:
    CELLS_BETWEEN_SIGNAL_CHECKS = 1 << 16


cdef class Components(DerivedTable):
    def __cinit__(self, Py_ssize_t size):
        self.labels = <uint32_t*>self.zeros(size, sizeof(uint32_t))

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        cdef Py_ssize_t x, y
        if edit.old_costs == NULL:
            return not edit.opens_passage
        for y in range(edit.area.top, edit.area.bottom + 1):
            for x in range(edit.area.left, edit.area.right + 1):
                if old_cost(edit, x, y) == INFINITY and map.costs[y * map.width + x] < INFINITY:
                    if not label_opened_cell(self.labels, map, edit, x, y):
                        return False
        return True


cdef bint label_opened_cell(
    uint32_t* labels, const Map* map, const Edit* edit, Py_ssize_t x, Py_ssize_t y
) noexcept:
    """Give a cell its neighbours' label. False if it may join two labels, which spoils them."""
    cdef Py_ssize_t cell = y * map.width + x, neighbor, next_x, next_y
    cdef bint labelled = False
    cdef int d
    if may_be_irregular(map, cell):
        return False
    # A diagonal step that needs an open side joins nothing that two straight steps do not.
    for d in range(STRAIGHT_COUNT if map.rules.sides_needed else map.rules.count):
        neighbor, next_x, next_y = cell + map.offset[d], x + map.rules.dx[d], y + map.rules.dy[d]
        if not on_map(map, next_x, next_y) or map.costs[neighbor] == INFINITY:
            continue
        if neighbor > cell and box_holds(&edit.area, next_x, next_y):
            if old_cost(edit, next_x, next_y) == INFINITY:  # it is labelled later, from this cell
                continue
        if labelled and labels[cell] != labels[neighbor]:
            return False
        labels[cell], labelled = labels[neighbor], True
    return True


cdef Components components_of(Terrain terrain):
    """The terrain's labels, which are all 0 if this is their first use."""
    if terrain.tables.get(Components) is None:
        require_neighborhoods(terrain)
        terrain.tables[Components] = Components(terrain.size)
    return terrain.tables[Components]


cdef bint known_apart(Terrain terrain, Py_ssize_t start, const Cells* goals) noexcept:
    """Whether the labels prove that no listed goal can be reached from an open cell."""
    cdef Components components = terrain.tables.get(Components)
    if components is None:
        return False
    cdef Py_ssize_t i, goal
    for i in range(goals.count):
        goal = goals.sorted[i]
        if components.labels[goal] == components.labels[start]:
            if terrain.map.costs[goal] < INFINITY:
                return False
    return True


def drop_labels(Terrain terrain not None):
    terrain.tables[Components] = None


def label_all(Terrain terrain not None, int32_t[::1] labels not None):
    """Fill `labels` with each cell's component, from 1 up in reading order, and 0 for a wall.
    The terrain remembers them too.

    It is union-find: each cell points to an earlier one of its component, and the first to itself.
    """
    if len(labels) != terrain.size:
        raise ValueError("each cell needs a label")
    require_neighborhoods(terrain)
    cdef const Map* map = &terrain.map
    cdef Components components = Components(terrain.size)
    cdef int32_t* earlier = &labels[0]
    cdef Py_ssize_t cell
    for cell in range(terrain.size):
        earlier[cell] = cell
    for cell in range(terrain.size):
        if cell % CELLS_BETWEEN_SIGNAL_CHECKS == 0:
            PyErr_CheckSignals()
        if map.costs[cell] < INFINITY:
            unite_with_neighbors(earlier, map, cell)

    for cell in range(terrain.size):
        if map.costs[cell] == INFINITY:
            labels[cell] = 0
        elif earlier[cell] == cell:
            labels[cell] = components.last_label = components.last_label + 1
        else:
            labels[cell] = labels[earlier[cell]]
        components.labels[cell] = labels[cell]
    terrain.tables[Components] = components


cdef inline void unite_with_neighbors(int32_t* earlier, const Map* map, Py_ssize_t cell) noexcept:
    cdef Edges edges
    list_edges(&edges, plain_view(map), cell, False)
    if edges.by_table and not has_slope(map):  # these steps go both ways, so half are enough
        edges.untried &= 1 << UP | 1 << LEFT | 1 << UP_LEFT | 1 << UP_RIGHT
    while next_edge(&edges):
        unite(earlier, cell, edges.neighbor)


cdef inline void unite(int32_t* earlier, int32_t a, int32_t b) noexcept:
    a, b = find_first(earlier, a), find_first(earlier, b)
    earlier[max(a, b)] = min(a, b)


cdef inline int32_t find_first(int32_t* earlier, int32_t cell) noexcept:
    while earlier[cell] != cell:
        earlier[cell] = earlier[earlier[cell]]  # path halving
        cell = earlier[cell]
    return cell
