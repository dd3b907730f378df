"""One version of a map, with the tables that searches have derived from it.

A terrain owns the map itself: the costs, the links and the blocks. All else is a `DerivedTable`,
which lives in its own module, is built when a query first needs it, and hears of each edit
through its one method `follow`.
"""

cimport cython
from cpython.buffer cimport PyBUF_FORMAT, PyBUF_WRITABLE
from libc.stdint cimport uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..base.memory cimport advise_huge_pages, uninitialized
from .cost_range cimport LEAF_CELLS, ROOT, leaf_count, refresh_ranges
from .edges cimport is_two_way
from .map cimport CostRange, has_passages, is_smooth, is_uniform, set_shape, whole
from .move_tables cimport Rules
from .passages cimport copy_into, release
from .step_cost cimport most_for_a_path
from .view cimport is_open, plain_view

MAX_CELLS = 1 << 30

cdef unsigned long long last_version = 0


cdef unsigned long long next_version() noexcept:
    """No two terrains share a version, so pointers into one hold for as long as its version."""
    global last_version
    last_version += 1
    return last_version


ctypedef fused Given:
    double
    float
    uint8_t  # from a mask of walls


cdef void copy_costs(Map* map, const Given[:, :, :] floors) noexcept:
    cdef Py_ssize_t stride = floors.strides[2] // <Py_ssize_t>sizeof(Given), x, y, z
    cdef double* target = map.costs
    cdef const Given* row
    for z in range(floors.shape[0]):
        for y in range(floors.shape[1]):
            row = &floors[z, y, 0]
            for x in range(map.width):
                if Given is uint8_t:
                    target[x] = INFINITY if row[x * stride] else 1
                else:
                    target[x] = as_stored(row[x * stride])
            target += map.width
        while target < map.costs + (z + 1) * map.per_floor:  # the rows between floors
            target[0], target = INFINITY, target + 1


cdef class DerivedTable(Owner):
    """Something that is worked out from a map, and kept to make queries on it faster."""

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        """Take account of an edit. Returns False if the table cannot, and must be dropped."""
        return False

    cdef DerivedTable copy_for(self, Map* map):
        """The same table for a copy of the map, or None if that is not worth making."""
        return None


cdef class Terrain:
    """Whoever holds a terrain never sees it change: see editor.pyx. As a buffer, it is the
    read-only array of costs, by row. It is made from `[y, x]` or `[z, y, x]` costs, or from a
    boolean mask of walls.

    `tables` holds each derived table under its class, in the order in which they were first
    built, so that a table follows an edit after those that it is made from. `memo` is for what
    the planner has worked out about this version, and each edit empties it. `spare_memory` is
    where searches leave their arrays for later ones, and the terrain's copies share it.
    """

    def __init__(self, costs, MoveTables move_tables not None, placement=None):
        cdef Py_ssize_t height, width
        cdef const Rules* rules = &move_tables.rules
        if rules.floor_count and costs.shape[:2] != (rules.floor_count, rules.floor_rows):
            raise ValueError("the move tables are for another volume")
        height, width = costs.shape[1:] if rules.floor_count else costs.shape
        height = <Py_ssize_t>rules.floor_count * rules.floor_pitch or height
        if self.size or not 0 < <object>width * height <= MAX_CELLS:
            raise ValueError(f"cannot make a terrain of {width} x {height} cells")
        if move_tables.exact.shape[0] not in (1, height):
            raise ValueError("the move tables are for a map of another height")
        elevation = move_tables.elevation
        if elevation is not None and elevation.heights.shape != (height, width):
            raise ValueError("the heights are for a map of another size")
        self.allocate(width, height, move_tables)
        self.spare_memory, self.placement = {}, placement
        floors = costs if rules.floor_count else costs[None, :]
        if costs.itemsize == sizeof(double):
            copy_costs[double](&self.map, floors)
        elif costs.itemsize == sizeof(float):
            copy_costs[float](&self.map, floors)
        else:
            copy_costs[uint8_t](&self.map, floors.view("uint8"))

        cdef CostRanges ranges = CostRanges(self.size)
        cdef Edit everything = Edit(whole(&self.map), NULL, False, -1)
        ranges.follow(&self.map, &everything)
        self.tables[CostRanges] = ranges

    def __dealloc__(self):
        free(self.map.costs)
        release(&self.map.links)
        release(&self.map.reversed_links)
        release(&self.map.blocks)

    cdef int allocate(self, Py_ssize_t width, Py_ssize_t height, MoveTables move_tables) except -1:
        cdef Map* map = &self.map
        set_shape(map, move_tables, width, height)
        map.costs = <double*>uninitialized(width * height, sizeof(double))
        advise_huge_pages(map.costs, width * height * sizeof(double))
        self.move_tables, self._volume = move_tables, move_tables.volume
        self.tables, self.memo = {}, {}
        self.size, self.version = width * height, next_version()
        return 0

    def copy(self):
        """A terrain with the same map and tables, made without letting go of the GIL."""
        cdef Terrain twin = Terrain.__new__(Terrain)
        cdef DerivedTable table
        twin.allocate(self.map.width, self.map.height, self.move_tables)
        memcpy(twin.map.costs, self.map.costs, self.size * sizeof(double))
        copy_into(&twin.map.links, &self.map.links, self.size)
        copy_into(&twin.map.reversed_links, &self.map.reversed_links, self.size)
        copy_into(&twin.map.blocks, &self.map.blocks, self.size)
        for kind, table in self.tables.copy().items():
            if table is not None:
                twin.tables[kind] = table.copy_for(&twin.map)
        twin.spare_memory, twin.placement = self.spare_memory, self.placement
        return twin

    cdef Pooled borrow(self, type kind):
        """Some memory that an earlier search has left, or else `kind(self)`. Its `give_back` leaves
        it for a later one; after an error it is simply dropped."""
        cdef list pool = self.spare_memory.get(kind)
        if pool is None:
            pool = self.spare_memory.setdefault(kind, [])
        cdef Pooled memory = pool.pop() if pool else kind(self)
        memory.home = pool
        return memory

    cdef int announce(self, const Edit* edit) except -1:
        """Tell each table of an edit to the map. This allocates nothing, so it cannot fail."""
        cdef DerivedTable table
        self.version = next_version()
        self.memo.clear()
        for kind, table in self.tables.items():
            if table is not None and not table.follow(&self.map, edit):
                self.tables[kind] = None
        return 0

    cdef int check(self, Py_ssize_t cell) except -1:
        if not 0 <= cell < self.size:
            raise IndexError(f"no cell has the index {cell}")
        return 0

    def cost_at(self, Py_ssize_t cell):
        self.check(cell)
        return self.map.costs[cell]

    def is_open(self, Py_ssize_t cell):
        """Whether a route can enter a cell. Under gravity, that takes more than a finite cost."""
        self.check(cell)
        return is_open(plain_view(&self.map), cell)

    def most_for_a_path(self, double penalty):
        """No path without a loop costs more than this, with that penalty at every cell."""
        return most_for_a_path(&self.map, penalty)

    def has_table(self, kind):
        return self.tables.get(kind) is not None

    def drop_search_memory(self):
        """Free the memory that finished searches have left for later ones."""
        for pool in list(self.spare_memory.values()):
            pool.clear()

    @property
    def width(self):
        return self.map.width

    @property
    def height(self):
        return self.map.height

    @property
    def moves(self):
        return self.move_tables.moves

    @property
    def elevation(self):
        """The heights and the slope rule, or None."""
        return self.move_tables.elevation

    @property
    def open_count(self):
        return self.map.cost_range.open_count

    @property
    def cheapest(self):
        """The least cost of an open cell; infinity if there is none."""
        return self.map.cost_range.cheapest

    @property
    def cheapest_paid(self):
        """The least cost of an open cell that is not free; infinity if there is none."""
        return self.map.cost_range.cheapest_paid

    @property
    def contrast(self):
        """The cost of the dearest open cell, over that of the cheapest that is not free."""
        return self.map.cost_range.dearest / self.map.cost_range.cheapest_paid

    @property
    def uniform(self):
        """Whether all open cells cost the same."""
        return is_uniform(&self.map)

    @property
    def smooth(self):
        """Whether nothing but walls can stop a jump."""
        return is_smooth(&self.map)

    @property
    def has_passages(self):
        """Whether there are links or blocks."""
        return has_passages(&self.map)

    @property
    def link_count(self):
        """Each direction counts as one."""
        return self.map.links.count

    @property
    def block_count(self):
        return self.map.blocks.count

    @property
    def two_way(self):
        """Whether every legal step is sure to be legal backwards too."""
        return is_two_way(&self.map)

    def __getbuffer__(self, Py_buffer* view, int flags):
        if flags & PyBUF_WRITABLE:
            raise BufferError("the costs are read-only")
        self.buffer_shape[:] = [self.map.height, self.map.width]
        self.buffer_strides[:] = [self.map.width * sizeof(double), sizeof(double)]
        view.obj = self
        view.buf = self.map.costs
        view.len = self.size * sizeof(double)
        view.itemsize = sizeof(double)
        view.format = <char*>"d" if flags & PyBUF_FORMAT else NULL
        view.readonly = True
        view.ndim = 2
        view.shape = self.buffer_shape
        view.strides = self.buffer_strides
        view.suboffsets = NULL
        view.internal = NULL


@cython.internal
cdef class CostRanges(DerivedTable):
    """Keeps `map.cost_range` up to date: see cost_range.pxd. Every terrain has this table."""

    cdef CostRange* tree

    def __cinit__(self, Py_ssize_t size):
        self.tree = <CostRange*>self.empty(2 * leaf_count(size), sizeof(CostRange))

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        cdef Box area = edit.area
        cdef Py_ssize_t size = map.width * map.height, y = area.top, rows = 1
        if map.width - (area.right - area.left) < LEAF_CELLS:  # the rows would share leaves
            rows = area.bottom - area.top + 1
        while y <= area.bottom:
            refresh_ranges(
                self.tree,
                map.costs,
                size,
                y * map.width + area.left,
                (y + rows - 1) * map.width + area.right,
            )
            y += rows
        map.cost_range = self.tree[ROOT]
        return True

    cdef DerivedTable copy_for(self, Map* map):
        map.cost_range = self.tree[ROOT]
        return CostRanges(map.width * map.height).filled_from(self)
