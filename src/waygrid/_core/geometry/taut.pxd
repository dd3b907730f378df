# Pulls a section taut, as if it were a string between its two ends.
#
# If the chord between the ends is clear, that is the answer. If not, set a ruler parallel to the
# chord, on a side to which the path bulges, and press the bulge flat against it. With the ruler
# far enough out that leaves the old path, which is legal. So the ruler is moved out just until
# every step is legal. The cell that forced its last move is then the furthest on that side, and
# has an obstacle on its inner side: it is a corner of the taut string. The two halves are treated
# in the same way, as in Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
#
# The path is legal after each round, and a round takes time for the length and the height of the
# bulge, not for its area.

from libc.stdint cimport int32_t, int64_t

from .chord cimport (
    FRACTION_BITS,
    NO_CELL,
    Chord,
    chord_between,
    fixed,
    furthest_cell,
    level_below,
    next_blocked,
    offset_from,
)
from .section cimport Section, allows


cdef struct Ruler:
    Chord chord
    int side  # 1 if it is above the chord, -1 if below, and 0 if it is on it
    int64_t shift  # from the chord, such that rounding down rounds towards the chord


cdef inline bint pull_taut(
    Section* section, Py_ssize_t first, Py_ssize_t last, bint thorough
) noexcept nogil:
    """Pull the part between two of the section's cells. Returns whether it has to bend.

    If the furthest cell on the ruler's side is held by an obstacle, it is a corner as it stands,
    and no ruler is needed. `thorough` tries one anyway in the first round, as it may fit on the
    obstacle's near side.
    """
    cdef Py_ssize_t corner, suspect, most
    cdef bint bends = False
    cdef Ruler ruler
    cdef int side
    while True:
        most = (last - first) * section.top_kind
        if most <= 2 or not 0 < section.level[last] - section.level[first] < most:
            return bends
        ruler = Ruler(chord_between(section, first, last), 0, fixed(1) // 2)
        corner, side = first, 0
        # Where steps are quick to test, trying the chord is quicker than looking at the path.
        if thorough or section.keeps_parity or not (section.even or section.only_walls):
            corner, side = find_bulge(section, ruler.chord)
            if not side:
                return bends
        if section.keeps_parity:  # it zigzags, and so cannot follow the chord
            ruler.side, suspect = side, corner
            set_distance(&ruler, fixed(1))
        elif (suspect := find_obstacle(section, ruler, corner)) == NO_CELL:
            press(section, ruler, first, last)
            return bends
        else:
            ruler.side = side or side_passed(section, ruler, suspect)

        if not side and section.top_kind == 1:
            corner = furthest_cell(section, ruler.chord, ruler.side)
        if thorough or not is_held(section, corner, ruler.side):
            if (corner := press_flat(section, ruler, suspect)) == NO_CELL:
                continue  # this side is clear, so the obstacle is on the other
        bends, thorough = True, False
        if corner - first < last - corner:  # recursing on the shorter part bounds the depth
            pull_taut(section, first, corner, False)
            first = corner
        else:
            pull_taut(section, corner, last, False)
            last = corner


cdef inline (Py_ssize_t, int) find_bulge(const Section* section, Chord chord) noexcept nogil:
    """The cell that is furthest from a chord, and its side: 0 if the path follows the chord."""
    cdef int64_t most = fixed(1 + section.keeps_parity) // 2 + chord.last - chord.first, offset
    cdef Py_ssize_t furthest = NO_CELL, t
    cdef int its_side = 0, side
    for side in range(-1, 2, 2):
        t = furthest_cell(section, chord, side)
        if (offset := offset_from(chord, t, section.level[t])) > most:
            furthest, its_side, most = t, side, offset
    return furthest, its_side


cdef inline Py_ssize_t find_obstacle(
    const Section* section, Ruler ruler, Py_ssize_t suspect
) noexcept nogil:
    """An illegal step of a ruler, or NO_CELL. `suspect` is the cell at which to look first."""
    cdef Py_ssize_t first = max(suspect - 1, ruler.chord.first), stop = ruler.chord.last, t
    while (t := next_blocked(section, ruler.chord, ruler.shift, first, stop)) == stop:
        if first == ruler.chord.first:
            return NO_CELL
        first, stop = ruler.chord.first, first
    return t


cdef inline int side_passed(const Section* section, Ruler ruler, Py_ssize_t step) noexcept nogil:
    """The side on which the path gets by, where a ruler's step is illegal."""
    cdef int32_t gap = section.level[step] - level_below(ruler.chord, step, ruler.shift)
    gap = gap or section.level[step + 1] - level_below(ruler.chord, step + 1, ruler.shift)
    return 1 if gap > 0 else -1


cdef inline bint is_held(const Section* section, Py_ssize_t t, int side) noexcept nogil:
    """Whether the path cannot cut the corner at its furthest cell on one side of a chord."""
    if section.top_kind != 1:
        return False
    cdef int into = side < 0  # the kind of the first step, if the corner is cut
    cdef int32_t level = section.level[t - 1]
    return not (allows(section, t - 1, level, into) and allows(section, t, level + into, 1 - into))


cdef inline Py_ssize_t press_flat(Section* section, Ruler ruler, Py_ssize_t suspect) noexcept nogil:
    """Move a ruler out until the path is legal when pressed against it, and press it. Returns the
    cell that forced the last move, or NO_CELL."""
    cdef Py_ssize_t first = ruler.chord.first, last = ruler.chord.last, corner = NO_CELL
    cdef Py_ssize_t t = suspect, since = suspect, stop = last
    while True:  # round and round the steps, until all have been legal `since` the last move
        while (t := next_illegal(section, ruler, t, stop)) < stop:
            corner = move_out(section, &ruler, t)
            # With three kinds, the step into that cell has not been looked at.
            t = since = corner - (section.top_kind == 2)
            stop = last
        if since <= first:
            break
        while first < since - 1 and not touches(section, ruler, first + 1):
            first += 1
        t, stop, since = first, since, first
    press(section, ruler, first, last)
    return corner


cdef inline void press(
    Section* section, Ruler ruler, Py_ssize_t first, Py_ssize_t last
) noexcept nogil:
    """Press the cells between two others against a ruler."""
    cdef int32_t* level = section.level
    cdef int64_t edge = ruler.chord.origin + ruler.shift + first * ruler.chord.slope
    cdef int32_t parity = section.keeps_parity, limit
    cdef Py_ssize_t t
    for t in range(first + 1, last):
        edge += ruler.chord.slope
        limit = edge >> FRACTION_BITS
        level[t] = limited(level[t], limit, ruler.side, parity) if ruler.side else limit
    section.changed = True


cdef inline void set_distance(Ruler* ruler, int64_t distance) noexcept nogil:
    ruler.shift = distance if ruler.side > 0 else fixed(1) - 1 - distance


cdef inline int32_t limited(int32_t level, int32_t limit, int side, int parity) noexcept nogil:
    """Bring a level in from some side as far as a limit: by an even number, if `parity` is 1."""
    cdef int32_t odd = (level ^ limit) & parity
    return min(level, limit - odd) if side > 0 else max(level, limit + odd)


cdef inline int32_t pressed(const Section* section, Ruler ruler, Py_ssize_t t) noexcept nogil:
    """The level of a cell when the path is pressed against a ruler."""
    cdef int32_t limit = level_below(ruler.chord, t, ruler.shift)
    return limited(section.level[t], limit, ruler.side, section.keeps_parity)


cdef inline bint touches(const Section* section, Ruler ruler, Py_ssize_t t) noexcept nogil:
    return (section.level[t] - level_below(ruler.chord, t, ruler.shift)) * ruler.side > 0


cdef inline Py_ssize_t next_illegal(
    const Section* section, Ruler ruler, Py_ssize_t t, Py_ssize_t stop
) noexcept nogil:
    """The first illegal step of the pressed path from step t on, or else `stop`."""
    cdef int32_t before
    while t < stop:
        if not touches(section, ruler, t):  # the old steps are legal
            while not touches(section, ruler, t + 1):
                if (t := t + 1) == stop:
                    return stop
        if section.even and section.top_kind == 1:  # each step is an old one or the ruler's
            t = next_blocked(section, ruler.chord, ruler.shift, t, stop)
            if t == stop or touches(section, ruler, t) or touches(section, ruler, t + 1):
                return t
        else:
            before = pressed(section, ruler, t)
            if not allows(section, t, before, pressed(section, ruler, t + 1) - before):
                return t
        t += 1
    return stop


cdef inline Py_ssize_t move_out(
    const Section* section, Ruler* ruler, Py_ssize_t step
) noexcept nogil:
    """Move a ruler out by the least that may clear an illegal step. Returns the cell that it has
    had to let through."""
    cdef int64_t least = 0, needed
    cdef Py_ssize_t moved = NO_CELL, t
    cdef int32_t level, moved_to = 0
    for t in range(step, step + 2):
        level = pressed(section, ruler[0], t)
        if level != section.level[t]:
            level += ruler.side * (1 + section.keeps_parity)
            needed = offset_from(ruler.chord, t, level)
            if moved == NO_CELL or needed < least:
                moved, moved_to, least = t, level, needed

    # The ruler now turns at that cell. While either step there is illegal, the turn has to slide
    # along the other, and so it follows the obstacle's outline.
    cdef int into = ruler.side > 0, out = 1 - into  # their kinds
    while section.top_kind == 1 and moved_to != section.level[moved]:
        if not allows(section, moved, moved_to, out):
            moved, moved_to = moved + 1, moved_to + into
        elif not allows(section, moved - 1, moved_to - into, into):
            moved, moved_to = moved - 1, moved_to - out
        else:
            break
    # The slope's rounding adds up to 1 a step at most. It must not tell equal corners apart.
    least = offset_from(ruler.chord, moved, moved_to)
    set_distance(ruler, least + ruler.chord.last - ruler.chord.first)
    return moved
