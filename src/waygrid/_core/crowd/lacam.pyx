"""LaCAM, lazy constraints addition search, which finds a plan whenever there is one.

It is a depth-first search over configurations. A configuration has exponentially many successors,
so they are made lazily, one at each visit, by PIBT. The first visit lets PIBT do as it likes,
which is nearly always enough. Later visits add constraints: they force each possible move of the
first unit, then each pair of moves of the first two, and so on. In the end that has made every
successor, so the search is complete.

    Okumura, "LaCAM: Search-Based Algorithm for Quick Multi-Agent Pathfinding", 2023.

The paper keeps a queue of constraints in each node. They come in a fixed order, so here a counter
stands for them: written in a mixed radix, its digits are the moves of the forced units.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcmp, memcpy, memset

from ..base.array cimport raise_out_of_memory, reserve
from ..base.owner cimport Owner
from ..base.random cimport mixed, random_below
from ..map.edges cimport Edges, next_edge
from ..search.result cimport FOUND, LIMIT, RUNNING, UNREACHABLE
from .distances cimport Distances, graph_of
from .graph cimport NOWHERE, Cell, Unit, list_steps
from .pibt cimport Pibt

cdef enum:
    RESTART_ODDS = 1000  # one in this many returns to a known configuration goes to the start


cdef struct Node:
    Cell* cells  # the configuration
    Unit* order  # the units, by priority
    Node* parent
    int64_t ticks  # from the start, at most
    uint64_t hash
    Node* next_in_bucket
    Node* older  # the node that was made before it

    # The constraint to try next.
    Py_ssize_t forced  # how many units it forces
    uint64_t counter


@cython.final
cdef class Lacam(Owner):
    """`ranking` lists the units by their priority at the start. For `rotates`, see `Pibt`."""

    cdef Distances distances
    cdef Pibt pibt
    cdef Py_ssize_t count  # of units
    cdef const Unit[::1] ranking
    cdef Cell* successor
    cdef uint64_t random
    cdef int64_t bytes_left

    cdef Node* start
    cdef Node* goal
    cdef Node* newest
    cdef Node** stack  # the frontier
    cdef Py_ssize_t stack_size
    cdef Py_ssize_t stack_capacity
    cdef Node** buckets  # a hash table of all the nodes
    cdef Py_ssize_t bucket_count  # a power of two
    cdef Py_ssize_t bucket_capacity
    cdef readonly Py_ssize_t node_count
    cdef readonly Py_ssize_t most_arrived  # in any one configuration

    def __cinit__(
        self,
        Distances distances not None,
        const Cell[::1] starts not None,
        const Unit[::1] ranking not None,
        uint64_t seed,
        int64_t max_bytes,
        bint rotates=True,
    ):
        distances.check_cells(starts)
        self.count = distances.count
        if not 0 < len(starts) == self.count or sorted(ranking) != list(range(self.count)):
            raise ValueError("there must be units, each with a start and a rank")
        self.distances, self.pibt = distances, Pibt(distances, seed, rotates)
        self.ranking, self.random, self.bytes_left = ranking, mixed(seed), max_bytes
        self.successor = <Cell*>self.empty(self.count, sizeof(Cell))
        self.start = self.add_node(&starts[0], self.hash_of(&starts[0]), NULL)
        self.push(self.start)

    def __dealloc__(self):
        cdef Node* node
        while self.newest != NULL:
            node, self.newest = self.newest, self.newest.older
            free(node)
        free(self.buckets)
        free(self.stack)

    def fix(self, Unit unit):
        """Keep a unit on its start. This must come before the search."""
        if not 0 <= unit < self.count:
            raise IndexError(f"there is no unit {unit}")
        self.pibt.claims.movers[unit].forced = self.start.cells[unit]

    def advance(self, Py_ssize_t visits):
        """Visit up to so many nodes. Returns an `Ending`, which is LIMIT if memory ran out."""
        with nogil:
            while visits and self.goal == NULL and self.stack_size and self.bytes_left > 0:
                self.visit(self.stack[self.stack_size - 1])
                visits -= 1
        if self.goal != NULL:
            return FOUND
        if not self.stack_size:
            return UNREACHABLE
        return RUNNING if self.bytes_left > 0 else LIMIT

    def configurations(self):
        """The plan that was found, from its first tick to its last, as int32 cells."""
        cdef Node* node = self.goal
        backwards = []
        while node != NULL:
            backwards.append((<char*>node.cells)[:self.count * sizeof(Cell)])
            node = node.parent
        return b"".join(reversed(backwards))

    cdef int visit(self, Node* node) except -1 nogil:
        """Try to make one more successor of the node on top of the stack, and go on from it."""
        if node.forced > self.count:  # it has no more
            self.stack_size -= 1
            return 0
        self.pibt.begin(node.order, self.count, node.cells, self.successor)
        cdef bint made = self.apply_next_constraint(node) and self.pibt.move_all()
        self.pibt.end()
        if not made:
            return 0

        cdef uint64_t hash = self.hash_of(self.successor)
        cdef Node* known = self.find(self.successor, hash)
        if known == NULL:
            return self.push(self.add_node(self.successor, hash, node))
        if node.ticks + 1 < known.ticks:
            known.parent, known.ticks = node, node.ticks + 1
        # The crowd is going in circles. Coming back to the old node, now with a constraint, gives
        # shorter plans than going on. A rare fresh start gets out of a hopeless jam.
        if random_below(&self.random, RESTART_ODDS) == 0:
            known = self.start
        return self.push(known) if known != node and known.forced <= self.count else 0

    cdef bint apply_next_constraint(self, Node* node) noexcept nogil:
        """Force the moves that the node's counter stands for, and count on. False if they collide.

        The first unit's move is the highest digit. So once some moves collide, all the constraints
        that begin with them lie together, and are skipped.
        """
        cdef uint64_t total = 1, place, moves, digit
        cdef bint legal = True
        cdef Py_ssize_t i
        cdef Unit unit
        for i in range(node.forced):
            total *= self.count_moves(node.order[i], node.cells[node.order[i]])
        place = total
        for i in range(node.forced):
            unit = node.order[i]
            moves = self.count_moves(unit, node.cells[unit])
            place //= moves
            # The hash shuffles the moves, so that no direction is always tried first.
            digit = (node.counter // place + mixed(node.hash + i) % moves) % moves
            legal = self.pibt.force(unit, self.nth_move(unit, node.cells[unit], digit))
            if not legal:
                break
        node.counter = (node.counter // place + 1) * place
        if node.counter == total:
            node.forced, node.counter = node.forced + 1, 0
        return legal

    cdef uint64_t count_moves(self, Unit unit, Cell cell) noexcept nogil:
        """A move is a step, or waiting."""
        cdef uint64_t count = 1
        cdef Edges steps
        list_steps(&steps, graph_of(self.distances, unit), cell)
        while self.pibt.claims.movers[unit].forced == NOWHERE and next_edge(&steps):
            count += 1
        return count

    cdef Cell nth_move(self, Unit unit, Cell cell, uint64_t n) noexcept nogil:
        cdef Edges steps
        list_steps(&steps, graph_of(self.distances, unit), cell)
        while self.pibt.claims.movers[unit].forced == NOWHERE and next_edge(&steps):
            if n == 0:
                return steps.neighbor
            n -= 1
        return cell

    cdef Node* add_node(self, const Cell* cells, uint64_t hash, Node* parent) except NULL nogil:
        cdef size_t size = sizeof(Node) + self.count * (sizeof(Cell) + sizeof(Unit))
        if self.node_count == self.bucket_count:
            self.rehash(2 * self.bucket_count or 1)
        cdef Node* node = <Node*>malloc(size)
        if node == NULL:
            raise_out_of_memory()
        node.cells = <Cell*>memcpy(node + 1, cells, self.count * sizeof(Cell))
        node.order = <Unit*>(node.cells + self.count)
        node.parent, node.ticks = parent, 0 if parent == NULL else parent.ticks + 1
        node.hash, node.forced, node.counter = hash, 0, 0
        node.older, self.newest = self.newest, node
        self.insert(node)
        self.node_count += 1
        self.bytes_left -= size + 5 * sizeof(Node*)  # with its share of the buckets and the heap

        cdef Py_ssize_t arrived = self.order_units(node)
        self.most_arrived = max(self.most_arrived, arrived)
        if arrived == self.count:
            self.goal = node
        return node

    cdef Py_ssize_t order_units(self, Node* node) noexcept nogil:
        """Units at their goals go to the back, and the others keep their order. That sorts them
        by how long they have been away. Returns how many are at their goals."""
        cdef const Cell* goals = self.distances.goals
        cdef const Unit* ranking = &self.ranking[0]
        cdef const Unit* before = ranking if node.parent == NULL else node.parent.order
        cdef Py_ssize_t filled = 0, away, i
        for i in range(self.count):
            if node.cells[before[i]] != goals[before[i]]:
                node.order[filled], filled = before[i], filled + 1
        away = filled
        for i in range(self.count):
            if node.cells[ranking[i]] == goals[ranking[i]]:
                node.order[filled], filled = ranking[i], filled + 1
        return self.count - away

    cdef int push(self, Node* node) except -1 nogil:
        cdef Py_ssize_t before = self.stack_capacity
        reserve(&self.stack, &self.stack_capacity, self.stack_size + 1, sizeof(Node*))
        self.bytes_left -= (self.stack_capacity - before) * sizeof(Node*)
        self.stack[self.stack_size] = node
        self.stack_size += 1
        return 0

    cdef uint64_t hash_of(self, const Cell* cells) noexcept nogil:
        cdef uint64_t hash = 0
        cdef Py_ssize_t unit
        for unit in range(self.count):
            hash += mixed(<uint64_t>unit << 32 | <uint64_t>cells[unit])
        return hash

    cdef Node* find(self, const Cell* cells, uint64_t hash) noexcept nogil:
        cdef Node* node = self.buckets[hash & (self.bucket_count - 1)]
        while node != NULL:
            if node.hash == hash and memcmp(node.cells, cells, self.count * sizeof(Cell)) == 0:
                break
            node = node.next_in_bucket
        return node

    cdef int rehash(self, Py_ssize_t bucket_count) except -1 nogil:
        reserve(&self.buckets, &self.bucket_capacity, bucket_count, sizeof(Node*))
        memset(self.buckets, 0, bucket_count * sizeof(Node*))
        self.bucket_count = bucket_count
        cdef Node* node = self.newest
        while node != NULL:
            self.insert(node)
            node = node.older
        return 0

    cdef inline void insert(self, Node* node) noexcept nogil:
        cdef Node** bucket = &self.buckets[node.hash & (self.bucket_count - 1)]
        node.next_in_bucket, bucket[0] = bucket[0], node
