# Suits a loose search's frontier to how the search is going.

from libc.limits cimport LLONG_MAX

from .buckets cimport MAX_STRIPS
from .frontier cimport LOOSE, loosen, tighten
from .state cimport CHEAPEST, MOST_PROMISING, State

cdef enum:
    SMALL_HEAP = 24  # with more entries than this, buckets are faster
    WIDE_WAVE = 600  # with more than this, strips are
    LONG_SEARCH = 20000  # nodes; before this, strips could waste more than they save
    STRIP_ROWS = 64


cdef inline void set_pace(State* s, bint loose, double typical) noexcept nogil:
    """`typical` is what the estimate charges for a unit of distance, from the start."""
    cdef double least_paid = s.least_paid / s.cost_unit
    # With no estimate, no step is cheaper than a bucket is wide, so none is taken too soon.
    s.bucket_width = least_paid * s.layers.ruler.shortest
    if s.order >= MOST_PROMISING and typical:
        s.bucket_width = max(typical, least_paid) * s.layers.ruler.shortest / 4

    # Landmarks leave many ways within a rounding error of the best. Taken newest first, they
    # would overturn one another again and again.
    s.frontier.buckets.in_rounds = (
        s.guide.bearings.readings != NULL and s.guide.bearings.slack and not s.jumps
    )
    if s.frontier.buckets.in_rounds:
        s.bucket_width = 3 * s.guide.bearings.unit
    loose &= s.order >= CHEAPEST and 1e-300 < s.bucket_width < 1e300
    s.next_review = 0 if loose else LLONG_MAX


cdef inline void review_frontier(State* s) noexcept nogil:
    cdef Py_ssize_t nodes = s.layers.width * s.layers.height << s.heading_bits
    cdef int shift = 0
    s.next_review = s.expanded + 8 + s.expanded // 16
    if s.frontier.discipline != LOOSE:
        if s.frontier.end > SMALL_HEAP:
            loosen(&s.frontier, s.bucket_width, 1, 31)
    elif s.reopened > 1024 + s.expanded // 4 * (1 + 2 * s.frontier.buckets.in_rounds):
        # Loose order is costing more than it saves.
        tighten(&s.frontier)
        s.next_review = LLONG_MAX
    elif (
        s.frontier.buckets.strip_count == 1
        and s.frontier.buckets.count > WIDE_WAVE
        and s.expanded > LONG_SEARCH
        and s.layers.height > 4 * STRIP_ROWS
    ):
        while 1 << shift < max(STRIP_ROWS * (nodes // s.layers.height), nodes // MAX_STRIPS + 1):
            shift += 1
        tighten(&s.frontier)
        s.frontier.buckets.in_rounds = True
        loosen(&s.frontier, s.bucket_width, ((nodes - 1) >> shift) + 1, shift)
