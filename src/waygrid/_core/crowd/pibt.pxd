cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..base.owner cimport Owner
from .distances cimport Distances
from .graph cimport Cell, Graph, Unit


cdef struct Choice:  # a cell in which a unit might be at the next tick
    int64_t rank  # the lower, the better
    uint32_t tie_break
    Cell cell


@cython.final
cdef class Pibt(Owner):
    cdef Distances distances
    cdef const Graph* graph
    cdef uint64_t random
    cdef Choice* choices  # a stack, with those of each unit in the chain of pushes
    cdef Py_ssize_t choice_capacity

    # The tick that is being planned. `next` is NOWHERE for a unit that has not yet chosen.
    cdef const Unit* order
    cdef Py_ssize_t count
    cdef const Cell* now
    cdef Cell* next
    # For each cell, 1 + the unit that is there now, and that will be. So 0 is nobody.
    cdef Unit* occupants
    cdef Unit* claimants

    cdef int begin(
        self, const Unit* order, Py_ssize_t count, const Cell* now, Cell* next
    ) except -1 nogil
    cdef bint force(self, Unit unit, Cell cell) noexcept nogil
    cdef bint move_all(self) except -1 nogil
    cdef void end(self) noexcept nogil

    cdef bint move(self, Unit unit, Choice* choices, int depth) except -1 nogil
    cdef bint try_cell(self, Unit unit, Cell cell, Choice* room, int depth) except -1 nogil
    cdef bint follow_route(self, Unit unit, Choice* room, int depth) except -1 nogil
    cdef bint collides(self, Unit unit, Cell cell) noexcept nogil
    cdef bint steps_between(self, Cell a, Cell b) noexcept nogil
    cdef Py_ssize_t rank_choices(self, Unit unit, Choice* choices, bint careless) noexcept nogil
    cdef void add_hindrance(self, Unit unit, Choice* steps, Py_ssize_t count) noexcept nogil
    cdef Unit swap_partner(
        self, Unit unit, const Choice* choices, Py_ssize_t count
    ) except -2 nogil
    cdef void pull(self, Unit unit, Cell cell) noexcept nogil
    cdef bint wants_far_step(self, Unit unit, Cell a, Cell b) noexcept nogil
    cdef bint must_swap(self, Unit pusher, Unit pushed, Cell behind, Cell ahead) noexcept nogil
    cdef bint has_room_to_swap(self, Cell behind, Cell ahead) noexcept nogil
    cdef int ways_on(self, Cell behind, Cell ahead, Cell* way) noexcept nogil
    cdef bint is_filled_dead_end(self, Cell cell) noexcept nogil
    cdef bint wants_step(self, Unit unit, Cell a, Cell b) noexcept nogil


cdef inline Unit unit_at(const Unit* table, Cell cell) noexcept nogil:
    """Read `occupants` or `claimants`."""
    return table[cell] - 1
