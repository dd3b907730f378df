"""Plain questions, from one cell to one cell, with as little Python as can be."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free, realloc

from .cell_set cimport CellSet, enclose
from .lattice cimport spot_of
from .layers cimport Layers, on_map
from .loop cimport EXHAUSTED, FOUND, RUNNING, run_silently
from .memory cimport zeroed
from .regions cimport Regions
from .run cimport WORK_PER_SLICE, Run
from .state cimport State
from .terrain cimport Terrain
from .walk cimport Point, walk_length, write_walk


def dash(Terrain terrain not None, str algorithm, start, goal, long long count):
    """A run that has taken up to `count` cells. None unless both ends are tuples of ints that
    name open cells, with nothing known against a route between them."""
    cdef Py_ssize_t first = open_cell(&terrain.layers, start)
    cdef Py_ssize_t last = open_cell(&terrain.layers, goal)
    if first < 0 or last < 0 or apart(terrain.regions, first, last):
        return None
    cdef CellSet cells = CellSet.__new__(CellSet, terrain, last)
    if terrain.failures and (first, cells.tobytes()) in terrain.failures:
        return None
    cdef Run run = Run.__new__(Run, terrain, cells, algorithm, True)
    run.start_at(terrain, first)
    run.sow(first, 0, -1)
    run.take(terrain, count, NULL)
    return run


cdef Py_ssize_t open_cell(const Layers* layers, cell) noexcept:
    if type(cell) is not tuple or len(<tuple>cell) != 2:
        return -1
    x, y = <tuple>cell
    if type(x) is not int or type(y) is not int or not (0 <= x < 1 << 30 and 0 <= y < 1 << 30):
        return -1
    cdef Py_ssize_t index = <Py_ssize_t>y * layers.width + <Py_ssize_t>x
    return index if on_map(layers, x, y) and layers.costs[index] < INFINITY else -1


cdef inline bint apart(Regions regions, Py_ssize_t a, Py_ssize_t b) noexcept:
    return regions is not None and regions.labels[a] != regions.labels[b]


cdef struct Answer:
    double cost
    int64_t expanded
    Py_ssize_t first  # where its walk begins, among all the walks
    Py_ssize_t count  # of cells; 0 if there is no route
    bint hopeless


cdef class Errands:
    """Many such questions, between open cells, answered in turn without the GIL.

    `wasted` is the work that found no route. `overflowed` says that a cost was too large.
    """

    cdef Terrain terrain
    cdef Run run
    cdef const uint32_t[:, ::1] pairs
    cdef bint keep_walks
    cdef bint under_way  # whether the next has begun
    cdef Py_ssize_t done
    cdef int64_t work_on_next
    cdef Answer* answers
    cdef Point* points
    cdef double* running
    cdef Py_ssize_t used
    cdef Py_ssize_t capacity
    cdef str algorithm
    cdef long long work
    cdef readonly bint overflowed
    cdef readonly long long wasted

    def __cinit__(self, Terrain terrain not None, str algorithm, pairs, bint keep_walks):
        self.terrain, self.algorithm = terrain, algorithm
        self.pairs, self.keep_walks = pairs, keep_walks
        if self.pairs.shape[1] != 2:
            raise ValueError("a question is a start and a goal")
        for i in range(len(self.pairs)):
            terrain.check(max(self.pairs[i, 0], self.pairs[i, 1]))
        self.answers = <Answer*>zeroed(len(self.pairs), sizeof(Answer))

    def __dealloc__(self):
        free(self.answers)
        free(self.points)
        free(self.running)

    def advance(self):
        """Work for some milliseconds. Returns whether all are answered."""
        if self.run is None or not self.under_way and self.run.state.next_arrival >> 31:
            self.run = None  # see Scratch.borrow
            self.run = Run(self.terrain, CellSet(self.terrain, 0), self.algorithm, True)
            self.run.read_profile(self.terrain)
        cdef Run run = self.run
        for i in range(self.done, len(self.pairs)):  # only the GIL keeps the labels still
            start, goal = self.pairs[i, 0], self.pairs[i, 1]
            self.answers[i].hopeless = apart(self.terrain.regions, start, goal)
        cdef long long until = self.work + WORK_PER_SLICE
        cdef bint has_memory = True
        with nogil:
            while has_memory and self.done < self.pairs.shape[0] and self.work < until:
                has_memory = self.go_on(run)
        if not has_memory:
            raise MemoryError("no memory for the routes")
        if self.done == len(self.pairs):
            self.run = None
        return self.run is None

    cdef int go_on(self, Run run) except -1 nogil:
        """False if memory has run out."""
        cdef State* s = &run.state
        cdef Py_ssize_t start = self.pairs[self.done, 0], goal = self.pairs[self.done, 1]
        cdef Answer* answer = &self.answers[self.done]
        cdef int result = EXHAUSTED
        answer.cost = INFINITY
        if not self.under_way and not answer.hopeless:
            run.goal.cells.sorted[0], run.goal.cells.count, run.goal.cells.box_count = goal, 0, 0
            enclose(&run.goal.cells, spot_of(s.layers, goal))
            run.aim(start)
            run.sow(start, 0, -1)
            self.under_way, self.work_on_next = True, 0
        if self.under_way:
            result = run_silently(s, LLONG_MAX, WORK_PER_SLICE)
            answer.expanded = s.expanded
            self.work += s.work + 1
            self.work_on_next += s.work
        if s.frontier.out_of_memory or result == FOUND and not self.write_down(s, answer):
            return False
        if result != RUNNING:
            self.wasted += self.work_on_next if self.under_way and result != FOUND else 0
            self.done, self.under_way = self.done + 1, False
        return True

    cdef bint write_down(self, const State* s, Answer* answer) noexcept nogil:
        cdef Py_ssize_t count = walk_length(s), wanted = 2 * (self.used + count)
        cdef void* more
        if self.used + count > self.capacity:
            more = realloc(self.points, wanted * sizeof(Point))
            if more == NULL:
                return False
            self.points, more = <Point*>more, realloc(self.running, wanted * sizeof(double))
            if more == NULL:
                return False
            self.running, self.capacity = <double*>more, wanted
        write_walk(s, self.points + self.used, self.running + self.used, count)
        answer.first, answer.count = self.used, count
        answer.cost = self.running[self.used + count - 1]
        self.overflowed |= answer.cost == INFINITY
        self.used += count if self.keep_walks else 0
        return True

    def results(self):
        """Lists of the costs, the cells expanded, and any walks with their running costs."""
        cdef list costs = [], expanded = [], walks = []
        cdef Answer answer
        for i in range(self.done):
            answer = self.answers[i]
            costs.append(answer.cost)
            expanded.append(answer.expanded)
            if self.keep_walks:
                walks.append((
                    as_bytes(self.points + answer.first, answer.count * sizeof(Point)),
                    as_bytes(self.running + answer.first, answer.count * sizeof(double)),
                ))
        return costs, expanded, walks


cdef bytes as_bytes(const void* data, Py_ssize_t size):
    return PyBytes_FromStringAndSize(<const char*>data, size)
