"""What failed searches have taught us about which cells are cut off from which.

Invariant: open cells with a step between them, either way, have the same label. So two labels
that differ prove that there is no route, and two that agree prove nothing. All labels start at
0. A new wall or a new cost cannot break the invariant; only a way that opens can.
"""

from libc.math cimport INFINITY
from libc.stdlib cimport free

from .layers cimport SPECIAL, on_map
from .memory cimport zeroed
from .rules cimport STRAIGHT


cdef class Regions:
    def __cinit__(self, Py_ssize_t size):
        self.labels = <uint32_t*>zeroed(size, sizeof(uint32_t))

    def __dealloc__(self):
        free(self.labels)

    cdef bint admit(self, const Layers* layers, Py_ssize_t x, Py_ssize_t y) noexcept:
        """Label a cell that opens. False if it may join two labels, which spoils them all."""
        cdef Py_ssize_t cell = y * layers.width + x, neighbor
        cdef bint labelled = False
        cdef int d
        if layers.around[cell] & SPECIAL:
            return False
        # A diagonal step that does not squeeze joins nothing that two straight ones don't.
        for d in range(STRAIGHT if layers.rules.sides_needed else layers.rules.count):
            neighbor = cell + layers.offset[d]
            if not on_map(layers, x + layers.rules.dx[d], y + layers.rules.dy[d]):
                continue
            if layers.costs[neighbor] < INFINITY:
                if labelled and self.labels[cell] != self.labels[neighbor]:
                    return False
                self.labels[cell] = self.labels[neighbor]
                labelled = True
        return True
