# The floors of a map: the rectangles into which whole rows and columns of wall cut it, as they do
# when a building's floors are laid out side by side. Only a link leads from one floor to another.
#
# Connected components would say more, but one new wall can change them all. Floors follow from a
# count of the open cells in each line, which an edit changes in no time.

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.stdlib cimport llabs

from ..base.owner cimport Owner
from ..map.lattice cimport Point, moved
from ..map.map cimport Map
from ..map.move_tables cimport Rules
from ..map.terrain cimport Edit, old_cost


cdef struct Bands:  # the columns of a map, or its rows, in groups that no step leads out of
    Py_ssize_t line_count
    uint32_t* open_cells  # in each line
    uint32_t* band  # of each line. They are numbered in order
    Py_ssize_t count
    bint stale  # whether the last two are out of date


cdef struct Floors:
    Bands columns
    Bands rows
    int count
    int per_column  # what the next band of columns adds to a floor's number
    int per_row


cdef inline int floor_at(const Floors* floors, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return floors.rows.band[y] * floors.per_row + floors.columns.band[x] * floors.per_column


cdef inline int allocate_floors(Floors* floors, Owner owner, const Map* map) except -1:
    allocate_bands(&floors.columns, owner, map.width)
    return allocate_bands(&floors.rows, owner, map.height)


cdef inline void count_open_cells(Floors* floors, const Map* map) noexcept:
    cdef uint32_t* in_column = floors.columns.open_cells
    cdef const double* row
    cdef uint32_t in_row
    cdef Py_ssize_t x, y
    for y in range(map.height):
        row, in_row = map.costs + y * map.width, 0
        for x in range(map.width):
            in_column[x] += row[x] < INFINITY
            in_row += row[x] < INFINITY
        floors.rows.open_cells[y] = in_row


cdef inline bint recount(Floors* floors, const Map* map, const Edit* edit) noexcept:
    """Follow an edit of cells. Returns whether the floors have to be found again."""
    cdef Py_ssize_t x, y
    cdef int gain
    for y in range(edit.area.top, edit.area.bottom + 1):
        for x in range(edit.area.left, edit.area.right + 1):
            gain = (map.costs[y * map.width + x] < INFINITY) - (old_cost(edit, x, y) < INFINITY)
            if gain:
                add_open_cells(&floors.columns, x, gain)
                add_open_cells(&floors.rows, y, gain)
    return floors.columns.stale or floors.rows.stale


cdef inline void find_floors(Floors* floors, const Map* map) noexcept:
    cdef Point thickness = thickness_of_a_divide(&map.rules)
    if floors.columns.stale:
        find_bands(&floors.columns, thickness.x, map.rules.wrap_x)
    if floors.rows.stale:
        find_bands(&floors.rows, thickness.y, map.rules.wrap_y)
    floors.count = floors.columns.count * floors.rows.count
    floors.per_column, floors.per_row = 1, floors.columns.count


cdef inline void merge_floors(Floors* floors) noexcept:
    """Take the map as one floor, until the next `find_floors`."""
    floors.count, floors.per_column, floors.per_row = 1, 0, 0


# The parts of the above.

cdef inline int allocate_bands(Bands* bands, Owner owner, Py_ssize_t line_count) except -1:
    bands.line_count, bands.stale = line_count, True
    bands.open_cells = <uint32_t*>owner.zeros(line_count, sizeof(uint32_t))
    bands.band = <uint32_t*>owner.zeros(line_count, sizeof(uint32_t))
    return 0


cdef inline void add_open_cells(Bands* bands, Py_ssize_t line, int gain) noexcept:
    bands.stale |= bands.open_cells[line] == 0
    bands.open_cells[line] += gain
    bands.stale |= bands.open_cells[line] == 0


cdef inline Point thickness_of_a_divide(const Rules* rules) noexcept:
    """How many columns of wall it takes to stop every step, and how many rows."""
    cdef Point thickness = Point(1, 1, 0), step
    cdef int d
    if rules.leaps or rules.double_x or rules.double_y:  # others enter each line that they cross
        for d in range(rules.count):
            step = moved(rules, Point(0, 0, 0), rules.dx[d], rules.dy[d])
            thickness.x = max(thickness.x, (llabs(step.x) + rules.double_x) >> rules.double_x)
            thickness.y = max(thickness.y, (llabs(step.y) + rules.double_y) >> rules.double_y)
    return thickness


cdef inline void find_bands(Bands* bands, Py_ssize_t thickness, bint wraps) noexcept:
    """Where steps can cross a wrapped edge, all the lines are left as one band."""
    cdef Py_ssize_t first = 0, last = bands.line_count - 1, walls = 0, line
    while first < last and not bands.open_cells[first]:
        first += 1
    while first < last and not bands.open_cells[last]:
        last -= 1
    cdef bint may_divide = not wraps or first + (bands.line_count - 1 - last) >= thickness
    bands.count, bands.stale = 1, False
    for line in range(bands.line_count):
        if bands.open_cells[line]:
            bands.count += may_divide and line > first and walls >= thickness
            walls = 0
        else:
            walls += 1
        bands.band[line] = bands.count - 1
