cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..base.owner cimport Owner
from .choices cimport Choice
from .claims cimport Claims
from .distances cimport Distances
from .graph cimport Cell, Graph, Unit


cdef enum Manner:  # in which a unit tries a step
    AT_ONCE  # only if nobody has claimed a cell that it needs
    PATIENTLY  # or slow units that are on the move have, for which it then waits
    INTRUDING  # or its pushers have, who then wait for it


@cython.final
cdef class Pibt(Owner):
    cdef Distances distances
    cdef uint64_t random
    cdef bint rotates
    cdef bint has_slow_units  # the caller sets this, if it gives any mover an allowance
    cdef Py_ssize_t mover_capacity
    cdef Choice* choices  # a stack, with those of each unit in the chain of pushes
    cdef Py_ssize_t choice_capacity
    cdef uint32_t* marks  # of a flood
    cdef uint32_t* queue

    # The tick that is being planned.
    cdef const Unit* order
    cdef Py_ssize_t count
    cdef Claims claims
    cdef Unit first_pusher  # of the chain of pushes
    cdef int uncertain_steps  # in that chain, that may not leave their cells in this tick
    cdef bint has_failed

    cdef int reset_mover(self, Unit unit) except -1
    cdef int begin(
        self, const Unit* order, Py_ssize_t count, const Cell* now, Cell* next
    ) except -1 nogil
    cdef bint force(self, Unit unit, Cell cell) noexcept nogil
    cdef bint move_all(self) except -1 nogil
    cdef void end(self) noexcept nogil

    cdef bint move(self, Unit unit, Unit pusher, Choice* choices, int depth) except -1 nogil
    cdef bint choose(self, Unit unit, Unit pusher, Choice* choices, int depth) except -1 nogil
    cdef bint follow_route(self, Unit unit, Choice* room, int depth) except -1 nogil
    cdef bint keeps_its_turn(self, Unit unit, Unit pusher, Cell wanted) noexcept nogil
    cdef bint try_steps_forward(
        self, Unit unit, Choice* choices, Py_ssize_t count, int depth
    ) except -1 nogil
    cdef bint make_way(
        self, Unit unit, Unit pusher, Choice* choices, Py_ssize_t count, int depth
    ) except -1 nogil
    cdef void pull(self, Unit unit, Cell cell) noexcept nogil
    cdef bint may_return_from(self, Unit unit, Cell cell) noexcept nogil

    cdef bint claim(self, Unit unit, Cell cell) noexcept nogil
    cdef bint is_slow(self, Unit unit, Cell cell) noexcept nogil
    cdef void hold_both_cells(self, Unit unit) noexcept nogil
    cdef void keep_cells(self, Unit unit, int depth) noexcept nogil
    cdef bint try_cell(self, Unit unit, Cell cell, Choice* room, int depth) except -1 nogil
    cdef bint try_step(
        self, Unit unit, Cell cell, Choice* room, int depth, Manner manner
    ) except -1 nogil
    cdef bint may_push_into(
        self, Unit unit, Cell cell, int depth, Manner manner, bint is_uncertain
    ) noexcept nogil

    cdef Py_ssize_t rank_choices(self, Unit unit, Choice* choices, bint careless) noexcept nogil
    cdef bint would_dither(self, Unit unit, Cell cell) noexcept nogil
    cdef void add_hindrance(self, Unit unit, Choice* steps, Py_ssize_t count) noexcept nogil
