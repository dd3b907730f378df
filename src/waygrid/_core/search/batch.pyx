"""Answers a batch of plain routes, each from one cell to one cell, without holding the GIL.

It is one `Run`, reset for each pair, so that the threads of a batch do not wait for one another.
"""

from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..base.array cimport try_reserve
from ..base.memory cimport zeroed
from ..geometry.straighten cimport AS_FOUND
from ..heuristic.line_bounds cimport read_line_bounds
from ..map.cell_set cimport Cells, CellSet, add_to_cover, clear_cover
from ..map.components cimport cells_known_apart
from ..map.lattice cimport point_of
from ..map.map cimport XY
from ..map.terrain cimport Terrain
from ..relax.state cimport State
from .loop cimport search_silently
from .path cimport path_length, write_path
from .query cimport Query
from .result cimport FOUND, RUNNING, UNREACHABLE, Result, new_result
from .run cimport WORK_PER_SLICE, Run, has_generations_left
from .setup cimport add_source, reset

cdef enum:
    PAIRS_PER_SLICE = 4096


cdef struct Answer:
    int ending
    double cost
    int64_t expanded
    Py_ssize_t first  # where its path begins, among all the paths
    Py_ssize_t count  # of cells in that path
    bint known_apart


cdef class Batch:
    """`pairs` are starts and goals, all of them open cells. `rules` is a query whose algorithm
    and options each pair takes.

    `wasted` is the work that has found no route. `overflowed` says that a cost was too large.
    """

    cdef Terrain terrain
    cdef Query rules
    cdef Run run
    cdef const uint32_t[:, ::1] pairs
    cdef bint keep_paths
    cdef Py_ssize_t done
    cdef bint under_way  # whether the next pair's search has begun
    cdef int64_t work_on_next
    cdef long long work
    cdef Answer* answers
    cdef XY* paths
    cdef double* running_costs
    cdef Py_ssize_t used
    cdef Py_ssize_t path_capacity
    cdef Py_ssize_t cost_capacity
    cdef readonly bint overflowed
    cdef readonly long long wasted

    def __cinit__(self, Terrain terrain not None, Query rules not None, pairs, bint keep_paths):
        self.terrain, self.rules, self.pairs, self.keep_paths = terrain, rules, pairs, keep_paths
        if self.pairs.shape[1] != 2:
            raise ValueError("a pair is a start and a goal")
        for i in range(len(self.pairs)):
            terrain.check(max(self.pairs[i, 0], self.pairs[i, 1]))
        self.answers = <Answer*>zeroed(len(self.pairs), sizeof(Answer))

    def __dealloc__(self):
        free(self.answers)
        free(self.paths)
        free(self.running_costs)

    def advance(self):
        """Work for some milliseconds. Returns whether all the pairs are answered."""
        if not self.under_way:
            if self.run is None or not has_generations_left(self.run.state.next_generation):
                self.make_run()
        # Only the GIL keeps the components still, so they are read now.
        cdef Py_ssize_t end = min(self.done + PAIRS_PER_SLICE, len(self.pairs)), i
        for i in range(self.done, end):
            self.answers[i].known_apart = cells_known_apart(
                self.terrain, self.pairs[i, 0], self.pairs[i, 1]
            )

        cdef Run run = self.run
        cdef long long until = self.work + WORK_PER_SLICE
        cdef bint has_memory = True
        with nogil:
            while has_memory and self.done < end and self.work < until:
                has_memory = self.work_on_next_pair(run)
        if not has_memory:
            raise MemoryError("no memory for the routes")
        if self.done == len(self.pairs):
            self.run = None
        return self.run is None

    cdef int make_run(self) except -1:
        cdef Query query = self.rules.leg(0, CellSet(self.terrain, 0))
        query.algorithm = self.rules.algorithm
        self.run = None  # first, so that it gives its memory back
        self.run = Run(self.terrain, query)
        cdef State* s = &self.run.state
        return read_line_bounds(self.terrain, &s.heuristic.columns, &s.heuristic.rows)

    cdef int work_on_next_pair(self, Run run) except -1 nogil:
        """False if memory has run out."""
        cdef State* s = &run.state
        cdef Answer* answer = &self.answers[self.done]
        answer.ending, answer.cost = UNREACHABLE, INFINITY
        if not self.under_way and not answer.known_apart:
            self.begin_next_pair(run)
        if self.under_way:
            answer.ending = search_silently(s, LLONG_MAX, WORK_PER_SLICE)
            answer.expanded = s.expanded
            self.work += s.work + 1
            self.work_on_next += s.work
        if s.frontier.out_of_memory or (answer.ending == FOUND and not self.keep(s, answer)):
            return False
        if answer.ending != RUNNING:
            if self.under_way and answer.ending == UNREACHABLE:
                self.wasted += self.work_on_next
            self.done, self.under_way = self.done + 1, False
        return True

    cdef void begin_next_pair(self, Run run) noexcept nogil:
        cdef Py_ssize_t start = self.pairs[self.done, 0], goal = self.pairs[self.done, 1]
        cdef Cells* goals = &run.goals.cells
        goals.sorted[0] = goal
        clear_cover(&goals.cover)
        add_to_cover(&goals.cover, point_of(run.state.view.map, goal))
        reset(&run.state, start, run.landmarks, run.may_reorder)
        add_source(&run.state, start, 0, self.rules.heading)
        self.under_way, self.work_on_next = True, 0

    cdef bint keep(self, const State* s, Answer* answer) noexcept nogil:
        """Write down the path that the search has found. False if memory has run out."""
        cdef Py_ssize_t count = path_length(s), wanted = self.used + count
        if not (
            try_reserve(&self.paths, &self.path_capacity, wanted, sizeof(XY))
            and try_reserve(&self.running_costs, &self.cost_capacity, wanted, sizeof(double))
        ):
            return False
        cdef int prefer = self.run.prefer if self.keep_paths else AS_FOUND
        write_path(s, self.paths + self.used, self.running_costs + self.used, count, prefer)
        answer.first, answer.count = self.used, count
        answer.cost = self.running_costs[self.used + count - 1]
        self.overflowed |= answer.cost == INFINITY
        if self.keep_paths:
            self.used += count
        return True

    def figures(self):
        """Three lists: each pair's cost, its steps, and the nodes that its search expanded."""
        return (
            [self.answers[i].cost for i in range(self.done)],
            [self.answers[i].count - 1 for i in range(self.done)],
            [self.answers[i].expanded for i in range(self.done)],
        )

    def results(self):
        """A `Result` for each pair, if the paths were kept."""
        return [self.result_of(&self.answers[i]) for i in range(self.done * self.keep_paths)]

    cdef Result result_of(self, const Answer* answer):
        cdef Result result = new_result(
            answer.ending, self.rules.algorithm, answer.expanded, self.terrain.version
        )
        if answer.ending == FOUND:
            result.make_room(answer.count)
            memcpy(result.cells, self.paths + answer.first, answer.count * sizeof(XY))
            memcpy(result.costs, self.running_costs + answer.first, answer.count * sizeof(double))
            result.known_cost = answer.cost
        return result
