# The steps that each edge of a hierarchy stands for, which are its trail.
#
# The papers keep a shortcut's two halves, and unpack them recursively, with a trip to memory for
# each. Here a trail is written out in full, as a string with one byte for each stretch: its
# direction in the low three bits, and its count above them. A 0 ends it.

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport strlen

from ..base.array cimport raise_out_of_memory, reserve
from ..geometry.straighten cimport Stretch
from ..map.move_tables cimport opposite

# Twice the position of its first byte, plus 1 if it is to be walked from its end.
ctypedef uint32_t Trail

cdef enum:
    LONGEST_STRETCH = 31
    MOST_TRAIL_BYTES = 0x7FFFFFFF


cdef struct Trails:  # a growable array
    uint8_t* bytes
    Py_ssize_t count
    Py_ssize_t capacity


cdef inline Trail backwards(Trail trail) noexcept nogil:
    return trail ^ 1


cdef inline Trail next_trail(const Trails* trails) noexcept nogil:
    """The one that is about to be written."""
    return 2 * trails.count


cdef inline Py_ssize_t stretch_count(const Trails* trails, Trail trail) noexcept nogil:
    return strlen(<const char*>trails.bytes + trail // 2)


cdef inline Stretch stretch_at(
    const Trails* trails, Trail trail, Py_ssize_t i, Py_ssize_t count
) noexcept nogil:
    """One of a trail's `count` stretches."""
    cdef uint8_t byte = trails.bytes[trail // 2 + (count - 1 - i if trail & 1 else i)]
    return Stretch(opposite(byte & 7) if trail & 1 else byte & 7, byte >> 3)


cdef inline int write_stretch(Trails* trails, Stretch stretch) except -1 nogil:
    while stretch.count > 0:
        write_byte(trails, min(stretch.count, <int>LONGEST_STRETCH) << 3 | stretch.direction)
        stretch.count -= LONGEST_STRETCH
    return 0


cdef inline int write_copy(Trails* trails, Trail trail) except -1 nogil:
    cdef Py_ssize_t count = stretch_count(trails, trail), i
    for i in range(count):
        write_stretch(trails, stretch_at(trails, trail, i, count))
    return 0


cdef inline int end_trail(Trails* trails) except -1 nogil:
    return write_byte(trails, 0)


cdef inline int write_byte(Trails* trails, uint8_t byte) except -1 nogil:
    if trails.count == MOST_TRAIL_BYTES:
        return raise_out_of_memory()
    reserve(&trails.bytes, &trails.capacity, trails.count + 1, sizeof(uint8_t))
    trails.bytes[trails.count] = byte
    trails.count += 1
    return 0
