# The outline of a map's walls: each side that parts an open cell from a wall, from the outside of
# the map, or from a cell that a block cuts off. Sides in a row are joined into one.
#
# It is traced a tile at a time, when a body first comes near, so a short trip reads little of a
# large map.

from libc.math cimport INFINITY
from libc.stdlib cimport free

from ..base.array cimport reserve
from ..base.owner cimport Owner
from ..geometry.plane cimport Vector
from ..map.map cimport Map
from ..map.passages cimport find

cdef enum:
    TILE = 16  # cells along a side


cdef struct Edge:
    Vector a
    Vector b


cdef struct Tile:
    bint is_traced
    int count
    Py_ssize_t first  # of its edges


cdef struct WallEdges:
    const Map* map
    Vector cell_size
    Tile* tiles
    Py_ssize_t columns  # of tiles. A tile has the sides above and to the left of its cells
    Py_ssize_t rows
    Edge* edges  # a growable array
    Py_ssize_t count
    Py_ssize_t capacity


cdef inline int set_up_edges(
    WallEdges* walls, Owner owner, const Map* map, Vector cell_size
) except -1:
    walls.map, walls.cell_size = map, cell_size
    walls.columns, walls.rows = map.width // TILE + 1, map.height // TILE + 1
    walls.tiles = <Tile*>owner.zeros(walls.columns * walls.rows, sizeof(Tile))
    return 0


cdef inline void release_edges(WallEdges* walls) noexcept nogil:
    free(walls.edges)


cdef inline const Tile* tile_at(
    WallEdges* walls, Py_ssize_t column, Py_ssize_t row
) except NULL nogil:
    """This may move `walls.edges`."""
    cdef Tile* tile = &walls.tiles[row * walls.columns + column]
    cdef Py_ssize_t left = column * TILE, top = row * TILE, i
    if not tile.is_traced:
        tile.first = walls.count
        for i in range(TILE):
            trace_line(walls, left, top + i, 1, 0)
            trace_line(walls, left + i, top, 0, 1)
        tile.is_traced, tile.count = True, walls.count - tile.first
    return tile


cdef inline int trace_line(
    WallEdges* walls, Py_ssize_t x, Py_ssize_t y, int dx, int dy
) except -1 nogil:
    """Add the edges on one line across a tile, from the top left corner of cell (x, y)."""
    cdef Vector size = walls.cell_size
    cdef bint is_edge, was_edge = False
    cdef int _cell
    for _cell in range(TILE):
        is_edge = are_parted(walls.map, x, y, x - dy, y - dx)
        if is_edge and not was_edge:
            reserve(&walls.edges, &walls.capacity, walls.count + 1, sizeof(Edge))
            walls.edges[walls.count].a = Vector(x * size.x, y * size.y)
            walls.count += 1
        x, y, was_edge = x + dx, y + dy, is_edge
        if is_edge:
            walls.edges[walls.count - 1].b = Vector(x * size.x, y * size.y)
    return 0


cdef inline bint are_parted(
    const Map* map, Py_ssize_t x, Py_ssize_t y, Py_ssize_t u, Py_ssize_t v
) noexcept nogil:
    cdef bint first_is_open = is_open_at(map, x, y)
    if first_is_open != is_open_at(map, u, v):
        return True
    return first_is_open and find(&map.blocks, y * map.width + x, v * map.width + u) != 0


cdef inline bint is_open_at(const Map* map, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    if not (0 <= x < map.width and 0 <= y < map.height):
        return False
    return map.costs[y * map.width + x] < INFINITY
