# A unit's window: what it knows of the few dozen cells round it. It is a hash table with linear
# probing, and not a rectangle, because links, long steps and wrapped edges make far cells near.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from ..base.array cimport reserve
from .distances cimport no_way
from .graph cimport NOWHERE, Cell

cdef enum:
    OFF_ROUTE = -1


cdef struct Slot:
    int64_t distance  # to the goal
    Cell cell  # NOWHERE in an empty slot
    Cell next  # on the way to the route; NOWHERE if the way is the route itself, or is unknown
    int32_t route_index  # or OFF_ROUTE
    uint8_t inner  # whether every step from here stays in the window
    uint8_t checked  # whether it is known for sure that there is no way


cdef struct Window:
    Slot* slots
    Py_ssize_t size  # a power of two, or 0 if there is no window
    Py_ssize_t capacity


cdef inline int clear_window(Window* window, Py_ssize_t count) except -1 nogil:
    """Empty it, and make room for so many cells."""
    cdef Py_ssize_t size = 4, i
    while 2 * size < 3 * count:
        size *= 2
    window.size = 0
    reserve(&window.slots, &window.capacity, size, sizeof(Slot))
    window.size = size
    for i in range(size):
        window.slots[i].cell = NOWHERE
    return 0


cdef inline Slot* slot_for(const Window* window, Cell cell) noexcept nogil:
    """The slot that holds a cell, or else the empty one where it belongs."""
    cdef uint32_t hash = <uint32_t>cell * 2654435769u  # Knuth's: its high bits are well mixed
    cdef size_t i = (hash * <uint64_t>window.size) >> 32
    while window.slots[i].cell != cell and window.slots[i].cell != NOWHERE:
        i = (i + 1) & (window.size - 1)
    return &window.slots[i]


cdef inline Slot* add_slot(Window* window, Cell cell, bint inner) noexcept nogil:
    cdef Slot* slot = slot_for(window, cell)
    slot[0] = Slot(no_way(), cell, NOWHERE, OFF_ROUTE, inner, False)
    return slot


cdef inline Slot* find_slot(const Window* window, Cell cell) noexcept nogil:
    """NULL if the cell is not in the window."""
    if not window.size:
        return NULL
    cdef Slot* slot = slot_for(window, cell)
    return slot if slot.cell == cell else NULL
