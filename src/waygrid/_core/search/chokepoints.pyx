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
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.stdlib cimport free, llabs
from libc.string cimport memset

from ..base.bits cimport has_bit
from ..base.memory cimport uninitialized, zeroed
from ..map.edges cimport Edges, edges_of, next_edge, try_step
from ..map.lattice cimport Point, cell_at, moved, point_of
from ..map.line cimport CLEAR, Line, advance, beside, has_ended, line_from
from ..map.map cimport IRREGULAR, Map, legal_steps
from ..map.move_tables cimport STRAIGHT_COUNT
from ..map.neighborhoods cimport require_neighborhoods
from ..map.terrain cimport Terrain
from ..map.view cimport AVOIDED, View, is_open, plain_view

cdef enum:
    UNSEEN
    SEEN
    ON_PATH
    WAITING  # seen, and to be expanded again

cdef enum:
    CELLS_BETWEEN_SIGNAL_CHECKS = 1 << 16


cdef struct Flood:
    View view
    int span  # steps that go farther than this, as |dx| + |dy|, are left out
    uint8_t* states
    uint32_t* queue
    uint32_t* came_from  # for each place in the queue, the place of the cell that put it there
    Py_ssize_t head
    Py_ssize_t tail
    uint32_t* places  # for each cell that is ON_PATH, how far along it is
    Py_ssize_t farthest


def mark_chokepoints(
    Terrain terrain not None,
    Py_ssize_t start,
    Py_ssize_t goal,
    int span,
    bint with_passed,
    uint8_t[::1] mask not None,
):
    """Set `mask` to 1 for each cell, the ends aside, at which every way has to stop and, if
    asked, for each that every way has to stop at, cross or pass.

    Steps with |dx| + |dy| over `span` are left out, so shorter ones must be able to replace them.
    """
    if len(mask) != terrain.size:
        raise ValueError("the mask does not fit the map")
    if INFINITY in (terrain.cost_at(start), terrain.cost_at(goal)):
        return
    require_neighborhoods(terrain)
    cdef Flood flood = Flood(plain_view(&terrain.map), span, NULL, NULL, NULL, 0, 0, NULL, 0)
    cdef uint32_t* path = NULL
    cdef Py_ssize_t steps, room = terrain.open_count + 1  # `visit` writes one place past the end
    try:
        flood.states = <uint8_t*>zeroed(terrain.size, sizeof(uint8_t))
        flood.queue = <uint32_t*>uninitialized(room, sizeof(uint32_t))
        flood.came_from = <uint32_t*>uninitialized(terrain.size + 1, sizeof(uint32_t))
        if spread_until(&flood, start, goal):
            steps = read_path(&flood, goal, &path)
            mark_unavoidable(&flood, path, steps, &mask[0])
            if with_passed:
                GroupTests().run(&flood, path, steps, &mask[0])
    finally:
        free(flood.states)
        free(flood.queue)
        free(flood.came_from)
        free(path)


cdef int spread_until(Flood* flood, Py_ssize_t start, Py_ssize_t goal) except -1:
    """A breadth-first search. Returns whether it reached the goal."""
    cdef Flood own = flood[0]  # a local copy can stay in registers
    visit(&own, start, True)
    while own.head < own.tail and own.states[goal] == UNSEEN:
        expand_next(&own, True)
    flood[0] = own
    return own.states[goal] != UNSEEN


cdef Py_ssize_t read_path(const Flood* flood, Py_ssize_t goal, uint32_t** path) except -1:
    """Allocate the path that the search found, and return its number of steps."""
    cdef Py_ssize_t end = flood.tail - 1, steps = 0, at, place
    while flood.queue[end] != goal:
        end -= 1
    at = end
    while at:
        at, steps = flood.came_from[at], steps + 1
    path[0] = <uint32_t*>uninitialized(steps + 1, sizeof(uint32_t))
    for place in range(steps, -1, -1):
        path[0][place], end = flood.queue[end], flood.came_from[end]
    return steps


cdef int mark_unavoidable(
    const Flood* searched, const uint32_t* path, Py_ssize_t steps, uint8_t* mask
) except -1:
    cdef Flood flood = searched[0]
    cdef Py_ssize_t place
    memset(flood.states, UNSEEN, flood.view.map.width * flood.view.map.height)
    flood.places, flood.head, flood.tail = flood.came_from, 0, 0
    for place in range(steps + 1):
        flood.states[path[place]], flood.places[path[place]] = ON_PATH, place
    for place in range(steps):
        if place and flood.farthest == place:
            mask[path[place]] = 1
        flood.queue[flood.tail] = path[place]
        flood.tail += 1
        while flood.head < flood.tail and flood.farthest < steps:
            expand_next(&flood, False)
    return 0


cdef inline int expand_next(Flood* flood, bint finding_path) except -1:
    cdef const Map* map = flood.view.map
    cdef Py_ssize_t cell = flood.queue[flood.head]
    cdef unsigned neighborhood = map.neighborhoods[cell], legal
    cdef int d
    if flood.head % CELLS_BETWEEN_SIGNAL_CHECKS == 0:
        PyErr_CheckSignals()
    if neighborhood & IRREGULAR:
        expand_irregular(flood, cell, finding_path)
    else:
        legal = legal_steps(map, neighborhood)
        for d in range(STRAIGHT_COUNT):
            step(flood, cell, legal, d, finding_path)
        if flood.span > 1:
            for d in range(STRAIGHT_COUNT, 2 * STRAIGHT_COUNT):
                step(flood, cell, legal, d, finding_path)
    flood.head += 1
    return 0


cdef inline void expand_irregular(Flood* flood, Py_ssize_t cell, bint finding_path) noexcept:
    """Whether a step is legal is slow to work out, so that is asked only if its end is new."""
    cdef const Map* map = flood.view.map
    cdef Edges edges = edges_of(flood.view, map.lengths.exact, cell, False)
    cdef Py_ssize_t end
    cdef int d, dx, dy
    for d in range(map.rules.count):
        dx, dy = map.rules.dx[d], map.rules.dy[d]
        if llabs(dx) + llabs(dy) <= flood.span:
            end = cell_at(map, moved(&map.rules, edges.point, dx, dy))
            if end >= 0 and flood.states[end] != SEEN:
                if try_step(&edges, d) and edges.obstacle == CLEAR:
                    visit(flood, end, finding_path)
    edges.next_direction = map.rules.count  # so that only the links are left
    while next_edge(&edges):
        if edges.obstacle == CLEAR:
            visit(flood, edges.neighbor, finding_path)


cdef inline void step(
    Flood* flood, Py_ssize_t cell, unsigned legal, int direction, bint finding_path
) noexcept:
    """A step that is not legal stays where it is, which changes nothing and needs no branch."""
    cdef bint is_legal = has_bit(legal, direction)
    visit(flood, cell + is_legal * flood.view.map.offset[direction], finding_path)


cdef inline void visit(Flood* flood, Py_ssize_t cell, bint finding_path) noexcept:
    """Queue a cell if it is new. It is written in any case, and kept by moving the tail."""
    cdef uint8_t state = flood.states[cell]
    if not finding_path and state == ON_PATH:
        flood.farthest = max(flood.farthest, flood.places[cell])
        return
    flood.states[cell], flood.queue[flood.tail] = SEEN, cell
    if finding_path:
        flood.came_from[flood.tail] = flood.head
    flood.tail += state == UNSEEN


cdef struct Candidate:
    uint32_t cell
    uint32_t beyond  # the path does not need the cell from this place on


@cython.final
cdef class GroupTests:
    """Finds the chokepoints among the cells that a path passes. A group is walled by marking it
    as avoided, so that edges.pxd alone says which steps are left."""

    cdef Flood flood
    cdef uint8_t* mask
    cdef uint16_t* overlay
    cdef uint32_t* places  # how far along the path each cell is, or 0
    cdef uint32_t* waiting
    cdef Candidate* candidates
    cdef Point* offsets  # from the start of any step to each cell that it may need
    cdef Py_ssize_t offset_count

    def __dealloc__(self):
        free(self.overlay)
        free(self.places)
        free(self.waiting)
        free(self.candidates)
        free(self.offsets)

    cdef int run(
        self, const Flood* searched, const uint32_t* path, Py_ssize_t steps, uint8_t* mask
    ) except -1:
        cdef const Map* map = searched.view.map
        cdef Py_ssize_t size = map.width * map.height, count, i
        self.flood, self.mask = searched[0], mask
        footprints = [footprint(map, direction) for direction in range(map.rules.count)]
        count = self.list_candidates(path, steps, footprints)
        if not count:
            return 0
        offsets = set().union(*footprints)
        self.offsets, self.offset_count = <Point*>uninitialized(len(offsets), sizeof(Point)), 0
        for x, y in offsets:
            self.offsets[self.offset_count] = Point(x, y)
            self.offset_count += 1
        self.waiting = <uint32_t*>uninitialized(size, sizeof(uint32_t))
        self.places = <uint32_t*>zeroed(size, sizeof(uint32_t))
        for i in range(steps + 1):
            self.places[path[i]] = i
        self.flood.view.overlay = self.overlay = <uint16_t*>zeroed(size, sizeof(uint16_t))
        self.set_overlay(0, count, AVOIDED)
        memset(self.flood.states, UNSEEN, size)
        self.flood.head = self.flood.tail = self.flood.farthest = 0
        visit(&self.flood, path[0], True)
        return self.test(0, count)

    cdef Py_ssize_t list_candidates(
        self, const uint32_t* path, Py_ssize_t steps, list footprints
    ) except -1:
        """List the open cells that the path may need and that are not marked, in its order."""
        cdef const Map* map = self.flood.view.map
        cdef dict beyond = {}
        cdef Py_ssize_t place, cell, x, y, count = 0
        cdef Point at
        cdef int d
        for place in range(1, steps + 1):
            at = point_of(map, path[place - 1])
            needed = [path[place]]  # which is all that a link needs
            for d in range(map.rules.count):
                cell = cell_at(map, moved(&map.rules, at, map.rules.dx[d], map.rules.dy[d]))
                if cell == path[place]:
                    needed += [cell_at(map, Point(at.x + x, at.y + y)) for x, y in footprints[d]]
            for cell in needed:
                if is_open(self.flood.view, cell) and not self.mask[cell]:
                    beyond[cell] = place
        beyond.pop(path[0], None)
        beyond.pop(path[steps], None)
        self.candidates = <Candidate*>uninitialized(len(beyond) + 1, sizeof(Candidate))
        for cell, place in beyond.items():
            self.candidates[count] = Candidate(cell, place)
            count += 1
        return count

    cdef int test(self, Py_ssize_t first, Py_ssize_t end) except -1:
        """Mark the chokepoints in a group, whose cells are the only candidates that are walled."""
        cdef Flood* flood = &self.flood
        cdef Py_ssize_t beyond = 0, middle = (first + end) // 2, i
        for i in range(first, end):
            beyond = max(beyond, self.candidates[i].beyond)
        PyErr_CheckSignals()
        while flood.head < flood.tail and flood.farthest < beyond:
            if flood.head % CELLS_BETWEEN_SIGNAL_CHECKS == 0:
                PyErr_CheckSignals()
            flood.farthest = max(flood.farthest, self.places[flood.queue[flood.head]])
            expand_irregular(flood, flood.queue[flood.head], True)
            flood.head += 1
        if flood.farthest >= beyond:
            return 0
        if end - first == 1:
            self.mask[self.candidates[first].cell] = 1
        else:
            self.test_half(first, middle, middle, end)
            self.test_half(middle, end, first, middle)
        return 0

    cdef int test_half(
        self, Py_ssize_t first, Py_ssize_t end, Py_ssize_t other_first, Py_ssize_t other_end
    ) except -1:
        """Open the other half, test this one, and put the walls and the flood back."""
        cdef Flood before = self.flood
        cdef Py_ssize_t i
        self.set_overlay(other_first, other_end, 0)
        self.expand_round(other_first, other_end)
        self.test(first, end)
        for i in range(before.tail, self.flood.tail):
            self.flood.states[self.flood.queue[i]] = UNSEEN
        self.set_overlay(other_first, other_end, AVOIDED)
        self.flood = before
        return 0

    cdef void set_overlay(self, Py_ssize_t first, Py_ssize_t end, uint16_t flags) noexcept:
        cdef Py_ssize_t i
        for i in range(first, end):
            self.overlay[self.candidates[i].cell] = flags

    cdef void expand_round(self, Py_ssize_t first, Py_ssize_t end) noexcept:
        """Expand again each cell that has been seen, and has an edge that these may have barred."""
        cdef const Map* map = self.flood.view.map
        cdef Py_ssize_t count = 0, i, k, cell
        cdef Point at
        cdef Edges links
        for i in range(first, end):
            at = point_of(map, self.candidates[i].cell)
            for k in range(self.offset_count):
                cell = cell_at(map, Point(at.x - self.offsets[k].x, at.y - self.offsets[k].y))
                count = self.add_if_seen(cell, count)
            links = edges_of(self.flood.view, map.lengths.exact, self.candidates[i].cell, True)
            links.next_direction = map.rules.count
            while next_edge(&links):
                count = self.add_if_seen(links.neighbor, count)
        for i in range(count):
            self.flood.states[self.waiting[i]] = SEEN
        for i in range(count):
            expand_irregular(&self.flood, self.waiting[i], True)

    cdef inline Py_ssize_t add_if_seen(self, Py_ssize_t cell, Py_ssize_t count) noexcept:
        """Add a cell to the `count` that are waiting, and return how many there now are."""
        if cell < 0 or self.flood.states[cell] != SEEN:
            return count
        self.flood.states[cell], self.waiting[count] = WAITING, cell
        return count + 1


cdef list footprint(const Map* map, int direction):
    """The offsets of the cells that a step ends in, crosses, or passes at a corner."""
    cdef Line line = line_from(map, Point(0, 0), map.rules.dx[direction], map.rules.dy[direction])
    cdef Point side
    cdef list offsets = []
    while not has_ended(&line):
        for stride in range(2 if line.error == 0 else 0):
            side = beside(line.at, &line, stride)
            offsets.append((side.x, side.y))
        advance(&line)
        offsets.append((line.at.x, line.at.y))
    return offsets
