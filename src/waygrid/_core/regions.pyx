"""What failed searches have taught us about which cells are cut off from which.

Invariant: open cells that are connected have the same label. So two labels that differ
prove that there is no route, and two that agree prove nothing. All labels start at 0. A
new wall or a new cost cannot break the invariant; only a cell that opens can.
"""

from libc.stdlib cimport free

from .layers cimport is_open
from .memory cimport zeroed
from .rules cimport STRAIGHT


cdef class Regions:
    def __cinit__(self, Py_ssize_t size):
        self.labels = <uint32_t*>zeroed(size, sizeof(uint32_t))

    def __dealloc__(self):
        free(self.labels)

    cdef bint admit(self, const Layers* layers, Py_ssize_t x, Py_ssize_t y) noexcept:
        """Label a cell that opens. False if it joins two labels, which spoils them all."""
        cdef Py_ssize_t cell = y * layers.width + x
        cdef bint labelled = False
        cdef int d
        # A diagonal step that does not squeeze joins nothing that two straight ones don't.
        for d in range(8 if layers.rules.squeezes else STRAIGHT):
            if is_open(layers, x + layers.rules.dx[d], y + layers.rules.dy[d]):
                if labelled and self.labels[cell] != self.labels[cell + layers.offset[d]]:
                    return False
                self.labels[cell] = self.labels[cell + layers.offset[d]]
                labelled = True
        return True
