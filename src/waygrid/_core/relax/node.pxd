# What a search knows of one node. In the usual names, `cost` is cost_so_far, or g, and `parent`
# is came_from.

from libc.stdint cimport uint32_t

cdef enum:
    MAX_NODES = 1 << 30
    CLOSED = MAX_NODES  # a flag in Node.parent, above every index: the node has been expanded


cdef struct Node:
    double cost
    # Nodes are numbered as they join the frontier, and the numbers run on from one search to the
    # next. A node from before this search's first generation counts as not reached, so the array
    # never has to be cleared.
    uint32_t generation
    uint32_t parent  # a source is its own parent
