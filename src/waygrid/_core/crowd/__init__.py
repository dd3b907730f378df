"""Moves many units at once without collisions: multi-agent pathfinding (MAPF).

Time goes in ticks, in each of which every unit takes one step or waits. A configuration gives
the cell of every unit at one tick. In the order in which to read them:

    graph.pxd          the weights of the steps that a unit may take
    distances.pyx      how far each unit is from its goal, which is all that steers it
    tables.pyx           exactly, from a table of the whole map, perhaps with tolls on its jams
    guides.pyx           or roughly, from a route and the cells near the unit (window.pxd)
    pibt.pyx           PIBT: chooses the next configuration
    lacam.pyx          LaCAM: a complete search over configurations, which PIBT suggests
    lns.pyx            large neighbourhood search: improves a plan, a few units at a time
    sipp.pxd             the search for one unit's path among all the others
    reservations.pxd     when each cell is taken
    live.pyx           a crowd that runs PIBT tick by tick, on a map that changes
"""
