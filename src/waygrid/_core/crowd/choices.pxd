# The cells in which a unit might be at the next tick, and the order in which PIBT tries them.

from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport qsort

from .graph cimport Cell, Graph, weight_of_waiting

cdef enum:
    FEW_CHOICES = 32  # more than this, at a hub of links, rule out methods that take n^2 time
    DEAR_DETOUR = 8  # a loss of this many steps lowers a rank by one


# The ranks of choices. They are coarse, because PIBT needs ties: chance breaks them, and without
# it a few units can repeat the same moves for ever.
cdef enum:
    RESTING  # at the goal, or with no way there
    BEST_STEP
    GOOD_STEP  # it loses less than waiting does
    WAITING
    STEP_BACK  # or more than this, if it is much dearer than most


cdef struct Choice:
    int64_t rank  # the lower, the better
    uint32_t tie_break
    Cell cell


cdef inline int64_t rank_of(const Graph* graph, int64_t loss, int64_t best_weight) noexcept nogil:
    """The rank of a step that makes the unit's way heavier by `loss`. Waiting counts as losing
    the weight of the best step."""
    if loss <= best_weight:
        return BEST_STEP if loss == 0 else GOOD_STEP if loss < best_weight else WAITING
    return STEP_BACK + loss // (DEAR_DETOUR * max(best_weight, weight_of_waiting(graph)))


cdef inline void prefer_backing_away(Choice* choices, Py_ssize_t count, Cell here) noexcept nogil:
    """Turn the order round for a swap: steps back, other steps, waiting, and last the best step."""
    cdef Py_ssize_t i
    for i in range(1, count):
        choices[i].rank = 2 if choices[i].cell == here else 0 if choices[i].rank >= STEP_BACK else 1
    choices[0].rank = 3
    sort_choices(choices, count)


cdef inline void sort_choices(Choice* choices, Py_ssize_t count) noexcept nogil:
    if count > FEW_CHOICES:
        qsort(choices, count, sizeof(Choice), compare)
        return
    cdef Choice choice
    cdef Py_ssize_t i, hole
    for i in range(1, count):
        choice, hole = choices[i], i
        while hole and is_better(&choice, &choices[hole - 1]):
            choices[hole] = choices[hole - 1]
            hole -= 1
        choices[hole] = choice


cdef inline bint is_better(const Choice* a, const Choice* b) noexcept nogil:
    return a.rank < b.rank + (a.tie_break < b.tie_break)


cdef inline int compare(const void* a, const void* b) noexcept nogil:
    return is_better(<Choice*>b, <Choice*>a) - is_better(<Choice*>a, <Choice*>b)
