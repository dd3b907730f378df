"""The wavefront: the engine for uniform ground, wherever jumps cannot skip most of it.

When all open cells cost the same, a queue needs no order. A cell then takes a few nanoseconds,
with no heap and no branch that is hard to predict.

    wave.pxd        the inner loop: Dijkstra's algorithm, or A*, in rounds
    successors.pyx  the tables of the steps that are worth taking from a cell
    conditions.pxd  the maps and the queries that it can take
    field.pyx       spreads one wave until it has reached all that it can
    route.pyx       what the searches for a route share: slices, limits and the answer
    waves.pyx       a route by one wave that is aimed at the goal, or by one from each end
    links.pxd       takes those waves through links
    detours.pyx     a route with 4 moves, by a wave that takes 64 cells at a time
    tiles.pyx       the bit map that it reads

crowd/tables.pyx also fills its tables with a wave.
"""
