"""Finds a route with 4 moves by counting its detours, on 64 cells at a time.

Each step goes either towards the goal or away from it, and one that goes away is a detour. A route
is as long as the Manhattan distance plus two steps for each detour, so the shortest has the fewest
(Hadlock, "A Shortest Path Algorithm for Grid Graphs", 1977). This is A*, with a round for each
number of detours. Steps towards the goal are free and need no order, so within a round they flood
a tile of 8 x 8 cells by shifts and masks. All other steps wait for the next round.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport llabs

from ..base.bits cimport count_bits, pop_lowest_bit
from ..base.owner cimport Pooled
from ..map.map cimport XY, Map, legal_steps, position
from ..map.move_tables cimport DOWN, LEFT, RIGHT, STRAIGHT_COUNT, UP
from ..map.terrain cimport Terrain
from ..map.view cimport AVOIDED, View, neighborhood_in
from ..search.query cimport Query
from ..search.result cimport FOUND, LIMIT, RUNNING, UNREACHABLE
from .route cimport GIVEN_UP, TracedPath, Wavefront
from .tiles cimport SIDE, bit_at, open_tiles_of, tile_at, tile_count, tiles_along

from ..heuristic.links import least_through_links

cdef extern from *:
    const uint64_t LEFT_COLUMN "0x0101010101010101ull"
    const uint64_t RIGHT_COLUMN "0x8080808080808080ull"
    const uint64_t WHOLE_TILE "(~0ull)"

cdef enum:
    WORK_PER_VISIT = 4  # in the time that a wave takes for one cell


cdef struct Tile:  # all 0 between searches
    uint64_t seen
    uint64_t odd  # the cells that were reached by an odd number of detours
    uint64_t waiting[2]  # the cells from which to flood it, in even rounds and in odd ones


cdef struct Stack:  # of tiles, none of them twice
    uint32_t* tiles
    Py_ssize_t count


cdef struct Flood:
    const uint64_t* open_cells
    Tile* tiles
    Py_ssize_t across  # the number of tiles in a row
    Py_ssize_t detours  # of this round
    Stack now  # the tiles that have cells waiting for this round
    Stack later
    Stack touched  # those that have seen cells


@cython.final
@cython.internal
cdef class TileMemory(Pooled):
    cdef Tile* tiles
    cdef uint32_t* stacks[3]

    def __cinit__(self, Terrain terrain):
        self.tiles = <Tile*>self.zeros(tile_count(&terrain.map), sizeof(Tile))
        for i in range(3):
            self.stacks[i] = <uint32_t*>self.empty(tile_count(&terrain.map), sizeof(uint32_t))


@cython.final
@cython.no_gc_clear
cdef class Detours(Wavefront):
    """There is one goal. It takes no links, and gives up once a route by a link might be better."""

    cdef TileMemory memory
    cdef Flood flood
    cdef XY goal
    cdef Py_ssize_t distance  # from the start to the goal, if there were no walls
    cdef Py_ssize_t avoided_count  # of the cells that are marked as seen
    cdef double length_by_link  # no route that takes one is shorter
    # By direction, the cells from which a step that way goes towards the goal: in a tile that comes
    # before the goal's on that axis, in one that is level with it, and in one that comes after.
    cdef uint64_t towards[STRAIGHT_COUNT][3]

    def __cinit__(self, Terrain terrain not None, Query query not None):
        self.set_up(terrain, query)
        cdef const Map* map = &terrain.map
        cdef Py_ssize_t x, y
        if map.rules.count != 4 or query.goals.cells.count != 1:
            raise ValueError("detours are counted with 4 moves, and to one goal")
        self.goal.x, self.goal.y = position(map, query.goals.cells.sorted[0])
        cdef uint64_t column = bit_at(self.goal.x, 0), row = bit_at(0, self.goal.y)
        cdef uint64_t on_left = (column - 1) * LEFT_COLUMN, above = row - 1
        self.towards[RIGHT][:] = [WHOLE_TILE, on_left, 0]
        self.towards[LEFT][:] = [0, ~(on_left | column * LEFT_COLUMN), WHOLE_TILE]
        self.towards[DOWN][:] = [WHOLE_TILE, above, 0]
        self.towards[UP][:] = [0, ~(above | row * 0xFF), WHOLE_TILE]

        cdef Flood* flood = &self.flood
        flood.open_cells, flood.across = open_tiles_of(terrain), tiles_along(map.width)
        self.memory = terrain.borrow(TileMemory)
        flood.tiles, flood.touched.tiles = self.memory.tiles, self.memory.stacks[0]
        flood.now.tiles, flood.later.tiles = self.memory.stacks[1], self.memory.stacks[2]
        x, y = position(map, self.start)
        self.distance = distance_between(XY(x, y), self.goal)
        self.length_by_link = INFINITY
        if map.links.count:
            cost = least_through_links(terrain, self.start, query.goals.cells.sorted[0])
            self.length_by_link = cost / map.cost_range.cheapest
        self.has_given_up = self.distance > self.length_by_link
        offer(flood, tile_at(flood.across, x, y), bit_at(x, y), True)

    def __dealloc__(self):
        cdef Flood* flood = &self.flood
        if self.memory is not None:
            clear(flood.tiles, flood.touched)
            clear(flood.tiles, flood.now)
            clear(flood.tiles, flood.later)
            self.memory.give_back()

    cdef inline void keep_out(self, Flood* flood, Py_ssize_t index, uint64_t cells) noexcept nogil:
        """No flood enters a cell that it has seen. Avoided cells are marked so at their tile's
        first visit, as the routes of a batch may share an overlay that covers the map."""
        if cells:
            mark_seen(flood, index, cells)
            self.avoided_count += count_bits(cells)

    cdef int search(self, Py_ssize_t work) noexcept nogil:
        cdef Flood flood = self.flood  # a local copy can stay in registers
        cdef Py_ssize_t goal_tile = tile_at(flood.across, self.goal.x, self.goal.y), index
        cdef bint has_overlay = self.view.overlay != NULL
        cdef uint64_t goal_bit = bit_at(self.goal.x, self.goal.y)
        cdef int ending = RUNNING
        while work > 0 and ending == RUNNING:
            if flood.now.count:
                flood.now.count -= 1  # the newest first, so that it dives for the goal
                index = flood.now.tiles[flood.now.count]
                if has_overlay and not flood.tiles[index].seen:
                    self.keep_out(&flood, index, avoided_in(self.view, flood.across, index))
                self.visit(&flood, index)
                work -= WORK_PER_VISIT
                ending = FOUND if flood.tiles[goal_tile].seen & goal_bit else RUNNING
            elif not flood.later.count:
                ending = UNREACHABLE if self.length_by_link == INFINITY else GIVEN_UP
            elif self.distance + 2 * (flood.detours + 1) > self.length_by_link:
                ending = GIVEN_UP
            elif self.distance + 2 * (flood.detours + 1) > self.max_length:
                ending = LIMIT
            else:
                flood.now, flood.later, flood.detours = flood.later, flood.now, flood.detours + 1
        self.flood, self.most_steps = flood, self.distance + 2 * flood.detours
        return ending

    cdef inline void visit(self, Flood* flood, Py_ssize_t index) noexcept nogil:
        """Flood one tile from its waiting cells, and offer the cells beside the new ones."""
        cdef Tile* tile = &flood.tiles[index]
        cdef bint is_odd = flood.detours & 1
        cdef uint64_t unseen = flood.open_cells[index] & ~tile.seen
        cdef uint64_t new = tile.waiting[is_odd] & unseen, before = 0
        tile.waiting[is_odd] = 0
        if not new:
            return
        cdef Py_ssize_t row = <uint32_t>index // <uint32_t>flood.across
        cdef Py_ssize_t dx = index - row * flood.across - 1 - self.goal.x // SIDE
        cdef Py_ssize_t dy = row - 1 - self.goal.y // SIDE
        cdef int x_side = 1 + (dx > 0) - (dx < 0), y_side = 1 + (dy > 0) - (dy < 0), _turn
        # The cells that a free step each way may enter.
        cdef uint64_t by_right = right_of(self.towards[RIGHT][x_side]) & unseen
        cdef uint64_t by_left = left_of(self.towards[LEFT][x_side]) & unseen
        cdef uint64_t by_down = self.towards[DOWN][y_side] << SIDE & unseen
        cdef uint64_t by_up = self.towards[UP][y_side] >> SIDE & unseen
        while new != before:
            for _turn in range(3):  # a test that goes either way costs more than the extra turns
                before = new
                new |= (
                    new << 1 & by_right | new >> 1 & by_left
                    | new << SIDE & by_down | new >> SIDE & by_up
                )
        mark_seen(flood, index, new)
        tile.odd |= new if is_odd else 0

        offer(flood, index, right_of(new) | left_of(new) | new << SIDE | new >> SIDE, False)
        # The last is taken first. Along the longer axis, that keeps both ways open for longest.
        if llabs(dx) > llabs(dy):
            offer_above_and_below(flood, index, new, dy)
            offer_to_sides(flood, index, new, dx)
        else:
            offer_to_sides(flood, index, new, dx)
            offer_above_and_below(flood, index, new, dy)

    cdef TracedPath trace(self, XY* room) noexcept nogil:
        """A neighbour is one step nearer to the start, or else one step further. It is nearer if
        the step from it adds just as many detours as it should, which their parity tells."""
        cdef const Map* map = self.view.map
        cdef const Flood* flood = &self.flood
        cdef XY at = self.goal, before = at
        cdef Py_ssize_t detours = flood.detours, step
        cdef bint is_detour = False
        cdef unsigned untried
        cdef int d
        room[self.most_steps] = at
        for step in reversed(range(self.most_steps)):
            untried = legal_steps(map, neighborhood_in(self.view, at.y * map.width + at.x))
            while untried:
                d = pop_lowest_bit(&untried)
                before = XY(at.x + map.rules.dx[d], at.y + map.rules.dy[d])
                is_detour = distance_between(at, self.goal) > distance_between(before, self.goal)
                if was_reached(flood, before, (detours - is_detour) & 1):
                    break
            room[step] = at = before
            detours -= is_detour
        return TracedPath(room, room + self.most_steps)

    cdef Py_ssize_t reached(self) noexcept:
        cdef Py_ssize_t count = -self.avoided_count
        cdef uint32_t index
        for index in self.flood.touched.tiles[: self.flood.touched.count]:
            count += count_bits(self.flood.tiles[index].seen)
        return count


cdef uint64_t avoided_in(View view, Py_ssize_t across, Py_ssize_t index) noexcept nogil:
    """The cells of a tile that the overlay avoids."""
    cdef Py_ssize_t left = (index % across - 1) * SIDE, top = (index // across - 1) * SIDE, x, y
    cdef uint64_t avoided = 0
    for y in range(top, min(top + SIDE, view.map.height)):
        for x in range(left, min(left + SIDE, view.map.width)):
            if view.overlay[y * view.map.width + x] & AVOIDED:
                avoided |= bit_at(x, y)
    return avoided


cdef inline Py_ssize_t distance_between(XY a, XY b) noexcept nogil:
    return llabs(a.x - b.x) + llabs(a.y - b.y)


cdef inline bint was_reached(const Flood* flood, XY cell, bint is_odd) noexcept nogil:
    """Whether a cell was reached by an odd number of detours, or by an even one."""
    cdef const Tile* tile = &flood.tiles[tile_at(flood.across, cell.x, cell.y)]
    return (tile.odd if is_odd else tile.seen & ~tile.odd) & bit_at(cell.x, cell.y) != 0


cdef inline uint64_t right_of(uint64_t cells) noexcept nogil:
    """The cells that are one step to the right of these, within their tile."""
    return (cells & ~RIGHT_COLUMN) << 1


cdef inline uint64_t left_of(uint64_t cells) noexcept nogil:
    return (cells & ~LEFT_COLUMN) >> 1


cdef inline void offer_to_sides(
    Flood* flood, Py_ssize_t index, uint64_t new, Py_ssize_t dx
) noexcept nogil:
    """`dx` is how many tiles this one is to the right of the goal's."""
    offer(flood, index + 1, (new & RIGHT_COLUMN) >> (SIDE - 1), dx < 0)
    offer(flood, index - 1, (new & LEFT_COLUMN) << (SIDE - 1), dx > 0)


cdef inline void offer_above_and_below(
    Flood* flood, Py_ssize_t index, uint64_t new, Py_ssize_t dy
) noexcept nogil:
    offer(flood, index + flood.across, new >> (64 - SIDE), dy < 0)
    offer(flood, index - flood.across, new << (64 - SIDE), dy > 0)


cdef inline void offer(Flood* flood, Py_ssize_t index, uint64_t cells, bint is_free) noexcept nogil:
    """Let some cells of a tile wait: for this round if the step to them `is_free`, or else for the
    next. The tile is always written to both stacks, and is kept by counting it."""
    cdef uint64_t* waiting = &flood.tiles[index].waiting[(flood.detours + (not is_free)) & 1]
    cells &= flood.open_cells[index] & ~flood.tiles[index].seen
    cdef bint joins = (cells != 0) & (waiting[0] == 0)
    waiting[0] |= cells
    flood.now.tiles[flood.now.count] = flood.later.tiles[flood.later.count] = index
    flood.now.count += joins & is_free
    flood.later.count += joins & (not is_free)


cdef inline void mark_seen(Flood* flood, Py_ssize_t index, uint64_t cells) noexcept nogil:
    flood.touched.tiles[flood.touched.count] = index
    flood.touched.count += flood.tiles[index].seen == 0
    flood.tiles[index].seen |= cells


cdef inline void clear(Tile* tiles, Stack listed) noexcept:
    cdef uint32_t index
    for index in listed.tiles[: listed.count]:
        tiles[index].seen = tiles[index].odd = tiles[index].waiting[0] = tiles[index].waiting[1] = 0
