# The growable array: a typed pointer that starts as NULL, a count of the items in use, and a
# capacity. Its owner keeps all three, so items are read as in any array, and frees the pointer.
#
#     reserve(&self.items, &self.capacity, self.count + 1, sizeof(Item))
#     self.items[self.count] = item
#     self.count += 1

from libc.string cimport memcpy

from .memory cimport try_resize


cdef inline bint try_reserve(
    void* address, Py_ssize_t* capacity, Py_ssize_t count, size_t size
) noexcept nogil:
    """Make room for `count` items in the array whose pointer is at `address`. It may move. False
    if memory has run out, which leaves it whole."""
    if count <= capacity[0]:
        return True
    cdef Py_ssize_t larger = count + count // 2  # so that an item is copied twice on average
    cdef void* items
    memcpy(&items, address, sizeof(void*))  # C does not allow a cast between pointers to pointers
    items = try_resize(items, larger, size)
    if items != NULL:
        memcpy(address, &items, sizeof(void*))
        capacity[0] = larger
    return items != NULL


cdef inline int reserve(
    void* address, Py_ssize_t* capacity, Py_ssize_t count, size_t size
) except -1 nogil:
    """The same, but it raises MemoryError."""
    return 0 if try_reserve(address, capacity, count, size) else raise_out_of_memory()


cdef inline int raise_out_of_memory() except -1 with gil:
    raise MemoryError("no memory for the search's working arrays")
