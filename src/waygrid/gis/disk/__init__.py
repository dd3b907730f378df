"""Fields over rasters that do not fit in memory, worked out a tile at a time.

It is Dijkstra's algorithm on tiles. A tile, with a halo of its neighbours' cells, is an ordinary
grid, and a visit to it is an ordinary field from the cells whose costs have fallen since the last
one. A tile is queued again whenever a neighbour lowers one of its cells. So the method is label
correcting, and gives the costs of one field over the whole raster in whatever order the tiles run.

    budget.py     turns a limit on memory into the sizes of tiles and strips
    source.py     the raster, as `wg.load` would have it, and the question that is asked of it
    ground.py     reads the costs, or the friction and heights, of any window of it
    scratch.py    keeps an array in a temporary file
    tiles.py      cuts the map into tiles, and makes the grid of one
    solving.py    the queue of tiles, whose visits run here or on a dask cluster
    output.py     writes the result, and reads windows of it
    tracing.py    follows a route through the result
    field.py      `field_on_disk` and `DiskField`, which put these together
"""

from .field import DiskField, field_on_disk

__all__ = ["DiskField", "field_on_disk"]
