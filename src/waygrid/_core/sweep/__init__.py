"""Block sweeps: the engine for fields, and for routes over ground on which jumps do not pay.

Dijkstra's algorithm spends most of its time on its queue, and on branches that cannot be
predicted. Here the queue holds blocks of 16 x 16 cells. Within a block, whole rows are relaxed at
once with vector instructions, again and again until nothing changes. That does several times the
arithmetic, and takes a fraction of the time.

    rows.pxd      relaxes rows, and sweeps one block until it is stable
    slopes.pxd    works out a block's step lengths from its heights
    block.pyx     copies a block out of the map and back, and says which neighbours it improves
    store.pyx     the array of costs, filled a block at a time
    sweep.pyx     the queue of blocks, the goal, the limits and the threads
    tight.pxd     finds the steps that lie on cheapest paths, from the costs alone
    tree.pyx      reads parents and paths off the costs
    repair.pyx    mends the costs of a finished field after an edit
    short_range.pyx  finishes a field of a few dozen cells, for which blocks are too large
"""
