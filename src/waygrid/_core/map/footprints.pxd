# Which cells a step needs: the one that it ends in, and those that it crosses or passes at a
# corner. A wall at any other cell cannot bar it.

from .edges cimport LINK, Edges, list_all_edges, next_candidate
from .lattice cimport Point, cell_at, point_of, shifted
from .line cimport Line, advance, beside, has_ended, line_from
from .map cimport Map
from .view cimport plain_view


cdef inline list footprints_of(const Map* map):
    """For each direction, the offsets of the cells that the step may need."""
    cdef list footprints = []
    cdef Line line
    cdef Point side
    cdef int d, stride
    for d in range(map.rules.count):
        line, offsets = line_from(map, Point(0, 0, 0), map.rules.dx[d], map.rules.dy[d]), []
        while not has_ended(&line):
            for stride in range(2 if line.error == 0 else 0):
                side = beside(line.at, &line, stride)
                offsets.append((side.x, side.y))
            advance(&line)
            offsets.append((line.at.x, line.at.y))
        footprints.append(offsets)
    return footprints


cdef inline list cells_needed(const Map* map, list footprints, Py_ssize_t a, Py_ssize_t b):
    """Those that the edge from a to b may need. -1 stands for a place off the map."""
    cdef Edges edges
    list_all_edges(&edges, plain_view(map), a, False)
    cdef list needed = [b]  # which is all that a link needs
    cdef Py_ssize_t x, y
    while edges.untried and next_candidate(&edges):
        if edges.neighbor == b and edges.direction != LINK:
            for x, y in footprints[edges.direction]:
                needed.append(cell_at(map, shifted(edges.point, x, y, 0)))
    return needed


cdef inline list cells_needing(const Map* map, set offsets, Py_ssize_t cell):
    """Those from which an edge may need this cell. `offsets` is the union of the footprints."""
    cdef Point at = point_of(map, cell)
    cdef Edges links
    list_all_edges(&links, plain_view(map), cell, True)
    cdef list starts = []
    cdef Py_ssize_t x, y
    for x, y in offsets:
        starts.append(cell_at(map, shifted(at, -x, -y, 0)))
    links.untried = 0
    while next_candidate(&links):
        starts.append(links.neighbor)
    return starts
