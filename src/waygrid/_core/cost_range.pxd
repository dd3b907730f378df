# The cheapest and dearest open cell, kept exact through edits in O(log n).
#
# A* scales its estimate by the cheapest, and jumps need the two to be equal. They are
# the root of a binary tree: node i has children 2i and 2i + 1, and a leaf sums up
# LEAF_CELLS cells.

from libc.math cimport INFINITY

cdef enum:
    LEAF_CELLS = 64


cdef struct CostRange:
    double cheapest  # infinity if no cell is open
    double dearest


cdef inline Py_ssize_t leaf_count(Py_ssize_t cells) noexcept nogil:
    return (cells + LEAF_CELLS - 1) // LEAF_CELLS


cdef inline void refresh_range(
    CostRange* tree, const double* costs, Py_ssize_t cells, Py_ssize_t first, Py_ssize_t last
) noexcept nogil:
    """Take account of new costs in cells `first` to `last`."""
    cdef Py_ssize_t leaves = leaf_count(cells), node, cell
    cdef Py_ssize_t low = first // LEAF_CELLS, high = last // LEAF_CELLS
    cdef double cheapest, dearest
    for node in range(low, high + 1):
        cheapest, dearest = INFINITY, 0
        for cell in range(node * LEAF_CELLS, min((node + 1) * LEAF_CELLS, cells)):
            cheapest = min(cheapest, costs[cell])
            dearest = max(dearest, costs[cell] if costs[cell] < INFINITY else 0)
        tree[leaves + node].cheapest = cheapest
        tree[leaves + node].dearest = dearest

    low, high = low + leaves, high + leaves
    while high > 1:
        low, high = max(low // 2, 1), high // 2
        for node in range(high, low - 1, -1):
            tree[node].cheapest = min(tree[2 * node].cheapest, tree[2 * node + 1].cheapest)
            tree[node].dearest = max(tree[2 * node].dearest, tree[2 * node + 1].dearest)
