# The state of one search: its nodes, its frontier, and the settings that make it one algorithm or
# another.
#
# A node is a cell or, where turns cost, a cell and the heading with which it is entered.

from libc.stdint cimport int64_t, uint32_t

from ..frontier.frontier cimport Frontier
from ..frontier.policy cimport Policy
from ..heuristic.heuristic cimport Heuristic
from ..map.cell_set cimport Cells
from ..map.jump_maps cimport JumpMaps
from ..map.overlay cimport ExtraHalts
from ..map.step_cost cimport Charge
from ..map.view cimport View
from .node cimport CLOSED, Node
from .node_pool cimport NodePool


cdef enum Order:  # which node an algorithm expands next
    OLDEST  # breadth-first search
    NEWEST  # depth-first search
    NEAREST  # greedy best-first search
    CHEAPEST  # Dijkstra (1959)
    MOST_PROMISING  # A* (Hart, Nilsson and Raphael, 1968), and jump point search


cdef struct State:
    View view
    const double* costs  # of the cells that are not irregular
    const Cells* goals
    Node* nodes
    NodePool pool
    uint32_t* steps  # so far, for each node; only with `fewest_steps`
    uint32_t first_generation
    uint32_t next_generation
    uint32_t* reached  # the first `reached_capacity` nodes to be reached, in order
    uint32_t reached_capacity

    Order order
    bint fewest_steps  # of equally cheap ways, prefer the shortest, as free cells make many ties
    bint backward  # follow each step against its direction
    const JumpMaps* jump_maps  # NULL unless the search jumps
    const ExtraHalts* extra_halts  # NULL unless it also has an overlay
    bint prunes  # leave out a flyer's steps that are not needed: see expand/volume.pxd
    double reopen_below  # the share of a closed node's cost that a new way has to beat
    # If not NULL, this expands each node, and a node's cost means what it says: see rounds/.
    void (*expander)(State* s, Py_ssize_t node) noexcept nogil
    void* context  # the expander's

    # On a smooth map jumps count in units of the one cost, so that their sums are exact.
    bint in_unit_costs
    double cost_unit  # what a cost of 1 in the nodes stands for
    const double* lengths  # of the steps, laid out as in StepLengths
    double jump_lengths[8]  # room for those of a search in unit costs
    Charge charge
    double turn_cost
    int heading_bits  # a node's index is its cell's, shifted left by these, plus its heading

    double max_cost
    bint hit_max_cost
    int64_t max_expanded
    int64_t expanded
    int64_t reopened
    int64_t work  # cells looked at since the last check for Ctrl-C
    Py_ssize_t last_expanded

    Heuristic heuristic
    Frontier frontier
    Policy policy


cdef inline bint compares_costs(const State* s) noexcept nogil:
    return s.order == CHEAPEST or s.order == MOST_PROMISING


cdef inline Py_ssize_t cell_of(const State* s, Py_ssize_t node) noexcept nogil:
    return node >> s.heading_bits if s.pool.cells == NULL else s.pool.cells[node]


cdef inline int heading_of(const State* s, Py_ssize_t node) noexcept nogil:
    return node & ((1 << s.heading_bits) - 1)


cdef inline bint is_reached(const State* s, Py_ssize_t node) noexcept nogil:
    return s.nodes[node].generation >= s.first_generation


cdef inline bint is_closed(const State* s, Py_ssize_t node) noexcept nogil:
    """Whether a node that has been reached has also been expanded."""
    return (s.nodes[node].parent & CLOSED) != 0


cdef inline Py_ssize_t parent_of(const State* s, Py_ssize_t node) noexcept nogil:
    return s.nodes[node].parent & (CLOSED - 1)
