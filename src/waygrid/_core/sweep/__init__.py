"""Block sweeps: the engine for fields, and for routes over ground on which jumps do not pay.

Dijkstra's algorithm spends most of its time on its queue, and on branches that cannot be
predicted. Here the queue holds blocks of 16 x 16 cells. Within a block, whole rows are relaxed at
once with vector instructions, again and again until nothing changes. That does several times the
arithmetic, and takes a fraction of the time.

    rows.pxd      relaxes rows, and sweeps one block until it is stable
    steps.pxd     traces each of the rule's steps once: the cells it crosses, the corners it passes
    lengths.pxd   gives a block the length of each step, or infinity where it is not legal
    slopes.pxd    works out those lengths from its heights
    prices.pxd    turns them into prices, for a table of steps such as that of 16 moves
    block.pyx     copies a block out of the map and back
    offers.pxd    says which of its neighbours a block improves
    passage_cells.pxd  deals with links, blocks and wrapped edges
    store.pyx     the array of costs, filled a block at a time
    sweep.pyx     the queue of blocks, the goal, the limits and the threads
    cubes.pyx     the same method for a flyer, on cubes of voxels
    cube_copy.pxd    copies a cube out of the map, and back
    cube_planes.pxd  relaxes the planes of a cube
    tight.pxd     finds the steps that lie on cheapest paths, from the costs alone
    tree.pyx      reads parents and paths off the costs
    repair.pyx    mends the costs of a finished field after an edit
    short_range.pyx  finishes a field of a few dozen cells, for which blocks are too large
    plain_field.pyx  takes over a winding field whose starting costs are negative
"""
