"""A path monitor: reads a map's journal for the edits that matter to one path, so that a
navigator knows when to plan again. Its time follows the number of edits, not the map's size."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from ..base.owner cimport Owner
from ..heuristic.distance cimport distance_to
from ..map.cell_set cimport CellSet, Cover, add_to_cover, clear_cover
from ..map.edges cimport cost_between
from ..map.editor cimport Editor, Follower
from ..map.journal cimport Change
from ..map.lattice cimport Bounds, Point, bounds_at, holds, hull, point_at, shifted
from ..map.map cimport Map, on_map, position, wraps
from ..map.move_tables cimport LEVEL, z_reach_of
from ..map.step_cost cimport cost_over
from ..map.view cimport plain_view

cdef enum:
    STRETCH = 32  # steps that share a bounding box


cdef class PathMonitor(Owner):
    """`path` is pairs of x and row. `goals` is where any better route would have to end."""

    cdef const int32_t[:, ::1] path
    cdef Py_ssize_t step_count
    cdef double* planned  # the cost of each step at first
    cdef double* current  # and when it was last looked at
    cdef Bounds* boxes  # round each stretch, with room for the cells that its steps pass
    cdef Cover goals
    cdef Follower follower
    cdef dict costs_searched  # what the cells edited since the last search cost then
    cdef double best_saving, total_saving

    def __cinit__(
        self, Editor editor not None, const int32_t[:, ::1] path not None, CellSet goals not None
    ):
        cdef const Map* map = &editor.terrain.map
        cdef Py_ssize_t i, reach = map.reach, z_reach = z_reach_of(&map.rules)
        cdef Bounds* box
        cdef Point at
        reach <<= map.rules.double_x or map.rules.double_y
        if len(path) < 1 or path.shape[1] != 2:
            raise ValueError("a path is pairs of x and y")
        self.path, self.step_count, self.goals = path, len(path) - 1, goals.cells.cover
        self.follower = Follower(editor)
        self.planned = <double*>self.zeros(self.step_count, sizeof(double))
        self.current = <double*>self.zeros(self.step_count, sizeof(double))
        self.boxes = <Bounds*>self.zeros(self.step_count // STRETCH + 1, sizeof(Bounds))
        self.clear_savings()
        for i in range(self.step_count):
            self.planned[i] = self.current[i] = self.cost_of_step(map, i)
            box, at = &self.boxes[i // STRETCH], point_at(&map.rules, path[i, 0], path[i, 1])
            if i % STRETCH == 0:
                box[0] = bounds_at(at)
            box[0] = hull(box[0], bounds_at(shifted(at, -reach, -reach, -z_reach)))
            box[0] = hull(box[0], bounds_at(shifted(at, reach, reach, z_reach)))
            box[0] = hull(box[0], bounds_at(point_at(&map.rules, path[i + 1, 0], path[i + 1, 1])))

    def clear_savings(self):
        """Note that a search has taken account of all the edits so far."""
        self.best_saving = self.total_saving = 0
        self.costs_searched = {}

    def read_edits(self, Editor editor not None, Py_ssize_t done, double to_beat):
        """Take in the edits since the last call, `done` steps along the path.

        Returns whether a step that remains has become dearer, and then roughly what one edit could
        take off the route, and what all could together. The savings count only ways that may cost
        less than `to_beat`, and add up until `clear_savings`.
        """
        cdef const Map* map = &editor.terrain.map
        cdef Py_ssize_t i, x, y
        cdef Change change
        cdef bint dearer = False
        if not 0 <= done <= self.step_count:
            raise IndexError("no such step")
        if self.follower.skip_if_lost(editor, False):
            dearer = self.reprice(map, done, self.step_count)
            self.best_saving = self.total_saving = INFINITY
        while self.follower.next_change(editor, &change):
            x, y = position(map, change.cell)
            for i in range(done // STRETCH, (self.step_count + STRETCH - 1) // STRETCH):
                if holds(&self.boxes[i], point_at(&map.rules, x, y)) or wraps(map):
                    dearer |= self.reprice(map, max(i * STRETCH, done), (i + 1) * STRETCH)
            if self.least_cost_past(map, done, x, y) < to_beat:
                self.add_saving(change)
        return dearer, self.best_saving, self.total_saving

    def cost_change(self, Py_ssize_t done):
        """How much more the remaining steps cost than they did at first."""
        cdef double total = 0
        for i in range(max(done, 0), self.step_count):
            total += self.current[i] - self.planned[i]
        return total

    cdef double cost_of_step(self, const Map* map, Py_ssize_t i) noexcept:
        cdef const int32_t* a = &self.path[i, 0]
        cdef const int32_t* b = &self.path[i + 1, 0]
        if not (on_map(map, a[0], a[1]) and on_map(map, b[0], b[1])):
            return INFINITY
        return cost_between(plain_view(map), a[1] * map.width + a[0], b[1] * map.width + b[0])

    cdef bint reprice(self, const Map* map, Py_ssize_t first, Py_ssize_t end) noexcept:
        """Returns whether any of these steps has become dearer."""
        cdef bint dearer = False
        cdef double cost
        cdef Py_ssize_t i
        for i in range(first, min(end, self.step_count)):
            cost = self.cost_of_step(map, i)
            dearer |= cost > self.current[i]
            self.current[i] = cost
        return dearer

    cdef double least_cost_past(
        self, const Map* map, Py_ssize_t done, Py_ssize_t x, Py_ssize_t y
    ) noexcept:
        """No way from the walker to a goal that goes through or past (x, y) costs less."""
        cdef Cover walker
        if map.links.count or not (map.rules.plain or map.rules.motion != LEVEL):  # hard to bound
            return 0
        clear_cover(&walker)
        add_to_cover(&walker, point_at(&map.rules, self.path[done, 0], self.path[done, 1]))
        cdef double length = distance_to(map, &walker, x, y) + distance_to(map, &self.goals, x, y)
        # A cell matters to the steps beside it, and to a walker's as far up as its head.
        cdef double aside = map.lengths.longest * (1 + map.rules.body_height)
        return cost_over(max(length - 2 * aside, 0), map.cost_range.cheapest)

    cdef int add_saving(self, Change change) except -1:
        """A cell that merely goes back to what it was at the last search saves nothing. A dearer
        one has a saving only if it is a new wall, on which a walker can stand."""
        cdef double searched = self.costs_searched.setdefault(change.cell, change.old)
        if change.new < searched or change.new > max(searched, change.old):
            self.best_saving = max(self.best_saving, change.saving)
            self.total_saving += change.saving
        return 0
