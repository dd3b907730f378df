"""Turns a flow into a plan for anonymous units, of which any may take any goal.

In each tick a unit takes any edge out of its cell that still has flow, and uses up one unit of it.
It stops where none is left, which is at a goal that no other has yet to pass. So one that comes to
a goal first goes on to a farther one, and leaves the near one to the unit behind it.

The flow has no cycles, so the unit that is farthest down it can always move, and all arrive.

    After Yu and LaValle, "Distance Optimal Formation Control on Graphs with a Tight Convergence
    Time Guarantee", 2012.

Units count as one cell each, and layers do not see each other. For bodies, the plan is of use only
for where it ends.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport qsort

from ..base.owner cimport Owner
from ..map.crossings cimport Sides, find_sides
from .min_cost_flow cimport Arc, MinCostFlow, Node
from .graph cimport NOBODY, Cell, Unit


cdef struct ActiveUnit:  # a unit that may have farther to go
    int64_t potential
    Unit unit


@cython.final
cdef class AnonymousUnits(Owner):
    """It uses up the flow, which must be whole."""

    cdef MinCostFlow flow
    cdef ActiveUnit* movers
    cdef Py_ssize_t mover_count
    cdef Node* now  # by unit
    cdef Node* before  # a tick ago
    cdef Unit* occupants  # by node: 1 + the unit that is there, or 0

    def __cinit__(self, MinCostFlow flow not None):
        self.flow, self.mover_count = flow, len(flow.starts)
        self.movers = <ActiveUnit*>self.empty(self.mover_count, sizeof(ActiveUnit))
        self.now = <Node*>self.empty(self.mover_count, sizeof(Node))
        self.before = <Node*>self.empty(self.mover_count, sizeof(Node))
        self.occupants = <Unit*>self.zeros(flow.first_goal, sizeof(Unit))
        cdef Unit unit
        for unit in range(self.mover_count):
            self.movers[unit].unit, self.now[unit] = unit, flow.starts[unit]
            self.occupants[self.now[unit]] = unit + 1

    def step(self, Cell[::1] cells not None):
        """Move by one tick, and write the cells of those that moved. False if none did."""
        if len(cells) != len(self.flow.starts):
            raise ValueError("each unit needs a cell")
        cdef Py_ssize_t count = self.mover_count, i
        cdef bint has_moved = False
        cdef Unit unit
        for i in range(count):
            unit = self.movers[i].unit
            self.before[unit] = self.now[unit]
            self.movers[i].potential = self.flow.potentials[self.now[unit]]
        qsort(self.movers, count, sizeof(ActiveUnit), compare)  # so each moves after the one ahead
        self.mover_count = 0
        for i in range(count):
            unit = self.movers[i].unit
            if self.move(unit):
                self.movers[self.mover_count].unit = unit
                self.mover_count += 1
                cells[unit] = self.now[unit] % self.flow.size
                has_moved |= self.now[unit] != self.before[unit]
        return has_moved

    cdef bint move(self, Unit unit) noexcept:
        """Take the clear edge that has the most flow left, or wait. False if it has arrived."""
        cdef Node here = self.now[unit]
        cdef int32_t index = self.flow.first_arcs[here]
        cdef bint goes_on = False
        cdef Arc* best = NULL
        cdef Arc* arc
        while index:
            arc = &self.flow.arcs[index]
            index = arc.next
            if arc.amount and arc.end < self.flow.first_goal:
                goes_on = True
                if (best == NULL or arc.amount > best.amount) and self.is_clear(here, arc.end):
                    best = arc
        if best != NULL:
            best.amount -= 1
            self.now[unit], self.occupants[here], self.occupants[best.end] = best.end, 0, unit + 1
        return goes_on

    cdef bint is_clear(self, Node start, Node end) noexcept:
        """Whether a step ends on an empty cell, and crosses none that was taken in this tick."""
        cdef Py_ssize_t layer = start // self.flow.size
        cdef Node first = layer * self.flow.size, a, b
        cdef Sides sides
        for i in range(find_sides(self.flow.graphs[layer].map, start - first, end - first, &sides)):
            a, b = first + sides.pairs[i][0], first + sides.pairs[i][1]
            if self.has_stepped(a, b) or self.has_stepped(b, a):
                return False
        return not self.occupants[end]

    cdef bint has_stepped(self, Node start, Node end) noexcept:
        cdef Unit unit = self.occupants[end] - 1
        return start != end and unit != NOBODY and self.before[unit] == start


cdef int compare(const void* left, const void* right) noexcept nogil:
    cdef const ActiveUnit* a = <const ActiveUnit*>left
    cdef const ActiveUnit* b = <const ActiveUnit*>right
    if a.potential == b.potential:
        return a.unit - b.unit
    return -1 if a.potential < b.potential else 1
