"""Moves many units at once without collisions: multi-agent pathfinding (MAPF).

Time goes in ticks, in each of which every unit takes one step or waits. A configuration gives
the cell of every unit at one tick. In the order in which to read them:

    graph.pxd          the weights of the steps that a unit may take
    bodies.pxd         units that are larger than a cell
    distances.pyx      how far each unit is from its goal, which is all that steers it
    tables.pyx           exactly, from a table of the whole map, perhaps with tolls on its jams
    guides.pyx           or roughly, from a route and the cells near the unit (window.pxd)
    claims.pxd         the rule of collisions
    pibt.pyx           PIBT: chooses the next configuration
    choices.pxd          the order in which a unit tries its steps
    swaps.pxd            how two units pass in a corridor
    making_way.pxd       how a unit gets clear of a large one

Whole plans:

    lacam.pyx          LaCAM: a complete search over configurations, which PIBT suggests
    lns.pyx            large neighbourhood search: improves a plan, a few units at a time
    sipp.pxd             the search for one unit's path among all the others
    reservations.pxd     when each cell is taken
    min_cost_flow.pyx  the best assignment of units to goals
    anonymous.pyx      a plan for units that may take any goal, from that flow

A live crowd:

    live.pyx           runs PIBT tick by tick
    members.pxd          what it knows of each unit
    priorities.pxd       what it tells PIBT before a tick
    reports.pxd          and what it learns from the moves
    flows.pyx          flow fields, round jams and after a moving target (flow.pxd)
    deadlocks.pyx      finds deadlocks, and plans for a few units
    edits.pyx          follows edits to the map
"""
