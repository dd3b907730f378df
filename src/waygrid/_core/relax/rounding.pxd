# The tolerances by which searches keep rounding errors from passing for real differences.
# All are relative, and far below the 1e-9 to which a route is promised to be the cheapest.

from libc.stdint cimport uint32_t

cdef extern from *:
    # A closed node is reopened only for a cost below this share of its own.
    const double REAL_GAIN "(1 - 1e-13)"
    # A cost times this is below any that could tie with it. It is for quick tests that discard
    # hopeless ways, and leave the close ones to `improves`.
    const double BELOW_ANY_TIE "(1 - 1e-9)"
    # A route that costs exactly `max_cost` is allowed, though rounded step lengths make it more.
    const double MAX_COST_ALLOWANCE "(1 + 2e-12)"
    # 2^-45. See `with_step_surcharge`.
    const double STEP_SURCHARGE "(1 / 35184372088832.0)"

cdef enum:
    MAX_SURCHARGED_STEPS = 16384


cdef inline double with_step_surcharge(double cost, uint32_t steps) noexcept nogil:
    """Raise a cost very slightly for each step, so that of two equal costs the shorter way wins.

    One step outweighs the difference between 0.1 + 0.2 and 0.3, and the whole surcharge never
    comes to 5e-10 of the cost.
    """
    return cost * (1 + min(steps, <uint32_t>MAX_SURCHARGED_STEPS) * STEP_SURCHARGE)


cdef inline double with_allowance(double max_cost) noexcept nogil:
    """A field's limit is negative if its starting costs are."""
    return max_cost * MAX_COST_ALLOWANCE if max_cost > 0 else max_cost / MAX_COST_ALLOWANCE
