# A flow field: a large window that several units share in place of their routes. See flows.pyx.

from libc.stdint cimport int64_t
from libc.stdlib cimport free

from .window cimport Place, Window


cdef struct Flow:
    Window window  # its distances include tolls. A place with no `next` is a goal or a way out
    int64_t* untolled  # by slot: the weight of the same way without them
    Py_ssize_t users  # it is freed when the last one leaves
    Py_ssize_t reach  # how many cells were asked for
    bint is_whole  # there were no more than that
    int64_t releases  # how many fixed units had been set free when it was made
    bint is_outdated  # by an edit, or because its goals have moved


cdef inline int64_t untolled_distance(const Flow* flow, const Place* place) noexcept nogil:
    return flow.untolled[place - flow.window.slots]


cdef inline void release_flow(Flow* flow) noexcept nogil:
    flow.users -= 1
    if not flow.users:
        free(flow.window.slots)
        free(flow.untolled)
        free(flow)
