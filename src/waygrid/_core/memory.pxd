# Allocation that raises MemoryError.

from libc.stdlib cimport calloc, realloc
from libc.string cimport memcpy

cdef extern from *:
    """
    #ifdef _MSC_VER
    #define prefetch(address) ((void)0)
    #else
    #define prefetch(address) __builtin_prefetch(address)
    #endif
    """
    void prefetch(const void* address) noexcept nogil  # any address is safe


cdef inline void* zeroed(size_t count, size_t size) except NULL:
    """A large block is cheap: the system supplies only the pages that get touched."""
    return checked(calloc(count or 1, size), count * size)


cdef inline void* resized(void* block, size_t count, size_t size) except NULL:
    """On failure the old block is still whole."""
    return checked(realloc(block, (count or 1) * size), count * size)


cdef inline void* copied(const void* source, size_t count, size_t size) except NULL:
    return memcpy(zeroed(count, size), source, count * size)


cdef inline void* checked(void* block, size_t size) except NULL:
    if block == NULL:
        raise MemoryError(f"no memory for {size:,} bytes")
    return block
