"""Each cell's cost from or to a few far-flung cells, which gives A* a much better heuristic.

If the goal is 900 from a landmark and a cell is 200 from it, then by the triangle inequality at
least 700 are left from that cell. This is ALT (Goldberg and Harrelson, "Computing the Shortest
Path: A* Search Meets Graph Theory", 2005). The bound stays admissible when cells get dearer, so
the table holds until one gets cheaper than it was when the table was made.
"""

from libc.math cimport INFINITY

from ..base.bits cimport smaller
from ..map.map cimport Map
from ..map.terrain cimport Edit, Terrain


cdef class Landmarks(DerivedTable):
    """`distances` has a row for each cell, in `unit`s, rounded down and capped at MAX_DISTANCE.
    `exact` says that none needed rounding. `floors` are the costs that they were made for.

    The first half of a row are costs from landmarks, and the second half costs to them. On a
    `symmetric` map each is both.
    """

    def __cinit__(self, distances, floors, double unit, bint exact, bint symmetric):
        self.distances, self.floors, self.unit, self.slack = distances, floors, unit, not exact
        if distances.shape != (len(floors), DISTANCES_PER_CELL):
            raise ValueError("each cell needs a row of distances")
        self.outward_end = DISTANCES_PER_CELL if symmetric else DISTANCES_PER_CELL // 2
        self.inward_start = 0 if symmetric else DISTANCES_PER_CELL // 2

    def attach_to(self, Terrain terrain not None):
        """Let the terrain for which the table was made use it. No answer's cost changes."""
        if self.floors.shape[0] != terrain.size:
            raise ValueError("the landmarks belong to another terrain")
        terrain.tables[Landmarks] = self

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        cdef Py_ssize_t x, y
        for y in range(edit.area.top, edit.area.bottom + 1):
            for x in range(edit.area.left, edit.area.right + 1):
                if map.costs[y * map.width + x] < self.floors[y * map.width + x]:
                    return False
        return not edit.opens_passage

    cdef DerivedTable copy_for(self, Map* map):
        return self  # it never changes


def round_distances(
    const double[::1] costs not None, double unit, uint16_t[:, :] rows not None, uint16_t[::1] least
):
    """Write a field's costs into the rows of an array, one after another, in whole units. Lower
    `least` to them, or to 0 where the field does not reach. Returns whether none had to be rounded.
    """
    cdef Py_ssize_t size = costs.shape[0], width = rows.shape[1], first, count, row, i
    cdef bint exact = True, lowers = least is not None, fits
    cdef uint16_t* rounded
    cdef uint16_t lower
    cdef double units
    fits = rows.strides[1] == sizeof(uint16_t) and len(rows) * width >= size
    if not fits or (lowers and len(least) != size) or not unit > 0:
        raise ValueError("the arrays do not fit the field")
    with nogil:  # the inner loops are written so that compilers turn them into vector instructions
        for row in range(rows.shape[0]):
            first, rounded = row * width, &rows[row, 0]
            count = min(width, size - first)
            for i in range(count):
                units = smaller(costs[first + i] / unit, MAX_DISTANCE)
                rounded[i] = <int>units
                exact &= <int>units == units
            for i in range(count if lowers else 0):
                lower = min(least[first + i], rounded[i])
                least[first + i] = lower * (costs[first + i] < INFINITY)
    return exact
