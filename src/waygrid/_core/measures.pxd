# Sets the prices of a search's steps, and the scale of the estimate that suits them.

from libc.math cimport ldexp

from .cost_range cimport CostRange
from .guide cimport Guide
from .layers cimport is_plain
from .rules cimport STRAIGHT
from .state cimport BACKWARD, NEAREST, State


cdef inline void measure(State* s, CostRange costs, double max_cost) noexcept:
    cdef Guide* guide = &s.guide
    cdef double cheapest = costs.cheapest, diagonal
    cdef int d
    s.least_paid = costs.least_paid
    s.share_left = 0.5 if s.layers.rules.mean else s.ways == BACKWARD
    s.lengths, s.cost_unit, s.max_cost = s.layers.ruler.tidy, 1, max_cost * (1 + 2e-12)
    guide.along, guide.across = s.layers.ruler.along, s.layers.ruler.across
    guide.scale = 0 if s.order == NEAREST else cheapest

    s.even = s.jumps and is_plain(s.layers) and 0 < cheapest == costs.dearest
    if s.even:
        guide.scale, s.cost_unit, s.max_cost = 1, cheapest, s.max_cost / cheapest
    if s.even and s.layers.rules.count == 8:
        # Pruning needs a diagonal strictly between one straight step and two.
        diagonal = min(max(s.lengths[STRAIGHT], 1 + ldexp(1, -32)), 2 - ldexp(1, -32))
        s.max_cost *= max(diagonal / s.lengths[STRAIGHT], 1)
        guide.across = diagonal - 1
        for d in range(8):
            s.jump_lengths[d] = 1 if d < STRAIGHT else diagonal
        s.lengths = s.jump_lengths
