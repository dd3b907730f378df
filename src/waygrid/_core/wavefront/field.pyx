"""Works out a field on uniform ground with one wave. Its costs are those of sweeps, to the bit."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals

from ..base.array cimport raise_out_of_memory
from ..base.owner cimport Pooled
from ..map.map cimport Map, box_round
from ..map.neighborhoods cimport require_neighborhoods
from ..map.terrain cimport Terrain
from ..map.view cimport is_open
from ..search.query cimport Query, Starts
from ..sweep.store cimport CostStore
from .conditions cimport check_suits_wavefront, step_prices
from .successors cimport (
    DIRECTIONS,
    HALF_RIGHT_ANGLES,
    NO_TIES,
    RIGHT_ANGLES,
    STEP_HEADINGS,
    Successors,
    Ties,
    successors_for,
)
from .wave cimport Wave, add_source, begin_wave, expand_batch, next_round, release_wave, set_lengths

cdef enum:
    CELLS_PER_SLICE = 1 << 20  # between checks for Ctrl-C
    # The store is filled with infinity only as far as the wave can come in so many rounds, until
    # it has reached one cell in CELLS_PER_REACHED. So a small field takes no longer on a large map.
    ROUNDS_AHEAD = 16
    CELLS_PER_REACHED = 256


@cython.final
@cython.internal
cdef class FieldWave(Pooled):
    cdef Wave wave
    cdef const Successors* successors
    cdef double step_costs[STEP_HEADINGS]
    cdef double limit  # all cells that cost less are expanded, once this round is over
    cdef Py_ssize_t rounds_filled  # how many more stay within the part of the store that is filled

    def __cinit__(self, Terrain terrain):
        cdef const Map* map = &terrain.map
        cdef Ties ties = NO_TIES
        if map.rules.count == 8:
            ties = RIGHT_ANGLES if map.lengths.exact[DIRECTIONS - 1] == 1 else HALF_RIGHT_ANGLES
        self.successors = successors_for(&map.rules, ties)

    def __dealloc__(self):
        release_wave(&self.wave)

    cdef bint spread(self, CostStore store) noexcept nogil:
        """Go on for one slice. Returns whether the field is finished."""
        cdef Py_ssize_t until = self.wave.expanded + CELLS_PER_SLICE
        while self.wave.expanded < until:
            if not self.wave.now.count:
                if self.limit > store.max_cost or not next_round(&self.wave):
                    return True
                if not self.rounds_filled:
                    self.fill_ahead(store)
                self.limit += self.step_costs[0]
                self.rounds_filled -= 1
            expand_batch(&self.wave, store.field.costs, self.step_costs, self.limit, NULL)
        return False

    cdef void fill_ahead(self, CostStore store) noexcept nogil:
        cdef const Map* map = &store.terrain.map
        cdef Py_ssize_t size = store.terrain.size, i
        cdef double rounds_left = (store.max_cost - self.limit) / self.step_costs[0] + 1
        if min(rounds_left * rounds_left, self.wave.reached) * CELLS_PER_REACHED > size:
            store.fill_all()
            self.rounds_filled = -1  # which never comes down to 0
            return
        self.rounds_filled = <Py_ssize_t>min(rounds_left, <double>ROUNDS_AHEAD)
        for i in range(self.wave.now.count):
            store.fill_box(box_round(map, self.wave.now.items[i].cell, self.rounds_filled))


def spread_field(Terrain terrain not None, Query query not None):
    """Return the `CostStore` of a query with no goal, whose sources have no starting costs."""
    cdef const Map* map = &terrain.map
    cdef Starts starts
    cdef Py_ssize_t i
    check_suits_wavefront(terrain, query)
    query.read_starts(terrain, &starts)
    if starts.costs != NULL or map.links.count:
        raise ValueError("a field's wave takes no starting costs and no links")
    require_neighborhoods(terrain)
    cdef CostStore store = CostStore.__new__(CostStore, terrain, query)
    cdef FieldWave field = terrain.borrow(FieldWave)
    begin_wave(&field.wave, store.field.view, field.successors)
    field.limit = field.rounds_filled = 0
    cdef double straight, diagonal
    straight, diagonal = step_prices(map)
    set_lengths(&field.step_costs[0], straight, diagonal)
    for i in range(starts.count):
        if is_open(store.field.view, starts.cells[i]):
            store.fill_box(box_round(map, starts.cells[i], 0))
            add_source(&field.wave, store.field.costs, starts.cells[i], 0.0)

    cdef bint is_finished = False
    while not is_finished:
        PyErr_CheckSignals()
        with nogil:
            is_finished = field.spread(store)
    if field.wave.out_of_memory:
        raise_out_of_memory()
    store.reached = field.wave.reached
    field.give_back()
    return store
