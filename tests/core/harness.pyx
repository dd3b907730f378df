# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""Shows the core's inline data structures to Python, so that each can be tested on its own.

The `harness` fixture in conftest.py compiles this. The wrappers add no logic and no checks.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from waygrid._core.base cimport bits, hand_over, memory
from waygrid._core.base.array cimport reserve, try_reserve
from waygrid._core.frontier cimport buckets, frontier, heap, policy
from waygrid._core.graph cimport dijkstra
from waygrid._core.graph.breadth_first cimport Flood, flood_over, spread, visit
from waygrid._core.map cimport edges, jump_bits, passages
from waygrid._core.map.neighborhoods cimport require_neighborhoods
from waygrid._core.map.overlay cimport Overlay, view_through
from waygrid._core.map.terrain cimport Terrain

DISCIPLINES = {
    "queue": frontier.QUEUE,
    "stack": frontier.STACK,
    "heap": frontier.HEAP,
    "buckets": frontier.BUCKETS,
}
BUCKETS_PER_BAND = buckets.BUCKETS_PER_BAND
BUCKETS_IN_RING = buckets.BUCKETS_PER_BAND * buckets.BANDS_IN_RING
MAX_STRIPS = buckets.MAX_STRIPS
SMALL_HEAP = hand_over.SMALL_HEAP
WIDE_FRONTIER = hand_over.WIDE_FRONTIER
LONG_SEARCH = hand_over.LONG_SEARCH


# The frontier. An entry is (priority, tie-break, node), so Python sorts it as the core should.

cdef heap.Entry as_entry(tuple entry):
    return heap.entry_for(entry[2], entry[0], entry[1])


def comes_before(a, b):
    return heap.comes_before(as_entry(a), as_entry(b))


cdef class Frontier:
    cdef frontier.Frontier inner
    cdef policy.Policy rule

    def __cinit__(self, discipline):
        self.inner.buckets.heads = <uint32_t*>memory.zeroed(
            buckets.head_count(buckets.MAX_STRIPS), sizeof(uint32_t)
        )
        self.clear(discipline)

    def __dealloc__(self):
        frontier.release_frontier(&self.inner)

    def __bool__(self):
        return not frontier.is_empty(&self.inner)

    def clear(self, discipline):
        frontier.clear(&self.inner, DISCIPLINES[discipline])

    def push(self, entry):
        frontier.push(&self.inner, as_entry(entry))

    def pop(self):
        node = frontier.peek(&self.inner)
        frontier.pop(&self.inner)
        return node

    def use_buckets(self, width, strip_count=1, strip_shift=policy.ONE_STRIP, in_rounds=False):
        self.inner.buckets.in_rounds = in_rounds
        frontier.use_buckets(&self.inner, width, strip_count, strip_shift)

    def use_heap(self):
        frontier.use_heap(&self.inner)

    def allow_buckets(self, width, nodes_per_row, rows):
        """Returns the number of expansions after which the policy wants its first review."""
        self.rule.nodes_per_row, self.rule.rows = nodes_per_row, rows
        policy.allow_buckets(&self.rule, width)
        return self.rule.next_review

    def review(self, expanded, reopened):
        """Returns the number of expansions after which the policy wants its next review."""
        policy.review(&self.rule, &self.inner, expanded, reopened)
        return self.rule.next_review

    @property
    def discipline(self):
        return {value: name for name, value in DISCIPLINES.items()}[self.inner.discipline]

    @property
    def in_buckets(self):
        return self.inner.buckets.count

    @property
    def slots_used(self):
        return self.inner.buckets.last

    @property
    def strip_count(self):
        return self.inner.buckets.strip_count

    @property
    def heap_array(self):
        entries = []
        for entry in self.inner.entries[:self.inner.end]:
            entries.append((heap.priority_of(entry), entry.rest >> 32, heap.node_of(entry)))
        return entries


# The graph, and the plain searches. Each array is by cell.

def list_edges(Terrain terrain, Overlay overlay, cell, bint backward, bint by_definition):
    require_neighborhoods(terrain)
    cdef edges.Edges listed
    edges.list_edges(&listed, view_through(&terrain.map, overlay), cell, backward)
    if by_definition:
        edges.list_all_edges(&listed, listed.view, cell, backward)
    found = []
    while edges.next_edge(&listed):
        found.append((listed.neighbor, listed.direction, edges.cost_of(&listed)))
    return found


def plain_dijkstra(Terrain terrain, Overlay overlay, source, bint backward, double[::1] costs):
    cdef Frontier queue = Frontier("heap")
    cdef dijkstra.Dijkstra search = dijkstra.dijkstra_over(
        view_through(&terrain.map, overlay), backward, &costs[0], &queue.inner
    )
    dijkstra.relax(&search, source, 0)
    while (cell := dijkstra.next_cell(&search)) >= 0:
        dijkstra.expand(&search, cell)


def count_steps(Terrain terrain, source, uint32_t[::1] marks, uint32_t[::1] queue):
    require_neighborhoods(terrain)
    cdef Flood flood = flood_over(view_through(&terrain.map, None), False, &queue[0])
    cdef uint32_t* by_cell = &marks[0]
    visit(&flood, by_cell, <Py_ssize_t>source, 1)
    return spread(&flood, by_cell, terrain.size)


def grow_array(Py_ssize_t count, Py_ssize_t too_many):
    """Append so many numbers, and then try to reserve too many. Returns whether that worked, the
    numbers, and each capacity that the array has had."""
    cdef uint64_t* items = NULL
    cdef Py_ssize_t capacity = 0, i
    capacities = set()
    for i in range(count):
        reserve(&items, &capacity, i + 1, sizeof(uint64_t))
        items[i] = i
        capacities.add(capacity)
    worked = try_reserve(&items, &capacity, too_many, sizeof(uint64_t))
    numbers = [items[i] for i in range(count)]
    free(items)
    return worked, numbers, capacities


# Bits. A bit map is an array of uint64.

def larger_and_smaller(double a, double b):
    return bits.larger(a, b), bits.smaller(a, b)


def lowest_bit(uint64_t word):
    return bits.lowest_bit(word)


def bits_from(uint64_t word, int position):
    return bits.bits_from(word, position)


def pop_all_bits(unsigned members):
    positions = []
    while members:
        positions.append(bits.pop_lowest_bit(&members))
    return positions


def has_bit(unsigned members, int position):
    return bits.has_bit(members, position)


def words_for(size_t bit_count):
    return bits.words_for(bit_count)


def get_bit(const uint64_t[::1] words, size_t n):
    return bits.get_bit(&words[0], n)


def set_bit(uint64_t[::1] words, size_t n):
    bits.set_bit(&words[0], n)


def distance_to_bit(const uint64_t[::1] words, size_t n, Py_ssize_t limit):
    return bits.distance_to_bit(&words[0], n, limit)


# Jump bit maps. `words` has a row of (halts, leads) for each 64 cells.

def next_halt(uint64_t[:, ::1] words, size_t number, Py_ssize_t far_enough):
    cdef jump_bits.JumpBits scan
    scan.words = <jump_bits.JumpWord*>&words[0, 0]
    return jump_bits.next_halt(&scan, number, far_enough)


def refresh_leads(uint64_t[:, ::1] words, uint64_t[::1] turns, count, low, high):
    cdef jump_bits.JumpBits scan
    scan.words, scan.turns = <jump_bits.JumpWord*>&words[0, 0], &turns[0]
    scan.numbering.count = count
    jump_bits.refresh_leads(&scan, low, high)


def numbering(width, height, scan):
    """Returns the number of bits, and the number of each cell (x, y), for scans in a direction."""
    cdef jump_bits.Numbering numbers = jump_bits.numbering_for(width, height, scan[0], scan[1])
    cells = [(x, y) for y in range(height) for x in range(width)]
    return numbers.count, {(x, y): jump_bits.number_of(&numbers, x, y) for x, y in cells}


def read_along(uint64_t[:, ::1] words, width, height, scan, start, step, count):
    cdef jump_bits.JumpBits maps
    maps.words = <jump_bits.JumpWord*>&words[0, 0]
    maps.numbering = jump_bits.numbering_for(width, height, scan[0], scan[1])
    cdef jump_bits.Cursor cursor = jump_bits.cursor_at(&maps, start[0], start[1], step[0], step[1])
    return [jump_bits.read_next(&cursor) for _ in range(count)]


cdef class Passages:
    cdef passages.Passages table
    cdef Py_ssize_t cell_count

    def __cinit__(self, cell_count):
        self.cell_count = cell_count

    def __dealloc__(self):
        passages.release(&self.table)

    def __len__(self):
        return self.table.count

    def put(self, cell, other, cost):
        passages.make_room(&self.table, self.cell_count, 2)
        passages.put(&self.table, cell, other, cost)

    def remove(self, cell, other):
        passages.remove(&self.table, cell, other)

    def cost(self, cell, other):
        cdef uint32_t at = passages.find(&self.table, cell, other)
        return self.table.entries[at].cost if at else None

    def others(self, cell):
        cdef uint32_t at = passages.find_after(&self.table, cell, -1)
        found = []
        while at:
            found.append(self.table.entries[at].other)
            at = passages.find_after(&self.table, cell, found[len(found) - 1])
        return found

    def copy(self):
        cdef Passages twin = Passages(self.cell_count)
        passages.copy_into(&twin.table, &self.table, self.cell_count)
        return twin

    def levels(self, cell):
        """The `other` of each of a cell's pairs, in a list for each depth of its treap."""
        levels, level = [], [passages.root_at(&self.table, cell)]
        while any(level):
            levels.append([self.table.entries[at].other for at in level if at])
            level = [self.table.entries[at].children[i] for at in level if at for i in range(2)]
        return levels

    @property
    def entries_used(self):
        return self.table.last


# Memory.

def allocate(how, size_t count, size_t size):
    """Ask for an array by one of the functions that raise MemoryError, and give it back."""
    cdef char source[64]
    if how == "zeroed":
        free(memory.zeroed(count, size))
    elif how == "uninitialized":
        free(memory.uninitialized(count, size))
    elif how == "resized":
        free(memory.resized(NULL, count, size))
    else:
        free(memory.copied(source, count, size))
    return True


def try_resize(char first_byte, size_t count, size_t size):
    """Resize a small array. Returns whether that worked, and what its first byte then is."""
    cdef char* old = <char*>calloc(8, 1)
    old[0] = first_byte
    cdef char* new = <char*>memory.try_resize(old, count, size)
    cdef char* array = old if new == NULL else new
    outcome = new != NULL, array[0]
    free(array)
    return outcome
