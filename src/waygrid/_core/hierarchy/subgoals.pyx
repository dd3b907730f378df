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

from ..base.bits cimport prefetch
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
    MAX_CLEARANCE = 255
    NO_LIMIT = 1 << 30
    LOOK_AHEAD = 8  # cells. Each step of a scan is to another row, and so misses the cache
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
            self.offset[d] = map.offset[d]
        self.most_joined = 8 * (min(map.width, map.height) + 1)
        self.has_diagonal_steps = map.rules.count == 8
        self.across = map.lengths.rounded[UP_LEFT] - 1 if self.has_diagonal_steps else 1
        self.sites = <Site*>self.zeros(size, sizeof(Site))
        while first < size:
            PyErr_CheckSignals()
            with nogil:
                survey(self, map, first, min(first + CELLS_PER_SLICE, size))
            first += CELLS_PER_SLICE
        self.places = <XY*>self.empty(self.count, sizeof(XY))
        while first:
            PyErr_CheckSignals()
            first -= CELLS_PER_SLICE
            with nogil:
                for cell in reversed(range(first, min(first + CELLS_PER_SLICE, size))):
                    survey_back(self, map, cell)

    def edges(self):
        """For pictures: each edge, as the (x, y) of its ends."""
        cells = [(at.x, at.y) for at in self.places[:self.count]]
        return [
            (cell, far)
            for subgoal, cell in enumerate(cells)
            for far in self.joined_to(*cell, onward_directions(self, subgoal))
        ]

    def joined_to(self, int x, int y, unsigned directions=ALL_DIRECTIONS):
        """For pictures: what `list_joined` finds, as (x, y)."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise IndexError("the cell is off the map")
        cdef Owner room = Owner()
        cdef uint32_t* found = <uint32_t*>room.empty(self.most_joined, sizeof(uint32_t))
        cdef Py_ssize_t count = self.list_joined(XY(x, y), directions, found), i
        return [(self.places[found[i]].x, self.places[found[i]].y) for i in range(count)]

    cdef Py_ssize_t list_joined(self, XY at, unsigned directions, uint32_t* found) noexcept nogil:
        """Write the subgoals that a cell is joined to, and return how many. A diagonal among the
        `directions` stands for its whole quadrant."""
        cdef Py_ssize_t cell = at.y * self.width + at.x, steps
        cdef uint32_t* end = found
        cdef int d
        for d in range(STRAIGHT_COUNT):
            if has_bit(directions, d):  # a straight line grazes corners of both kinds
                steps = clearance(self, cell, RISING, d, NO_LIMIT)
                note_stop(self, cell, d, clearance(self, cell, FALLING, d, steps), &end)
        for d in range(STRAIGHT_COUNT, 8):
            if has_bit(directions, d):
                scan_quadrant(self, cell, d, &end)
        return end - found

    cdef bint is_direct(self, XY a, XY b) noexcept nogil:
        """Whether no wall bars the `direct_path`."""
        cdef const Site* site = self.sites + a.y * self.width + a.x
        cdef Stretch path[2]
        cdef int i, steps
        direct_path(self, a, b, path)
        for i in range(2):
            while path[i].count:
                if not has_bit(site.steps, path[i].direction):
                    return False
                steps = min(max(<int>site.room, 1), path[i].count)
                site += steps * self.offset[path[i].direction]
                path[i].count -= steps
        return True


# Finding the subgoals, and the clearances.

cdef void survey(Subgoals self, const Map* map, Py_ssize_t first, Py_ssize_t end) noexcept nogil:
    """Fill in what follows from some cells and from those before them."""
    cdef uint8_t diagonals[OPEN_NEIGHBORS + 1]
    cdef unsigned neighborhood
    cdef Py_ssize_t cell
    cdef Site* site
    for neighborhood in range(OPEN_NEIGHBORS + 1):
        diagonals[neighborhood] = grazing_diagonals(map, neighborhood)
    for cell in range(first, end):
        if map.costs[cell] < INFINITY:
            site, neighborhood = &self.sites[cell], map.neighborhoods[cell] & OPEN_NEIGHBORS
            site.is_open, site.steps = True, legal_steps(map, neighborhood)
            site.diagonals, site.subgoal = diagonals[neighborhood], self.count
            self.count += site.diagonals != 0
            measure_clearance(self, site, UP)
            measure_clearance(self, site, LEFT)
            site.room = MAX_CLEARANCE if neighborhood == OPEN_NEIGHBORS else 0
            limit_room(self, site, -1)


cdef inline void survey_back(Subgoals self, const Map* map, Py_ssize_t cell) noexcept nogil:
    """Fill in what follows from the cells after this one."""
    cdef Site* site = &self.sites[cell]
    cdef Py_ssize_t x, y
    measure_clearance(self, site, DOWN)
    measure_clearance(self, site, RIGHT)
    limit_room(self, site, 1)
    if site.diagonals:
        x, y = position(map, cell)
        self.places[site.subgoal] = XY(x, y)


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


cdef inline void measure_clearance(Subgoals self, Site* site, int d) noexcept nogil:
    if not has_bit(site.steps, d):
        return
    cdef const Site* ahead = site + self.offset[d]
    cdef int diagonal
    for diagonal in range(2):
        if not has_bit(ahead.diagonals, diagonal):
            site.clearance[diagonal][d] = min(ahead.clearance[diagonal][d] + 1, MAX_CLEARANCE)


cdef inline void limit_room(Subgoals self, Site* site, int sign) noexcept nogil:
    """A cell has at most one more than each of the four neighbours before it, or after it."""
    if not site.room:
        return
    cdef const Site* three = site + sign * self.width - 1
    cdef int least = min(site[sign].room, three[0].room, three[1].room, three[2].room)
    site.room = min(<int>site.room, least + 1)


# Finding the edges.

cdef inline void scan_quadrant(
    Subgoals self, Py_ssize_t cell, int quadrant, uint32_t** end
) noexcept nogil:
    """Walk the first stretch of the direct paths, and look along the second from each cell. No
    look goes as far as an earlier one was stopped, as that stop would be in the parallelogram."""
    cdef Py_ssize_t last = self.width * self.height - 1
    cdef int diagonal = diagonal_of(quadrant)
    cdef int along_row = horizontal(quadrant), along_column = vertical(quadrant)
    cdef int d = quadrant if self.has_diagonal_steps else along_column
    cdef Py_ssize_t columns = clearance(self, cell, diagonal, along_row, NO_LIMIT), rows = 0
    if self.has_diagonal_steps:
        rows = clearance(self, cell, diagonal, along_column, NO_LIMIT)
    while has_bit(self.sites[cell].steps, d) and (columns or self.has_diagonal_steps):
        cell += self.offset[d]
        prefetch(self.sites + min(max(cell + LOOK_AHEAD * self.offset[d], 0), last))
        if has_bit(self.sites[cell].diagonals, diagonal):
            if self.has_diagonal_steps:  # otherwise it is in a straight line, which is done
                note(self, cell, end)
            return
        columns = look(self, cell, diagonal, along_row, columns, end)
        rows = look(self, cell, diagonal, along_column, rows, end)


cdef inline Py_ssize_t look(
    Subgoals self, Py_ssize_t cell, int diagonal, int d, Py_ssize_t limit, uint32_t** end
) noexcept nogil:
    """Note the first subgoal within `limit` steps. Returns the limit for the next look."""
    cdef Py_ssize_t steps = clearance(self, cell, diagonal, d, limit)
    if steps < limit:
        note_stop(self, cell, d, steps, end)
    return steps


cdef inline Py_ssize_t clearance(
    Subgoals self, Py_ssize_t cell, int diagonal, int d, Py_ssize_t limit
) noexcept nogil:
    """A cell's whole clearance, or `limit` if that is less."""
    cdef Py_ssize_t steps = self.sites[cell].clearance[diagonal][d], more = steps
    while more == MAX_CLEARANCE and steps < limit:
        more = self.sites[cell + steps * self.offset[d]].clearance[diagonal][d]
        steps += more
    return min(steps, limit)


cdef inline void note_stop(
    Subgoals self, Py_ssize_t cell, int d, Py_ssize_t steps, uint32_t** end
) noexcept nogil:
    """Note what ends a clearance of so many steps, unless it is a wall."""
    cell += steps * self.offset[d]
    if has_bit(self.sites[cell].steps, d):
        note(self, cell + self.offset[d], end)


cdef inline void note(Subgoals self, Py_ssize_t cell, uint32_t** end) noexcept nogil:
    end[0][0] = self.sites[cell].subgoal
    end[0] += 1


# The parts of a diagonal direction.

cdef inline int horizontal(int d) noexcept nogil:
    return LEFT if d == UP_LEFT or d == DOWN_LEFT else RIGHT


cdef inline int vertical(int d) noexcept nogil:
    return UP if d == UP_LEFT or d == UP_RIGHT else DOWN


cdef inline int diagonal_of(int d) noexcept nogil:
    return RISING if d == UP_RIGHT or d == DOWN_LEFT else FALLING
