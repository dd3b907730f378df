"""The subgoal graph of a uniform map (Uras, Koenig and Hernández, "Subgoal Graphs for Optimal
Pathfinding in Eight-Neighbor Grids", 2013).

A subgoal is a cell at the corner of a wall. The paths that would be the cheapest between two cells
on open ground fill a parallelogram. The two are joined if no wall and no subgoal lies in it. Some
cheapest route always goes from joined cell to joined cell: if a wall is in the parallelogram,
reorder the route's steps until it touches that wall, and split it at the subgoal there.

A taut route only grazes a corner, and never heads into it. So here each subgoal belongs to the
diagonal that grazes it, and paths that slant the other way ignore it. That leaves out most of the
paper's edges, such as all those across a street that runs at an angle.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

from ..map.map cimport OPEN_NEIGHBORS, Map, is_smooth, legal_steps, position
from ..map.move_tables cimport (
    DOWN,
    DOWN_LEFT,
    LEFT,
    RIGHT,
    STRAIGHT_COUNT,
    UP,
    UP_LEFT,
    UP_RIGHT,
)
from ..map.neighborhoods cimport require_neighborhoods
from ..map.terrain cimport Terrain

cdef enum:
    MAX_CLEARANCE = 254
    NO_LIMIT = 0x7FFFFFFF
    CELLS_PER_SLICE = 1 << 20  # between checks for Ctrl-C


def has_subgoal_graph(Terrain terrain not None):
    """Whether only walls make a cheapest route bend."""
    cdef const Map* map = &terrain.map
    if not is_smooth(map) or not terrain.move_tables.in_cells:
        return False
    return map.rules.count == 4 or 1 <= map.lengths.exact[UP_LEFT] <= 2


@cython.final
cdef class Subgoals(Owner):
    """The nodes of the graph. Its edges are not stored: `list_joined` finds those of any cell."""

    def __cinit__(self, Terrain terrain not None):
        if not has_subgoal_graph(terrain):
            raise ValueError("subgoals need a uniform map with the usual moves")
        require_neighborhoods(terrain)
        cdef const Map* map = &terrain.map
        cdef Py_ssize_t size = terrain.size, first = 0, cell
        self.width, self.height = map.width, map.height
        for d in range(8):
            self.dx[d], self.dy[d] = map.rules.dx[d], map.rules.dy[d]
        self.most_joined = 8 * (min(map.width, map.height) + 1)
        self.has_diagonal_steps = map.rules.count == 8
        self.across = map.lengths.rounded[UP_LEFT] - 1 if self.has_diagonal_steps else 1
        self.cells = <CellInfo*>self.zeros(size, sizeof(CellInfo))
        for diagonal in range(2):
            self.entries[diagonal] = <ScanEntry*>self.zeros(size, sizeof(ScanEntry))
        while first < size:
            PyErr_CheckSignals()
            with nogil:
                first_pass(self, map, first, min(first + CELLS_PER_SLICE, size))
            first += CELLS_PER_SLICE
        self.places = <XY*>self.empty(self.count, sizeof(XY))
        while first:
            PyErr_CheckSignals()
            first -= CELLS_PER_SLICE
            with nogil:
                for cell in reversed(range(first, min(first + CELLS_PER_SLICE, size))):
                    second_pass(self, map, cell)

    def joined_to(self, int x, int y):
        """For pictures: what `list_joined` finds, as (x, y)."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise IndexError("the cell is off the map")
        cdef Owner room = Owner()
        cdef uint32_t* found = <uint32_t*>room.empty(self.most_joined, sizeof(uint32_t))
        cdef Py_ssize_t count = self.list_joined(XY(x, y), ALL_DIRECTIONS, found), i
        return [(self.places[found[i]].x, self.places[found[i]].y) for i in range(count)]

    cdef Py_ssize_t list_joined(self, XY at, unsigned directions, uint32_t* found) noexcept nogil:
        """Write the subgoals that a cell is joined to, and return how many. A diagonal among the
        `directions` stands for its whole quadrant."""
        cdef Py_ssize_t nearest
        cdef uint32_t* end = found
        cdef int d
        for d in range(STRAIGHT_COUNT):
            if has_bit(directions, d):  # a straight line grazes corners of both kinds
                nearest = clearance(self, at, RISING, d, NO_LIMIT)
                list_blocker(self, at, d, clearance(self, at, FALLING, d, nearest), &end)
        for d in range(STRAIGHT_COUNT, 8):
            if has_bit(directions, d):
                scan_quadrant(self, at, d, &end)
        return end - found

    cdef bint is_direct(self, XY a, XY b) noexcept nogil:
        """Whether no wall bars the `direct_path`. It may also say no if that passes a subgoal, as
        the graph then has a path that is as short."""
        cdef int diagonal = FALLING if (a.x < b.x) == (a.y < b.y) else RISING, _step
        cdef const ScanEntry* entry = entry_at(self, a, diagonal)
        cdef Stretch path[2]
        direct_path(self, a, b, path)
        for _step in range(path[0].count):
            if not has_bit(entry.steps, path[0].direction):
                return False
            entry += self.dy[path[0].direction]
        if not path[1].count:
            return True
        cdef Py_ssize_t needed = 2 * path[1].count - 1  # `b` itself may be a subgoal
        cdef XY bend = moved(self, a, path[0].direction, path[0].count) if path[0].count else a
        return clearance(self, bend, diagonal, path[1].direction, needed) == needed


cdef inline XY moved(Subgoals self, XY at, int d, Py_ssize_t steps) noexcept nogil:
    return XY(at.x + steps * self.dx[d], at.y + steps * self.dy[d])


cdef inline ScanEntry* entry_at(Subgoals self, XY at, int diagonal) noexcept nogil:
    """The entries lie in the order in which a scan passes them: down each diagonal, which wraps
    round the map, or with 4 moves down each column. In rows, each step would miss the cache."""
    cdef uint32_t line = at.x
    if self.has_diagonal_steps:
        line += at.y if diagonal == RISING else self.height - at.y
        line %= <uint32_t>self.width
    return self.entries[diagonal] + line * self.height + at.y


# Finding the subgoals, and the clearances.

cdef void first_pass(
    Subgoals self, const Map* map, Py_ssize_t first, Py_ssize_t end
) noexcept nogil:
    """Fill in what follows from some cells and from those before them."""
    cdef uint8_t diagonals[OPEN_NEIGHBORS + 1]
    cdef unsigned neighborhood
    cdef Py_ssize_t cell, x, y
    cdef CellInfo* info
    for neighborhood in range(OPEN_NEIGHBORS + 1):
        diagonals[neighborhood] = grazing_diagonals(map, neighborhood)
    for cell in range(first, end):
        if map.costs[cell] < INFINITY:
            info, neighborhood = &self.cells[cell], map.neighborhoods[cell] & OPEN_NEIGHBORS
            info.is_open, info.steps = True, legal_steps(map, neighborhood)
            info.diagonals, info.subgoal = diagonals[neighborhood], self.count
            self.count += info.diagonals != 0
            x, y = position(map, cell)
            measure_clearances(self, XY(x, y), UP, LEFT)


cdef inline void second_pass(Subgoals self, const Map* map, Py_ssize_t cell) noexcept nogil:
    """Fill in what follows from the cells after this one."""
    cdef CellInfo* info = &self.cells[cell]
    cdef Py_ssize_t x, y
    if not info.is_open:
        return
    x, y = position(map, cell)
    measure_clearances(self, XY(x, y), DOWN, RIGHT)
    if info.diagonals:
        self.places[info.subgoal] = XY(x, y)


cdef unsigned grazing_diagonals(const Map* map, unsigned neighborhood) noexcept nogil:
    """The diagonals of which a cell with these open neighbours is a subgoal."""
    cdef bint cuts_corners = map.rules.count == 8 and map.rules.sides_needed < 2, are_sides_open
    cdef unsigned diagonals = 0
    cdef int d
    for d in range(STRAIGHT_COUNT, 8):
        are_sides_open = has_bit(neighborhood, horizontal(d)) and has_bit(neighborhood, vertical(d))
        if cuts_corners:
            if has_bit(legal_steps(map, neighborhood), d) and not are_sides_open:
                diagonals |= 1 << diagonal_of(d)  # this step cuts a corner
        elif are_sides_open and not has_bit(neighborhood, d):
            diagonals |= 1 << (1 - diagonal_of(d))  # this step would head into one
    return diagonals


cdef inline void measure_clearances(Subgoals self, XY at, int first, int second) noexcept nogil:
    """Fill in a cell's entries for two directions, from those of its neighbours that way."""
    cdef const CellInfo* info = info_at(self, at)
    cdef const ScanEntry* ahead
    cdef ScanEntry* entry
    cdef int diagonal, d, i
    for diagonal in range(2):
        entry = entry_at(self, at, diagonal)
        entry.steps, entry.is_subgoal = info.steps, has_bit(info.diagonals, diagonal)
        for i in range(2):
            d = second if i else first
            if has_bit(info.steps, d):
                ahead = entry_at(self, moved(self, at, d, 1), diagonal)
                entry.clearance[d] = (
                    1 if ahead.is_subgoal else min(ahead.clearance[d] + 2, MAX_CLEARANCE)
                )


# Finding the edges.

cdef inline void scan_quadrant(Subgoals self, XY at, int quadrant, uint32_t** end) noexcept nogil:
    """Walk the first stretch of the direct paths, and look along the second from each cell. No
    look goes as far as an earlier one was stopped, as that stop would be in the parallelogram."""
    cdef int diagonal = diagonal_of(quadrant)
    cdef int along_row = horizontal(quadrant), along_column = vertical(quadrant)
    cdef int d = quadrant if self.has_diagonal_steps else along_column
    cdef const ScanEntry* entry = entry_at(self, at, diagonal)
    cdef Py_ssize_t columns = clearance(self, at, diagonal, along_row, NO_LIMIT) // 2, rows = 0
    if self.has_diagonal_steps:
        rows = clearance(self, at, diagonal, along_column, NO_LIMIT) // 2
    while has_bit(entry.steps, d) and (columns or self.has_diagonal_steps):
        at, entry = moved(self, at, d, 1), entry + self.dy[d]
        if entry.is_subgoal:
            if self.has_diagonal_steps:  # otherwise it is in a straight line, which is done
                list_subgoal(self, at, end)
            return
        if entry.clearance[along_row] < 2 * columns:
            columns = look(self, at, diagonal, along_row, columns, end)
        if entry.clearance[along_column] < 2 * rows:
            rows = look(self, at, diagonal, along_column, rows, end)


cdef inline Py_ssize_t look(
    Subgoals self, XY at, int diagonal, int d, Py_ssize_t limit, uint32_t** end
) noexcept nogil:
    """List the first subgoal within `limit` steps. Returns the limit for the next look."""
    cdef Py_ssize_t ahead = clearance(self, at, diagonal, d, 2 * limit)
    list_blocker(self, at, d, ahead, end)
    return ahead // 2


cdef inline Py_ssize_t clearance(
    Subgoals self, XY at, int diagonal, int d, Py_ssize_t limit
) noexcept nogil:
    """A cell's whole clearance, encoded as in `ScanEntry`; or `limit` if that is less."""
    cdef Py_ssize_t total = entry_at(self, at, diagonal).clearance[d], more = total
    while more == MAX_CLEARANCE and total < limit:
        more = entry_at(self, moved(self, at, d, total // 2), diagonal).clearance[d]
        total += more
    return min(total, limit)


cdef inline void list_blocker(
    Subgoals self, XY at, int d, Py_ssize_t ahead, uint32_t** end
) noexcept nogil:
    """List the subgoal, if there is one, that ends a cell's clearance."""
    if ahead & 1:
        list_subgoal(self, moved(self, at, d, ahead // 2 + 1), end)


cdef inline void list_subgoal(Subgoals self, XY at, uint32_t** end) noexcept nogil:
    end[0][0] = info_at(self, at).subgoal
    end[0] += 1


# The parts of a diagonal direction.

cdef inline int horizontal(int d) noexcept nogil:
    return LEFT if d == UP_LEFT or d == DOWN_LEFT else RIGHT


cdef inline int vertical(int d) noexcept nogil:
    return UP if d == UP_LEFT or d == UP_RIGHT else DOWN


cdef inline int diagonal_of(int d) noexcept nogil:
    return RISING if d == UP_RIGHT or d == DOWN_LEFT else FALLING
