"""A contraction hierarchy on the subgoal graph: what `prepare` builds on a uniform map.

A cheapest route bends only at the corners of walls, so the map shrinks to a graph of those. Its
nodes are then put in order of importance, and given shortcuts, so that a search from each end need
only go upwards. docs/hierarchy.md explains it with a picture. Read the files in this order:

    subgoals.pyx     finds the corners, and those that a cell is joined to
    trails.pxd       the steps that an edge stands for
    hierarchy.pyx    the finished hierarchy, and the edits that it survives
    contraction.pyx  builds it
    climb.pyx        answers a query with it
"""
