# Hands out the places of a growable array, and takes them back for reuse. Place 0 is never used,
# so it can stand for "none". An item must begin with a uint32_t, which links the unused places.

from libc.stdint cimport UINT32_MAX, uint32_t
from libc.string cimport memcpy

from .array cimport raise_out_of_memory, reserve
from .memory cimport copied


cdef struct Pool:
    Py_ssize_t capacity
    Py_ssize_t last  # the highest place that has ever been used
    uint32_t unused  # the first of the list of those that were given up


cdef inline uint32_t take_place(Pool* pool, void* address, size_t size) except 0:
    """`address` is that of the array's pointer, as the array may have to move."""
    cdef void* items
    if pool.last >= UINT32_MAX // 2:
        raise_out_of_memory()
    reserve(address, &pool.capacity, pool.last + 2, size)
    memcpy(&items, address, sizeof(void*))
    return next_place(pool, items, size)


cdef inline uint32_t next_place(Pool* pool, void* items, size_t size) noexcept:
    """There must be room."""
    cdef uint32_t place = pool.unused
    if place:
        pool.unused = (<uint32_t*>(<char*>items + place * size))[0]
        return place
    pool.last += 1
    return pool.last


cdef inline void give_up_place(Pool* pool, void* item, uint32_t place) noexcept:
    (<uint32_t*>item)[0], pool.unused = pool.unused, place


cdef inline void* copy_pool(
    Pool* empty, const Pool* pool, const void* items, size_t size
) except? NULL:
    """Returns a copy of the array."""
    empty[0] = pool[0]
    return copied(items, pool.capacity, size) if items != NULL else NULL
