"""The working memory of one search, used again by the next without being cleared.

Arrival numbers run on from one search to the next. A node that arrived before this
search began is left over, and counts as not reached.
"""

from libc.stdlib cimport free

from .buckets cimport MAX_STRIPS, head_count
from .memory cimport zeroed

import os

# Enough for a search and its flood on each core.
cdef Py_ssize_t MAX_SPARE = 2 * (os.cpu_count() or 1)


cdef class Scratch:
    def __cinit__(self, Py_ssize_t size):
        self.nodes = <Node*>zeroed(size, sizeof(Node))
        self.heads = <uint32_t*>zeroed(head_count(MAX_STRIPS), sizeof(uint32_t))
        self.size, self.next_arrival = size, 1

    def __dealloc__(self):
        free(self.nodes)
        free(self.heads)
        free(self.steps)
        free(self.roll)
        free(self.directory.cells)
        free(self.directory.table)
        free(self.marks)
        free(self.entries)
        free(self.slots)

    @staticmethod
    cdef Scratch borrow(Terrain terrain, Py_ssize_t size):
        cdef Scratch scratch = terrain.spare_scratch.pop() if terrain.spare_scratch else None
        # The numbers must not wrap round, so each search needs room for 2^30 of them.
        if scratch is None or scratch.size < size or scratch.next_arrival >> 31:
            scratch = None  # first, so that the two never take memory together
            scratch = Scratch(size)
        scratch.home = terrain.spare_scratch
        return scratch

    cdef int lend_directory(self, Directory* directory) except -1:
        cdef Directory* own = &self.directory
        if own.cells == NULL:
            own.cells = <uint32_t*>zeroed(self.size, sizeof(uint32_t))
        if own.table == NULL:
            own.max_bits = int(self.size + self.size // 2 + 2).bit_length()
            own.table = <uint32_t*>zeroed(<size_t>1 << own.max_bits, sizeof(uint32_t))
        directory[0] = own[0]
        return 0

    cdef int give_back(self) except -1:
        home, self.home = self.home, None  # no cycle, so memory goes when the grid does
        if home is not None and len(home) < MAX_SPARE:
            home.append(self)
        return 0
