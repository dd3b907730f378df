# The state of a search, and the one place where the algorithms differ: which way to a
# cell they keep, and how soon they take the cell.

from libc.stdint cimport int64_t, uint32_t

from .cell_set cimport Cells, distance_to
from .frontier cimport Frontier, entry_for, push
from .layers cimport Layers
from .scratch cimport TAKEN, Node
from .tracer cimport ADDED, AS_CHEAP, CHEAPER, OVER_MAX_COST, REACHED, Tracer, note

cdef enum Order:
    OLDEST  # breadth-first search
    NEWEST  # depth-first search
    NEAREST  # greedy best-first search
    CHEAPEST  # Dijkstra (1959)
    MOST_PROMISING  # A* (Hart, Nilsson and Raphael, 1968), and jump point search
    CHEAPEST_THEN_SHORTEST  # A* among free cells, where the estimate is 0


cdef struct State:
    const Layers* layers
    const Cells* goal
    Node* nodes
    uint32_t* steps
    Frontier frontier
    Order order
    bint jumps
    uint32_t first_arrival
    uint32_t next_arrival

    double length[8]  # of a step in each direction
    double along  # with `across`, gives the distance to the goal: see distance_to
    double across
    double estimate_scale  # the least that a unit of distance can cost
    double cost_unit  # what a cost of 1 in the nodes stands for

    double max_cost
    bint hit_max_cost
    int64_t max_expanded
    int64_t expanded
    int64_t work  # cells looked at since the last check for Ctrl-C
    Py_ssize_t last_taken


cdef inline bint is_reached(const State* s, Py_ssize_t cell) noexcept nogil:
    return s.nodes[cell].arrival >= s.first_arrival


cdef inline bint is_taken(const State* s, Py_ssize_t cell) noexcept nogil:
    """The cell has been reached."""
    return s.nodes[cell].parent & TAKEN != 0


cdef inline Py_ssize_t parent_of(const State* s, Py_ssize_t cell) noexcept nogil:
    return s.nodes[cell].parent & (TAKEN - 1)


cdef inline (Py_ssize_t, Py_ssize_t) position(const State* s, Py_ssize_t cell) noexcept nogil:
    cdef Py_ssize_t y = <uint32_t>cell // <uint32_t>s.layers.width  # quicker in 32 bits
    return cell - y * s.layers.width, y


cdef inline double distance_left(const State* s, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return distance_to(s.goal, x, y, s.along, s.across)


cdef inline double with_toll(double cost, uint32_t steps) noexcept nogil:
    """Add a toll on each step, so that rounding cannot decide between equal costs.

    It outweighs the difference between 0.1 + 0.2 and 0.3, and never comes to 5e-10.
    """
    return cost * (1 + min(steps, 16384) / 35184372088832.0)  # 2**45


cdef inline bint replaces(
    const State* s, Py_ssize_t cell, Py_ssize_t parent, double cost
) noexcept nogil:
    """Whether a new way to a cell on the frontier beats the one that it has."""
    cdef double new, old
    if s.order == MOST_PROMISING or s.order == CHEAPEST:
        return cost < s.nodes[cell].cost
    if s.order == CHEAPEST_THEN_SHORTEST:
        new = with_toll(cost, s.steps[parent] + 1)
        old = with_toll(s.nodes[cell].cost, s.steps[cell])
        return new < old or new == old and s.steps[parent] + 1 < s.steps[cell]
    return s.order == NEWEST


cdef inline void offer(
    State* s,
    Py_ssize_t cell,
    Py_ssize_t x,
    Py_ssize_t y,
    Py_ssize_t parent,
    double cost,
    Tracer* tracer,
) noexcept nogil:
    """A way to `cell`, at (x, y), has turned up. Put it on the frontier if it is news."""
    cdef Node* node = &s.nodes[cell]
    cdef bint reached = is_reached(s, cell)
    if reached and not (replaces(s, cell, parent, cost) and not is_taken(s, cell)):
        if s.order < CHEAPEST:
            note(tracer, cell, REACHED, cost)
        else:
            note(tracer, cell, CHEAPER if node.cost < cost else AS_CHEAP, cost)
        return

    cdef double distance = 0
    if s.order == MOST_PROMISING or s.order == NEAREST:
        distance = distance_left(s, x, y)
    cdef double priority = cost + distance * s.estimate_scale
    if priority > s.max_cost:
        s.hit_max_cost = True
        note(tracer, cell, OVER_MAX_COST, cost)
        return

    if not reached:
        node.arrival = s.next_arrival
        s.next_arrival += 1
    node.cost = cost
    node.parent = parent

    cdef uint32_t tie = node.arrival
    if s.order == MOST_PROMISING:
        tie = <uint32_t>distance  # of equally promising cells, the one nearest the goal
    elif s.order == NEAREST:
        priority = distance
    elif s.order == CHEAPEST_THEN_SHORTEST:
        tie = s.steps[cell] = 0 if parent == cell else s.steps[parent] + 1
        priority = with_toll(cost, tie)
    push(&s.frontier, entry_for(cell, priority, tie))
    note(tracer, cell, ADDED, cost)
