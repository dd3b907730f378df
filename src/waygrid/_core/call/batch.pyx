"""Answers a batch of plain routes, each from one cell to one cell, without holding the GIL.

Each pair goes the way that `begin` in engines.pyx sends it: to the hierarchy if there is one, and
then to the search loop. One `Climb` and one `Run` serve all the pairs, so that the threads of a
batch do not wait for one another.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..base.array cimport raise_out_of_memory, reserve
from ..base.memory cimport zeroed
from ..geometry.straighten cimport AS_FOUND, lay_out
from ..heuristic.line_bounds cimport read_line_bounds
from ..hierarchy.climb cimport Climb, climb_for
from ..map.cell_set cimport Cells, CellSet, add_to_cover, clear_cover
from ..map.components cimport cells_known_apart
from ..map.lattice cimport point_of
from ..map.map cimport XY
from ..map.terrain cimport Terrain
from ..map.view cimport View
from ..relax.state cimport State
from ..search.loop cimport search_silently
from ..search.path cimport path_length, write_path
from ..search.query cimport Query
from ..search.result cimport FOUND, RUNNING, UNREACHABLE, Result, new_result
from ..search.run cimport WORK_PER_SLICE, Run, has_generations_left
from ..search.setup cimport add_source, reset

cdef enum:
    PAIRS_PER_SLICE = 4096


cdef struct Answer:
    int ending
    double cost
    int64_t expanded
    Py_ssize_t first  # where its path begins, among all the paths
    Py_ssize_t count  # of cells in that path
    bint known_apart
    bint by_hierarchy


@cython.no_gc_clear
cdef class Batch:
    """`pairs` are starts and goals, all of them open cells. `rules` is a query whose algorithm
    and options each pair takes. A search that has used its `budget` of expansions is left RUNNING,
    for another engine.

    `wasted` is the work that has found no route. `overflowed` says that a cost was too large.
    """

    cdef Terrain terrain
    cdef Query rules
    cdef Run run
    cdef Climb climb  # or None
    cdef const uint32_t[:, ::1] pairs
    cdef bint keep_paths
    cdef int prefer
    cdef long long budget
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

    def __cinit__(
        self, Terrain terrain not None, Query rules not None, pairs, bint keep_paths, budget
    ):
        self.terrain, self.rules, self.pairs, self.keep_paths = terrain, rules, pairs, keep_paths
        self.prefer, self.budget = rules.preference() if keep_paths else AS_FOUND, budget
        if self.pairs.shape[1] != 2:
            raise ValueError("a pair is a start and a goal")
        for i in range(len(self.pairs)):
            terrain.check(max(self.pairs[i, 0], self.pairs[i, 1]))
        self.answers = <Answer*>zeroed(len(self.pairs), sizeof(Answer))
        self.climb = climb_for(terrain, rules)

    def __dealloc__(self):
        if self.climb is not None:
            self.climb.put_away()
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

        cdef long long until = self.work + WORK_PER_SLICE
        with nogil:
            while self.done < end and self.work < until:
                if not self.under_way:
                    self.begin_pair(&self.answers[self.done])
                if self.under_way:
                    self.search(&self.answers[self.done])
                self.done += not self.under_way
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

    cdef int begin_pair(self, Answer* answer) except -1 nogil:
        """Answer the next pair at once, or set the loop up for it."""
        cdef Py_ssize_t start = self.pairs[self.done, 0], goal = self.pairs[self.done, 1]
        cdef State* s = &self.run.state
        cdef Cells* goals = &self.run.goals.cells
        answer.ending, answer.cost = UNREACHABLE if answer.known_apart else RUNNING, INFINITY
        goals.sorted[0] = goal
        if answer.ending == RUNNING and self.climb is not None:
            self.ask_hierarchy(answer, start, goals)
        if answer.ending == RUNNING:
            clear_cover(&goals.cover)
            add_to_cover(&goals.cover, point_of(s.view.map, goal))
            reset(s, start, self.run.landmarks, self.run.may_reorder)
            add_source(s, start, 0, self.rules.heading)
            self.under_way, self.work_on_next = True, 0
        return 0

    cdef int ask_hierarchy(
        self, Answer* answer, Py_ssize_t start, const Cells* goals
    ) except -1 nogil:
        cdef View view = self.run.state.view
        answer.ending = self.climb.find(view, start, goals, self.rules.max_cost)
        answer.expanded, answer.by_hierarchy = self.climb.expanded, answer.ending == FOUND
        self.work += answer.expanded
        if answer.by_hierarchy:
            self.make_room(answer, self.climb.outline.steps + 1)
            lay_out(
                view, self.climb.outline,
                self.paths + answer.first, self.running_costs + answer.first, self.prefer,
            )
            self.keep(answer)
        return 0

    cdef int search(self, Answer* answer) except -1 nogil:
        """Run the loop for one slice."""
        cdef State* s = &self.run.state
        answer.ending = search_silently(s, self.budget, WORK_PER_SLICE)
        if s.frontier.out_of_memory:
            raise_out_of_memory()
        answer.expanded = s.expanded
        self.work += s.work + 1
        self.work_on_next += s.work
        if answer.ending == FOUND:
            self.make_room(answer, path_length(s))
            write_path(
                s, self.paths + answer.first, self.running_costs + answer.first, answer.count,
                self.prefer,
            )
            self.keep(answer)
        elif answer.ending == UNREACHABLE:
            self.wasted += self.work_on_next
        self.under_way = answer.ending == RUNNING and s.expanded < self.budget
        return 0

    cdef int make_room(self, Answer* answer, Py_ssize_t count) except -1 nogil:
        """For a path of so many cells."""
        answer.first, answer.count = self.used, count
        reserve(&self.paths, &self.path_capacity, self.used + count, sizeof(XY))
        return reserve(&self.running_costs, &self.cost_capacity, self.used + count, sizeof(double))

    cdef void keep(self, Answer* answer) noexcept nogil:
        """Take in the path that has been written there."""
        answer.cost = self.running_costs[answer.first + answer.count - 1]
        self.overflowed |= answer.cost == INFINITY
        self.work += answer.count
        if self.keep_paths:
            self.used += answer.count

    def figures(self):
        """Four lists: each pair's cost, its steps, the nodes that it expanded, and its `Ending`."""
        return (
            [self.answers[i].cost for i in range(self.done)],
            [self.answers[i].count - 1 for i in range(self.done)],
            [self.answers[i].expanded for i in range(self.done)],
            [self.answers[i].ending for i in range(self.done)],
        )

    def results(self):
        """A `Result` for each pair, if the paths were kept."""
        return [self.result_of(&self.answers[i]) for i in range(self.done * self.keep_paths)]

    cdef Result result_of(self, const Answer* answer):
        cdef str algorithm = "hierarchy" if answer.by_hierarchy else self.rules.algorithm
        cdef Result result = new_result(
            answer.ending, algorithm, answer.expanded, self.terrain.version
        )
        if answer.ending == FOUND:
            result.make_room(answer.count)
            memcpy(result.cells, self.paths + answer.first, answer.count * sizeof(XY))
            memcpy(result.costs, self.running_costs + answer.first, answer.count * sizeof(double))
            result.known_cost = answer.cost
        return result
