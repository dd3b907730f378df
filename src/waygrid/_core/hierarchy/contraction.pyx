"""Builds a contraction hierarchy (Geisberger, Sanders, Schultes and Delling, "Contraction
Hierarchies: Faster and Simpler Hierarchical Routing in Road Networks", 2008).

To contract a node is to take it out of the graph, and keep the distances between all the others.
So two of its neighbours get a shortcut, unless a search finds a witness: a path between them that
avoids the node and is no longer. Nodes that need few shortcuts go first.

The graph gets denser as it shrinks, so the last nodes would be the slowest, both to contract and
to search. They are left as a core, with a table of their distances.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from ..base.array cimport raise_out_of_memory, reserve
from ..base.bits cimport larger, smaller
from ..base.owner cimport Owner
from ..frontier.frontier cimport HEAP, Frontier, clear, pop_heap, push, release_frontier
from ..frontier.heap cimport Entry, entry_for, node_of, priority_of
from ..geometry.straighten cimport Stretch
from ..map.map cimport XY
from ..map.terrain cimport Terrain
from .hierarchy cimport NOT_IN_CORE, Edge, Hierarchy, Node
from .subgoals cimport Subgoals, direct_path, onward_directions, open_distance
from .trails cimport Trail, Trails, backwards, end_trail, next_trail, write_copy, write_stretch

cdef enum:
    WITNESS_EXPANSIONS = 400  # a search for witnesses gives up after so many
    # Work is counted in edges looked at. These take about as long as so many of those.
    WORK_PER_PUSH = 16
    WORK_PER_EDGE_MADE = 64


cdef struct Vertex:  # a node while the graph still changes
    Edge* edges  # a growable array. Once the node is contracted, these are its upward edges
    Py_ssize_t degree
    Py_ssize_t capacity
    float growth  # the shortcuts that it last needed, for each edge that would go with it
    uint32_t level  # one more than that of any neighbour that has been contracted


cdef struct Label:  # what a search knows of a node
    double distance  # infinity between searches
    double priority  # with which it was last pushed


cdef struct Candidate:  # a possible shortcut: the path through the node that is to be contracted
    double length
    uint32_t ends[2]
    Trail trails[2]  # from the node to each end


@cython.final
cdef class Contraction(Owner):
    """A build in progress, in three stages: it joins the subgoals, contracts all but the core, and
    fills in the table. `advance` does a slice of it. It is finished once `done` is `total`."""

    cdef readonly Hierarchy hierarchy
    cdef readonly long long work
    cdef readonly Py_ssize_t total  # each node is joined, and then contracted or given its row
    cdef readonly Py_ssize_t done
    cdef readonly Py_ssize_t edge_count  # of the subgoal graph, so far
    cdef Subgoals subgoals
    cdef Vertex* vertices
    cdef uint32_t* joined
    cdef uint32_t* core
    cdef Frontier waiting  # the nodes that are still in the graph, the least important first

    # The searches, for witnesses and for the table.
    cdef Frontier frontier
    cdef Label* labels
    cdef uint32_t* reached
    cdef Py_ssize_t reached_count
    cdef uint32_t* improved
    # A growable array: the candidates that have no witness, and then those that the search is for.
    cdef Candidate* candidates
    cdef Py_ssize_t needed
    cdef Py_ssize_t candidate_count
    cdef Py_ssize_t candidate_capacity

    def __cinit__(self, Terrain terrain not None, Py_ssize_t core_size):
        cdef Hierarchy hierarchy = Hierarchy(terrain)
        cdef Py_ssize_t count = hierarchy.subgoals.count, node
        hierarchy.core_size = min(count, max(core_size, 1))
        hierarchy.nodes = <Node*>hierarchy.empty(count + 1, sizeof(Node))
        self.hierarchy, self.subgoals, self.total = hierarchy, hierarchy.subgoals, 2 * count + 1
        self.vertices = <Vertex*>self.zeros(count, sizeof(Vertex))
        self.joined = <uint32_t*>self.empty(self.subgoals.most_joined, sizeof(uint32_t))
        self.core = <uint32_t*>self.empty(hierarchy.core_size, sizeof(uint32_t))
        self.labels = <Label*>self.empty(count, sizeof(Label))
        self.reached = <uint32_t*>self.empty(count + 1, sizeof(uint32_t))
        self.improved = <uint32_t*>self.empty(count, sizeof(uint32_t))
        for node in range(count):
            self.labels[node].distance = INFINITY
        clear(&self.waiting, HEAP)
        clear(&self.frontier, HEAP)

    def __dealloc__(self):
        cdef Py_ssize_t node
        for node in range(self.total // 2 if self.vertices != NULL else 0):
            free(self.vertices[node].edges)
        free(self.candidates)
        release_frontier(&self.waiting)
        release_frontier(&self.frontier)

    def advance(self, long long work):
        """Do about so much more work, without the GIL. After an error, the build is of no use."""
        cdef Py_ssize_t count = self.subgoals.count
        cdef Py_ssize_t contracted = 2 * count - self.hierarchy.core_size  # `done` at that point
        cdef long long until = self.work + work
        with nogil:
            while self.work < until and self.done < self.total:
                if self.done < count:
                    self.join(self.done)
                    self.done += 1
                elif self.done < contracted:
                    self.done += self.try_least_important()
                elif self.done == contracted:
                    with gil:
                        self.pack()
                    self.done += 1
                else:
                    self.fill_row(self.done - contracted - 1)
                    self.done += 1
                if self.waiting.out_of_memory or self.frontier.out_of_memory:
                    raise_out_of_memory()
        self.hierarchy.is_finished = self.done == self.total

    # The graph.

    cdef int join(self, uint32_t node) except -1 nogil:
        """Add a subgoal's edges to later ones. It then has all of its own, and can be queued."""
        cdef Trails* trails = &self.hierarchy.trails
        cdef unsigned directions = onward_directions(self.subgoals, node)
        cdef XY at = self.subgoals.places[node], far
        cdef Stretch path[2]
        cdef Py_ssize_t joined_count = self.subgoals.list_joined(at, directions, self.joined), i
        for i in range(joined_count):
            far = self.subgoals.places[self.joined[i]]
            self.connect(node, self.joined[i], open_distance(self.subgoals, at, far))
            direct_path(self.subgoals, at, far, path)
            write_stretch(trails, path[0])
            write_stretch(trails, path[1])
            end_trail(trails)
        self.edge_count += joined_count
        self.work += WORK_PER_EDGE_MADE
        push(&self.waiting, entry_for(node, self.importance(node), 0))
        return 0

    cdef int connect(self, uint32_t a, uint32_t b, double length) except -1 nogil:
        """Add an edge in both directions, in place of any longer one. Its trail from a to b must
        be the next that is written."""
        cdef Trail trail = next_trail(&self.hierarchy.trails)
        put_edge(&self.vertices[a], Edge(length, b, trail))
        put_edge(&self.vertices[b], Edge(length, a, backwards(trail)))
        self.work += WORK_PER_EDGE_MADE + self.vertices[a].degree + self.vertices[b].degree
        return 0

    # Contracting.

    cdef inline double importance(self, uint32_t node) noexcept nogil:
        """The first two terms keep the graph sparse, and the last keeps the hierarchy shallow."""
        cdef const Vertex* vertex = &self.vertices[node]
        return 4 * vertex.growth + 1.5 * vertex.degree + vertex.level

    cdef int try_least_important(self) except -1 nogil:
        """Contract the first node that waits, and return whether it did. An importance is brought
        up to date only when its node comes first, which may send that node back."""
        cdef uint32_t node = node_of(self.waiting.entries[0])
        pop_heap(&self.waiting)
        cdef double next_importance = priority_of(self.waiting.entries[0])  # there is always a core
        if self.importance(node) <= next_importance:
            self.find_shortcuts(node)
            if self.importance(node) <= next_importance:
                self.contract(node)
                return True
        push(&self.waiting, entry_for(node, self.importance(node), 0))
        self.work += WORK_PER_PUSH
        return False

    cdef int contract(self, uint32_t node) except -1 nogil:
        """Replace a node by the shortcuts that `find_shortcuts` has just listed."""
        cdef Trails* trails = &self.hierarchy.trails
        cdef const Vertex* vertex = &self.vertices[node]
        cdef Vertex* neighbor
        cdef Candidate candidate
        cdef Py_ssize_t i, bytes_before = trails.count
        for i in range(vertex.degree):
            neighbor = &self.vertices[vertex.edges[i].to]
            neighbor.level = max(neighbor.level, vertex.level + 1)
            remove_edge(neighbor, node)
        for candidate in self.candidates[:self.needed]:
            self.connect(candidate.ends[0], candidate.ends[1], candidate.length)
            write_copy(trails, backwards(candidate.trails[0]))
            write_copy(trails, candidate.trails[1])
            end_trail(trails)
        self.work += trails.count - bytes_before
        return 0

    cdef int find_shortcuts(self, uint32_t node) except -1 nogil:
        """List the candidates through a node for which no witness is found."""
        cdef Vertex* vertex = &self.vertices[node]
        cdef Candidate* candidate
        cdef Edge first, second
        cdef Py_ssize_t i
        self.needed = 0
        self.labels[node].distance = 0  # no way improves on that, so the searches avoid it
        for i in range(1, vertex.degree):
            reserve(&self.candidates, &self.candidate_capacity, self.needed + i, sizeof(Candidate))
            first, candidate = vertex.edges[i], self.candidates + self.needed
            for second in vertex.edges[:i]:
                candidate.length = first.length + second.length
                candidate.ends[0], candidate.trails[0] = first.to, first.trail
                candidate.ends[1], candidate.trails[1] = second.to, second.trail
                candidate += 1
            self.candidate_count = self.needed + i
            self.search_for_witnesses(first.to)
            self.needed = self.candidate_count
        self.labels[node].distance = INFINITY
        vertex.growth = <double>self.needed / max(vertex.degree, 1)
        return 0

    cdef void search_for_witnesses(self, uint32_t source) noexcept nogil:
        """Strike out the candidates from `source` that have a witness. It is A* towards all their
        far ends. To give up early costs only a needless shortcut."""
        cdef Py_ssize_t node = source, improved, i, _expansion
        cdef double longest = 0, excess  # the first keeps priorities from being negative
        for i in range(self.needed, self.candidate_count):
            longest = max(longest, self.candidates[i].length)
        self.begin_search(source)
        for _expansion in range(WITNESS_EXPANSIONS):
            improved = self.relax_edges(node)
            self.strike_out_witnessed()
            if self.candidate_count == self.needed:
                break
            for i in range(improved):
                excess = self.least_excess(self.improved[i])
                if excess <= 0:
                    self.queue(self.improved[i], larger(longest + excess, 0))
            node = self.next_node()
            if node < 0:
                break
        self.end_search()

    cdef inline void strike_out_witnessed(self) noexcept nogil:
        cdef Py_ssize_t kept = self.needed
        cdef Candidate candidate
        for candidate in self.candidates[self.needed:self.candidate_count]:
            self.candidates[kept] = candidate
            kept += self.labels[candidate.ends[1]].distance > candidate.length
        self.work += self.candidate_count - self.needed
        self.candidate_count = kept

    cdef inline double least_excess(self, uint32_t node) noexcept nogil:
        """A path on from this node is longer than each candidate by at least so much."""
        cdef const XY* places = self.subgoals.places
        cdef double least = INFINITY, left
        cdef Py_ssize_t i
        for i in range(self.needed, self.candidate_count):
            left = open_distance(self.subgoals, places[node], places[self.candidates[i].ends[1]])
            least = min(least, left - self.candidates[i].length)
        self.work += self.candidate_count - self.needed
        return self.labels[node].distance + least

    # The finished hierarchy.

    cdef int pack(self) except -1:
        """Copy the edges into one array, and give each node that is left a row of the table."""
        cdef Hierarchy hierarchy = self.hierarchy
        cdef Py_ssize_t count = self.subgoals.count, packed = 0, row = 0, node, i
        for node in range(count):
            hierarchy.nodes[node] = Node(packed, NOT_IN_CORE)
            packed += self.vertices[node].degree
        hierarchy.nodes[count] = Node(packed, NOT_IN_CORE)
        hierarchy.edges = <Edge*>hierarchy.empty(packed, sizeof(Edge))
        for i in range(self.waiting.end):
            hierarchy.nodes[node_of(self.waiting.entries[i])].row = 0
        for node in range(count):
            for i in range(self.vertices[node].degree):
                hierarchy.edges[hierarchy.nodes[node].first_edge + i] = self.vertices[node].edges[i]
            if hierarchy.nodes[node].row != NOT_IN_CORE:
                hierarchy.nodes[node].row, self.core[row] = row, node
                row += 1
        hierarchy.table = <double*>hierarchy.empty(row * row, sizeof(double))
        return 0

    cdef void fill_row(self, Py_ssize_t row) noexcept nogil:
        """Dijkstra's algorithm, on the core."""
        cdef Py_ssize_t size = self.hierarchy.core_size, node = self.core[row], i
        self.begin_search(node)
        while node >= 0:
            for i in range(self.relax_edges(node)):
                self.queue(self.improved[i], self.labels[self.improved[i]].distance)
            node = self.next_node()
        for i in range(size):
            self.hierarchy.table[row * size + i] = self.labels[self.core[i]].distance
        self.end_search()

    # What the two searches share.

    cdef inline void begin_search(self, uint32_t source) noexcept nogil:
        self.frontier.end = 0
        self.labels[source].distance, self.reached[0], self.reached_count = 0, source, 1

    cdef inline Py_ssize_t relax_edges(self, uint32_t node) noexcept nogil:
        """Lists the neighbours that have come nearer in `improved`, and returns how many."""
        cdef const Vertex* vertex = &self.vertices[node]
        cdef double so_far = self.labels[node].distance, known
        cdef Py_ssize_t count = 0, reached = self.reached_count
        cdef Edge edge
        for edge in vertex.edges[:vertex.degree]:  # with no branch, which would be mispredicted
            known = self.labels[edge.to].distance
            self.labels[edge.to].distance = smaller(known, so_far + edge.length)
            self.reached[reached] = self.improved[count] = edge.to
            reached += known == INFINITY
            count += so_far + edge.length < known
        self.reached_count = reached
        self.work += WORK_PER_PUSH + vertex.degree
        return count

    cdef inline void queue(self, uint32_t node, double priority) noexcept nogil:
        self.labels[node].priority = priority
        push(&self.frontier, entry_for(node, priority, 0))
        self.work += WORK_PER_PUSH

    cdef inline Py_ssize_t next_node(self) noexcept nogil:
        """Take the first node off the frontier, or give -1."""
        cdef Entry entry
        while self.frontier.end:
            entry = self.frontier.entries[0]
            pop_heap(&self.frontier)
            if priority_of(entry) == self.labels[node_of(entry)].priority:  # or else it is stale
                return node_of(entry)
        return -1

    cdef inline void end_search(self) noexcept nogil:
        cdef uint32_t node
        for node in self.reached[:self.reached_count]:
            self.labels[node].distance = INFINITY


cdef inline int put_edge(Vertex* vertex, Edge edge) except -1 nogil:
    cdef Py_ssize_t at = position_of(vertex, edge.to)
    if at == vertex.degree:
        reserve(&vertex.edges, &vertex.capacity, max(at + 1, 4), sizeof(Edge))
        vertex.degree += 1
    vertex.edges[at] = edge
    return 0


cdef inline void remove_edge(Vertex* vertex, uint32_t to) noexcept nogil:
    cdef Py_ssize_t at = position_of(vertex, to)
    vertex.degree -= 1
    vertex.edges[at] = vertex.edges[vertex.degree]


cdef inline Py_ssize_t position_of(const Vertex* vertex, uint32_t to) noexcept nogil:
    """Of the edge to a node; the degree if there is none."""
    cdef Py_ssize_t at = 0
    while at < vertex.degree and vertex.edges[at].to != to:
        at += 1
    return at
