# The frontier policy: when a search should trade the heap's exact order for the speed of buckets.
#
# A search that expands a node too soon stays exact, because it reopens the node when a cheaper
# way turns up. So the order is only a matter of speed, and the policy looks now and then at how
# the search is going: it begins with a heap, takes up buckets once that is large, cuts the map
# into strips once the frontier is wide, and goes back to the heap if too many nodes are reopened.
# The budgets are in base/hand_over.pxd.

from libc.limits cimport LLONG_MAX
from libc.stdint cimport int64_t

from ..base.hand_over cimport LONG_SEARCH, SMALL_HEAP, WIDE_FRONTIER, budget_for_buckets, is_spent
from .buckets cimport MAX_STRIPS
from .frontier cimport BUCKETS, Frontier, use_buckets, use_heap

cdef enum:
    STRIP_ROWS = 64
    ONE_STRIP = 31  # a shift that takes every node's index to 0

cdef extern from *:
    # Between these, both a bucket's width and its inverse are finite.
    const double NARROWEST_BUCKET "1e-300"
    const double WIDEST_BUCKET "1e300"


cdef struct Policy:
    int64_t next_review  # after this many expansions
    double bucket_width
    Py_ssize_t nodes_per_row
    Py_ssize_t rows
    bint used_buckets  # these two are for tests
    bint used_strips


cdef inline void keep_exact_order(Policy* policy) noexcept nogil:
    policy.next_review = LLONG_MAX


cdef inline void allow_buckets(Policy* policy, double bucket_width) noexcept nogil:
    policy.bucket_width = bucket_width
    policy.next_review = 0 if NARROWEST_BUCKET < bucket_width < WIDEST_BUCKET else LLONG_MAX


cdef inline void restore_exact_order(Policy* policy, Frontier* frontier) noexcept nogil:
    use_heap(frontier)
    keep_exact_order(policy)


cdef inline void review(
    Policy* policy, Frontier* frontier, int64_t expanded, int64_t reopened
) noexcept nogil:
    policy.next_review = expanded + 8 + expanded // 16
    if frontier.discipline != BUCKETS:
        if frontier.end > SMALL_HEAP:
            use_buckets(frontier, policy.bucket_width, 1, ONE_STRIP)
            policy.used_buckets = True
    elif is_spent(budget_for_buckets(frontier.buckets.in_rounds), reopened, expanded):
        restore_exact_order(policy, frontier)
    elif (
        frontier.buckets.strip_count == 1
        and frontier.buckets.count > WIDE_FRONTIER
        and expanded > LONG_SEARCH
        and policy.rows > 4 * STRIP_ROWS
    ):
        cut_into_strips(policy, frontier)


cdef inline void cut_into_strips(Policy* policy, Frontier* frontier) noexcept nogil:
    cdef Py_ssize_t nodes = policy.nodes_per_row * policy.rows
    cdef Py_ssize_t least = max(STRIP_ROWS * policy.nodes_per_row, nodes // MAX_STRIPS + 1)
    cdef int shift = 0
    while (1 << shift) < least:
        shift += 1
    use_heap(frontier)
    frontier.buckets.in_rounds = policy.used_strips = True
    use_buckets(frontier, policy.bucket_width, ((nodes - 1) >> shift) + 1, shift)
