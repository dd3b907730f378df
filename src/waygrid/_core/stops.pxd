# Where a straight run in one direction has to stop, as bits that are read 64 at a time.
#
# Each direction numbers the cells its own way, so that a run goes up consecutive bits.

from libc.stdint cimport uint64_t

from .bits cimport lowest_bit


cdef struct Block:
    uint64_t stops
    uint64_t turns  # the stops that are not dead ends


cdef struct Stops:
    Block* blocks
    uint64_t* leads  # for each cell, whether the next stop after it is a turn
    Py_ssize_t block_count
    Py_ssize_t origin  # the number of cell (0, 0)
    Py_ssize_t per_x
    Py_ssize_t per_y


cdef struct Cursor:
    const uint64_t* leads
    size_t number  # of a cell
    Py_ssize_t stride  # what a step of (dx, dy) adds to that


cdef inline Stops lay_out(Py_ssize_t width, Py_ssize_t height, int dx, int dy) noexcept nogil:
    """All but the arrays."""
    cdef Py_ssize_t last = width * height - 1, sign = dx + dy
    cdef Py_ssize_t per_x = 1 if dx else height, per_y = width if dx else 1
    return Stops(NULL, NULL, last // 64 + 1, last if sign < 0 else 0, sign * per_x, sign * per_y)


cdef inline size_t number_of(const Stops* stops, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return stops.origin + x * stops.per_x + y * stops.per_y


cdef inline void mark(
    Stops* stops, Py_ssize_t x, Py_ssize_t y, bint stop, bint turn
) noexcept nogil:
    cdef size_t number = number_of(stops, x, y)
    cdef Block* block = stops.blocks + (number >> 6)
    cdef uint64_t bit = <uint64_t>1 << (number & 63)
    block.stops = (block.stops & ~bit) | (bit if stop else 0)
    block.turns = (block.turns & ~bit) | (bit if turn else 0)


cdef inline Cursor cursor_at(
    const Stops* stops, Py_ssize_t x, Py_ssize_t y, int dx, int dy
) noexcept nogil:
    return Cursor(stops.leads, number_of(stops, x, y), dx * stops.per_x + dy * stops.per_y)


cdef inline unsigned leads_on(Cursor at) noexcept nogil:
    """1 if a run from here, whose first step is legal, ends at a turn."""
    return at.leads[at.number >> 6] >> (at.number & 63) & 1


cdef inline void spread_leads(Stops* stops, size_t low, size_t high) noexcept nogil:
    """Take account of new stops from cell `low` to cell `high`, which are in one line."""
    cdef Py_ssize_t i = high >> 6
    cdef uint64_t beyond, turn_ahead, no_stop, leads
    cdef int shift
    while i >= 0:
        beyond = 0
        if i + 1 < stops.block_count:
            beyond = stops.blocks[i + 1].turns | ~stops.blocks[i + 1].stops & stops.leads[i + 1]
        no_stop = ~stops.blocks[i].stops
        turn_ahead = stops.blocks[i].turns | no_stop & beyond << 63
        for shift in range(6):  # each turn floods back to the stop before it, twice as far a round
            turn_ahead |= no_stop & turn_ahead >> (1 << shift)
            no_stop &= no_stop >> (1 << shift)
        leads = turn_ahead >> 1 | beyond << 63
        if i < <Py_ssize_t>(low >> 6) and leads == stops.leads[i]:
            return
        stops.leads[i] = leads
        i -= 1


cdef inline (Py_ssize_t, bint) next_stop(
    const Stops* stops, size_t number, Py_ssize_t enough
) noexcept nogil:
    """The steps to the next stop, and whether a route could go on from there.
    A run is cut short once it has gone far `enough`.

    The first step is legal. The last cell before a wall or the map's edge is a stop, so
    this never reads past the end.
    """
    cdef const Block* block = stops.blocks + ((number + 1) >> 6)
    cdef int bit = (number + 1) & 63
    cdef Py_ssize_t steps = 1 - bit  # to the block's first cell
    cdef uint64_t ahead = block.stops & (~<uint64_t>0 << bit)
    while not ahead:
        block += 1
        steps += 64
        if steps > enough:
            return steps, True
        ahead = block.stops
    bit = lowest_bit(ahead)
    return steps + bit, block.turns >> bit & 1
