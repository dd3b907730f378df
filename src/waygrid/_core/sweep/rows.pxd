# Relaxes a block of cells a row at a time, until no cost in it can be lowered.
#
# A sweep goes down the block, and relaxes each row from the row above it: straight down, and along
# both diagonals. No cell of a row depends on another of the same row, so the row is a few vector
# instructions with no branch. Then a sweep goes up. Steps to the left and right would depend on
# one another, so the block is kept twice, once transposed, and those are sweeps of the transpose.
#
# This is the Bellman-Ford algorithm, in the order of the fast sweeping method (Zhao, "A Fast
# Sweeping Method for Eikonal Equations", 2005): one sweep carries a cost along any path that keeps
# going its way. Paths seldom turn back within 16 cells, so a few sweeps are enough.
#
# With a table of steps, such as that of 16 moves, a row is relaxed from several rows before it.
# Each sweep takes the diagonals, and the "steep" steps, which are nearer to its way than those.

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from ..base.bits cimport lowest_bit, prefetch, smaller
from ..map.move_tables cimport MAX_STEPS
from ..map.slope cimport bits_of
from ..map.step_cost cimport cost_over

# A "plane" holds a number for each cell of a block and of its halo: the cells round it that a step
# can reach. So x and y may run from -MAX_REACH to SIDE + MAX_REACH - 1.
cdef enum:
    SIDE = 16
    MAX_REACH = 4  # of a step, along either axis
    STRIDE = SIDE + 2 * MAX_REACH
    ORIGIN = MAX_REACH * STRIDE + MAX_REACH  # the index of (0, 0)
    PLANE = STRIDE * STRIDE
    FIRST_BAR = 2 * MAX_REACH  # the bit for x = 0 in a row of `barred`
    UPCOMING_ROWS = 64  # a visit seldom relaxes fewer

cdef extern from *:
    # No other pointer reaches the same cells, so a compiler may write several of them at once.
    ctypedef double* Unshared "double* __restrict"

cdef enum:  # the two ways in which a face is swept
    DOWNWARDS
    UPWARDS

cdef enum Pricing:  # where a row finds the costs of its steps
    TOUCHING  # 4 or 8 moves, or hexagons: it multiplies planes of lengths by the ground's costs
    PRICED  # a table of steps: each has a plane of prices
    FIXED  # the same on uniform ground: each has one price
    FIXED_OR_BARRED  # and among walls, also a bit for each cell that it cannot enter


cdef struct Arrivals:  # by one step, at each cell of a face
    Py_ssize_t offset  # what the step adds to an index
    const double* plane  # its lengths or its prices. They are infinity where it is not legal.
    double price
    uint32_t barred[STRIDE]  # by y + MAX_REACH


cdef struct Face:  # a block, as it lies or transposed
    double cost_so_far[PLANE]
    # What a step pays for each unit of its length: for the cell that it enters (infinity if that
    # cannot be entered), and for the cell that it leaves.
    double enter[PLANE]
    double leave[PLANE]
    # For TOUCHING, by way: the planes of the steps from the left, straight, and from the right.
    const double* lengths[2][3]
    double bars[16][4]  # for 4 bits of `barred`: infinity for each that is set, and otherwise 0
    # By way, bit y + MAX_REACH says that row y has changed since others were relaxed from it.
    unsigned changed_rows[2]
    # The same for a change that was made on the other face, which takes the diagonals from it.
    unsigned copied_rows[2]

    # By way, sets of steps: the steep ones, the diagonal ones, and all that go more than 0, 1, 2...
    # rows that way.
    uint64_t steep[2]
    uint64_t diagonal[2]
    uint64_t longer_than[2][MAX_REACH]
    int reach  # of the longest step
    Arrivals steps[MAX_STEPS]


cdef struct Tally:
    unsigned rows  # that have been relaxed in this visit
    const void* upcoming[UPCOMING_ROWS][2]  # the memory of the next block, to prefetch meanwhile


cdef struct Kernel:  # these are constants in each compiled copy of the loops
    Pricing pricing
    bint diagonals
    bint pays_to_leave


cdef inline Py_ssize_t at(Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return ORIGIN + y * STRIDE + x


cdef inline unsigned row_bit(Py_ssize_t y) noexcept nogil:
    return 1u << (y + MAX_REACH)


cdef inline double cost_by_length(
    const Face* face, Kernel kernel, const double* lengths, Py_ssize_t before, Py_ssize_t cell
) noexcept nogil:
    """The cost of a cell by way of one that touches it.

    An illegal step into a free cell comes to infinity times 0, which is NaN. `smaller` ignores
    that, as it does infinity.
    """
    cdef double ground = face.enter[cell]
    if kernel.pays_to_leave:
        ground += face.leave[before]
    return face.cost_so_far[before] + cost_over(lengths[cell], ground)


cdef inline double cost_by_step(
    const Face* face, Kernel kernel, const Arrivals* step, Py_ssize_t x, Py_ssize_t y
) noexcept nogil:
    """The cost of a cell by way of any one step."""
    cdef Py_ssize_t cell = at(x, y), before = cell - step.offset
    cdef unsigned four_bits
    if kernel.pricing == TOUCHING:
        return cost_by_length(face, kernel, step.plane, before, cell)
    if kernel.pricing == PRICED:
        return face.cost_so_far[before] + step.plane[cell]
    if kernel.pricing == FIXED:
        return face.cost_so_far[before] + step.price
    four_bits = step.barred[y + MAX_REACH] >> ((x + FIRST_BAR) & ~3) & 15
    return face.cost_so_far[before] + (step.price + face.bars[four_bits][x & 3])


cdef inline bint relax_row(
    Face* face, Kernel kernel, int way, Py_ssize_t y, uint64_t steps
) noexcept nogil:
    """Relax each cell of a row by a set of steps or, for TOUCHING, by all that come from the row
    before it. Returns whether any cell got cheaper.

    These are the inner loops, and compile to vector instructions: see `make check-vectors`.
    """
    if kernel.pricing == TOUCHING:
        return relax_by_touching(&face.cost_so_far[at(0, y)], face, kernel, way, at(0, y))
    return relax_by_table(&face.cost_so_far[at(0, y)], face, kernel, steps, y)


cdef inline bint relax_by_touching(
    Unshared row, const Face* face, Kernel kernel, int way, Py_ssize_t first
) noexcept nogil:
    cdef const double* const* lengths = face.lengths[way]
    cdef uint64_t differences = 0  # comparing the bits needs no branch
    cdef double best
    cdef Py_ssize_t x, cell, before
    for x in range(SIDE):
        cell, before = first + x, first + x + (-STRIDE if way == DOWNWARDS else STRIDE)
        best = smaller(cost_by_length(face, kernel, lengths[1], before, cell), row[x])
        if kernel.diagonals:
            best = smaller(cost_by_length(face, kernel, lengths[0], before - 1, cell), best)
            best = smaller(cost_by_length(face, kernel, lengths[2], before + 1, cell), best)
        differences |= bits_of(row[x]) ^ bits_of(best)
        row[x] = best
    return differences != 0


cdef inline bint relax_by_table(
    Unshared row, const Face* face, Kernel kernel, uint64_t steps, Py_ssize_t y
) noexcept nogil:
    cdef const Arrivals* step
    cdef uint64_t differences = 0
    cdef double best[SIDE]
    cdef double least
    cdef Py_ssize_t x, four
    for x in range(SIDE):
        best[x] = INFINITY
    while steps:
        step = &face.steps[lowest_bit(steps)]
        steps &= steps - 1
        for four in range(0, SIDE, 4):
            for x in range(four, four + 4):
                best[x] = smaller(cost_by_step(face, kernel, step, x, y), best[x])
    for x in range(SIDE):
        least = smaller(best[x], row[x])
        differences |= bits_of(row[x]) ^ bits_of(least)
        row[x] = least
    return differences != 0


cdef inline void mark_changed(Face* face, unsigned rows) noexcept nogil:
    face.changed_rows[DOWNWARDS] |= rows
    face.changed_rows[UPWARDS] |= rows


cdef inline bint sweep(Face* face, Kernel kernel, int way, Tally* tally) noexcept nogil:
    """Relax, in order, each row that a changed one leads to. Returns whether any changed."""
    cdef unsigned pending = face.changed_rows[way], copied = face.copied_rows[way], changed = 0
    if not pending | copied:
        return False
    cdef int reach = 1 if kernel.pricing == TOUCHING else face.reach, depth, y
    cdef bint is_offered = pending & row_bit(-1 if way == DOWNWARDS else SIDE), is_lowered
    cdef Kernel no_diagonals = Kernel(kernel.pricing, False, kernel.pays_to_leave)
    cdef unsigned sources
    cdef uint64_t steps
    for depth in range(SIDE):
        y = depth if way == DOWNWARDS else SIDE - 1 - depth
        sources = ((1u << reach) - 1) * row_bit(y - reach if way == DOWNWARDS else y + 1)
        if not (pending | copied | changed) & sources:
            continue
        count_row(tally)
        if kernel.diagonals and (pending | changed) & sources:
            steps = face.steep[way] | face.diagonal[way]
            if is_offered and depth < reach:  # any step may have come across this side
                steps |= face.longer_than[way][depth]
            is_lowered = relax_row(face, kernel, way, y, steps)
        else:
            is_lowered = relax_row(face, no_diagonals, way, y, face.steep[way])
        if is_lowered:
            changed |= row_bit(y)
    face.changed_rows[way] = face.copied_rows[way] = 0
    face.changed_rows[1 - way] |= changed
    return changed != 0


cdef inline void count_row(Tally* tally) noexcept nogil:
    """A processor drops requests to prefetch that come all at once, so each row makes just two."""
    cdef const void** lines = tally.upcoming[tally.rows % UPCOMING_ROWS]
    prefetch(lines[0])
    prefetch(lines[1])
    tally.rows += 1


cdef inline void copy_changes(Face* face, const Face* other) noexcept nogil:
    """Bring a face up to date with its transpose, and note which of its rows that changes."""
    cdef unsigned changed = 0
    cdef Py_ssize_t y
    for y in range(0, SIDE, 2):
        if copy_two_columns(&face.cost_so_far[at(0, y)], &other.cost_so_far[at(y, 0)], SIDE):
            changed |= 3 * row_bit(y)
    face.copied_rows[DOWNWARDS] |= changed
    face.copied_rows[UPWARDS] |= changed


cdef inline bint copy_two_columns(
    Unshared rows, const double* columns, Py_ssize_t count
) noexcept nogil:
    """Copy two columns into two rows, and return whether that changed them. A vector holds two
    cells, so it goes in squares of 2 x 2."""
    cdef uint64_t differences = 0
    cdef Py_ssize_t x
    for x in range(count):
        differences |= bits_of(rows[x]) ^ bits_of(columns[x * STRIDE])
        differences |= bits_of(rows[x + STRIDE]) ^ bits_of(columns[x * STRIDE + 1])
        rows[x], rows[x + STRIDE] = columns[x * STRIDE], columns[x * STRIDE + 1]
    return differences != 0


cdef inline void transpose(
    double* target, const double* plane, Py_ssize_t left, Py_ssize_t right, int margin
) noexcept nogil:
    """Transpose some columns of a plane, with a margin of the halo above and below the block."""
    cdef Py_ssize_t x
    for x in range(left, right + 1, 2):
        copy_two_columns(&target[at(-margin, x)], &plane[at(x, -margin)], SIDE + 2 * margin)


cdef inline void stabilize(Face* faces, Kernel kernel, Tally* tally) noexcept nogil:
    """Sweep both faces in turn until nothing changes. It begins with the one that most paths run
    down or up, as the other then has little to do."""
    cdef bint turned = cost_at_ends(&faces[1]) < cost_at_ends(&faces[0])
    cdef Face* face = &faces[turned]
    cdef Face* other = &faces[not turned]
    cdef bint changed
    while has_changes(face) or has_changes(other):
        changed = sweep(face, kernel, DOWNWARDS, tally)
        changed |= sweep(face, kernel, UPWARDS, tally)
        if changed:
            copy_changes(other, face)
        face, other = other, face


cdef inline double cost_at_ends(const Face* face) noexcept nogil:
    """The lesser of the costs in the middle of the halo above the block, and below it."""
    return smaller(face.cost_so_far[at(SIDE // 2, -1)], face.cost_so_far[at(SIDE // 2, SIDE)])


cdef inline bint has_changes(const Face* face) noexcept nogil:
    cdef unsigned changed = face.changed_rows[DOWNWARDS] | face.changed_rows[UPWARDS]
    return changed | face.copied_rows[DOWNWARDS] | face.copied_rows[UPWARDS]
