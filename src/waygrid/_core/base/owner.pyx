"""The base classes of objects that hold C arrays."""

import os

from libc.stdlib cimport free
from libc.string cimport memcpy

from .memory cimport uninitialized, zeroed

# Of each kind: enough for a search and a flood fill on each core.
cdef Py_ssize_t MAX_SPARE = 2 * (os.cpu_count() or 1)


cdef class Owner:
    """Each array that it gets from `empty` or `zeros` keeps its size, and is freed with it."""

    def __dealloc__(self):
        for i in range(self.array_count):
            free(self.arrays[i])

    cdef void* empty(self, size_t count, size_t size) except NULL:
        return keep(self, uninitialized(count, size), count * size)

    cdef void* zeros(self, size_t count, size_t size) except NULL:
        return keep(self, zeroed(count, size), count * size)

    cdef Owner filled_from(self, Owner twin):
        """Copy the contents of an owner that has allocated just the same arrays. Returns self."""
        for i in range(self.array_count):
            memcpy(self.arrays[i], twin.arrays[i], self.array_bytes[i])
        return self


cdef void* keep(Owner owner, void* array, size_t size) except NULL:
    if owner.array_count == MOST_ARRAYS:
        free(array)
        raise MemoryError("one object has too many arrays")
    owner.arrays[owner.array_count], owner.array_bytes[owner.array_count] = array, size
    owner.array_count += 1
    return array


cdef class Pooled(Owner):
    """Working memory that one user at a time borrows from a terrain. An array for every cell takes
    far longer to get from the system than a short search does to run."""

    cdef int give_back(self) except -1:
        home, self.home = self.home, None  # no cycle remains, so the memory goes with the grid
        if home is not None and len(home) < MAX_SPARE:
            home.append(self)
        return 0
