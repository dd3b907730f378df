"""The working memory of one search, used again by the next without being cleared.

Arrival numbers run on from one search to the next. A node that arrived before this
search began is left over, and counts as not reached.
"""

from libc.stdint cimport UINT32_MAX
from libc.stdlib cimport free

from .memory cimport zeroed

import os

# Enough for a search and its flood on each core.
cdef Py_ssize_t MAX_SPARE = 2 * (os.cpu_count() or 1)


cdef class Scratch:
    def __cinit__(self, Py_ssize_t size):
        self.nodes = <Node*>zeroed(size, sizeof(Node))
        self.next_arrival = 1

    def __dealloc__(self):
        free(self.nodes)
        free(self.steps)
        free(self.entries)

    @staticmethod
    cdef Scratch borrow(Terrain terrain):
        cdef Scratch scratch = terrain.spare_scratch.pop() if terrain.spare_scratch else None
        # A search numbers each cell at most once. The numbers must not wrap round.
        if scratch is None or UINT32_MAX - scratch.next_arrival <= terrain.size:
            scratch = Scratch(terrain.size)
        scratch.home = terrain.spare_scratch
        return scratch

    cdef int give_back(self) except -1:
        home, self.home = self.home, None  # no cycle, so memory goes when the grid does
        if home is not None and len(home) < MAX_SPARE:
            home.append(self)
        return 0
