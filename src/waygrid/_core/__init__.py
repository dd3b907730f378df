"""The compiled inner loops. They know arrays and indices, and nothing above them.

A cell is its index, `y * width + x`. Each folder uses only those below it:

    call/        the way from `Grid.route` or a batch to an engine, without Python in between
    wavefront/   queues with no order, the faster way over uniform ground where jumps do not pay
    hierarchy/   a contraction hierarchy on the subgoal graph, which `prepare` builds
    sweep/       block sweeps, the faster way to a field or to a long route over weighted ground
    crowd/       many units at once, with no collisions
    vehicle/     hybrid A*, for arcs and straight lines that a body can drive
    tour/        local search for a good order of many stops
    rounds/      the search loop's labels and heuristic where movement points come back each round
    search/      the search loop, and all that sets it up and reads out its answer
    expand/      the ways to find a node's successors: neighbours, general edges and jumps
    relax/       what a search knows of each node, and how a new way to a node changes that
    graph/       plain Dijkstra, breadth-first search, and the floods that are built on it
    frontier/    the nodes that wait to be expanded: heap, buckets, and the choice between them
    heuristic/   lower bounds on the cost that is left
    geometry/    sight, swept bodies, smoothing and the distance transform
    map/         the costs, what a legal step is and costs, the derived tables, and edits
    base/        bit operations, memory, and when one engine hands over to the next

Start reading at search/loop.pyx. A `.pyx` file is a module, and its `.pyi` file is what Python
sees of it. A `.pxd` file with no `.pyx` is inline code, compiled into whichever module uses it.
"""
