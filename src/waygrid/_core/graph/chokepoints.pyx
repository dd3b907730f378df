"""The cells that every way from a start to a goal needs.

Those at which every way stops are the goal's dominators. They take two flood fills, for one-way
steps too. The first finds any path. The second spreads from each cell of that path in turn, never
entering the path, and notes the farthest place on the path that it has touched. If nothing before a
cell has touched a place beyond it, there is no way round that cell.

A way also needs the cells that its steps cross, or pass at a corner. Only those that the one path
needs can be chokepoints, and they are tested in groups, by divide and conquer. With a whole group
walled, a flood fill spreads from the start. If it rejoins the path beyond the group, there is a way
round each of its cells. If not, each half is tested with the other half opened, and goes on from
what the flood has reached. Groups follow the path's order, so those of one size flood different
ground, and the time is that of a flood fill for each halving, at worst.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport UINT32_MAX, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.owner cimport Owner
from ..map.edges cimport Edges, list_edges, next_edge
from ..map.footprints cimport cells_needed, cells_needing, footprints_of
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport Overlay, checked_view
from ..map.terrain cimport Terrain
from ..map.view cimport AVOIDED, is_open, leads_on, plain_view
from .breadth_first cimport Flood, dequeue, expand, flood_over, spread, visit

cdef enum:
    SLICE = 1 << 10  # cells between checks for the goal, and for Ctrl-C


def needed_by(Terrain terrain not None, path):
    """{cell: the place on the path from which it is no longer needed}, for the open cells that a
    list of cells stops at, crosses or passes. Its two ends are left out."""
    cdef list footprints = footprints_of(&terrain.map)
    cdef dict beyond = {}
    for place in range(1, len(path)):
        terrain.check(path[place - 1])
        terrain.check(path[place])
        for cell in cells_needed(&terrain.map, footprints, path[place - 1], path[place]):
            if is_open(plain_view(&terrain.map), cell):
                beyond[cell] = place
    for end in path[:1] + path[len(path) - 1:]:
        beyond.pop(end, None)
    return beyond


@cython.final
cdef class Chokepoints(Owner):
    """Finds one path. Its methods then set `mask` to 1 at the chokepoints along it.

    Only the steps with a bit in `directions` are taken, so they must be able to replace the rest.
    """

    cdef Terrain terrain
    cdef Overlay overlay
    cdef list dead_ends  # but for the goal; no way passes them, so they begin as seen
    cdef uint8_t[::1] mask
    cdef Flood flood
    cdef uint8_t* seen
    cdef uint32_t* steps  # by cell: the marks of the search that found the path
    cdef uint32_t* path
    cdef Py_ssize_t length  # in cells; 0 if there is no path
    cdef Py_ssize_t farthest  # of the places on the path that the flood has touched

    # For the group tests. A group is walled by marking it as avoided in a copy of the overlay.
    cdef uint16_t* flags
    cdef list candidates  # each is (cell, the place beyond it, the cells whose edges need it)

    def __cinit__(
        self,
        Terrain terrain not None,
        Overlay overlay,
        Py_ssize_t start,
        Py_ssize_t goal,
        uint64_t directions,
        uint8_t[::1] mask not None,
    ):
        terrain.check(start)
        terrain.check(goal)
        if len(mask) != terrain.size:
            raise ValueError("the mask does not fit the map")
        require_neighborhoods(terrain)
        self.terrain, self.overlay, self.mask = terrain, overlay, mask
        self.flood = flood_over(checked_view(terrain, overlay), False, NULL)
        self.flood.directions, self.dead_ends = directions, []
        if overlay is not None and overlay.dead_ends is not None:
            self.dead_ends = [cell for cell in overlay.dead_ends.tolist() if cell != goal]
        if is_open(self.flood.view, start) and is_open(self.flood.view, goal):
            self.flood.queue = <uint32_t*>self.empty(terrain.open_count + 1, sizeof(uint32_t))
            self.seen = <uint8_t*>self.zeros(terrain.size, sizeof(uint8_t))
            self.steps = <uint32_t*>self.zeros(terrain.size, sizeof(uint32_t))
            self.find_path(start, goal)

    cdef int find_path(self, Py_ssize_t start, Py_ssize_t goal) except -1:
        cdef Flood flood = self.flood
        cdef Py_ssize_t cell, place
        cdef Edges edges
        for cell in self.dead_ends:
            self.steps[cell] = UINT32_MAX
        visit(&flood, self.steps, start, 1)
        while not self.steps[goal] and not spread(&flood, self.steps, flood.head + SLICE):
            PyErr_CheckSignals()

        self.path = <uint32_t*>self.empty(self.steps[goal], sizeof(uint32_t))
        self.length, cell = self.steps[goal], goal
        for place in reversed(range(self.length)):
            self.path[place] = cell
            list_edges(&edges, flood.view, cell, True)
            edges.untried &= flood.directions
            while next_edge(&edges):
                cell = edges.neighbor if self.steps[edges.neighbor] == place else cell
        return 0

    cdef int spread_to(self, Py_ssize_t target) except -1:
        """Let the flood go on until it has touched the path at that place or beyond."""
        cdef Flood flood = self.flood  # a local copy can stay in registers
        cdef Py_ssize_t cell
        while flood.head < flood.tail and self.farthest < target:
            cell = next_to_expand(&flood)
            self.farthest = max(self.farthest, place_of(self.steps, self.path, self.length, cell))
            expand(&flood, self.seen, cell)
        self.flood = flood
        return 0

    cdef int restart(self) except -1:
        cdef Py_ssize_t cell
        if self.flood.tail:
            memset(self.seen, 0, self.terrain.size)
        for cell in self.dead_ends:
            self.seen[cell] = 1
        self.flood.head = self.flood.tail = self.farthest = 0
        visit(&self.flood, self.seen, self.path[0], 1)
        return 0

    def mark_stops(self):
        """Mark the cells, the ends aside, at which every way has to stop."""
        if not self.length:
            return
        self.restart()
        cdef Flood flood = self.flood
        cdef uint8_t* seen = self.seen
        cdef const uint32_t* steps = self.steps
        cdef const uint32_t* path = self.path
        cdef Py_ssize_t length = self.length, farthest = 0, place = 0, touched, cell
        while farthest < length - 1:
            if flood.head < flood.tail:
                cell = next_to_expand(&flood)
                if (touched := place_of(steps, path, length, cell)) >= 0:
                    farthest = max(farthest, touched)
                    continue
            else:  # all that the places before this one lead to has been seen
                cell = path[place]
                self.mask[cell] = 0 < place == farthest
                place += 1
            expand(&flood, seen, cell)
        self.flood = flood

    def mark_passed(self):
        """Of the cells that are not marked yet, mark those that every way has to cross or pass."""
        cdef set offsets = set().union(*footprints_of(&self.terrain.map))
        needed = needed_by(self.terrain, [cell for cell in self.path[: self.length]])
        self.candidates = [
            (cell, beyond, cells_needing(&self.terrain.map, offsets, cell))
            for cell, beyond in needed.items()
            if is_open(self.flood.view, cell) and not self.mask[<Py_ssize_t>cell]
        ]
        if not self.candidates or self.flags != NULL:
            return
        self.flags = <uint16_t*>self.zeros(self.terrain.size, sizeof(uint16_t))
        if self.overlay is not None:
            memcpy(self.flags, self.flood.view.overlay, self.terrain.size * sizeof(uint16_t))
        self.flood.view.overlay, self.flood.by_definition = self.flags, True
        self.toggle_walls(self.candidates)
        self.restart()
        self.test(self.candidates)

    cdef int test(self, list group) except -1:
        """Mark the chokepoints in a group, whose cells are the only candidates that are walled."""
        cdef Py_ssize_t beyond = max([candidate[1] for candidate in group]), half = len(group) // 2
        PyErr_CheckSignals()
        self.spread_to(beyond)
        if self.farthest >= beyond:
            return 0
        if not half:
            self.mask[<Py_ssize_t>group[0][0]] = 1
        else:
            self.test_half(group[:half], group[half:])
            self.test_half(group[half:], group[:half])
        return 0

    cdef int test_half(self, list half, list other) except -1:
        """Open the other half, test this one, and put the walls and the flood back."""
        cdef Flood before = self.flood
        cdef Py_ssize_t farthest = self.farthest, cell, i
        self.toggle_walls(other)
        for cell in set().union(*[starts for _, _, starts in other]):  # try their edges again
            if leads_on(self.flood.view, cell) and self.seen[cell]:
                expand(&self.flood, self.seen, cell)
        self.test(half)
        for i in range(before.tail, self.flood.tail):
            self.seen[self.flood.queue[i]] = 0
        self.toggle_walls(other)
        self.flood, self.farthest = before, farthest
        return 0

    cdef int toggle_walls(self, list group) except -1:
        for candidate in group:
            self.flags[<Py_ssize_t>candidate[0]] ^= AVOIDED
        return 0


cdef inline Py_ssize_t next_to_expand(Flood* flood) except -1:
    if flood.head % SLICE == 0:
        PyErr_CheckSignals()
    return dequeue(flood)


cdef inline Py_ssize_t place_of(
    const uint32_t* steps, const uint32_t* path, Py_ssize_t length, Py_ssize_t cell
) noexcept:
    """How far along the path a cell is, or -1. No path has fewer steps, so its places are its
    cells' counts of steps."""
    cdef size_t place = min(<size_t>steps[cell] - 1, <size_t>length - 1)
    return <Py_ssize_t>place if path[place] == cell else -1
