# Now and then, suits a loose search's frontier to how the search is going.

from libc.limits cimport LLONG_MAX

from .buckets cimport MAX_STRIPS
from .frontier cimport LOOSE, loosen, tighten
from .state cimport State

cdef enum:
    SMALL_HEAP = 24  # with more entries than this, buckets are faster
    WIDE_WAVE = 600  # with more than this, strips are
    LONG_SEARCH = 20000  # nodes; before this, strips could waste more than they save
    STRIP_ROWS = 64


cdef inline void review_frontier(State* s) noexcept nogil:
    cdef Py_ssize_t nodes = s.layers.width * s.layers.height << s.heading_bits
    cdef int shift = 0
    s.next_review = s.expanded + 8 + s.expanded // 16
    if s.frontier.discipline != LOOSE:
        if s.frontier.end > SMALL_HEAP:
            loosen(&s.frontier, s.bucket_width, 1, 31)
    elif s.reopened > 256 + s.expanded // 3:  # loose order is costing more than it saves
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
        loosen(&s.frontier, s.bucket_width, ((nodes - 1) >> shift) + 1, shift)
