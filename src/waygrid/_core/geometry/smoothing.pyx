"""Path smoothing: keeps only some of a route's cells, and joins them by straight lines.

On a grid for a large walker, an open cell only says that the walker fits at its centre. But no wall
is nearer to the square between four centres than to one of those, so the walker fits all over that
square if all four are open. Hence a *wide* line, which is the sweep of one whole cell, keeps any
walker clear of the real walls.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from ..map.edges cimport cost_between
from ..map.lattice cimport Point, cell_at, nearest_copy, point_of, steps_between
from ..map.line cimport CLEAR, Line, advance, beside, follow, has_ended
from ..map.overlay cimport Overlay, view_through
from ..map.passages cimport find
from ..map.terrain cimport Terrain
from ..map.view cimport View, is_open, plain_view
from .free_space cimport FreeSpace
from .plane cimport Plane, Vector, cell_under, line_between
from .shortcuts cimport Vertex, Vertices, append, take_shortcuts


def smooth(
    Terrain terrain not None,
    metric,
    const uint32_t[::1] path not None,
    set stops not None,
    Overlay avoided,
    bint is_wide,
):
    """The cells of a legal path that remain once lines have replaced what they can.

    `stops` are places in the path that must remain. If the lines are wide, a step that cuts a
    corner is taken round it, and the result is None if it cannot be.
    """
    cdef Py_ssize_t i
    if not len(path) or (avoided is not None and avoided.size != terrain.size):
        raise ValueError("the arrays do not fit")
    for i in range(len(path)):
        terrain.check(path[i])
    cdef Smoother smoother = Smoother(terrain, metric, is_wide)
    smoother.view = view_through(&terrain.map, avoided)
    smoother.begin_at(path[0])
    for i in range(1, len(path)):
        if not smoother.cuts_corner(path[i]):
            smoother.go_to(path[i])
        elif not smoother.go_round_corners(path[i]):
            return None
        if i == len(path) - 1 or (stops and i in stops):
            smoother.end_stretch()
    return smoother.waypoints


@cython.final
@cython.internal
cdef class Smoother(Plane):
    """A plane on which a line between centres is clear if it is in sight. It takes a path a cell
    at a time, in stretches that end at each stop, and at each step that is not a clear line."""

    cdef View view
    cdef FreeSpace whole_cell  # None unless the lines are wide
    cdef Py_ssize_t here  # the path's last cell so far
    cdef Vertices stretch
    cdef list waypoints  # up to the stretch's first cell

    def __init__(self, Terrain terrain not None, metric, bint is_wide):
        Plane.__init__(self, terrain, metric)
        self.view, self.waypoints = plain_view(self.map), []
        if is_wide:
            self.whole_cell = FreeSpace(terrain, (0.5, 0.5), False, metric)
            self.whole_cell.ledges_stop_all = True

    def __dealloc__(self):
        free(self.stretch.items)

    cdef bint is_clear(self, Vector a, Vector b) noexcept:
        """On a wrapped map, two waypoints stand for the short way between them."""
        cdef Vector nearest = self.centre_near(cell_under(self, b), cell_under(self, a))
        if nearest.x != b.x or nearest.y != b.y or not self.is_in_sight(a, b):
            return False
        return self.whole_cell is None or self.whole_cell.is_clear(a, b)

    cdef inline bint is_in_sight(self, Vector a, Vector b) noexcept:
        cdef Line line = line_between(self, a, b)
        return follow(self.view, &line) == CLEAR

    cdef int begin_at(self, Py_ssize_t cell) except -1:
        self.waypoints.append(cell)
        self.here, self.stretch.count = cell, 0
        return append(&self.stretch, Vertex(self.centre(cell), Vector(0, 0), 0))

    cdef int end_stretch(self) except -1:
        cdef Py_ssize_t i
        take_shortcuts(self, &self.stretch, 0, 1)
        for i in range(1, self.stretch.count):
            self.waypoints.append(cell_under(self, self.stretch.items[i].at))
        return self.begin_at(self.waypoints.pop())

    cdef int go_to(self, Py_ssize_t cell) except -1:
        """No line replaces a link, a leap over a wall, or a step across a wrapped edge."""
        cdef Vector a = self.centre(self.here), b = self.centre(cell)
        if find(&self.map.links, self.here, cell) or not self.is_clear(a, b):
            self.end_stretch()
            return self.begin_at(cell)
        cdef double cost = cost_between(plain_view(self.map), self.here, cell)
        if cost == INFINITY:  # a way round a corner may need a step that the movement rule lacks
            cost = self.price(a, b, 0, 1)
        self.here = cell
        return append(&self.stretch, Vertex(b, Vector(0, 0), cost))

    cdef bint cuts_corner(self, Py_ssize_t cell) noexcept:
        """Whether the step to a cell is clear for a point, but not as a wide line."""
        if self.whole_cell is None or self.map.rules.leaps:
            return False
        if find(&self.map.links, self.here, cell):
            return False
        cdef Vector a = self.centre(self.here), b = self.centre_near(cell, self.here)
        return not self.whole_cell.is_clear(a, b) and self.is_in_sight(a, b)

    cdef int go_round_corners(self, Py_ssize_t cell) except -1:
        """Go to a cell across the sides of the cells on the way. Returns whether it could."""
        cdef Vector start = self.centre(self.here)
        cdef Line line = line_between(self, start, self.centre_near(cell, self.here)), before
        cdef Py_ssize_t side, end
        while not has_ended(&line):
            before = line
            advance(&line)
            end = cell_at(self.map, line.at)
            if before.error == 0:
                for stride in range(2):
                    side = cell_at(self.map, beside(before.at, &line, stride))
                    if is_open(self.view, side) and not (
                        find(&self.map.blocks, self.here, side) or find(&self.map.blocks, side, end)
                    ):
                        self.go_to(side)
                        break
                else:
                    return False
            self.go_to(end)
        return True

    cdef inline Vector centre(self, Py_ssize_t cell) noexcept:
        return self.centre_near(cell, cell)

    cdef inline Vector centre_near(self, Py_ssize_t cell, Py_ssize_t other) noexcept:
        """A cell's centre. On a wrapped map, it is that of the copy nearest to another cell."""
        cdef Point at = nearest_copy(self.map, point_of(self.map, cell), point_of(self.map, other))
        cdef Py_ssize_t x = at.x, y = at.y
        if not self.is_flat:
            x, y = steps_between(&self.map.rules, self.origin, at)
        return Vector(x + 0.5, y + 0.5)
