cdef enum:
    MOST_ARRAYS = 12


cdef class Owner:
    cdef void* arrays[MOST_ARRAYS]
    cdef size_t array_bytes[MOST_ARRAYS]
    cdef int array_count

    cdef void* empty(self, size_t count, size_t size) except NULL
    cdef void* zeros(self, size_t count, size_t size) except NULL
    cdef Owner filled_from(self, Owner twin)


cdef class Pooled(Owner):
    cdef list home  # see `Terrain.borrow`

    cdef int give_back(self) except -1
