"""Routes and fields with the fewest rounds, where movement points come back each round.

Read points.pxd for the rules, and then rounds.pyx, which plugs them into the search loop.
heuristic.pxd chooses among the bounds of bounds.pxd, and open_ground.pxd breaks their ties.
"""
