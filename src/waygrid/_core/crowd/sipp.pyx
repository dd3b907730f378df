"""SIPP, safe interval path planning: A* for one unit, among others whose paths are fixed.

A* over pairs of a cell and a tick would have a node for every tick of every wait. Here a node is
a cell and a whole interval in which no one else is there. It is enough to know the earliest
arrival in each, since from then on the unit can wait.

    Phillips and Likhachev, "SIPP: Safe Interval Path Planning for Dynamic Environments", 2011.

Where steps differ in weight, a node keeps its lightest way, which may not be its earliest. The
path is then still legal, but may not be the best.
"""

from libc.stdlib cimport free

from ..base.array cimport raise_out_of_memory, reserve
from ..base.memory cimport zeroed
from ..frontier.frontier cimport HEAP, clear, is_empty, peek, pop, push, release_frontier
from ..frontier.heap cimport entry_for
from ..map.edges cimport Edges, next_edge
from .distances cimport no_way
from .graph cimport Graph, list_steps, weight_of, weight_of_waiting
from .random cimport random_bits
from .reservations cimport first_visit_from, interval_end, interval_start, is_crossed
from .tables cimport look_up

cdef enum:
    NO_PARENT = -1
    RANDOM_BITS = 8  # of a tie-break; the distance is above them
    MOST_NODES = 1 << 24  # a search gives up here, which bounds its memory


cdef class Sipp:
    def __cinit__(self, Tables tables not None, uint64_t seed):
        self.tables, self.random = tables, seed
        self.blocks = <Block*>zeroed(tables.terrain.size, sizeof(Block))

    def __dealloc__(self):
        free(self.blocks)
        free(self.nodes)
        release_frontier(&self.frontier)

    cdef int64_t search(
        self, const Timeline* reservations, Unit unit, Cell start, int64_t limit, Path* path
    ) except -2 nogil:
        """Find a path that weighs at most `limit`. Returns its weight, or NO_PATH."""
        cdef Cell goal = self.tables.goals[unit]
        self.reservations, self.table, self.limit = reservations, self.tables.table_of(unit), limit
        self.goal_free_from = interval_start(&reservations[goal], reservations[goal].count)
        self.generation += 1
        self.node_count = 0
        clear(&self.frontier, HEAP)
        cdef int64_t distance = look_up(self.table, self.tables.narrow, start)
        self.relax(0, Node(0, 0, start, NO_PARENT, False), distance)

        cdef int32_t index
        cdef Node* node
        while not is_empty(&self.frontier) and self.node_count < MOST_NODES:
            index = peek(&self.frontier)
            pop(&self.frontier)
            node = &self.nodes[index]
            if node.closed:
                continue
            if node.cell == goal and node.arrival >= self.goal_free_from:
                self.write_path(index, path)
                return node.weight
            node.closed = True
            self.expand(index)
        return NO_PATH

    cdef int expand(self, int32_t index) except -1 nogil:
        """Relax each interval of each neighbour that can be reached before this one ends."""
        cdef const Graph* graph = &self.tables.graph
        cdef Node node = self.nodes[index], way
        cdef const Timeline* line = &self.reservations[node.cell]
        cdef Tick latest = interval_end(line, index - self.blocks[node.cell].first) + 1
        cdef int64_t waiting = weight_of_waiting(graph), distance, weight, spare
        cdef Tick arrival, last
        cdef Py_ssize_t i
        cdef Edges steps
        list_steps(&steps, graph, node.cell)
        self.expanded += 1
        while next_edge(&steps):
            distance = look_up(self.table, self.tables.narrow, steps.neighbor)
            weight = node.weight + weight_of(graph, &steps)
            spare = self.limit - weight - distance
            if spare < 0:
                continue
            line = &self.reservations[steps.neighbor]
            for i in range(first_visit_from(line, node.arrival + 1), line.count + 1):
                arrival = max(node.arrival + 1, interval_start(line, i))
                if arrival > latest or (arrival - node.arrival - 1) * waiting > spare:
                    break
                if arrival == latest and i and line.visits[i - 1].last + 1 == arrival:
                    if line.visits[i - 1].leaves_to == node.cell:
                        break  # the two units would swap
                last = min(latest, interval_end(line, i))
                while arrival <= last and is_crossed(
                    self.reservations, graph.map, node.cell, steps.neighbor, arrival - 1
                ):
                    arrival += 1
                if arrival <= last:
                    way = Node(weight, arrival, steps.neighbor, index, False)
                    way.weight += (arrival - node.arrival - 1) * waiting
                    self.relax(i, way, distance)
        return 0

    cdef inline int relax(self, Py_ssize_t interval, Node way, int64_t distance) except -1 nogil:
        # The unit cannot finish before the last of the others has passed over its goal.
        cdef int64_t waiting = weight_of_waiting(&self.tables.graph)
        cdef int64_t estimate = way.weight + max(
            distance, (self.goal_free_from - way.arrival) * waiting
        )
        if estimate > self.limit:
            return 0

        cdef Block* block = &self.blocks[way.cell]
        cdef Py_ssize_t i
        if block.generation != self.generation:
            block.generation, block.first = self.generation, self.node_count
            self.node_count += self.reservations[way.cell].count + 1
            reserve(&self.nodes, &self.node_capacity, self.node_count, sizeof(Node))
            for i in range(block.first, self.node_count):
                self.nodes[i].weight = no_way()

        cdef Node* node = &self.nodes[block.first + interval]
        # A later arrival would spoil any ways that already lead on from the node.
        if way.weight >= node.weight or (node.weight < no_way() and way.arrival > node.arrival):
            return 0
        node[0] = way
        cdef int64_t tie_break = min(distance, (1 << 32 - RANDOM_BITS) - 1) << RANDOM_BITS
        tie_break |= random_bits(&self.random) >> (32 - RANDOM_BITS)
        push(&self.frontier, entry_for(block.first + interval, estimate, tie_break))
        return raise_out_of_memory() if self.frontier.out_of_memory else 0

    cdef int write_path(self, int32_t index, Path* path) except -1 nogil:
        path.arrival = self.nodes[index].arrival
        reserve(&path.cells, &path.capacity, path.arrival + 1, sizeof(Cell))
        cdef Tick tick
        for tick in range(path.arrival, -1, -1):
            if tick < self.nodes[index].arrival:
                index = self.nodes[index].parent
            path.cells[tick] = self.nodes[index].cell
        return 0
