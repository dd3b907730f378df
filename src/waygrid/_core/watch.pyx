"""Watches a route for the edits that matter to it, in time that follows the edits."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free, llabs

from .board cimport Board
from .cell_set cimport Box, Cells, CellSet, enclose, widen
from .distance cimport distance_to
from .edges cimport price_between
from .journal cimport JOURNAL_LENGTH, Change, reaches_back
from .lattice cimport Spot, spot_at
from .layers cimport Layers, on_map, position
from .line cimport View
from .memory cimport zeroed

cdef enum:
    STRETCH = 32  # steps that share a box


cdef class Watch:
    """`walk` is pairs of x and y. `goal` is where any better route would have to end."""

    cdef const int32_t[:, ::1] walk
    cdef double* planned  # the price of each step at first
    cdef double* prices  # and when it was last looked at
    cdef Box* boxes  # round each stretch, with room for the cells that its steps pass
    cdef Cells goal
    cdef Board board
    cdef int64_t edit_count
    cdef dict costs_searched  # what cells edited since the last search cost then

    # What `look` found. Savings are rough, and add up until `searched` is called.
    cdef readonly bint dearer
    cdef readonly double best_saving
    cdef readonly double total_saving

    def __cinit__(
        self, Board board not None, const int32_t[:, ::1] walk not None, CellSet goal not None
    ):
        cdef const Layers* layers = &board.terrain.layers
        cdef Py_ssize_t count = len(walk) - 1, i, reach = 1
        if count < 0 or walk.shape[1] != 2:
            raise ValueError("a walk is pairs of x and y")
        self.walk, self.board, self.edit_count = walk, board, board.journal.count
        self.goal = goal.cells  # only its boxes are read
        self.planned = <double*>zeroed(count, sizeof(double))
        self.prices = <double*>zeroed(count, sizeof(double))
        self.boxes = <Box*>zeroed(count // STRETCH + 1, sizeof(Box))
        self.searched()
        for i in range(layers.rules.count):
            reach = max(reach, llabs(layers.rules.dx[i]) + llabs(layers.rules.dy[i]))
        for i in range(count):
            self.planned[i] = self.prices[i] = self.price(layers, i)
            if i % STRETCH == 0:
                self.boxes[i // STRETCH] = Box(walk[i, 0], walk[i, 1], walk[i, 0], walk[i, 1])
            widen(&self.boxes[i // STRETCH], Spot(walk[i, 0] - reach, walk[i, 1] - reach))
            widen(&self.boxes[i // STRETCH], Spot(walk[i, 0] + reach, walk[i, 1] + reach))
            widen(&self.boxes[i // STRETCH], Spot(walk[i + 1, 0], walk[i + 1, 1]))

    def __dealloc__(self):
        free(self.planned)
        free(self.prices)
        free(self.boxes)

    def searched(self):
        """A search has taken account of all edits so far."""
        self.best_saving = self.total_saving = 0
        self.costs_searched = {}

    def look(self, Board board not None, Py_ssize_t done, double to_beat):
        """Read the edits since the last look. `done` steps have been walked, and a way is
        of interest only if it may cost less than `to_beat`."""
        cdef const Layers* layers = &board.terrain.layers
        cdef Py_ssize_t stretches = (len(self.walk) - 2) // STRETCH + 1, i, x, y
        cdef Change change
        cdef int64_t n
        cdef const Box* box
        if not 0 <= done < len(self.walk):
            raise IndexError("no such step")
        self.dearer = False
        if board is not self.board or not reaches_back(&board.journal, self.edit_count):
            self.reprice(layers, done, len(self.walk) - 1)
            self.best_saving = self.total_saving = INFINITY
        else:
            for n in range(self.edit_count, board.journal.count):
                change = board.journal.changes[n % JOURNAL_LENGTH]
                x, y = position(layers, change.cell)
                for i in range(done // STRETCH, stretches if len(self.walk) > 1 else 0):
                    box = &self.boxes[i]
                    if (
                        box.left <= x <= box.right and box.top <= y <= box.bottom
                        or layers.rules.wrap_x
                        or layers.rules.wrap_y
                    ):
                        self.reprice(layers, max(i * STRETCH, done), (i + 1) * STRETCH)
                if self.least_by(board, done, x, y) < to_beat:
                    self.weigh(change)
        self.board, self.edit_count = board, board.journal.count

    def drift(self, Py_ssize_t done):
        """How much more the remaining steps cost than they did at first."""
        cdef double total = 0
        for i in range(max(done, 0), len(self.walk) - 1):
            total += self.prices[i] - self.planned[i]
        return total

    cdef double price(self, const Layers* layers, Py_ssize_t i) noexcept:
        cdef const int32_t* at = &self.walk[i, 0]
        if not (on_map(layers, at[0], at[1]) and on_map(layers, at[2], at[3])):
            return INFINITY
        return price_between(
            View(layers, NULL), at[1] * layers.width + at[0], at[3] * layers.width + at[2]
        )

    cdef void reprice(self, const Layers* layers, Py_ssize_t first, Py_ssize_t end) noexcept:
        cdef double price
        for first in range(first, min(end, len(self.walk) - 1)):
            price = self.price(layers, first)
            self.dearer |= price > self.prices[first]
            self.prices[first] = price

    cdef double least_by(self, Board board, Py_ssize_t done, Py_ssize_t x, Py_ssize_t y) noexcept:
        """No way to the goal that goes through or past (x, y) costs less."""
        cdef const Layers* layers = &board.terrain.layers
        cdef Cells here
        if layers.links.count or not layers.rules.plain:  # too hard to bound
            return 0
        here.count = here.box_count = 0
        enclose(&here, spot_at(&layers.rules, self.walk[done, 0], self.walk[done, 1]))
        cdef double length = distance_to(layers, &here, x, y)
        length += distance_to(layers, &self.goal, x, y)
        return max(length - 2 * layers.ruler.longest, 0) * board.terrain.ranges[1].cheapest

    cdef int weigh(self, Change change) except -1:
        """A cell that merely goes back to what it was opens nothing."""
        if change.new < self.costs_searched.setdefault(change.cell, change.old):
            self.best_saving = max(self.best_saving, change.saving)
            self.total_saving += change.saving
        return 0
