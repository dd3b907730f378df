"""A flood fill over the real floor of a grid for a large walker: see _map/real_walls.py."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport free

from ..base.memory cimport uninitialized, zeroed
from ..graph.breadth_first cimport Flood, flood_over, spread, visit
from ..map.edges cimport Edges
from ..map.lattice cimport Point, cell_at, moved, shifted
from ..map.map cimport Map
from ..map.move_tables cimport FLYING, STRAIGHT_COUNT, Rules
from ..map.ranges cimport with_touching_steps
from ..map.terrain cimport Terrain
from ..map.view cimport is_open, plain_view


@cython.final
cdef class FloorFlood:
    """`too_tight` marks the walls that are floor, and `blocks` has the real ones, as pairs."""

    cdef Terrain terrain
    cdef Map map
    cdef const uint8_t[::1] too_tight
    cdef set blocks
    cdef Flood flood
    cdef uint8_t* seen
    cdef set dead_ends
    cdef list steps  # into the present ring

    def __cinit__(
        self, Terrain terrain not None, too_tight not None, set blocks not None, list starts
    ):
        self.terrain, self.too_tight, self.blocks = terrain, too_tight, blocks
        if len(too_tight) != terrain.size:
            raise ValueError("the mask does not fit the map")
        self.map, self.seen = with_touching_steps(&terrain.map), <uint8_t*>zeroed(terrain.size, 1)
        self.flood = flood_over(plain_view(&self.map), False, NULL)
        self.flood.queue = <uint32_t*>uninitialized(terrain.size + 1, sizeof(uint32_t))
        self.flood.by_definition = self.flood.through_walls = True
        self.flood.admits, self.flood.context = admits, <void*>self
        for start in starts:
            terrain.check(start)
            visit(&self.flood, self.seen, <Py_ssize_t>start, 1)

    def __dealloc__(self):
        free(self.seen)
        free(self.flood.queue)

    def next_ring(self, set dead_ends not None):
        """The cells that are one more step away, each with the cell beside it that it was reached
        from. No step leaves the dead ends."""
        cdef Py_ssize_t first = self.flood.head, end = self.flood.tail
        cdef bint has_six = self.map.rules.hexagons or self.terrain.map.rules.motion == FLYING
        cdef unsigned sides = (1 << (6 if has_six else STRAIGHT_COUNT)) - 1
        self.dead_ends, self.steps = dead_ends, []
        for directions in sides, ~sides:
            self.flood.head, self.flood.directions = first, directions
            spread(&self.flood, self.seen, end)
        return self.steps

    cdef bint leads_across_side(self, Py_ssize_t a, Py_ssize_t b) noexcept:
        if b < 0 or not (self.too_tight[b] or is_open(self.flood.view, b)):
            return False
        return (a, b) not in self.blocks

    cdef Py_ssize_t last_on_way(self, Py_ssize_t cell, Point at, Point step) noexcept:
        """Take a step across one side at a time, in any order, so that it cannot slip through a
        wall. Returns the cell from which its end is entered, or -1 if no order is clear."""
        cdef Point part, rest, further
        cdef Py_ssize_t entered, last
        cdef int axis
        for axis in range(3):
            part = Point(step.x * (axis == 1), step.y * (axis == 0), step.z * (axis == 2))
            if not (part.x or part.y or part.z):
                continue
            further = shifted(moved(&self.map.rules, at, part.x, part.y), 0, 0, part.z)
            entered, rest = cell_at(&self.map, further), shifted(step, -part.x, -part.y, -part.z)
            if self.leads_across_side(cell, entered):
                if not (rest.x or rest.y or rest.z):
                    return cell
                if (last := self.last_on_way(entered, further, rest)) >= 0:
                    return last
        return -1


cdef bint admits(const void* context, const Edges* edges) noexcept with gil:
    cdef FloorFlood floor = <FloorFlood>context
    cdef const Rules* rules = &floor.map.rules
    cdef int d = edges.direction
    cdef Py_ssize_t before = edges.cell
    if before in floor.dead_ends:
        return False
    if not rules.hexagons:
        before = floor.last_on_way(
            before, edges.point, Point(rules.dx[d], rules.dy[d], rules.dz[d])
        )
    elif not floor.leads_across_side(before, edges.neighbor):
        return False
    if before >= 0:
        floor.steps.append((edges.neighbor, before))
    return before >= 0
