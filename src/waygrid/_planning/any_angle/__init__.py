"""Routes at any angle for a point, a disc or a square.

    finding.py     reads the question, and calls the others
    frame.py       between world points and the lattice
    body.py        the body's shape on the lattice, and the maps on which it is refused
    marked_map.py  a copy of the map, with the cells that a query avoids or penalizes written in
    snapping.py    moves an end at which the body does not fit
    planner.py     keeps the roadmaps, searches one, and pulls the result taut
    roadmap.py     a grid of places at which the body fits, for the ordinary search to run on
    gaps.py        the ways through tight slanted gaps, which that grid would miss
    quarters.py    finer cells for that grid, where its nodes lie between cells of different costs
    margin.py      moves a line away from the walls

The geometry is in _core/geometry: plane.pyx, free_space.pyx and string_pulling.pyx.
"""
