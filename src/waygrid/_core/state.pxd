# The state of a search, and the one place where the algorithms differ: which way to a
# node they keep, and how soon they take the node.
#
# A node is a cell or, where turns cost, a cell and a heading.

from libc.stdint cimport int64_t, uint8_t, uint32_t

from .bits cimport smaller
from .cell_set cimport Cells
from .directory cimport Directory
from .frontier cimport Frontier, push
from .guide cimport Guide, distance_left, estimate, steps_left
from .heap cimport entry_for
from .layers cimport Layers
from .scratch cimport TAKEN, Node
from .tracer cimport ADDED, AS_CHEAP, CHEAPER, OVER_MAX_COST, REACHED, Tracer, note

cdef enum Order:
    OLDEST  # breadth-first search
    NEWEST  # depth-first search
    NEAREST  # greedy best-first search
    CHEAPEST  # Dijkstra (1959)
    MOST_PROMISING  # A* (Hart, Nilsson and Raphael, 1968), and jump point search
    CHEAPEST_THEN_SHORTEST  # A* among free cells

cdef enum Ways:
    FORWARD = 1
    BACKWARD = 2  # follows each step against its direction

cdef enum:
    MAX_TOLLS = 16384


cdef struct State:
    const Layers* layers
    const Cells* goal
    Node* nodes
    Directory directory
    uint32_t* steps
    const uint8_t* marks
    uint32_t first_arrival
    uint32_t next_arrival
    uint32_t* roll  # lists the first `roll_length` nodes to arrive
    uint32_t roll_length

    Order order
    int ways
    bint jumps
    bint even  # all cells cost the same, and that is the unit of cost
    double cost_unit  # what a cost of 1 in the nodes stands for
    const double* lengths  # of steps, laid out as the ruler's
    double jump_lengths[8]  # room for those of an even search
    double least_paid  # the cheapest cell that is not free
    double share_left  # how much of a step's price comes from the cell being expanded
    double turn_cost
    int heading_bits  # a node's index is its cell's, shifted by these
    double bucket_width
    int64_t next_review  # see pace.pxd

    double max_cost
    bint hit_max_cost
    int64_t max_expanded
    int64_t expanded
    int64_t reopened
    int64_t work  # cells looked at since the last check for Ctrl-C
    Py_ssize_t last_taken

    Guide guide
    Frontier frontier


cdef inline Py_ssize_t cell_of(const State* s, Py_ssize_t node) noexcept nogil:
    return node >> s.heading_bits if s.directory.cells == NULL else s.directory.cells[node]


cdef inline bint is_reached(const State* s, Py_ssize_t node) noexcept nogil:
    return s.nodes[node].arrival >= s.first_arrival


cdef inline bint is_taken(const State* s, Py_ssize_t node) noexcept nogil:
    """The node has been reached."""
    return s.nodes[node].parent & TAKEN != 0


cdef inline Py_ssize_t parent_of(const State* s, Py_ssize_t node) noexcept nogil:
    return s.nodes[node].parent & (TAKEN - 1)


cdef inline double with_toll(double cost, uint32_t steps) noexcept nogil:
    """Add a toll on each step, so that rounding cannot decide between equal costs.

    It outweighs the difference between 0.1 + 0.2 and 0.3, and never comes to 5e-10.
    """
    return cost * (1 + min(steps, <uint32_t>MAX_TOLLS) / 35184372088832.0)  # 2**45


cdef inline bint replaces(State* s, Py_ssize_t node, double cost, uint32_t steps) noexcept nogil:
    """Whether a new way to a node that has been reached beats the one that it has."""
    cdef double new = cost, old = s.nodes[node].cost
    cdef bint shorter = False
    if s.order < CHEAPEST:
        return s.order == NEWEST and not is_taken(s, node)
    if s.order == CHEAPEST_THEN_SHORTEST:
        new, old = with_toll(new, steps), with_toll(old, s.steps[node])
        shorter = steps < s.steps[node]
    if not (new < old or new == old and shorter):
        return False
    if not is_taken(s, node):
        return True

    # A loose frontier, or an estimate from rounded landmarks, can take a node too soon. It is
    # then taken again, unless the gain is mere rounding.
    if not (shorter or new < old * (1 - 1e-13)):
        return False
    s.reopened += 1
    return True


cdef inline void offer(
    State* s,
    Py_ssize_t index,
    Py_ssize_t x,
    Py_ssize_t y,
    Py_ssize_t parent,
    double cost,
    uint32_t steps,
    Tracer* tracer,
) noexcept nogil:
    """A way to a node at (x, y) has turned up, `steps` on from `parent`. Put it on the
    frontier if it is news."""
    cdef Node* node = &s.nodes[index]
    cdef Py_ssize_t cell = y * s.layers.width + x
    cdef bint reached = is_reached(s, index)
    if s.order == CHEAPEST_THEN_SHORTEST and steps:
        steps += s.steps[parent]
    if reached and not replaces(s, index, cost, steps):
        if s.order < CHEAPEST:
            note(tracer, cell, REACHED, cost)
        else:
            note(tracer, cell, CHEAPER if node.cost < cost else AS_CHEAP, cost)
        return

    cdef double distance = 0, priority = cost
    if s.order >= NEAREST and s.order != CHEAPEST:
        distance = distance_left(&s.guide, x, y)
        priority += estimate(&s.guide, cell, x, y, distance)
    if priority > s.max_cost:
        s.hit_max_cost = True
        note(tracer, cell, OVER_MAX_COST, cost)
        return

    # A node that is reopened arrives afresh, while there are numbers to spare.
    if not reached or is_taken(s, index) and s.next_arrival >> 30 < 3:
        if s.next_arrival - s.first_arrival < s.roll_length:
            s.roll[s.next_arrival - s.first_arrival] = index
        node.arrival = s.next_arrival
        s.next_arrival += 1
    node.cost = cost
    node.parent = parent

    cdef uint32_t tie = node.arrival
    if s.order >= MOST_PROMISING:
        tie = <uint32_t>smaller(distance, 1e9)  # of equally promising nodes, the nearest the goal
    elif s.order == NEAREST:
        priority = distance
    if s.order == CHEAPEST_THEN_SHORTEST:
        s.steps[index] = steps
        steps += steps_left(&s.guide, x, y)
        tie = steps if priority == 0 or steps >= MAX_TOLLS else min(tie, <uint32_t>MAX_TOLLS - 1)
        priority = with_toll(priority, steps)
    push(&s.frontier, entry_for(index, priority, tie))
    note(tracer, cell, ADDED, cost)
