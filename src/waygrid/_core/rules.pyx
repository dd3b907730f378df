"""Holds the tables of one movement rule, for all the terrains that follow it."""


cdef class Rulebook:
    def __cinit__(self, rules, lengths, tidy, facets, bint octile):
        self.rules = rules
        self.lengths, self.tidy = lengths, tidy
        if self.rules.count != lengths.shape[1] or tidy.shape != lengths.shape:
            raise ValueError("each step needs a length")
        if len(facets) > MAX_STEPS + 1:
            raise ValueError("too many facets")

        cdef Ruler* ruler = &self.ruler
        ruler.lengths, ruler.tidy = &self.lengths[0, 0], &self.tidy[0, 0]
        ruler.stride = self.rules.count if len(lengths) > 1 else 0
        ruler.shortest, ruler.longest = lengths.min(), lengths.max()
        ruler.facet_count = len(facets)
        for i, (per_x, per_y) in enumerate(facets):
            ruler.facets[i][0], ruler.facets[i][1] = per_x, per_y

        ruler.octile = octile
        cdef double diagonal = ruler.tidy[STRAIGHT] if octile and self.rules.count == 8 else 2
        ruler.along, ruler.across = min(diagonal, 1), min(max(diagonal - 1, 0), 1)
