"""One version of a map: owns the layers, and keeps them in step with the costs."""

from cpython.buffer cimport PyBUF_FORMAT, PyBUF_WRITABLE
from libc.math cimport INFINITY, isnan
from libc.stdint cimport uint8_t
from libc.stdlib cimport free

from .cost_range cimport leaf_count, refresh_range
from .layers cimport legal_steps, refresh_cell
from .memory cimport copied, zeroed
from .rules cimport STRAIGHT
from .stops cimport Block, lay_out

cdef enum:
    # Cells are refreshed in strips this wide, so that the column-wise bits stay in cache.
    STRIP = 64

MAX_CELLS = 1 << 30

cdef unsigned long long last_version = 0


cdef class Terrain:
    """Whoever holds a Terrain sees it never change: see board.pyx.

    As a buffer, it is the read-only array of costs.
    """

    def __init__(self, const double[:, :] costs not None, rules):
        cdef Py_ssize_t height = costs.shape[0], width = costs.shape[1], size = width * height
        if self.size or not 0 < size <= MAX_CELLS:
            raise ValueError(f"cannot make a terrain of {width} x {height} cells")
        cdef Layers* layers = &self.layers
        layers.width, layers.height = width, height
        layers.rules = rules
        for d in range(8):
            layers.offset[d] = layers.rules.dy[d] * width + layers.rules.dx[d]
        for d in range(STRAIGHT):
            layers.stops[d] = lay_out(width, height, layers.rules.dx[d], layers.rules.dy[d])
            layers.stops[d].blocks = <Block*>zeroed(layers.stops[d].block_count, sizeof(Block))
        layers.costs = <double*>zeroed(size, sizeof(double))
        layers.around = <uint8_t*>zeroed(size, 1)
        self.ranges = <CostRange*>zeroed(2 * leaf_count(size), sizeof(CostRange))
        self.size = size
        self.failures = set()
        self.spare_scratch = []
        self.write(0, 0, 1, 1, costs)

    def __dealloc__(self):
        free(self.layers.costs)
        free(self.layers.around)
        free(self.ranges)
        for d in range(STRAIGHT):
            free(self.layers.stops[d].blocks)

    def copy(self):
        """A terrain with the same cells, made without letting go of the GIL."""
        cdef Terrain twin = Terrain.__new__(Terrain)
        cdef Py_ssize_t size = self.size
        twin.layers = self.layers
        # If memory runs out below, the twin must not free what is ours.
        twin.layers.costs = NULL
        twin.layers.around = NULL
        for d in range(STRAIGHT):
            twin.layers.stops[d].blocks = NULL
        for d in range(STRAIGHT):
            twin.layers.stops[d].blocks = <Block*>copied(
                self.layers.stops[d].blocks, self.layers.stops[d].block_count, sizeof(Block)
            )
        twin.layers.costs = <double*>copied(self.layers.costs, size, sizeof(double))
        twin.layers.around = <uint8_t*>copied(self.layers.around, size, 1)
        twin.ranges = <CostRange*>copied(self.ranges, 2 * leaf_count(size), sizeof(CostRange))
        twin.size = size
        twin.version = self.version
        twin.failures = set()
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
    def uniform(self):
        """Whether all open cells cost the same."""
        return self.ranges[1].cheapest >= self.ranges[1].dearest

    def cost_at(self, Py_ssize_t cell):
        self.check(cell)
        return self.layers.costs[cell]

    def neighbors(self, Py_ssize_t cell):
        """The cells that one legal step reaches."""
        self.check(cell)
        cdef unsigned steps = legal_steps(&self.layers, cell)
        if self.layers.costs[cell] == INFINITY:
            return []
        return [cell + self.layers.offset[d] for d in range(8) if steps >> d & 1]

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

    cdef void write(
        self,
        Py_ssize_t left,
        Py_ssize_t top,
        Py_ssize_t x_step,
        Py_ssize_t y_step,
        const double[:, :] block,
    ) noexcept:
        """Set the costs of a block of cells, which lies on the map."""
        cdef Py_ssize_t rows = block.shape[0], columns = block.shape[1], row, column
        for row in range(rows):
            for column in range(columns):
                self.store(left + column * x_step, top + row * y_step, block[row, column])
        self.refresh(left, top, left + (columns - 1) * x_step, top + (rows - 1) * y_step)

    cdef void store(self, Py_ssize_t x, Py_ssize_t y, double cost) noexcept:
        """Set one cost. The caller refreshes what follows from it."""
        cdef double* stored = &self.layers.costs[y * self.layers.width + x]
        if self.regions is not None and stored[0] == INFINITY and cost < INFINITY:
            if not self.regions.admit(&self.layers, x, y):
                self.regions = None
        stored[0] = INFINITY if isnan(cost) else cost + 0.0  # adding 0 turns -0.0 into 0.0

    cdef void refresh(
        self, Py_ssize_t left, Py_ssize_t top, Py_ssize_t right, Py_ssize_t bottom
    ) noexcept:
        """Take account of new costs in a rectangle, its edges included."""
        global last_version
        last_version += 1
        self.version = last_version
        self.failures.clear()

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
