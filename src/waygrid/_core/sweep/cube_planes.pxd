# Relaxes the planes of a cube of voxels, each from the plane before it, which is the inner loop of
# cubes.pyx. Each voxel has up to nine predecessors there, and none in its own plane, so the loop
# has no branch and no order, and compilers turn it into vector instructions.

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from ..base.bits cimport smaller
from ..map.map cimport Map

cdef enum:
    SIDE = 8
    # A cube is held with its halo, and with one more layer of infinity, from which the halo's own
    # planes can be relaxed.
    MARGIN = 2
    ROW = SIDE + 2 * MARGIN
    PLANE = ROW * ROW
    PLACES = ROW * PLANE
    DIRECTIONS = 6  # of a sweep. Each is twice its axis, plus 1 if it goes down that axis


cdef struct Kernel:  # constants, so that each case is compiled with only the terms that it needs
    int count  # of steps: 6, 18 or 26
    bint pays_to_leave
    bint has_corners  # whether a wall in the box that a step spans bars it


cdef struct Axes:  # what a step adds to a place: across the planes, and within one
    Py_ssize_t forward
    Py_ssize_t outer
    Py_ssize_t inner


cdef struct Lengths:  # of the steps from one plane to the next, by where else they go
    double straight
    double outer
    double inner
    double both


cdef struct Arrays:  # by place
    double* cost_so_far
    # A step costs its length times the sum of these at its two ends. Infinity bars it.
    const double* leave
    const double* enter
    const double* walls  # infinity at a wall, and otherwise 0


# Where in a plane costs have fallen: a bit for each position along each of its two axes.
cdef struct Fallen:
    unsigned outer
    unsigned inner


cdef struct Changes:  # sets of planes
    unsigned unswept[DIRECTIONS]  # those that have changed since the last sweep in each direction
    unsigned ever[3]  # in this visit, by axis
    int planes  # how many have been relaxed


cdef inline Py_ssize_t place_of(Py_ssize_t x, Py_ssize_t y, Py_ssize_t z) noexcept nogil:
    return (z + MARGIN) * PLANE + (y + MARGIN) * ROW + x + MARGIN


cdef inline void read_lengths(const Map* map, Lengths* lengths) noexcept:
    cdef double by_axes[8]  # a bit for each along which the step goes
    cdef int d, axis, outer, inner
    for d in range(8):
        by_axes[d] = INFINITY
    for d in range(map.rules.count):
        axis = (map.rules.dx[d] != 0) | (map.rules.dy[d] != 0) << 1 | (map.rules.dz[d] != 0) << 2
        by_axes[axis] = map.lengths.exact[d]
    for axis in range(3):
        d, outer, inner = 1 << axis, 1 << outer_of(axis), 1 << inner_of(axis)
        lengths[axis] = Lengths(by_axes[d], by_axes[d | outer], by_axes[d | inner], by_axes[7])


cdef inline int outer_of(int axis) noexcept nogil:
    """Of the two axes of the planes across an axis. The inner is x, if it can be."""
    return 1 if axis == 2 else 2


cdef inline int inner_of(int axis) noexcept nogil:
    return 1 if axis == 0 else 0


cdef inline Py_ssize_t stride_of(int axis) noexcept nogil:
    return 1 if axis == 0 else ROW if axis == 1 else PLANE


cdef inline Axes axes_of(int axis, bint down) noexcept nogil:
    cdef Py_ssize_t forward = -stride_of(axis) if down else stride_of(axis)
    return Axes(forward, stride_of(outer_of(axis)), stride_of(inner_of(axis)))


cdef inline void sweep_along(
    Arrays arrays, int axis, bint down, Lengths lengths, Kernel kernel, Changes* changes
) noexcept nogil:
    """Relax each plane whose predecessor has changed, in one direction."""
    cdef Axes axes = axes_of(axis, down)
    cdef unsigned* unswept = changes.unswept
    cdef unsigned waiting = unswept[2 * axis + down]
    cdef unsigned changed[3]
    cdef Fallen fallen
    cdef int i, at
    changed[0] = changed[1] = changed[2] = 0
    for i in range(SIDE):
        at = SIDE - 1 - i if down else i
        if (waiting | changed[axis] << 1) >> (at + 2 if down else at) & 1:
            fallen = relax_plane(
                arrays, place_of(0, 0, 0) + at * stride_of(axis), axes, lengths, kernel
            )
            changed[axis] |= (fallen.outer != 0) << at
            changed[outer_of(axis)] |= fallen.outer
            changed[inner_of(axis)] |= fallen.inner
            changes.planes += 1
    for i in range(DIRECTIONS):
        unswept[i] |= changed[i // 2] << 1
        changes.ever[i // 2] |= changed[i // 2] << 1
    unswept[2 * axis + down] = 0


cdef inline Fallen relax_plane(
    Arrays arrays, Py_ssize_t first, Axes axes, Lengths lengths, Kernel kernel
) noexcept nogil:
    """`first` is the plane's first place."""
    cdef uint64_t rows[SIDE]  # for each lane, a bit for each row in which its cost has fallen
    cdef double best[SIDE]
    cdef double* costs
    cdef Fallen fallen = Fallen(0, 0)
    cdef Py_ssize_t i, j, row
    for i in range(SIDE):
        rows[i] = 0
    for j in range(SIDE):
        row = first + j * axes.outer
        costs = arrays.cost_so_far + row
        for i in range(SIDE):
            best[i] = best_offer(arrays, row + i * axes.inner, axes, lengths, kernel)
        for i in range(SIDE):
            rows[i] |= <uint64_t>1 << j if best[i] < costs[i * axes.inner] else 0
            costs[i * axes.inner] = smaller(best[i], costs[i * axes.inner])
    for i in range(SIDE):
        fallen.outer |= rows[i]
        fallen.inner |= (rows[i] != 0) << i
    return fallen


cdef inline double best_offer(
    Arrays arrays, Py_ssize_t at, Axes axes, Lengths lengths, Kernel kernel
) noexcept nogil:
    """The least cost of a voxel by a step from the plane before it."""
    cdef Py_ssize_t a = axes.outer, b = axes.inner
    cdef double best = offer(arrays, at, axes, 0, 0, lengths.straight, kernel)
    if kernel.count == 6:
        return with_step(arrays, at, best, lengths.straight, kernel)
    cdef double outer = smaller(
        offer(arrays, at, axes, -a, 0, lengths.outer, kernel),
        offer(arrays, at, axes, a, 0, lengths.outer, kernel),
    )
    cdef double inner = smaller(
        offer(arrays, at, axes, 0, -b, lengths.inner, kernel),
        offer(arrays, at, axes, 0, b, lengths.inner, kernel),
    )
    cdef double slanted = smaller(
        with_step(arrays, at, outer, lengths.outer, kernel),
        with_step(arrays, at, inner, lengths.inner, kernel),
    )
    cdef double both = smaller(
        smaller(
            offer(arrays, at, axes, -a, -b, lengths.both, kernel),
            offer(arrays, at, axes, a, -b, lengths.both, kernel),
        ),
        smaller(
            offer(arrays, at, axes, -a, b, lengths.both, kernel),
            offer(arrays, at, axes, a, b, lengths.both, kernel),
        ),
    )
    if kernel.count == 26:
        slanted = smaller(slanted, with_step(arrays, at, both, lengths.both, kernel))
    if kernel.has_corners:  # each of those boxes has the voxel straight behind
        slanted += arrays.walls[at - axes.forward]
    return smaller(with_step(arrays, at, best, lengths.straight, kernel), slanted)


# Where a step pays only for the voxel that it enters, all the steps of one length cost the same. So
# `offer` leaves the step out, and `with_step` adds it once, to the least of them.

cdef inline double offer(
    Arrays arrays,
    Py_ssize_t at,
    Axes axes,
    Py_ssize_t outer,
    Py_ssize_t inner,
    double length,
    Kernel kernel,
) noexcept nogil:
    """That of the predecessor that lies so far aside, along the two axes of the plane."""
    cdef Py_ssize_t back = at - axes.forward, start = back + outer + inner
    cdef double cost = arrays.cost_so_far[start]
    if kernel.pays_to_leave:
        cost += length * (arrays.leave[start] + arrays.enter[at])
    if kernel.has_corners and (outer or inner):
        cost += arrays.walls[at + outer + inner]
    if kernel.has_corners and outer and inner:
        cost += arrays.walls[at + outer] + arrays.walls[back + outer]
        cost += arrays.walls[at + inner] + arrays.walls[back + inner]
    return cost


cdef inline double with_step(
    Arrays arrays, Py_ssize_t at, double cost, double length, Kernel kernel
) noexcept nogil:
    return cost if kernel.pays_to_leave else cost + length * arrays.enter[at]
