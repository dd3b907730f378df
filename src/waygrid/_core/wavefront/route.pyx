"""The base class of the wavefront's searches for a route. It runs one in slices, as `Run` does the
search loop, and turns the path that it traces into a `Result`."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..base.array cimport raise_out_of_memory
from ..base.memory cimport uninitialized
from ..geometry.ground cimport NOT_A_STEP, direction_between
from ..geometry.straighten cimport straighten
from ..map.map cimport NEAR_PASSAGE, Map, cell_index
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport view_through
from ..map.passages cimport find
from ..relax.rounding cimport BELOW_ANY_TIE, with_allowance
from ..search.result cimport FOUND, LIMIT, RUNNING, new_result
from .conditions cimport check_suits_wavefront, step_prices

cdef enum:
    WORK_PER_SLICE = 1 << 20  # in cells, between checks for Ctrl-C


@cython.no_gc_clear
cdef class Wavefront:
    """`result` is None until the search has ended, and stays so if it `has_given_up` in favour of
    another engine. `earlier_work` is added to the cells that it has reached, for `expanded`."""

    cdef int set_up(self, Terrain terrain, Query query) except -1:
        """A subclass calls this first. It cannot be `__cinit__`: if that raises, Cython runs the
        subclass's `__dealloc__` before it has set that class's attributes to None."""
        check_suits_wavefront(terrain, query)
        if query.blocked_end(terrain) is not None:
            raise ValueError("a wavefront needs an open cell at each end")
        require_neighborhoods(terrain)
        self.terrain, self.query, self.start = terrain, query, query.start
        self.view = view_through(&terrain.map, query.overlay)
        self.max_length = query.max_cost / terrain.map.cost_range.cheapest / BELOW_ANY_TIE
        return 0

    def advance(self, long long work):
        """Take about so many cells from the queue. Returns `result`."""
        cdef int ending
        if self.busy:
            raise RuntimeError("the search is running")
        self.busy = True
        try:
            while work > 0 and self.result is None and not self.has_given_up:
                PyErr_CheckSignals()
                with nogil:
                    ending = self.search(min(work, <long long>WORK_PER_SLICE))
                work -= WORK_PER_SLICE
                if ending == OUT_OF_MEMORY:
                    raise_out_of_memory()
                if ending != RUNNING:
                    self.result = None if ending == GIVEN_UP else self.result_for(ending)
                    self.has_given_up = self.result is None
        finally:
            self.busy = False
        return self.result

    @property
    def expanded(self):
        return self.earlier_work + self.reached()

    cdef int search(self, Py_ssize_t work) noexcept nogil:
        """Go on for about so many cells. Returns an `Ending`, GIVEN_UP or OUT_OF_MEMORY."""
        return GIVEN_UP

    cdef TracedPath trace(self, XY* room) noexcept nogil:
        """Write the path that was found somewhere in `room`, which has `most_steps` + 1 cells."""
        return TracedPath(room, room)

    cdef Py_ssize_t reached(self) noexcept:
        return 0

    cdef Result result_for(self, int ending):
        cdef long long expanded = self.earlier_work + self.reached()
        cdef Result result = new_result(ending, "wavefront", expanded, self.terrain.version)
        if ending != FOUND:
            return result
        cdef XY* room = <XY*>uninitialized(self.most_steps + 1, sizeof(XY))
        cdef TracedPath path = self.trace(room)
        try:
            result.make_room(path.last - path.first + 1)
            memcpy(result.cells, path.first, result.count * sizeof(XY))
        finally:
            free(room)
        if not add_up_costs(self.view.map, result.cells, result.costs, result.count):
            return None
        if result.costs[result.count - 1] > with_allowance(self.query.max_cost):
            return new_result(LIMIT, "wavefront", expanded, self.terrain.version)
        straighten(self.view, result.cells, result.costs, result.count, self.query.preference())
        return result


cdef bint add_up_costs(
    const Map* map, const XY* cells, double* running_costs, Py_ssize_t count
) noexcept nogil:
    """A wave also takes the steps that links have replaced. False if the path may have one."""
    cdef double prices[2]  # of a step along one axis, and along both
    cdef double cost = 0, price
    cdef Py_ssize_t i, cell, link
    prices[0], prices[1] = step_prices(map)
    running_costs[0] = 0
    for i in range(1, count):
        price = prices[(cells[i].x != cells[i - 1].x) & (cells[i].y != cells[i - 1].y)]
        cell = cell_index(map, cells[i])
        if map.links.count and map.neighborhoods[cell] & NEAR_PASSAGE:
            if link := find(&map.links, cell_index(map, cells[i - 1]), cell):
                if direction_between(map, cells[i - 1], cells[i]) != NOT_A_STEP:
                    return False
                price = map.links.entries[link].cost
        cost += price
        running_costs[i] = cost
    return True
