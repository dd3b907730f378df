"""Marks the cells that one query treats specially, in the overlay that view.pxd describes.

The marks go on once, serve all the searches of the query, and come off when it is dropped. Each
takes time for the marked cells alone, however large the map is.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from libc.stdint cimport uint32_t
from libc.string cimport memset

from ..base.bits cimport set_bit, words_for
from .jump_bits cimport number_of, numbering_for
from .map cimport IRREGULAR, ROUGH, Box
from .move_tables cimport STRAIGHT_COUNT, direction_of
from .view cimport AVOIDED, DEAD_END, PENALIZED


cdef class OverlayMemory(Pooled):
    def __cinit__(self, Terrain terrain):
        self.flags = <uint16_t*>self.zeros(terrain.size, sizeof(uint16_t))


@cython.no_gc_clear
@cython.freelist(4)
cdef class Overlay:
    """Each of the three sets may be None. `penalties` has the extra cost of each penalized cell,
    in the set's own rising order; or, with no such set, of every cell of the map.

    `count` is the number of cells that are marked in any of these ways.
    """

    def __cinit__(
        self,
        Terrain terrain not None,
        CellSet avoided,
        CellSet dead_ends=None,
        CellSet penalized=None,
        penalties=None,
    ):
        cdef CellSet cells
        for cells in (avoided, dead_ends, penalized):
            if cells is not None:
                cells.check_fits(terrain)
                self.count += cells.cells.count
        cdef OverlayMemory memory = terrain.borrow(OverlayMemory)
        if penalties is not None and memory.raised_costs == NULL:
            memory.raised_costs = <double*>memory.empty(terrain.size, sizeof(double))
        if penalized is not None and memory.penalties == NULL:
            memory.penalties = <double*>memory.empty(terrain.size, sizeof(double))
        self.memory, self.size, self.avoided = memory, terrain.size, avoided
        self.dead_ends, self.penalized, self.penalties = dead_ends, penalized, penalties
        self.only_avoids = dead_ends is None and penalties is None
        if penalties is not None or penalized is not None:
            count = self.size if penalized is None else penalized.cells.count
            self.raise_costs(terrain, doubles_in(penalties, count))
        self.mark_flags(avoided, AVOIDED, 0, True)
        self.mark_flags(dead_ends, DEAD_END, ROUGH, True)
        self.mark_flags(penalized, PENALIZED, ROUGH | IRREGULAR, True)

    def __dealloc__(self):
        """It does not read the terrain, which may be gone by now."""
        if self.memory is None:
            return
        if self.penalizes_all:
            memset(self.memory.flags, 0, self.size * sizeof(uint16_t))
        self.mark_flags(self.avoided, 0, 0, False)
        self.mark_flags(self.dead_ends, 0, 0, False)
        self.mark_flags(self.penalized, 0, 0, False)
        if self.has_halts:
            self.mark_halts(self.avoided, False)
            self.mark_halts(self.dead_ends, False)
            self.mark_halts(self.penalized, False)
        self.memory.give_back()

    cdef int raise_costs(self, Terrain terrain, const double* penalties) except -1:
        cdef Py_ssize_t count = self.size if self.penalized is None else self.penalized.cells.count
        cdef Py_ssize_t i, cell
        cdef double largest = 0
        for i in range(count):
            cell = i if self.penalized is None else self.penalized.cells.sorted[i]
            self.memory.raised_costs[cell] = terrain.map.costs[cell] + penalties[i]
            if self.penalized is not None:
                self.memory.penalties[cell] = penalties[i]
            largest = max(largest, penalties[i])
        self.largest_penalty = largest
        self.penalty_by_cell = penalties if self.penalized is None else self.memory.penalties
        if self.penalized is None:  # searches read all the costs from here, so none is irregular
            self.penalizes_all, self.count = True, self.size
            for cell in range(self.size):
                self.memory.flags[cell] = PENALIZED | ROUGH
        return 0

    cdef const ExtraHalts* extra_halts(self, const Map* map) except NULL:
        """The bit maps for jumps, which are marked if this is their first use."""
        cdef ExtraHalts* halts = &self.memory.halts
        if self.has_halts:
            return halts
        for d in range(STRAIGHT_COUNT):
            if halts.bits[d] == NULL:
                halts.numberings[d] = numbering_for(
                    map.width, map.height, map.rules.dx[d], map.rules.dy[d]
                )
                halts.bits[d] = <uint64_t*>self.memory.zeros(
                    words_for(halts.numberings[d].count), sizeof(uint64_t)
                )
        if halts.in_row == NULL:
            halts.in_row = <uint8_t*>self.memory.zeros(map.height, 1)
        if halts.in_column == NULL:
            halts.in_column = <uint8_t*>self.memory.zeros(map.width, 1)
        self.has_halts = True
        self.mark_halts(self.avoided, True)
        self.mark_halts(self.dead_ends, True)
        self.mark_halts(self.penalized, True)
        return halts

    cdef void mark_flags(self, CellSet cells, unsigned own, unsigned around, bint on) noexcept:
        """Give each cell the flag `own`, and the 3 x 3 cells round it the flags `around`."""
        cdef uint16_t* flags = self.memory.flags
        cdef Py_ssize_t i, x, y, own_x, own_y
        cdef Box box
        for i in range(0 if cells is None else cells.cells.count):
            own_x, own_y, box = surroundings(cells, i)
            for y in range(box.top, box.bottom + 1):
                for x in range(box.left, box.right + 1):
                    if not on:
                        flags[y * cells.cells.width + x] = 0
                    elif x == own_x and y == own_y:
                        flags[y * cells.cells.width + x] |= own | around
                    elif own == AVOIDED:
                        flags[y * cells.cells.width + x] |= 1 << direction_of(own_x - x, own_y - y)
                    else:
                        flags[y * cells.cells.width + x] |= around

    cdef void mark_halts(self, CellSet cells, bint on) noexcept:
        cdef ExtraHalts* halts = &self.memory.halts
        cdef Py_ssize_t i, x, y
        cdef size_t number
        cdef Box box
        for i in range(0 if cells is None else cells.cells.count):
            x, y, box = surroundings(cells, i)
            for y in range(box.top, box.bottom + 1):
                for x in range(box.left, box.right + 1):
                    halts.in_row[y] = halts.in_column[x] = on
                    for d in range(STRAIGHT_COUNT):
                        number = number_of(&halts.numberings[d], x, y)
                        if on:
                            set_bit(halts.bits[d], number)
                        else:
                            halts.bits[d][number // 64] = 0


cdef const double* doubles_in(penalties, Py_ssize_t count) except? NULL:
    """The items of a NumPy array of doubles, or of the bytes of one, which are quicker to read."""
    cdef const double[::1] view
    cdef Py_ssize_t per_item = sizeof(double) if type(penalties) is bytes else 1
    if penalties is None or len(penalties) != count * per_item:
        raise ValueError("each penalized cell needs a penalty")
    if type(penalties) is bytes:
        return <const double*>PyBytes_AS_STRING(penalties)
    view = penalties
    return &view[0]


cdef inline (Py_ssize_t, Py_ssize_t, Box) surroundings(CellSet cells, Py_ssize_t i) noexcept:
    """The x and y of one cell of a set, and the 3 x 3 cells round it that are on the map."""
    cdef Py_ssize_t width = cells.cells.width, y = cells.cells.sorted[i] // <uint32_t>width
    cdef Py_ssize_t x = cells.cells.sorted[i] - y * width
    cdef Py_ssize_t right = min(x + 1, width - 1), bottom = min(y + 1, cells.height - 1)
    return x, y, Box(max(x - 1, 0), max(y - 1, 0), right, bottom)
