# Allocation that raises MemoryError.

from libc.stdlib cimport calloc
from libc.string cimport memcpy


cdef inline void* zeroed(size_t count, size_t size) except NULL:
    """A large block is cheap: the system supplies only the pages that get touched."""
    cdef void* block = calloc(count or 1, size)
    if block == NULL:
        raise MemoryError(f"no memory for {count * size:,} bytes")
    return block


cdef inline void* copied(const void* source, size_t count, size_t size) except NULL:
    return memcpy(zeroed(count, size), source, count * size)
