# Gives a block on a map with heights its planes of effective lengths (see map/slope.pxd).
#
# They are worked out afresh at each visit. Keeping them would take 8 bytes a cell for each step.
# A step and its opposite, or "twin", are worked out together, for little more than one alone.

from libc.stdlib cimport llabs

from ..map.lattice cimport Point
from ..map.map cimport Box, Map
from ..map.move_tables cimport FLAT, LANGMUIR, TOBLER, Slope
from ..map.slope cimport BothWays, effective_lengths, interpolated_rise
from ..map.step_cost cimport PieceEnd, crosses_cells, end_of_piece, is_cut_from_end, lengths_from
from .block cimport Workspace
from .rows cimport SIDE, STRIDE, Unshared, at


cdef struct StepRow:  # one step, from each of some cells of a row
    const double* heights  # of those cells
    Py_ssize_t count
    Py_ssize_t width  # of the map
    Point move  # of the walker
    double length
    double max_grade


cdef inline void fill_sloped_lengths(Workspace* w) noexcept nogil:
    """Fill the first face's own planes. A step that leaves the map keeps whatever length was
    there, as the cell beyond can be neither entered nor left."""
    cdef int formula = w.field.view.map.lengths.slope.formula, d
    for d in range(w.step_count):
        # Each call gets its own compiled copy of the loops, with only its formula.
        if formula == TOBLER:
            fill_step(w, d, TOBLER)
        elif formula == LANGMUIR:
            fill_step(w, d, LANGMUIR)
        elif formula == FLAT:
            fill_step(w, d, FLAT)
        else:
            fill_from_factors(w, d)


cdef inline Box starts_of(const Workspace* w, Point move) noexcept nogil:
    """The cells from which a walker's step has an end in the block, and both on the map."""
    cdef const Map* map = w.field.view.map
    return Box(
        max(w.area.left - max(move.x, 0), -move.x, 0),
        max(w.area.top - max(move.y, 0), -move.y, 0),
        min(w.area.left + SIDE - 1 - min(move.x, 0), map.width - 1 - max(move.x, 0)),
        min(w.area.top + SIDE - 1 - min(move.y, 0), map.height - 1 - max(move.y, 0)),
    )


cdef inline double* length_from(
    const Workspace* w, int d, Py_ssize_t x, Py_ssize_t y
) noexcept nogil:
    """The place for a walker's step from a cell of the map. It is where the search arrives."""
    cdef double* place = &w.steps[d].own[0][at(x - w.area.left, y - w.area.top)]
    return place if w.backward else place + w.faces[0].steps[d].offset


cdef inline void fill_from_factors(Workspace* w, int d) noexcept nogil:
    cdef const Map* map = w.field.view.map
    cdef const double* factors = map.lengths.slope.factors + d * map.width * map.height
    cdef Box starts = starts_of(w, Point(map.rules.dx[d], map.rules.dy[d], 0))
    cdef Py_ssize_t x, y
    cdef double length
    cdef double* row
    for y in range(starts.top, starts.bottom + 1):
        length, row = lengths_from(map, map.lengths.exact, y)[d], length_from(w, d, starts.left, y)
        for x in range(starts.right - starts.left + 1):
            row[x] = length * factors[y * map.width + starts.left + x]


cdef inline void fill_step(Workspace* w, int d, int formula) noexcept nogil:
    """Fill the plane of one step, along with that of its twin."""
    cdef const Map* map = w.field.view.map
    cdef const Slope* slope = &map.lengths.slope
    cdef Point move = Point(map.rules.dx[d], map.rules.dy[d], 0)
    cdef Box starts = starts_of(w, move)
    cdef StepRow row = StepRow(
        NULL, starts.right - starts.left + 1, map.width, move, 0, slope.max_grade
    )
    cdef int twin = w.steps[d].twin
    cdef Py_ssize_t y
    cdef double no_twin[STRIDE]
    cdef double* there
    cdef double* back
    if 0 <= twin < d or row.count <= 0:
        return
    for y in range(starts.top, starts.bottom + 1):
        row.heights = slope.heights + y * map.width + starts.left
        row.length = lengths_from(map, map.lengths.exact, y)[d]
        there, back = length_from(w, d, starts.left, y), no_twin
        if twin >= 0:
            back = length_from(w, twin, starts.left + move.x, y + move.y)
        if not crosses_cells(&map.rules, d):
            fill_in_one_piece(there, back, row, formula)
        elif is_cut_from_end(move):
            fill_in_pieces(back, there, opposite_steps(row), formula)
        else:
            fill_in_pieces(there, back, row, formula)


cdef inline const double* heights_at(StepRow row, Point away) noexcept nogil:
    """Of the cells that are so far away from the row's."""
    return row.heights + away.y * row.width + away.x


cdef inline StepRow opposite_steps(StepRow row) noexcept nogil:
    row.heights = heights_at(row, row.move)
    row.move = Point(-row.move.x, -row.move.y, 0)
    return row


cdef inline void fill_in_one_piece(
    Unshared there, Unshared back, StepRow row, int formula
) noexcept nogil:
    cdef const double* ends = heights_at(row, row.move)
    cdef BothWays ways
    cdef Py_ssize_t x
    for x in range(row.count):
        ways = effective_lengths(formula, row.max_grade, row.length, ends[x] - row.heights[x])
        there[x], back[x] = ways.there, ways.back


cdef inline void fill_in_pieces(
    Unshared there, Unshared back, StepRow row, int formula
) noexcept nogil:
    """`effective_length_in_pieces` of map/step_cost.pxd, for a row of steps at once. The rises
    get a loop of their own, as a processor overlaps more turns of a short loop."""
    cdef int pieces = max(llabs(row.move.x), llabs(row.move.y)), piece
    cdef double before[STRIDE]
    cdef double rises[STRIDE]
    cdef double after, length = row.length / pieces
    cdef const double* first
    cdef const double* second
    cdef PieceEnd end
    cdef BothWays ways
    cdef Py_ssize_t x
    for x in range(row.count):
        there[x] = back[x] = before[x] = 0
    for piece in range(1, pieces + 1):
        end = end_of_piece(row.move, piece, pieces)
        first, second = heights_at(row, end.first), heights_at(row, end.second)
        for x in range(row.count):
            after = interpolated_rise(
                first[x] - row.heights[x], second[x] - row.heights[x], end.share
            )
            rises[x], before[x] = after - before[x], after
        for x in range(row.count):
            ways = effective_lengths(formula, row.max_grade, length, rises[x])
            there[x] += ways.there
            back[x] += ways.back
