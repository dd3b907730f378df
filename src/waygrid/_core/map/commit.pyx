"""Makes the edits of several maps as one: a grid's, and those of the live grids that follow it.

This is compiled for atomicity, not for speed. Python can raise KeyboardInterrupt, or switch to
another thread, between any two calls. `commit` first does all that can fail or run Python code,
none of which changes a map. Then it writes, keeping the GIL, in code that can do neither.
"""

cimport cython
from cpython.object cimport PyObject
from libc.stdlib cimport free

from .editor cimport NO_PASSAGE, Editor, area_for, is_shared, reserve_passages, room_for
from .map cimport Box
from .terrain cimport Terrain


@cython.final
cdef class _Costs:
    cdef Box area
    cdef int x_step, y_step
    cdef const double[:, :] values
    cdef double* old

    def __dealloc__(self):
        free(self.old)


@cython.final
cdef class _Marks:
    cdef Box area
    cdef const unsigned char[:, :] values

    cdef void write_to(self, unsigned char[:, ::1] mask) noexcept:
        cdef Py_ssize_t row, column
        for row in range(self.values.shape[0]):
            for column in range(self.values.shape[1]):
                mask[self.area.top + row, self.area.left + column] = self.values[row, column]


@cython.final
cdef class PendingEdit:
    """Changes to one map, which wait for `commit`. Nobody else may edit the map meanwhile."""

    cdef Editor editor
    cdef list costs, passages, unknown_marks, tight_marks, new_real_blocks, old_real_blocks
    cdef Py_ssize_t link_count
    # What is written to, besides the terrain.
    cdef unsigned char[:, ::1] unknown, too_tight
    cdef set real_blocks
    # These take the place of what a reader is holding.
    cdef Terrain terrain_copy
    cdef object real_walls_copy

    def __cinit__(self, Editor editor not None):
        self.editor, self.costs, self.passages = editor, [], []
        self.unknown_marks, self.tight_marks = [], []
        self.new_real_blocks, self.old_real_blocks = [], []

    def set_area(
        self, int left, int top, int x_step, int y_step, const double[:, :] values not None
    ):
        """As `Editor.set_area` does."""
        cdef _Costs costs = _Costs()
        costs.area, costs.values = area_for(left, top, x_step, y_step, values), values
        costs.x_step, costs.y_step = x_step, y_step
        self.editor.check_area(costs.area)
        costs.old = room_for(costs.area)
        self.costs.append(costs)

    def set_passage(self, bint is_link, Py_ssize_t a, Py_ssize_t b, cost):
        """Add a link or a block from one cell to another or, if `cost` is None, remove it."""
        cdef double price = NO_PASSAGE if cost is None else cost
        self.editor.terrain.check(a)
        self.editor.terrain.check(b)
        self.passages.append((is_link, a, b, price))
        self.link_count += is_link

    def set_unknown(self, mask, int left, int top, values):
        """Write to the map's mask of unknown space, which must be C-contiguous."""
        self.unknown = self.by_rows(mask)
        self.unknown_marks.append(self.marks(left, top, values))

    def set_too_tight(self, int left, int top, values):
        self.aim_at(self.editor.real_walls)
        self.tight_marks.append(self.marks(left, top, values))

    def set_real_block(self, tuple pair not None, bint is_present):
        self.aim_at(self.editor.real_walls)
        if is_present != (pair in self.real_blocks):
            (self.new_real_blocks if is_present else self.old_real_blocks).append(pair)

    cdef _Marks marks(self, int left, int top, const unsigned char[:, :] values):
        cdef _Marks marks = _Marks()
        marks.area = Box(left, top, left + values.shape[1] - 1, top + values.shape[0] - 1)
        marks.values = values
        self.editor.check_area(marks.area)
        return marks

    cdef object by_rows(self, mask):
        if not mask.flags.c_contiguous:  # it would be copied
            raise ValueError("the mask is not one of this map's")
        return mask.reshape(self.editor.terrain.height, self.editor.terrain.width)

    cdef int aim_at(self, real_walls) except -1:
        self.too_tight, self.real_blocks = self.by_rows(real_walls.too_tight), real_walls.blocks
        return 0

    cdef bint copy_what_is_shared(self) except -1:
        """Returns whether it made a copy, during which another thread may have run."""
        cdef Editor editor = self.editor
        if self.terrain_copy is None and (self.costs or self.passages):
            if is_shared(<PyObject*>editor.terrain):
                self.terrain_copy = editor.terrain.copy()
                return True
        if self.real_walls_copy is None and self.real_blocks is not None:
            if is_shared(<PyObject*>editor.real_walls):
                self.real_walls_copy = editor.real_walls.copy()
                self.aim_at(self.real_walls_copy)
                return True
        return False

    cdef int reserve(self) except -1:
        cdef Terrain terrain = self.terrain_copy or self.editor.terrain
        self.editor.open_journal()
        if self.link_count:
            reserve_passages(terrain, True, self.link_count)
        if len(self.passages) > self.link_count:
            reserve_passages(terrain, False, len(self.passages) - self.link_count)
        for pair in self.new_real_blocks:  # a set cannot reserve room but by growing
            self.real_blocks.add(pair)
        return 0

    cdef int give_up(self) except -1:
        for pair in self.new_real_blocks:
            self.real_blocks.discard(pair)
        return 0

    cdef int write(self) except -1:
        cdef Editor editor = self.editor
        cdef _Costs costs
        cdef _Marks marks
        if self.terrain_copy is not None:
            editor.terrain, self.terrain_copy = self.terrain_copy, None
        if self.real_walls_copy is not None:
            editor.real_walls, self.real_walls_copy = self.real_walls_copy, None
        for costs in self.costs:
            editor.write_area(costs.area, costs.x_step, costs.y_step, costs.values, costs.old)
        for is_link, a, b, cost in self.passages:
            editor.write_passage(is_link, a, b, cost, False)
        for marks in self.unknown_marks:
            marks.write_to(self.unknown)
        for marks in self.tight_marks:
            marks.write_to(self.too_tight)
        for pair in self.old_real_blocks:
            self.real_blocks.discard(pair)
        return 0


def commit(list edits not None):
    """Make all these pending edits, each of a different map. If this raises, none is made."""
    cdef PendingEdit edit
    cdef bint may_be_shared = True
    while may_be_shared:  # nothing is copied twice, so this ends
        may_be_shared = False
        for edit in edits:
            if edit is None:
                raise TypeError("commit takes pending edits")
            may_be_shared |= edit.copy_what_is_shared()
    try:
        for edit in edits:
            edit.reserve()
    except MemoryError:
        for edit in edits:
            edit.give_up()
        raise
    for edit in edits:
        edit.write()
