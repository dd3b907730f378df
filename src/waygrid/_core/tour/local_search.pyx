"""Iterated local search for a short tour, where costs may differ by direction (Martin, Otto and
Felten, "Large-Step Markov Chains for the Traveling Salesman Problem", 1991).

There are two moves. One swaps two segments that are side by side, which reverses nothing and so
suits any costs. The other is 2-opt, which reverses a segment; running sums price that at once.
Each is tried only towards a node's nearest neighbours, and only where the tour has changed. At a
local optimum a random double bridge kicks the tour, and the outcome is kept if it is no worse.

Node 0 is at both ends of the tour. Edge i leads from the node at place i to the next.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

from ..base.owner cimport Owner
from ..base.random cimport random_below

cdef enum:
    LONGEST_KICK = 30  # in nodes, for each segment
    KICKS_PER_SLICE = 256  # between checks for Ctrl-C


def improve(
    const double[:, ::1] costs not None,
    const int32_t[:, ::1] neighbors not None,
    int32_t[::1] tour not None,
    int kicks,
):
    """Shorten a tour in place. The costs must be whole numbers whose sums are exact, or moves
    could cycle. `neighbors` has a row for each node: other nodes, the cheapest to go to first."""
    cdef int count = len(costs)
    if not 4 <= count == costs.shape[1] == len(neighbors) == len(tour) - 1:
        raise ValueError("the arrays do not fit one another")
    if tour[0] or sorted(tour) != [0, *range(count)] or tour[count]:
        raise ValueError("that is not a tour")
    cdef LocalSearch search = LocalSearch(costs, neighbors, tour)
    cdef int _kick, _slice
    for _slice in range(kicks // KICKS_PER_SLICE + 1):
        with nogil:
            for _kick in range(KICKS_PER_SLICE):
                search.descend()
                search.keep_the_better(&tour[0])
                search.kick()
        PyErr_CheckSignals()


@cython.final
@cython.internal
cdef class LocalSearch(Owner):
    cdef const double[:, ::1] costs
    cdef const int32_t[:, ::1] neighbors
    cdef int count
    cdef int32_t* nodes  # by place
    cdef int32_t* places  # by node
    cdef double* forward  # the cost of the edges before each place
    cdef double* backward  # the same, if each were walked the other way
    cdef int32_t* active  # a stack of the nodes to try moves from: those with no don't-look bit
    cdef uint8_t* is_active
    cdef int active_count
    cdef double best_cost
    cdef uint64_t random

    def __cinit__(self, costs, neighbors, const int32_t[::1] tour):
        self.costs, self.neighbors, self.count = costs, neighbors, len(costs)
        self.nodes = <int32_t*>self.empty(self.count + 1, sizeof(int32_t))
        self.places = <int32_t*>self.zeros(self.count, sizeof(int32_t))
        self.forward = <double*>self.zeros(self.count + 1, sizeof(double))
        self.backward = <double*>self.zeros(self.count + 1, sizeof(double))
        self.active = <int32_t*>self.empty(self.count, sizeof(int32_t))
        self.is_active = <uint8_t*>self.zeros(self.count, 1)
        memcpy(self.nodes, &tour[0], (self.count + 1) * sizeof(int32_t))
        self.measure(0, self.count - 1)
        self.best_cost = self.forward[self.count]
        for edge in range(self.count):
            self.activate(edge)

    cdef void keep_the_better(self, int32_t* best) noexcept nogil:
        if self.forward[self.count] <= self.best_cost:
            self.best_cost = self.forward[self.count]
            memcpy(best, self.nodes, self.count * sizeof(int32_t))
        else:
            self.go_back_to(best)

    cdef void kick(self) noexcept nogil:
        """Put three segments in the opposite order, which no single move can undo."""
        cdef int longest = min((self.count - 1) // 3, <int>LONGEST_KICK), i
        cdef int cuts[4]
        cuts[0] = 0
        for i in range(1, 4):
            cuts[i] = cuts[i - 1] + 1 + random_below(&self.random, longest)
        cdef int first = random_below(&self.random, self.count - cuts[3])
        for i in range(4):
            cuts[i] += first
            self.activate(cuts[i])
        for i in range(3):
            self.reverse(cuts[i], cuts[i + 1])
        self.reverse(cuts[0], cuts[3])
        self.measure(cuts[0], cuts[3])

    cdef void descend(self) noexcept nogil:
        cdef int node
        while self.active_count:
            self.active_count -= 1
            node = self.active[self.active_count]
            self.is_active[node] = False
            if not self.try_reversal(node):
                self.try_swap(node)

    cdef bint try_reversal(self, int node) noexcept nogil:
        """Join a node to a neighbour, in place of the edges out of the two, or of those in."""
        cdef int i, side, a, b, other
        for side in range(2):
            a = self.edge_into(node) if side else self.places[node]
            for i in range(self.neighbors.shape[1]):
                other = self.neighbors[node, i]
                if self.costs[node, other] >= self.cost_of(a):
                    break
                b = self.edge_into(other) if side else self.places[other]
                if self.gain_of_reversal(min(a, b), max(a, b)) > 0:
                    self.activate(a)
                    self.activate(b)
                    self.reverse(min(a, b), max(a, b))
                    self.measure(min(a, b), max(a, b))
                    return True
        return False

    cdef inline double gain_of_reversal(self, int a, int b) noexcept nogil:
        cdef const int32_t* nodes = self.nodes
        cdef double ends = self.costs[nodes[a], nodes[b]] + self.costs[nodes[a + 1], nodes[b + 1]]
        cdef double middle = self.backward[b] - self.backward[a + 1]
        return self.forward[b + 1] - self.forward[a] - ends - middle

    cdef bint try_swap(self, int node) noexcept nogil:
        """Cut three edges, a, b and c in the order of the tour. Each one's tail is joined to the
        next one's head. As in Lin-Kernighan, the gain so far must stay above 0."""
        cdef int a = self.places[node], b, c, i, j, tail
        cdef double first, second
        for i in range(self.neighbors.shape[1]):
            first = self.cost_of(a) - self.costs[node, self.neighbors[node, i]]
            if first <= 0:
                break
            b = self.edge_into(self.neighbors[node, i])
            tail = self.nodes[b]
            for j in range(self.neighbors.shape[1]):
                second = first + self.cost_of(b) - self.costs[tail, self.neighbors[tail, j]]
                if second <= 0:
                    break
                c = self.edge_into(self.neighbors[tail, j])
                if (a < b) + (b < c) + (c < a) != 2:
                    continue
                second += self.cost_of(c) - self.costs[self.nodes[c], self.nodes[a + 1]]
                if second > 0:
                    self.swap(min(a, b, c), a + b + c - min(a, b, c) - max(a, b, c), max(a, b, c))
                    return True
        return False

    cdef void swap(self, int a, int b, int c) noexcept nogil:
        self.activate(a)
        self.activate(b)
        self.activate(c)
        self.reverse(a, b)
        self.reverse(b, c)
        self.reverse(a, c)
        self.measure(a, c)

    cdef void reverse(self, int a, int b) noexcept nogil:
        """Reverse the nodes between two edges."""
        a += 1
        while a < b:
            self.nodes[a], self.nodes[b] = self.nodes[b], self.nodes[a]
            a, b = a + 1, b - 1

    cdef void go_back_to(self, const int32_t* tour) noexcept nogil:
        """The tour must differ from the present one."""
        cdef int first = 1, last = self.count - 1
        while self.nodes[first] == tour[first]:
            first += 1
        while self.nodes[last] == tour[last]:
            last -= 1
        memcpy(self.nodes, tour, self.count * sizeof(int32_t))
        self.measure(first - 1, last)

    cdef void measure(self, int first, int last) noexcept nogil:
        """Bring the places and the sums up to date, after a change to this range of edges."""
        cdef double forward = self.forward[last + 1], backward = self.backward[last + 1]
        cdef int i, tail, head
        for i in range(first, last + 1):
            tail, head = self.nodes[i], self.nodes[i + 1]
            self.places[tail] = i
            self.forward[i + 1] = self.forward[i] + self.costs[tail, head]
            self.backward[i + 1] = self.backward[i] + self.costs[head, tail]
        forward, backward = self.forward[last + 1] - forward, self.backward[last + 1] - backward
        for i in range(last + 2, self.count + 1):
            self.forward[i] += forward
            self.backward[i] += backward

    cdef void activate(self, int edge) noexcept nogil:
        """Have moves tried again from both ends of an edge."""
        cdef int place, node
        for place in range(edge, edge + 2):
            node = self.nodes[place]
            if not self.is_active[node]:
                self.active[self.active_count], self.is_active[node] = node, True
                self.active_count += 1

    cdef inline int edge_into(self, int node) noexcept nogil:
        return (self.places[node] or self.count) - 1

    cdef inline double cost_of(self, int edge) noexcept nogil:
        return self.costs[self.nodes[edge], self.nodes[edge + 1]]
