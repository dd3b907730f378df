# Copies a cube of voxels and its halo out of the map, into the arrays that cube_planes.pxd relaxes,
# and copies its new costs back.

from libc.math cimport INFINITY
from libc.string cimport memcpy

from ..base.bits cimport smaller
from ..map.lattice cimport Bounds, Point, extent_of
from ..map.layers cimport has_regular_layers
from ..map.map cimport Box, Map, has_passages
from ..map.step_cost cimport Charge, charge_of
from ..map.view cimport DEAD_END, View, cell_cost, is_marked, is_solid
from .costs cimport CostField
from .cube_planes cimport PLACES, SIDE, Kernel, place_of
from .store cimport CostStore


cdef struct CubeCopy:  # what `Arrays` point at
    double so_far[PLACES]
    double leave[PLACES]
    double enter[PLACES]
    double walls[PLACES]


cdef inline Kernel copy_in(CubeCopy* copy, CostStore store, Bounds cube) noexcept nogil:
    """Fill the arrays. Returns the simplest kernel that is right for them."""
    cdef View view = store.field.view
    cdef const Map* map = view.map
    cdef Point size = extent_of(map)
    cdef Bounds window = Bounds(
        max(cube.left - 1, 0), max(cube.top - 1, 0), min(cube.right + 1, size.x - 1),
        min(cube.bottom + 1, size.y - 1), max(cube.lowest - 1, 0),
        min(cube.highest + 1, size.z - 1),
    )
    cdef Py_ssize_t count = window.right - window.left + 1, y, z, row, place, cell
    cdef bint has_marks = view.overlay != NULL or has_passages(map)
    cdef Kernel kernel = Kernel(map.rules.count, False, False)
    if min(count, window.bottom - window.top + 1, window.highest - window.lowest + 1) < SIDE + 2:
        blank(copy)
    for z in range(window.lowest, window.highest + 1):
        row = z * map.rules.floor_pitch
        store.fill_box(Box(window.left, row + window.top, window.right, row + window.bottom))
        for y in range(window.top, window.bottom + 1):
            cell = (row + y) * map.width + window.left
            place = place_of(window.left - cube.left, y - cube.top, z - cube.lowest)
            copy_row(&copy.so_far[place], store.field.costs + cell, count)
            copy_row(&copy.enter[place], map.costs + cell, count)
            if has_marks:
                kernel.pays_to_leave |= apply_marks(copy, view, cell, place, count)
    return share_costs(copy, &store.field, kernel, has_marks)


cdef inline bint apply_marks(
    CubeCopy* copy, View view, Py_ssize_t cell, Py_ssize_t place, Py_ssize_t count
) noexcept nogil:
    """Give a row the costs that the query sees, and bar in `leave` the voxels that planes must not
    step from. Returns whether there are any."""
    cdef bint any_barred = False, is_barred
    cdef double cost
    cdef Py_ssize_t i
    for i in range(count):
        cost = INFINITY if is_solid(view, cell + i) else cell_cost(view, cell + i)
        copy.enter[place + i] = cost
        is_barred = is_marked(view, cell + i, DEAD_END)
        is_barred |= has_passages(view.map) and not has_regular_layers(view.map, cell + i)
        copy.leave[place + i] = INFINITY if is_barred else 0
        any_barred |= is_barred
    return any_barred


cdef inline Kernel share_costs(
    CubeCopy* copy, const CostField* field, Kernel kernel, bint has_bars
) noexcept nogil:
    """Turn the costs in `enter` into the terms that `step_cost` adds up, and mark the walls."""
    cdef const Map* map = field.view.map
    cdef Charge charge = charge_of(&map.rules, field.backward)
    cdef double* enter = copy.enter
    cdef double* leave = copy.leave
    cdef double* walls = copy.walls
    cdef double bar
    cdef Py_ssize_t i, first = place_of(-1, -1, -1), end = place_of(SIDE + 1, SIDE, SIDE)
    if map.rules.sides_needed and kernel.count > 6:
        for i in range(first, end):
            walls[i] = 0 if enter[i] < INFINITY else INFINITY
            kernel.has_corners |= enter[i] == INFINITY
    kernel.pays_to_leave |= charge.leave > 0 or kernel.count < 26
    for i in range(first, end if kernel.pays_to_leave else 0):  # a wall times 0 is NaN
        bar = leave[i] if has_bars else 0
        leave[i] = smaller(charge.leave * enter[i], INFINITY) + bar
        enter[i] = smaller(charge.enter * enter[i], INFINITY)
    return kernel


cdef inline void blank(CubeCopy* copy) noexcept nogil:
    """Make every place one that is off the map."""
    cdef Py_ssize_t x, y, z
    for x in range(PLACES):
        copy.so_far[x] = INFINITY
    for z in range(-1, SIDE + 1):
        for y in range(-1, SIDE + 1):
            for x in range(-1, SIDE + 1):
                copy.enter[place_of(x, y, z)] = INFINITY


cdef inline void copy_row(double* target, const double* row, Py_ssize_t count) noexcept nogil:
    if count == SIDE + 2:  # a constant, for which there is no call
        memcpy(target, row, (SIDE + 2) * sizeof(double))
    else:
        memcpy(target, row, count * sizeof(double))


cdef inline void copy_out(const CubeCopy* copy, CostStore store, Bounds cube) noexcept nogil:
    cdef const Map* map = store.field.view.map
    cdef Py_ssize_t gained = 0, x, y, z
    cdef const double* row
    cdef double* target
    for z in range(cube.highest - cube.lowest + 1):
        for y in range(cube.bottom - cube.top + 1):
            row = &copy.so_far[place_of(0, y, z)]
            target = store.field.costs + (cube.lowest + z) * map.per_floor
            target += (cube.top + y) * map.width + cube.left
            for x in range(cube.right - cube.left + 1):
                gained += (row[x] < INFINITY) - (target[x] < INFINITY)
                target[x] = row[x]
    store.reached += gained
