"""Holds the tables of one movement rule, which all the terrains that follow it share."""


cdef class MoveTables:
    """`rules` is a dict with the fields of `Rules`. `exact` and `rounded` have a length for each
    step, in one row or in a row for each of the map's.

    `moves` is the rule that the tables were made from. `in_cells` says that lengths are counted in
    cells and not measured on the ground.

    For a map with heights, `elevation` is an `Elevation` of _map/elevation.py, and `slope` is the
    `Formula`, the steepest grade allowed, and the least and the greatest factor of any step.

    In three dimensions, `volume` is the map's `Volume`, and a flyer's `flights` are the two tables
    of `FlightTables`.
    """

    def __cinit__(
        self,
        moves,
        rules,
        exact,
        rounded,
        facets,
        bint octile,
        bint in_cells,
        elevation,
        slope,
        volume=None,
        flights=None,
    ):
        self.moves, self.rules, self.in_cells, self.volume = moves, rules, in_cells, volume
        if self.rules.motion == FLYING:
            self.allowed, self.needless = flights
            self.flights.needless = &self.needless[0, 0, 0]
            self.flights.allowed = &self.allowed[0, 0, 0]
            self.flights.order_count = len(self.allowed)
        self.exact, self.rounded = exact, rounded
        self.spare_workers = []
        if self.rules.count != exact.shape[1] or rounded.shape != exact.shape:
            raise ValueError("each step needs a length")
        if len(facets) > MAX_STEPS + 1:
            raise ValueError("too many facets")

        cdef StepLengths* lengths = &self.lengths
        lengths.exact, lengths.rounded = &self.exact[0, 0], &self.rounded[0, 0]
        lengths.row_stride = self.rules.count if len(exact) > 1 else 0
        cdef double least = 1, most = 1
        if elevation is not None:
            self.elevation = elevation
            lengths.slope.formula, lengths.slope.max_grade, least, most = slope
            read_heights(self)
        lengths.shortest, lengths.longest = exact.min() * least, exact.max() * most
        lengths.facet_count = len(facets)
        for i, prices in enumerate(facets):
            for axis, price in enumerate(prices[:3]):
                lengths.facets[i][axis] = price * least

        # With no diagonal step, going one cell each way takes two straight ones.
        cdef double diagonal = lengths.rounded[UP_LEFT] if octile and self.rules.count == 8 else 2
        lengths.octile = octile
        lengths.along, lengths.across = min(diagonal, 1), min(max(diagonal - 1, 0), 1)

    @property
    def has_z(self):
        """Whether searches see a third dimension, and not floors that are laid out flat."""
        return self.rules.has_z


cdef int read_heights(MoveTables tables) except -1:
    heights, factors = tables.elevation.heights, tables.elevation.factors
    tables.heights = heights
    tables.lengths.slope.heights = &tables.heights[0, 0]
    if tables.lengths.slope.formula == TABULATED:
        if factors.shape != (tables.rules.count, *heights.shape):
            raise ValueError("each step from each cell needs a factor")
        tables.factors = factors
        tables.lengths.slope.factors = &tables.factors[0, 0, 0]
    return 0
