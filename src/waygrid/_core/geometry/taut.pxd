# Pulls a section taut, as if it were a string between its two ends.
#
# If the chord between the ends is clear, that is the answer. If not, set a ruler parallel to the
# chord, on the side to which the path bulges, and press the bulge flat against it. With the ruler
# far enough out that leaves the old path, which is legal. So the ruler is moved out just until
# every step is legal. The cell that forced its last move is then the furthest from the chord, and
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
    follow_chord,
    furthest_cell,
    level_below,
    nearest_level,
    offset_from,
    rounding_of,
    skip_open_ground,
)
from .section cimport Section, allows, kind_of_step


cdef struct Ruler:
    Chord chord
    int side  # 1 if it is above the chord, and -1 if below
    int64_t shift  # from the chord, such that rounding down rounds towards the chord


cdef inline bint pull_taut(
    Section* section, Py_ssize_t first, Py_ssize_t last, bint thorough
) noexcept nogil:
    """Pull the part between two of the section's cells. Returns whether it has to bend.

    If the furthest cell is held by an obstacle, it is a corner as it stands, and no ruler is
    needed. `thorough` tries one anyway in the first round, as it may fit on the obstacle's near
    side.
    """
    cdef Py_ssize_t corner, rise
    cdef bint bends = False
    cdef Chord chord
    cdef int side
    while True:
        rise = section.level[last] - section.level[first]
        if last - first < 2 or rise == 0 or rise == (last - first) * section.top_kind:
            return bends
        chord = chord_between(section, first, last)
        corner = furthest_cell(section, chord)
        if corner == NO_CELL or follow_chord(section, chord, corner):
            return bends
        side = 1 if section.level[corner] > nearest_level(chord, corner) else -1
        if thorough or not is_held(section, corner, side):
            corner = press_flat(section, Ruler(chord, side, 0), corner)
            if corner == NO_CELL:  # this side is clear, so the obstacle is on the other
                continue
        bends, thorough = True, False
        if corner - first < last - corner:  # recursing on the shorter part bounds the depth
            pull_taut(section, first, corner, False)
            first = corner
        else:
            pull_taut(section, corner, last, False)
            last = corner


cdef inline bint is_held(const Section* section, Py_ssize_t t, int side) noexcept nogil:
    """Whether the path turns at a cell, towards the chord, and cannot cut that corner."""
    cdef const int32_t* old = section.level
    cdef int32_t level = old[t] - side
    if section.top_kind != 1 or kind_of_step(section, t - 1) - kind_of_step(section, t) != side:
        return False
    return not (
        allows(section, t - 1, old[t - 1], level - old[t - 1])
        and allows(section, t, level, old[t + 1] - level)
    )


cdef inline Py_ssize_t press_flat(Section* section, Ruler ruler, Py_ssize_t suspect) noexcept nogil:
    """Move a ruler out until the path is legal when pressed against it, and press it. Returns the
    cell that forced the last move, or NO_CELL."""
    cdef Py_ssize_t first = ruler.chord.first, last = ruler.chord.last, corner = NO_CELL, t
    set_distance(&ruler, rounding_of(section))
    # The steps from `low` up to `high` are known to be legal.
    cdef Py_ssize_t low = suspect, high = suspect
    while low > first or high < last:
        while (high := next_illegal(section, ruler, high, last, 1)) < last:
            corner, low = move_out(section, &ruler, high), high
        while (low := next_illegal(section, ruler, low - 1, first - 1, -1) + 1) > first:
            corner, high = move_out(section, &ruler, low - 1), low

    cdef int32_t* level = section.level
    cdef int parity = section.keeps_parity
    cdef int64_t edge = ruler.chord.origin + ruler.shift + first * ruler.chord.slope
    for t in range(first + 1, last):
        edge += ruler.chord.slope
        level[t] = limited(level[t], edge >> FRACTION_BITS, ruler.side, parity)
    section.changed = True
    return corner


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
    const Section* section, Ruler ruler, Py_ssize_t t, Py_ssize_t stop, int way
) noexcept nogil:
    """The first illegal step of the pressed path from step t on, forwards if `way` is 1 or
    backwards if it is -1; or `stop`."""
    cdef int32_t before, after
    while t != stop:
        before, after = pressed(section, ruler, t), pressed(section, ruler, t + 1)
        if before == section.level[t] and after == section.level[t + 1]:
            t += way  # it is an old step, and so legal, as are those that the ruler does not touch
            while t != stop and not touches(section, ruler, t + (way > 0)):
                t += way
        elif not allows(section, t, before, after - before):
            return t
        elif section.top_kind == 1:  # then each step is either an old one or one of the ruler's
            t = skip_open_ground(section, ruler.chord, ruler.shift, t + way, stop, way)
        else:
            t += way
    return stop


cdef inline Py_ssize_t move_out(
    const Section* section, Ruler* ruler, Py_ssize_t step
) noexcept nogil:
    """Move a ruler out by the least that moves one end of a step. Returns that end."""
    cdef int64_t least = 0, needed
    cdef Py_ssize_t moved = NO_CELL, t
    cdef int32_t level
    for t in range(step, step + 2):
        level = pressed(section, ruler[0], t)
        if level != section.level[t]:
            needed = offset_from(ruler.chord, t, level + ruler.side * (1 + section.keeps_parity))
            if moved == NO_CELL or needed < least:
                moved, least = t, needed
    # The slope's rounding adds up to 1 a step at most. It must not tell equal corners apart: the
    # first of them is near the middle, which keeps the recursion shallow.
    set_distance(ruler, least + ruler.chord.last - ruler.chord.first)
    return moved
