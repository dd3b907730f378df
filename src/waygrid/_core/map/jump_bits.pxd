# Jump bit maps: where a straight scan in one direction has to stop, read 64 cells at a time
# (Harabor and Grastien, "Improving Jump Point Search", 2014).
#
# Each of the four directions numbers the cells its own way, so that a scan always goes up
# consecutive bits. Each row or column is padded to a whole number of bytes.

from libc.stdint cimport uint64_t

from ..base.bits cimport bits_from, lowest_bit


# For 64 cells. A search reads `leads` and then, if that is set, `halts`, so they lie side by side.
cdef struct JumpWord:
    uint64_t halts  # a scan cannot simply go on through the cell
    uint64_t leads  # the next halt after the cell is a turn


cdef struct Numbering:
    Py_ssize_t count  # of bits
    Py_ssize_t origin  # the number of cell (0, 0)
    Py_ssize_t per_x
    Py_ssize_t per_y


cdef struct JumpBits:
    JumpWord* words
    uint64_t* turns  # the halts that are jump points, and not dead ends
    Numbering numbering


cdef struct Cursor:  # reads the leads along a diagonal or a column
    const JumpWord* words
    size_t number
    Py_ssize_t stride  # what each step adds to the number


cdef inline Numbering numbering_for(
    Py_ssize_t width, Py_ssize_t height, int dx, int dy
) noexcept nogil:
    cdef Py_ssize_t line = ((width if dx else height) + 7) // 8 * 8
    cdef Py_ssize_t count = line * (height if dx else width), sign = dx + dy
    cdef Py_ssize_t per_x = 1 if dx else line, per_y = line if dx else 1
    return Numbering(count, count - 1 if sign < 0 else 0, sign * per_x, sign * per_y)


cdef inline size_t number_of(const Numbering* numbering, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return numbering.origin + x * numbering.per_x + y * numbering.per_y


cdef inline unsigned lead_at(const JumpWord* words, size_t number) noexcept nogil:
    return words[number // 64].leads >> (number % 64) & 1


cdef inline unsigned leads_to_turn(const JumpBits* bits, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """Whether a scan from a cell would end at a jump point. Its first step must be legal."""
    return lead_at(bits.words, number_of(&bits.numbering, x, y))


cdef inline Cursor cursor_at(
    const JumpBits* bits, Py_ssize_t x, Py_ssize_t y, int dx, int dy
) noexcept nogil:
    cdef const Numbering* numbering = &bits.numbering
    cdef Py_ssize_t stride = dx * numbering.per_x + dy * numbering.per_y
    return Cursor(bits.words, number_of(numbering, x, y), stride)


cdef inline unsigned read_next(Cursor* cursor) noexcept nogil:
    """Take one step, and read the bit there."""
    cursor.number += cursor.stride
    return lead_at(cursor.words, cursor.number)


cdef inline (Py_ssize_t, bint) next_halt(
    const JumpBits* bits, size_t number, Py_ssize_t far_enough
) noexcept nogil:
    """The steps from a cell to the next halt, and whether a route could go on from there.
    A scan that has gone `far_enough` is cut short, as if at a turn.

    The first step must be legal. The last cell before a wall or the map's edge is a halt, so
    this never reads past the end.
    """
    cdef const JumpWord* word = bits.words + (number + 1) // 64
    cdef int bit = (number + 1) % 64
    cdef Py_ssize_t steps = 1 - bit  # to the word's first cell
    cdef uint64_t ahead = bits_from(word.halts, bit)
    while not ahead:
        word += 1
        steps += 64
        if steps > far_enough:
            return steps, True
        ahead = word.halts
    return steps + lowest_bit(ahead), lead_at(bits.words, number)


cdef inline void refresh_leads(JumpBits* bits, size_t low, size_t high) noexcept nogil:
    """Bring the leads up to date, after the bits from `low` to `high` have changed."""
    cdef Py_ssize_t i = high // 64, last = bits.numbering.count // 64
    cdef uint64_t carry, turn_ahead, leads
    cdef JumpWord* word
    while i >= 0:
        # Whether the first halt in the later words is a turn, as this word's top bit.
        word, carry = &bits.words[i], 0
        if i < last:
            carry = (bits.turns[i + 1] | (~word[1].halts & word[1].leads)) << 63
        turn_ahead = flood_back(bits.turns[i] | (~word.halts & carry), ~word.halts)
        leads = (turn_ahead >> 1) | carry
        if i < <Py_ssize_t>(low // 64) and leads == word.leads:
            return
        word.leads = leads
        i -= 1


cdef inline uint64_t flood_back(uint64_t turns, uint64_t passable) noexcept nogil:
    """Spread each turn to the bits below it, as far as the halt before it."""
    cdef int doubling
    if not turns:
        return 0
    for doubling in range(6):  # it goes twice as far in each round
        turns |= passable & (turns >> (1 << doubling))
        passable &= passable >> (1 << doubling)
    return turns
