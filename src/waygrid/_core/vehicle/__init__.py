"""Routes for a vehicle with a turning radius: arcs and straight lines, forwards and in reverse.

    segments.pxd    a pose, and an arc or a straight line from it
    curves.pxd      the Reeds-Shepp and Dubins curves between two poses on open ground
    wall_edges.pxd  the sides of the walls, as line segments
    collision.pxd   whether a body meets one of those, at a pose or anywhere along a segment
    pricing.pxd     what the ground under a segment costs
    vehicle.pyx     those four together, for one vehicle on one map
    bins.pxd        the closed set of the search
    guide.pxd       a field, read as a heuristic
    hybrid.pyx      hybrid A*, which finds a path
    shortening.pyx  makes that path cheaper

All of it is on a plane whose axes are the map's, and whose unit is a cell's shorter side.
"""
