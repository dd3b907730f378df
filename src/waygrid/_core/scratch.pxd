from libc.stdint cimport uint8_t, uint32_t

from .buckets cimport Slot
from .directory cimport Directory
from .heap cimport Entry
from .terrain cimport Terrain

cdef enum:
    TAKEN = 1 << 30  # a flag in Node.parent, above every node's index


cdef struct Node:
    double cost  # so far
    uint32_t arrival  # its number in the order of joining the frontier
    uint32_t parent  # the node that it was reached from; a start is its own parent


cdef class Scratch:
    cdef Py_ssize_t size  # in nodes
    cdef Node* nodes
    cdef uint32_t* heads  # of the buckets
    cdef uint32_t next_arrival
    cdef list home

    # These are NULL until a search needs them.
    cdef uint32_t* steps  # so far
    cdef uint32_t* roll  # the first nodes to arrive
    cdef Directory directory
    cdef uint8_t* marks  # see line.pxd; all 0 between searches
    cdef Entry* entries  # the frontier's arrays
    cdef Py_ssize_t entry_capacity
    cdef Slot* slots
    cdef uint32_t slot_capacity

    @staticmethod
    cdef Scratch borrow(Terrain terrain, Py_ssize_t size)
    cdef int lend_directory(self, Directory* directory) except -1
    cdef int give_back(self) except -1
