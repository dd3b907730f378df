"""Each cell's cost from or to a few far-flung cells, which gives A* a much better estimate.

If the goal is 900 from a landmark and a cell is 200 from it, at least 700 are left from that
cell (Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory",
2005). That stays true when cells get dearer, so the table holds until one gets cheaper than
it was when the table was made.
"""

READING_COUNT = READINGS


cdef class Landmarks:
    """`readings` has a row for each cell, in `unit`s, rounded down and held to 16 bits.
    `exact` says that none needed rounding. `floors` are the costs that they were made for.

    The first half are costs from landmarks, and the second costs to them. On a `symmetric`
    map each is both.
    """

    def __cinit__(self, readings, floors, double unit, bint exact, bint symmetric):
        self.readings, self.floors, self.unit, self.slack = readings, floors, unit, not exact
        if self.readings.shape[0] != self.floors.shape[0] or self.readings.shape[1] != READINGS:
            raise ValueError("each cell needs a row of readings")
        self.outward_end = READINGS if symmetric else READINGS // 2
        self.inward_start = 0 if symmetric else READINGS // 2
