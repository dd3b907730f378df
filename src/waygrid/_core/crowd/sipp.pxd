# SIPP, safe interval path planning: A* for one unit, among others whose paths are fixed.
#
# A* over pairs of a cell and a tick would have a node for every tick of every wait. Here a node is
# a cell and a whole interval in which no one else is there. It is enough to know the earliest
# arrival in each, since from then on the unit can wait.
#
#   Phillips and Likhachev, "SIPP: Safe Interval Path Planning for Dynamic Environments", 2011.
#
# Where steps differ in weight, a node keeps its lightest way, which may not be its earliest. The
# path is then still legal, but may not be the best.
#
# A large body needs all its cells at once, and a unit that may not follow needs a tick to spare on
# each side of another's visit. Their intervals are worked out for each cell that a search comes to.

from libc.stdint cimport int32_t, int64_t, uint64_t

from ..base.array cimport raise_out_of_memory, reserve
from ..base.random cimport random_bits
from ..frontier.frontier cimport HEAP, Frontier, clear, is_empty, peek, pop, push
from ..frontier.heap cimport entry_for
from ..map.edges cimport Edges, next_edge
from .distances cimport graph_of, no_way
from .graph cimport Cell, Graph, Unit, list_steps, weight_of, weight_of_waiting
from .reservations cimport (
    Path,
    Tick,
    Timeline,
    first_visit_from,
    interval_end,
    interval_start,
    is_crossed,
    meets_a_step,
    merge_visits,
)
from .tables cimport Tables, look_up

cdef enum:
    NO_PARENT = -1
    RANDOM_BITS = 8  # of a tie-break; the distance is above them
    MOST_NODES = 1 << 24  # a search gives up here, which bounds its memory


cdef struct Node:  # one safe interval of one cell
    int64_t weight  # of the best way to it so far
    Tick arrival  # by that way
    Cell cell
    int32_t parent
    bint closed


cdef struct Block:  # where a cell's nodes are, side by side
    uint64_t generation  # the search that they belong to
    Py_ssize_t first


cdef struct Merged:  # a cell's timeline, as a unit that is not plain sees it
    uint64_t generation
    Timeline line


cdef struct Sipp:  # its owner sets the first five, and frees the nodes, timelines and frontier
    const Timeline* reservations
    Block* blocks  # by cell, and 0 at first
    Merged* merged  # likewise
    Tick gap  # how long a cell stays empty between two units: 1 if they may not follow, or else 0
    uint64_t random
    uint64_t generation
    Node* nodes
    Py_ssize_t node_count
    Py_ssize_t node_capacity
    Frontier frontier
    int64_t expanded

    # The present search.
    const Graph* graph
    bint is_plain  # the unit is one cell, and may follow
    const char* table
    bint narrow
    Tick goal_free_from
    int64_t limit


cdef inline bint search(
    Sipp* s, Tables tables, Unit unit, Cell start, int64_t limit, Path* path
) except -1 nogil:
    """Find a path that weighs at most `limit`. False if there is none."""
    cdef Cell goal = tables.goals[unit]
    s.table, s.narrow, s.limit = tables.table_of(unit), tables.narrow, limit
    s.graph = graph_of(tables, unit)
    s.is_plain = s.graph.size == 1 and not s.gap
    s.generation += 1
    cdef const Timeline* line = timeline_of(s, goal)
    s.goal_free_from = interval_start(line, line.count)
    s.node_count = 0
    clear(&s.frontier, HEAP)
    cdef int64_t distance = look_up(s.table, s.narrow, start)
    relax(s, 0, Node(0, 0, start, NO_PARENT, False), distance)

    cdef int32_t index
    cdef Node* node
    while not is_empty(&s.frontier) and s.node_count < MOST_NODES:
        index = peek(&s.frontier)
        pop(&s.frontier)
        node = &s.nodes[index]
        if node.closed:
            continue
        if node.cell == goal and node.arrival >= s.goal_free_from:
            write_path(s, index, path)
            return True
        node.closed = True
        expand(s, index)
    return False


cdef inline int expand(Sipp* s, int32_t index) except -1 nogil:
    """Relax each interval of each neighbour that can be reached before this one ends."""
    cdef const Graph* graph = s.graph
    cdef Node node = s.nodes[index], way
    cdef const Timeline* line = timeline_of(s, node.cell)
    cdef Tick latest = interval_end(line, index - s.blocks[node.cell].first) + 1
    cdef int64_t waiting = weight_of_waiting(graph), distance, weight, spare
    cdef Tick arrival, last
    cdef Py_ssize_t i
    cdef Edges steps
    list_steps(&steps, graph, node.cell)
    s.expanded += 1
    while next_edge(&steps):
        distance = look_up(s.table, s.narrow, steps.neighbor)
        weight = node.weight + weight_of(graph, &steps)
        spare = s.limit - weight - distance
        if spare < 0:
            continue
        line = timeline_of(s, steps.neighbor)
        for i in range(first_visit_from(line, node.arrival + 1), line.count + 1):
            arrival = max(node.arrival + 1, interval_start(line, i))
            if arrival > latest or (arrival - node.arrival - 1) * waiting > spare:
                break
            if arrival == latest and i and line.visits[i - 1].last + 1 == arrival:
                if line.visits[i - 1].leaves_to == node.cell:
                    break  # the two units would swap
            last = min(latest, interval_end(line, i))
            while arrival <= last and is_barred(s, node.cell, steps.neighbor, arrival - 1):
                arrival += 1
            if arrival <= last:
                way = Node(weight, arrival, steps.neighbor, index, False)
                way.weight += (arrival - node.arrival - 1) * waiting
                relax(s, i, way, distance)
    return 0


cdef inline const Timeline* timeline_of(Sipp* s, Cell cell) except NULL nogil:
    if s.is_plain:
        return &s.reservations[cell]
    cdef Merged* merged = &s.merged[cell]
    if merged.generation != s.generation:
        merge_visits(s.reservations, s.graph, cell, s.gap, &merged.line)
        merged.generation = s.generation
    return &merged.line


cdef inline bint is_barred(const Sipp* s, Cell a, Cell b, Tick tick) noexcept nogil:
    """Whether a step meets another on the way. For one cell, `expand` has seen to swaps."""
    if s.graph.size == 1:
        return is_crossed(s.reservations, s.graph.map, a, b, tick)
    return meets_a_step(s.reservations, s.graph, a, b, tick)


cdef inline int relax(Sipp* s, Py_ssize_t interval, Node way, int64_t distance) except -1 nogil:
    # The unit cannot finish before the last of the others has passed over its goal.
    cdef int64_t waiting = weight_of_waiting(s.graph)
    cdef int64_t estimate = way.weight + max(distance, (s.goal_free_from - way.arrival) * waiting)
    if estimate > s.limit:
        return 0

    cdef Block* block = &s.blocks[way.cell]
    cdef Py_ssize_t i
    if block.generation != s.generation:
        block.generation, block.first = s.generation, s.node_count
        s.node_count += timeline_of(s, way.cell).count + 1
        reserve(&s.nodes, &s.node_capacity, s.node_count, sizeof(Node))
        for i in range(block.first, s.node_count):
            s.nodes[i].weight = no_way()

    cdef Node* node = &s.nodes[block.first + interval]
    # A later arrival would spoil any ways that already lead on from the node.
    if way.weight >= node.weight or (node.weight < no_way() and way.arrival > node.arrival):
        return 0
    node[0] = way
    cdef int64_t tie_break = min(distance, (1 << 32 - RANDOM_BITS) - 1) << RANDOM_BITS
    tie_break |= random_bits(&s.random) >> (32 - RANDOM_BITS)
    push(&s.frontier, entry_for(block.first + interval, estimate, tie_break))
    return raise_out_of_memory() if s.frontier.out_of_memory else 0


cdef inline int write_path(Sipp* s, int32_t index, Path* path) except -1 nogil:
    path.arrival = s.nodes[index].arrival
    reserve(&path.cells, &path.capacity, path.arrival + 1, sizeof(Cell))
    cdef Tick tick
    for tick in range(path.arrival, -1, -1):
        if tick < s.nodes[index].arrival:
            index = s.nodes[index].parent
        path.cells[tick] = s.nodes[index].cell
    return 0
