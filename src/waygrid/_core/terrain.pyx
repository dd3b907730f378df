"""One version of a map: owns the layers, and keeps them in step with the costs."""

from cpython.buffer cimport PyBUF_FORMAT, PyBUF_WRITABLE
from libc.math cimport INFINITY, isnan
from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from .cost_range cimport leaf_count, refresh_range
from .edges cimport is_two_way
from .layers cimport has_passages, refresh_cell
from .memory cimport zeroed
from .passages cimport copy_into, release
from .profile cimport MAX_LINES
from .rules cimport STRAIGHT
from .stops cimport Block, Stops, lay_out, number_of, spread_leads

cdef enum:
    # Cells are refreshed in strips this wide, so that the column-wise bits stay in cache.
    STRIP = 64

MAX_CELLS = 1 << 30

cdef unsigned long long last_version = 0


cdef unsigned long long next_version() noexcept:
    """No two terrains share a version, so pointers into one hold for as long as its version."""
    global last_version
    last_version += 1
    return last_version


cdef class Terrain:
    """Whoever holds a Terrain sees it never change: see board.pyx.

    As a buffer, it is the read-only array of costs.
    """

    def __init__(self, const double[:, :] costs not None, Rulebook rulebook not None):
        cdef Py_ssize_t height = costs.shape[0], width = costs.shape[1], x, y
        if self.size or not 0 < width * height <= MAX_CELLS:
            raise ValueError(f"cannot make a terrain of {width} x {height} cells")
        if rulebook.lengths.shape[0] not in (1, height):
            raise ValueError("the rulebook is for a map of another height")
        self.allocate(width, height, rulebook)
        self.spare_scratch = []
        self.open_count = self.size  # all are free until they are stored
        for y in range(height):
            for x in range(width):
                self.store(x, y, costs[y, x])
        self.refresh(0, 0, width - 1, height - 1)
        if rulebook.ruler.octile and max(width, height) <= MAX_LINES:
            self.columns, self.rows = Profile(width, True), Profile(height, False)
            if not self.uniform:
                self.columns.refresh(&self.layers)
                self.rows.refresh(&self.layers)

    def __dealloc__(self):
        free(self.layers.costs)
        free(self.layers.around)
        free(self.layers.clear)
        free(self.ranges)
        for d in range(STRAIGHT):
            free(self.layers.stops[d].blocks)
            free(self.layers.stops[d].leads)
        release(&self.layers.links)
        release(&self.layers.links_back)
        release(&self.layers.blocks)

    cdef int allocate(self, Py_ssize_t width, Py_ssize_t height, Rulebook rulebook) except -1:
        cdef Layers* layers = &self.layers
        layers.width, layers.height = width, height
        layers.rules, layers.ruler, self.rulebook = rulebook.rules, rulebook.ruler, rulebook
        for d in range(8):
            layers.offset[d] = layers.rules.dy[d] * width + layers.rules.dx[d]
        for d in range(STRAIGHT if layers.rules.plain else 0):
            layers.stops[d] = lay_out(width, height, layers.rules.dx[d], layers.rules.dy[d])
            layers.stops[d].blocks = <Block*>zeroed(layers.stops[d].block_count, sizeof(Block))
            layers.stops[d].leads = <uint64_t*>zeroed(layers.stops[d].block_count, sizeof(uint64_t))
        layers.costs = <double*>zeroed(width * height, sizeof(double))
        layers.around = <uint16_t*>zeroed(width * height, sizeof(uint16_t))
        layers.clear = <uint64_t*>zeroed(width * height // 64 + 1, sizeof(uint64_t))
        self.ranges = <CostRange*>zeroed(2 * leaf_count(width * height), sizeof(CostRange))
        self.failures = set()
        self.size = width * height
        return 0

    def copy(self):
        """A terrain with the same cells, made without letting go of the GIL."""
        cdef Terrain twin = Terrain.__new__(Terrain)
        cdef const Layers* ours = &self.layers
        cdef Layers* theirs = &twin.layers
        cdef Py_ssize_t count
        twin.allocate(ours.width, ours.height, self.rulebook)
        memcpy(theirs.costs, ours.costs, self.size * sizeof(double))
        memcpy(theirs.around, ours.around, self.size * sizeof(uint16_t))
        memcpy(theirs.clear, ours.clear, (self.size // 64 + 1) * sizeof(uint64_t))
        memcpy(twin.ranges, self.ranges, 2 * leaf_count(self.size) * sizeof(CostRange))
        for d in range(STRAIGHT if ours.rules.plain else 0):
            count = ours.stops[d].block_count
            memcpy(theirs.stops[d].blocks, ours.stops[d].blocks, count * sizeof(Block))
            memcpy(theirs.stops[d].leads, ours.stops[d].leads, count * sizeof(uint64_t))
        copy_into(&theirs.links, &ours.links, self.size)
        copy_into(&theirs.links_back, &ours.links_back, self.size)
        copy_into(&theirs.blocks, &ours.blocks, self.size)
        if self.columns is not None:
            twin.columns, twin.rows = self.columns.copy(), self.rows.copy()
        theirs.rough_count, twin.open_count = ours.rough_count, self.open_count
        twin.version, twin.landmarks = next_version(), self.landmarks
        twin.spare_scratch = self.spare_scratch
        return twin

    @property
    def width(self):
        return self.layers.width

    @property
    def height(self):
        return self.layers.height

    @property
    def cheapest(self):
        """The least cost of an open cell; infinity if there is none."""
        return self.ranges[1].cheapest

    @property
    def contrast(self):
        """The dearest open cell over the cheapest that is not free."""
        return self.ranges[1].dearest / self.ranges[1].least_paid

    @property
    def uniform(self):
        """Whether all open cells cost the same."""
        return self.ranges[1].cheapest >= self.ranges[1].dearest

    @property
    def rough_count(self):
        """How many cells a jump has to stop at for something other than a wall."""
        return self.layers.rough_count

    @property
    def has_passages(self):
        return has_passages(&self.layers)

    @property
    def two_way(self):
        return is_two_way(&self.layers)

    def cost_at(self, Py_ssize_t cell):
        self.check(cell)
        return self.layers.costs[cell]

    def shed(self):
        """Free the memory that is kept only to make later searches quicker."""
        self.spare_scratch.clear()
        self.regions = None

    def adopt(self, Landmarks landmarks not None):
        """The landmarks were made for this terrain. They change no answer's cost."""
        if landmarks.floors.shape[0] != self.size:
            raise ValueError("the landmarks belong to another terrain")
        self.landmarks = landmarks

    def __getbuffer__(self, Py_buffer* view, int flags):
        if flags & PyBUF_WRITABLE:
            raise BufferError("the costs are read-only")
        self.shape[:] = [self.layers.height, self.layers.width]
        self.strides[:] = [self.layers.width * sizeof(double), sizeof(double)]
        view.obj = self
        view.buf = self.layers.costs
        view.len = self.size * sizeof(double)
        view.itemsize = sizeof(double)
        view.format = <char*>"d" if flags & PyBUF_FORMAT else NULL
        view.readonly = True
        view.ndim = 2
        view.shape = self.shape
        view.strides = self.strides
        view.suboffsets = NULL
        view.internal = NULL

    cdef int check(self, Py_ssize_t cell) except -1:
        if not 0 <= cell < self.size:
            raise IndexError(f"no cell has the index {cell}")
        return 0

    cdef void store(self, Py_ssize_t x, Py_ssize_t y, double cost) noexcept:
        """Set one cost. The caller refreshes what follows from it."""
        cdef Py_ssize_t cell = y * self.layers.width + x
        cdef double old = self.layers.costs[cell]
        cost = INFINITY if isnan(cost) else cost + 0.0  # adding 0 turns -0.0 into 0.0
        if self.regions is not None and old == INFINITY and cost < INFINITY:
            if not self.regions.admit(&self.layers, x, y):
                self.regions = None
        if self.landmarks is not None and cost < self.landmarks.floors[cell]:
            self.landmarks = None
        if self.columns is not None:
            self.columns.note(x, old, cost)
            self.rows.note(y, old, cost)
        self.open_count += (cost < INFINITY) - (old < INFINITY)
        self.layers.costs[cell] = cost

    cdef void refresh(
        self, Py_ssize_t left, Py_ssize_t top, Py_ssize_t right, Py_ssize_t bottom
    ) noexcept:
        """Take account of new costs in a rectangle, its edges included."""
        self.version = next_version()
        self.failures.clear()
        self.auto_pick = None

        cdef Py_ssize_t width = self.layers.width, strip, x, y
        cdef const double* costs = self.layers.costs
        if width - (right - left) < STRIP:
            refresh_range(self.ranges, costs, self.size, top * width + left, bottom * width + right)
        else:
            for y in range(top, bottom + 1):
                refresh_range(self.ranges, costs, self.size, y * width + left, y * width + right)

        left, right = max(left - 1, 0), min(right + 1, width - 1)
        top, bottom = max(top - 1, 0), min(bottom + 1, self.layers.height - 1)
        for strip in range(left, right + 1, STRIP):
            for y in range(top, bottom + 1):
                for x in range(strip, min(strip + STRIP, right + 1)):
                    refresh_cell(&self.layers, x, y)

        cdef Stops* stops
        cdef size_t a, b
        for d in range(STRAIGHT if self.layers.rules.plain else 0):
            stops = &self.layers.stops[d]
            if self.layers.rules.dx[d]:
                for y in range(top, bottom + 1):
                    a, b = number_of(stops, left, y), number_of(stops, right, y)
                    spread_leads(stops, min(a, b), max(a, b))
            else:
                for x in range(left, right + 1):
                    a, b = number_of(stops, x, top), number_of(stops, x, bottom)
                    spread_leads(stops, min(a, b), max(a, b))
