"""Lists the steps that are worth taking from a cell, given the step that led to it.

Most are not: the cell before could get there as cheaply without this one. On squares these are the
pruning rules of jump point search, applied at every cell (Sturtevant and Rabin, "Canonical
Orderings on Grids", 2016). So open ground has about one step to relax for each cell.

A field with diagonals cannot prune ties. Two orders of the same steps may differ in the last bit
of their sums, and every engine has to give the least, or a repair would find gains everywhere.
"""

from ..base.bits cimport has_bit, pop_lowest_bit
from ..map.lattice cimport Point, moved, point_at
from ..map.move_tables cimport STRAIGHT_COUNT, direction_of

cdef enum:
    SIDES = 6  # of a hexagon

# A hexagon's steps along the lattice's axes, in the order in which they go round it.
cdef int[SIDES][2] ROUND_A_HEXAGON = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]]
cdef dict made = {}  # the bytes of each rule's tables, of which there are few


cdef const Successors* successors_for(const Rules* rules, Ties ties) except NULL:
    """The rule must be plain, or for hexagons."""
    key = rules.count, rules.sides_needed, rules.double_x, rules.double_y, rules.shoved, ties
    if key not in made:
        made.setdefault(key, make_table(rules, ties))
    cdef bytearray table = made[key]
    return <const Successors*><char*>table


cdef bytearray make_table(const Rules* rules, Ties ties):
    cdef bytearray room = bytearray(sizeof(Successors))
    cdef Successors* table = <Successors*><char*>room
    cdef int dx, dy
    for dx in range(-1, 2):
        for dy in range(-1, 2):
            if dx or dy:
                table.dx[direction_of(dx, dy)], table.dy[direction_of(dx, dy)] = dx, dy
    if rules.hexagons:
        list_on_hexagons(table, rules, 0)
        list_on_hexagons(table, rules, 1)
    else:
        list_on_squares(table, rules, ties)
    return room


cdef void list_on_squares(Successors* table, const Rules* rules, Ties ties) noexcept:
    cdef unsigned kept, steps, is_open
    cdef int heading, d, ahead
    for heading in range(DIRECTIONS):
        kept = 0
        for d in range(0 if ties == NO_TIES else DIRECTIONS):
            ahead = rules.dx[d] * rules.dx[heading] + rules.dy[d] * rules.dy[heading]
            if ahead > 0 or (ahead == 0 and ties == RIGHT_ANGLES and heading >= STRAIGHT_COUNT):
                kept |= 1 << d
        for is_open in range(256):
            steps = rules.successors[heading][is_open] | (rules.legal[is_open] & kept)
            while steps:
                add(table, heading, is_open, pop_lowest_bit(&steps))
    for is_open in range(256):
        steps = rules.legal[is_open]
        while steps:
            add(table, AT_SOURCE, is_open, pop_lowest_bit(&steps))


cdef void list_on_hexagons(Successors* table, const Rules* rules, int own_class) noexcept:
    """Every other direction plays the part of a diagonal: a route takes those steps first, and
    may turn after them. After the others it turns only where a wall barred the earlier turn."""
    cdef int directions[SIDES]
    cdef int headings[SIDES]
    cdef int side, turn, ahead, own_heading
    cdef unsigned is_open
    cdef bint is_worthwhile
    cdef Py_ssize_t at = own_class == rules.shoved, x, y  # the cell (at, at) is of this class
    cdef Point end
    for side in range(SIDES):
        end = point_at(rules, at + 2, at + 2)
        end = moved(rules, end, ROUND_A_HEXAGON[side][0], ROUND_A_HEXAGON[side][1])
        x, y = end.x >> rules.double_x, end.y >> rules.double_y
        directions[side] = direction_of(x - at - 2, y - at - 2)
        headings[side] = directions[side] + DIRECTIONS * class_of(rules, x, y)

    for side in range(SIDES):
        # A step this way comes from the opposite neighbour.
        ahead = directions[(side + SIDES // 2) % SIDES]
        own_heading = direction_of(-table.dx[ahead], -table.dy[ahead]) + DIRECTIONS * own_class
        for is_open in range(256):
            if has_bit(is_open, directions[side]):
                add(table, AT_SOURCE + own_class, is_open, headings[side])
            for turn in range(-1, 2):
                ahead = (side + turn + SIDES) % SIDES
                is_worthwhile = not turn or side % 2
                is_worthwhile |= not has_bit(is_open, directions[(ahead + turn + SIDES) % SIDES])
                if is_worthwhile and has_bit(is_open, directions[ahead]):
                    add(table, own_heading, is_open, headings[ahead])


cdef inline void add(Successors* table, int heading, unsigned is_open, int after) noexcept:
    cdef size_t row = row_for(heading, is_open)
    table.headings[row * DIRECTIONS + table.counts[row]] = after
    table.counts[row] += 1
