"""The cheapest cell in each column of a map, or in each row.

A route has to cross every column and row between its ends, and pays at least that for each.
So a few cheap cells weaken A*'s estimate only in their own lines, not all over the map.
"""

from libc.math cimport INFINITY, floor, frexp, ldexp
from libc.stdlib cimport free
from libc.string cimport memcpy

from .memory cimport zeroed


cdef class Profile:
    def __cinit__(self, Py_ssize_t count, bint of_columns):
        self.count, self.of_columns, self.stale = count, of_columns, True
        self.lowest = <double*>zeroed(count, sizeof(double))
        self.holders = <Py_ssize_t*>zeroed(count, sizeof(Py_ssize_t))
        self.rising = <double*>zeroed(count, sizeof(double))
        self.falling = <double*>zeroed(count, sizeof(double))

    def __dealloc__(self):
        free(self.lowest)
        free(self.holders)
        free(self.rising)
        free(self.falling)

    cdef Profile copy(self):
        cdef Profile twin = Profile(self.count, self.of_columns)
        memcpy(twin.lowest, self.lowest, self.count * sizeof(double))
        memcpy(twin.holders, self.holders, self.count * sizeof(Py_ssize_t))
        return twin

    cdef void note(self, Py_ssize_t line, double old, double new) noexcept:
        """A cell of the line has changed its cost."""
        if not self.holders[line]:
            return
        if new < self.lowest[line]:
            self.lowest[line], self.holders[line], self.stale = new, 1, True
        else:
            self.holders[line] += (new == self.lowest[line]) - (old == self.lowest[line])
            self.stale |= not self.holders[line]

    cdef int refresh(self, const Layers* layers) except -1:
        """Bring the sums up to date. No search can be reading stale ones."""
        if not self.stale:
            return 0
        self.find_lowest(layers)
        cdef double least = INFINITY, total = 0, cost
        cdef Py_ssize_t line
        cdef int exponent = 0
        for line in range(self.count):
            least = min(least, self.lowest[line] or INFINITY)
        if least < INFINITY:
            frexp(least, &exponent)
        # Costs are cut down to 30 bits, so that sums and differences of them are exact.
        exponent = min(max(exponent, -900), 900) - 20
        cdef double grain = ldexp(1, exponent), per_grain = ldexp(1, -exponent)
        for line in range(self.count):
            cost = floor(min(self.lowest[line] * per_grain, 1 << 30)) * grain
            self.falling[line] = total + cost / 2 if layers.rules.mean else total
            self.rising[line] = total + cost / 2 if layers.rules.mean else total + cost
            total += cost
        self.stale = False
        return 0

    cdef int find_lowest(self, const Layers* layers) except -1:
        cdef Py_ssize_t* lost = <Py_ssize_t*>zeroed(self.count, sizeof(Py_ssize_t))
        cdef Py_ssize_t count = 0, line, i, across
        for line in range(self.count):
            if not self.holders[line]:
                self.lowest[line], lost[count] = INFINITY, line
                count += 1
        if self.of_columns:  # either way, read the map in the order in which it is stored
            for across in range(layers.height if count else 0):
                for i in range(count):
                    tally(self, lost[i], layers.costs[across * layers.width + lost[i]])
        else:
            for i in range(count):
                for across in range(layers.width):
                    tally(self, lost[i], layers.costs[lost[i] * layers.width + across])
        free(lost)
        return 0


cdef inline void tally(Profile profile, Py_ssize_t line, double cost) noexcept:
    if cost < profile.lowest[line]:
        profile.lowest[line], profile.holders[line] = cost, 0
    profile.holders[line] += cost == profile.lowest[line]
