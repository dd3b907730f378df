from libc.stdint cimport uint32_t

from .frontier cimport Entry
from .terrain cimport Terrain

cdef enum:
    TAKEN = 1 << 30  # a flag in Node.parent, above every cell index


cdef struct Node:
    double cost  # so far
    uint32_t arrival  # its number in the order of joining the frontier
    uint32_t parent  # the cell that it was reached from; a start is its own parent


cdef class Scratch:
    cdef Node* nodes
    cdef uint32_t* steps  # so far; NULL until a search needs them
    cdef Entry* entries  # the frontier's array, between searches
    cdef Py_ssize_t capacity
    cdef uint32_t next_arrival
    cdef list home

    @staticmethod
    cdef Scratch borrow(Terrain terrain)
    cdef int give_back(self) except -1
