"""Routes at any angle for a point, a disc or a square.

    body.py      the body's shape on the lattice, and the maps on which it is refused
    frame.py     between world points and the lattice
    roadmap.py   a grid of places at which the body fits, for the ordinary search to run on
    gaps.py      the ways through tight slanted gaps, which that grid would miss
    quarters.py  finer cells for that grid, where its nodes lie between cells of different costs
    lines.py     joins the ends to the roadmap, searches it, and pulls the result taut
    snapping.py  moves an end at which the body does not fit
    margin.py    moves a line away from the walls
    finding.py   reads the question, and calls the others

The geometry is in _core/geometry: free_space.pyx and string_pulling.pyx.
"""
