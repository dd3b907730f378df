"""Edits a map without ever disturbing a reader, by copy on write.

A search in another thread, or an array of costs, holds a reference to the terrain that it
reads. An edit that finds such a reference goes to a copy. Each edit keeps the GIL from that
test to its last write, so nobody waits on a lock or sees half an edit. It takes all the memory
that it needs before its first write, and never checks for Ctrl-C, so it is whole or not made.
"""

cimport cython
from cpython.object cimport PyObject
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..base.memory cimport uninitialized, zeroed
from .journal cimport (
    JOURNAL_LENGTH,
    OF_CELL,
    OF_LINK,
    Change,
    reaches_back,
    record_change,
    record_passage,
)
from .map cimport Map, on_map, position
from .passages cimport Passages, find, make_room, put, remove
from .terrain cimport Edit, as_stored


cdef class Editor:
    """Holds the current terrain of a grid, and a journal of its edits.

    `real_walls` is what _map/real_walls.py knows of that terrain, or None. `kept` is for what is
    worked out from the map and lasts as long as the grid does, each under a key of its own.
    """

    def __cinit__(self, Terrain terrain not None):
        self.terrain, self.kept, self.identity = terrain, {}, object()

    def __dealloc__(self):
        free(self.journal.changes)

    def set_cell(self, Py_ssize_t x, Py_ssize_t y, double cost):
        cdef double old
        cdef Edit edit = Edit(Box(x, y, x, y), &old, False, -1)
        self.check_area(edit.area)
        self.prepare_to_write()
        old = self.terrain.map.costs[y * self.terrain.map.width + x]
        self.store(x, y, cost)
        self.terrain.announce(&edit)

    def set_area(
        self, int left, int top, int x_step, int y_step, const double[:, :] costs not None
    ):
        """Write costs[row, column] to the cell (left + column * x_step, top + row * y_step)."""
        cdef Box area = area_for(left, top, x_step, y_step, costs)
        self.check_area(area)
        self.prepare_to_write()
        cdef double* old = room_for(area)
        try:
            self.write_area(area, x_step, y_step, costs, old)
        finally:
            free(old)

    def set_passage(self, bint is_link, Py_ssize_t a, Py_ssize_t b, cost, bint both_ways):
        """Add a link or a block from one cell to another or, if `cost` is None, remove it."""
        cdef double price = NO_PASSAGE if cost is None else cost
        self.terrain.check(a)
        self.terrain.check(b)
        self.prepare_to_write()
        if cost is not None:
            reserve_passages(self.terrain, is_link, 1 + both_ways)
        self.write_passage(is_link, a, b, price, both_ways)

    cdef int check_area(self, Box area) except -1:
        if not (
            on_map(&self.terrain.map, area.left, area.top)
            and on_map(&self.terrain.map, area.right, area.bottom)
        ):
            raise IndexError("the edit is off the map")
        return 0

    cdef int open_journal(self) except -1:
        if self.journal.changes == NULL:
            self.journal.changes = <Change*>zeroed(JOURNAL_LENGTH, sizeof(Change))
        return 0

    cdef int prepare_to_write(self) except -1:
        self.open_journal()
        if is_shared(<PyObject*>self.terrain):
            self.terrain = self.terrain.copy()
        return 0

    cdef int write_area(
        self, Box area, int x_step, int y_step, const double[:, :] costs, double* old
    ) except -1:
        """`old` is from `room_for`. This allocates nothing, so it cannot fail."""
        cdef const Map* map = &self.terrain.map
        cdef const double* first = map.costs + area.top * map.width + area.left
        cdef Py_ssize_t width = area.right - area.left + 1, row, column
        cdef Edit edit = Edit(area, old, False, -1)
        for row in range(area.bottom - area.top + 1):
            memcpy(old + row * width, first + row * map.width, width * sizeof(double))
        for row in range(costs.shape[0]):
            for column in range(costs.shape[1]):
                self.store(area.left + column * x_step, area.top + row * y_step, costs[row, column])
        return self.terrain.announce(&edit)

    cdef int write_passage(
        self, bint is_link, Py_ssize_t a, Py_ssize_t b, double cost, bint both_ways
    ) except -1:
        """After `reserve_passages`, this cannot fail."""
        cdef Map* map = &self.terrain.map
        cdef Passages* table = &map.links if is_link else &map.blocks
        cdef bint opens = False
        for _ in range(1 + both_ways):
            if cost != NO_PASSAGE:
                opens = is_link
                put(table, a, b, cost)
                if is_link:
                    put(&map.reversed_links, b, a, cost)
            elif find(table, a, b):
                opens = True  # even a link that goes may give way to a cheaper ordinary step
                remove(table, a, b)
                if is_link:
                    remove(&map.reversed_links, b, a)
            record_passage(&self.journal, is_link, a, b)
            a, b = b, a
        self.announce_passage(a, b, opens)
        return self.announce_passage(b, a, opens)

    cdef void store(self, Py_ssize_t x, Py_ssize_t y, double cost) noexcept:
        cdef Map* map = &self.terrain.map
        cdef double old = map.costs[y * map.width + x]
        map.costs[y * map.width + x] = as_stored(cost)
        record_change(&self.journal, map, x, y, old)

    cdef int announce_passage(self, Py_ssize_t cell, Py_ssize_t other, bint opens) except -1:
        cdef Py_ssize_t x, y
        x, y = position(&self.terrain.map, cell)
        cdef Edit edit = Edit(Box(x, y, x, y), NULL, opens, other)
        return self.terrain.announce(&edit)


@cython.final
cdef class Follower:
    """A place in one grid's journal, for whoever keeps something up to date with its map. It holds
    neither the grid nor a terrain, so it never makes an edit copy the map.

    It begins at the present of the editor that it is given, or else nowhere.
    """

    def __init__(self, Editor editor=None):
        if editor is not None:
            self.identity, self.count = editor.identity, editor.journal.count

    def is_current(self, Editor editor not None):
        """Whether the map is just as it was at the last `catch_up`."""
        return self.identity is editor.identity and self.count == editor.journal.count

    def catch_up(self, Editor editor not None):
        """Return the present terrain, and {cell: its cost at the last call} for each cell that was
        edited since. That is None if the caller has to start afresh: at first, for another grid,
        after an edit that the journal has forgotten, or after one to a link or a block.

        The two agree, whatever other threads do. Each edit is given only once, so a caller that
        must survive Ctrl-C catches up with a `copy`, and keeps that when its work is done.
        """
        return self.read(editor, None)

    def catch_up_with_passages(self, Editor editor not None):
        """The same, for a caller that can follow links and blocks too. It also returns the set of
        those that were edited, each as (is_link, from, to)."""
        cdef set passages = set()
        return *self.read(editor, passages), passages

    def copy(self):
        cdef Follower twin = Follower()
        twin.identity, twin.count = self.identity, self.count
        return twin

    cdef tuple read(self, Editor editor, set passages):
        # Making a dict, a list or a tuple may run the garbage collector, and with it another
        # thread. So none is made between taking the terrain and reading the last change.
        cdef dict before = {}
        cdef list kinds = [], starts = [], ends = []
        cdef Terrain terrain = editor.terrain
        cdef Change change
        if self.skip_if_lost(editor, passages is not None):
            return terrain, None
        while self.next_change(editor, &change):
            if change.subject == OF_CELL:
                before.setdefault(change.cell, change.old)
            else:
                kinds.append(change.subject == OF_LINK)
                starts.append(change.cell)
                ends.append(change.other)
        if kinds:
            passages.update(zip(kinds, starts, ends))
        return terrain, before

    cdef bint skip_if_lost(self, Editor editor, bint reads_passages) noexcept:
        """If the changes since its place cannot be listed, move to the present and say so."""
        if self.identity is editor.identity and reaches_back(&editor.journal, self.count):
            if reads_passages or editor.journal.count_at_passage <= self.count:
                return False
        self.identity, self.count = editor.identity, editor.journal.count
        return True

    cdef bint next_change(self, Editor editor, Change* change) noexcept:
        """Read one more change, if there is one. No edit may have come since `skip_if_lost`."""
        if self.count == editor.journal.count:
            return False
        change[0] = editor.journal.changes[self.count % JOURNAL_LENGTH]
        self.count += 1
        return True


cdef Box area_for(int left, int top, int x_step, int y_step, const double[:, :] costs) except *:
    """The box round the cells to which `set_area` would write."""
    cdef Py_ssize_t rows = costs.shape[0], columns = costs.shape[1]
    if min(x_step, y_step, rows, columns) < 1:
        raise ValueError("an area needs cells, and steps of 1 or more")
    return Box(left, top, left + (columns - 1) * x_step, top + (rows - 1) * y_step)


cdef double* room_for(Box area) except NULL:
    """Memory for the costs that an edit overwrites, which the derived tables are shown."""
    cdef Py_ssize_t width = area.right - area.left + 1
    return <double*>uninitialized(width * (area.bottom - area.top + 1), sizeof(double))


cdef int reserve_passages(Terrain terrain, bint are_links, size_t count) except -1:
    """Make sure that so many more links, or blocks, fit."""
    if not are_links:
        return make_room(&terrain.map.blocks, terrain.size, count)
    make_room(&terrain.map.links, terrain.size, count)
    return make_room(&terrain.map.reversed_links, terrain.size, count)
