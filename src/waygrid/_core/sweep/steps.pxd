# Describes a rule's steps to the sweeps (see `Step` in block.pxd). A step crosses the same cells
# wherever it is taken, so its line is traced once, and blocks then read planes at those offsets.

from libc.stdint cimport uint64_t
from libc.stdlib cimport llabs
from libc.string cimport memset

from ..map.lattice cimport Point
from ..map.line cimport Line, advance, beside, has_ended, line_from, share_at_exit
from ..map.map cimport Map
from ..map.move_tables cimport Rules, reach_of
from ..map.step_cost cimport lengths_from
from .block cimport Step, Workspace
from .rows cimport DOWNWARDS, SIDE, STRIDE, UPWARDS, Face


cdef inline Py_ssize_t offset_of(Point move) noexcept nogil:
    """What a move adds to an index in a plane."""
    return move.y * STRIDE + move.x


cdef inline void describe_steps(Workspace* w, const Map* map, bint backward) noexcept nogil:
    cdef int sign = -1 if backward else 1, d, turned, twin
    cdef Step* step
    w.backward = backward
    for d in range(w.step_count):
        step = &w.steps[d]
        if map.rules.hexagons:
            step.move = touching_move(d)
        else:
            step.move = Point(sign * map.rules.dx[d], sign * map.rules.dy[d], 0)
            twin = twin_of(map, d)  # a table may list a step twice, and only one is the twin
            step.twin = twin if twin >= 0 and twin_of(map, twin) == d else -1
            trace(step, map, d, backward)
        step.span.left, step.span.right = min(step.move.x, 0), SIDE - 1 + max(step.move.x, 0)
        step.span.top, step.span.bottom = min(step.move.y, 0), SIDE - 1 + max(step.move.y, 0)
    for turned in range(2):
        sort_steps(&w.faces[turned], w, turned)
        w.faces[turned].reach = reach_of(&map.rules)


cdef inline Point touching_move(int d) noexcept nogil:
    """Hexagons are swept as if they had steps to all 8 cells round them: see lengths.pxd."""
    cdef int place = d + (d >= 4)
    return Point(place % 3 - 1, place // 3 - 1, 0)


cdef inline int twin_of(const Map* map, int d) noexcept nogil:
    """On a globe a step is measured at its middle, so if one row shows it to be as long there as
    back, all do."""
    cdef const Rules* rules = &map.rules
    cdef const double* lengths = map.lengths.exact
    cdef Py_ssize_t y = max(-rules.dy[d], 0)
    cdef int other
    if llabs(rules.dy[d]) >= map.height:
        return -1
    for other in range(rules.count):
        if rules.dx[other] == -rules.dx[d] and rules.dy[other] == -rules.dy[d]:
            if lengths_from(map, lengths, y)[d] == (
                lengths_from(map, lengths, y + rules.dy[d])[other]
            ):
                return other
    return -1


cdef inline void trace(Step* step, const Map* map, int d, bint backward) noexcept nogil:
    """Follow the walker's line, as `mean_cost_crossed` and `cross` do in map/."""
    cdef int dx = map.rules.dx[d], dy = map.rules.dy[d], side
    cdef Line line = line_from(map, Point(0, 0, 0) if backward else Point(-dx, -dy, 0), dx, dy)
    cdef double entered = share_at_exit(&line)
    step.crossed_count = step.corner_count = 0
    step.share_of_ends = 1 if map.rules.leaps else 2 * entered
    while not map.rules.leaps:
        if line.error == 0 and map.rules.sides_needed:
            for side in range(2):
                step.beside[step.corner_count][side] = beside(line.at, &line, side)
            step.corner_count += 1
        advance(&line)
        if has_ended(&line):
            break
        step.crossed[step.crossed_count] = line.at
        step.shares[step.crossed_count] = share_at_exit(&line) - entered
        step.crossed_count, entered = step.crossed_count + 1, share_at_exit(&line)


cdef inline Point as_seen(Point point, bint turned) noexcept nogil:
    """On the first face, or on the second."""
    return Point(point.y, point.x, 0) if turned else point


cdef inline void sort_steps(Face* face, const Workspace* w, bint turned) noexcept nogil:
    """Put each step into the sets of the way that it goes on this face."""
    cdef Point move
    cdef int d, way, depth
    memset(face.steep, 0, sizeof(face.steep))
    memset(face.diagonal, 0, sizeof(face.diagonal))
    memset(face.longer_than, 0, sizeof(face.longer_than))
    for d in range(w.step_count):
        move = as_seen(w.steps[d].move, turned)
        way, face.steps[d].offset = DOWNWARDS if move.y > 0 else UPWARDS, offset_of(move)
        face.steep[way] |= <uint64_t>(llabs(move.y) > llabs(move.x)) << d
        face.diagonal[way] |= <uint64_t>(llabs(move.y) == llabs(move.x)) << d
        for depth in range(llabs(move.y)):
            face.longer_than[way][depth] |= <uint64_t>1 << d
