# A chord is the straight line between two cells of a section, as a level at each step. Levels on
# it are in fixed point, so that any one of them can be had with no division.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport llabs
from libc.string cimport memcpy

from ..map.map cimport OPEN_NEIGHBORS
from ..map.view cimport View, neighborhood_in
from .section cimport MAX_SECTION, Section, allows, index_at

cdef enum:
    FRACTION_BITS = 32
    NO_CELL = -1
    BESIDE_WALLS = 6  # steps that are taken singly, before a look for open ground


cdef struct Chord:
    Py_ssize_t first
    Py_ssize_t last
    int64_t origin  # its level at step 0, were it to go back so far
    int64_t slope


cdef inline int64_t fixed(int64_t level) noexcept nogil:
    return level * (<int64_t>1 << FRACTION_BITS)


cdef inline Chord chord_between(
    const Section* section, Py_ssize_t first, Py_ssize_t last
) noexcept nogil:
    cdef int64_t slope = fixed(section.level[last] - section.level[first]) // (last - first)
    return Chord(first, last, fixed(section.level[first]) - first * slope, slope)


cdef inline int32_t level_below(Chord chord, Py_ssize_t t, int64_t shift) noexcept nogil:
    """The level of the chord when it is shifted, rounded down."""
    return (chord.origin + shift + t * chord.slope) >> FRACTION_BITS


cdef inline int64_t offset_from(Chord chord, Py_ssize_t t, int64_t level) noexcept nogil:
    return llabs(fixed(level) - (chord.origin + t * chord.slope))


cdef inline Py_ssize_t furthest_cell(const Section* section, Chord chord, int side) noexcept nogil:
    """The cell that is furthest above a chord if `side` is 1, or below it if -1. Of many that are
    equally far, it takes one near the middle, which keeps the recursion of `pull_taut` shallow.

    To keep a maximum takes no branch, but to keep its place would. So each cell has one key, with
    its height in the upper bits and its place in the lower.
    """
    cdef const int32_t* level = section.level + chord.first
    cdef int64_t steps = chord.last - chord.first, t
    cdef int64_t flip = ~(steps // 2) & (MAX_SECTION - 1)  # makes the middle place the greatest
    cdef int64_t unit = side * MAX_SECTION  # of height, which is 1 / steps of a level
    cdef int64_t run = steps * unit, rise = (level[steps] - level[0]) * unit, on_chord = 0, best = 0
    for t in range(steps):
        best = max(best, (level[t] - level[0]) * run - on_chord + (t ^ flip))
        on_chord += rise
    return chord.first + ((best ^ flip) & (MAX_SECTION - 1))


cdef inline Py_ssize_t next_blocked(
    const Section* section, Chord chord, int64_t shift, Py_ssize_t t, Py_ssize_t stop
) noexcept nogil:
    """The first illegal step of a shifted chord's digital line from step t on, or else `stop`."""
    cdef int32_t level
    cdef Py_ssize_t end = stop
    while t < stop:
        if section.even:
            if section.only_walls:
                end = t + BESIDE_WALLS if stop - t > 2 * BESIDE_WALLS else stop
            if (t := skip_legal_steps(section, chord, shift, t, end)) == stop:
                break
            if t == end:
                t = skip_open_ground(section, chord, shift, t, stop)
                continue
            if section.only_walls and section.ground.view.map.rules.sides_needed != 1:
                break  # the step lacks a neighbour that it cannot do without
        level = level_below(chord, t, shift)
        if not allows(section, t, level, level_below(chord, t + 1, shift) - level):
            break
        t += 1
    return t


cdef inline Py_ssize_t skip_legal_steps(
    const Section* section, Chord chord, int64_t shift, Py_ssize_t t, Py_ssize_t stop
) noexcept nogil:
    """Follow a shifted chord while each step has all that it `needs`, which keeps it on the map.
    Returns the first step that does not, or `stop`."""
    cdef View view = section.ground.view
    cdef int64_t height = chord.origin + shift + t * chord.slope
    cdef size_t cell = index_at(section, t, height >> FRACTION_BITS)
    cdef Py_ssize_t kind
    if cell >= section.map_size:
        return t
    while t < stop:
        height = <uint32_t>height + chord.slope  # only the fraction is carried over
        kind = height >> FRACTION_BITS
        if (neighborhood_in(view, cell) ^ OPEN_NEIGHBORS) & section.needs[kind]:
            break
        t, cell = t + 1, cell + section.offsets[kind]
    return t


cdef inline Py_ssize_t skip_open_ground(
    const Section* section, Chord chord, int64_t shift, Py_ssize_t t, Py_ssize_t stop
) noexcept nogil:
    """The same, three steps at a time, while no wall is near. One word holds the neighbourhoods of
    four cells in a row, and so shows a box of 6 x 3. The boxes of every third cell on a line cover
    all the cells that the line enters or passes between."""
    cdef const uint16_t* neighborhoods = section.ground.view.map.neighborhoods
    cdef int64_t height = chord.origin + shift + t * chord.slope
    cdef size_t on_level_0 = index_at(section, t, 0) - 1, left
    cdef uint64_t four
    cdef Py_ssize_t ahead = t
    while ahead < stop:
        left = on_level_0 + (height >> FRACTION_BITS) * <int32_t>section.per_level
        if left >= section.map_size - 3:
            break
        memcpy(&four, neighborhoods + left, sizeof(four))
        if four != OPEN_NEIGHBORS * 0x0001000100010001ULL:
            break
        ahead, height = ahead + 3, height + 3 * chord.slope
        on_level_0 += 3 * section.per_step
    return max(t, ahead - 2)
