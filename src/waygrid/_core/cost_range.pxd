# The cheapest and dearest open cell, kept exact through edits in O(log n).
#
# A* scales its estimate by the cheapest, and the choice of search depends on both. They are
# the root of a binary tree: node i has children 2i and 2i + 1, and a leaf sums up
# LEAF_CELLS cells.

from libc.math cimport INFINITY

cdef enum:
    LEAF_CELLS = 64


cdef struct CostRange:
    double cheapest  # infinity if no cell is open
    double dearest
    double least_paid  # the cheapest that is not free


cdef inline Py_ssize_t leaf_count(Py_ssize_t cells) noexcept nogil:
    return (cells + LEAF_CELLS - 1) // LEAF_CELLS


cdef inline void refresh_range(
    CostRange* tree, const double* costs, Py_ssize_t cells, Py_ssize_t first, Py_ssize_t last
) noexcept nogil:
    """Take account of new costs in cells `first` to `last`."""
    cdef Py_ssize_t leaves = leaf_count(cells), node, cell
    cdef Py_ssize_t low = first // LEAF_CELLS, high = last // LEAF_CELLS
    cdef double cheapest, dearest, least_paid
    for node in range(low, high + 1):
        cheapest, dearest, least_paid = INFINITY, 0, INFINITY
        for cell in range(node * LEAF_CELLS, min((node + 1) * LEAF_CELLS, cells)):
            cheapest = min(cheapest, costs[cell])
            dearest = max(dearest, costs[cell] if costs[cell] < INFINITY else 0)
            least_paid = min(least_paid, costs[cell] if costs[cell] > 0 else INFINITY)
        tree[leaves + node] = CostRange(cheapest, dearest, least_paid)

    low, high = low + leaves, high + leaves
    while high > 1:
        low, high = max(low // 2, 1), high // 2
        for node in range(high, low - 1, -1):
            tree[node] = joined(tree[2 * node], tree[2 * node + 1])


cdef inline CostRange joined(CostRange a, CostRange b) noexcept nogil:
    return CostRange(
        min(a.cheapest, b.cheapest), max(a.dearest, b.dearest), min(a.least_paid, b.least_paid)
    )
