"""The connected components of a map, found as far as questions need them and kept up to date.

The map is divided into tiles of 16 x 16 cells. To *label* a tile is to divide its open cells into
*pieces*, each of which is connected within the tile (division.pxd). Two pieces with a step or a
link between them, in either direction, have an edge in a graph (piece_graph.pxd), which has the
same components as the map and far fewer nodes.

A tile is labelled only when a question leads there. Until then a *stub* stands for it, and an edge
to a stub is a *loose end*. Two cells in one component of the graph are connected. Two that are not
are apart once either component has no loose ends.

An edit only takes notes, and the next question works through them:

- A cell that was opened joins a neighbour's piece, and gets edges to the other neighbours.
- A new wall, a link or a block makes a labelled tile *stale*. It is labelled afresh, and then its
  old pieces are removed, which is when the graph finds out whether a component has split.

Questions write to the table, so they hold the GIL. Between tiles the table is whole, and there they
pause for Ctrl-C and for other threads.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..base.array cimport raise_out_of_memory
from ..base.bits cimport words_for
from ..base.memory cimport zeroed
from ..base.rank_set cimport BLOCK_WORDS, members_below
from .adjacency cimport Adjacency, Neighbors, find_adjacency, is_plain_everywhere, list_neighbors
from .cell_set cimport CellSet, usual_cell
from .division cimport PLACES, SIDE, TILE_CELLS, Division, Exit, divide, place_at
from .lattice cimport Nearby, nearby_cells, next_nearby
from .map cimport Box, Map, position
from .move_tables cimport WALKING
from .neighborhoods cimport require_neighborhoods
from .piece_graph cimport (
    PieceGraph,
    Side,
    add_cell,
    add_edge,
    add_piece,
    add_stub,
    begin_sides,
    component_of,
    copy_graph,
    expand_piece,
    is_stub,
    release_graph,
    remove_piece,
    remove_stub,
)
from .terrain cimport DerivedTable, Edit, old_cost
from .view cimport is_open, plain_view

cdef enum:
    MAX_OPENED = 64  # cells that can wait to join a piece; any more make their tiles stale
    FEW_TILES = 64  # so many may always be stale, however few are labelled
    WORK_PER_SLICE = 1 << 20  # in cells that were labelled
    WORK_FOR_AN_EDGE = 4  # that had to be listed

cdef enum Verdict:
    UNDECIDED
    APART
    CONNECTED


cdef struct Tile:
    uint32_t stub  # 0 unless an edge leads here, and it is not labelled
    uint8_t is_labelled
    uint8_t is_stale
    uint8_t any_one_way  # whether an edge of one of its cells may lack its reverse


@cython.final
cdef class Components(DerivedTable):
    cdef const Map* map  # its terrain's, which every caller holds
    cdef Adjacency adjacency
    cdef PieceGraph graph
    cdef uint32_t* piece_at  # by cell; 0 for a wall, or for a cell that is yet to get one
    cdef Tile* tiles
    cdef Py_ssize_t columns, tile_count, labelled_count, one_way_count  # all in tiles
    cdef bint is_inconsistent  # memory ran out in the middle of a change

    # What edits have left to do.
    cdef uint32_t* stale
    cdef uint32_t opened[MAX_OPENED]
    cdef Py_ssize_t stale_count, opened_count

    # Working memory.
    cdef Neighbors neighbors
    cdef Division division

    def __dealloc__(self):
        free(self.piece_at)
        free(self.neighbors.cells)
        free(self.division.exits)
        release_graph(&self.graph)

    cdef int set_up(self, const Map* map) except -1:
        cdef Py_ssize_t size = map.width * map.height, words = words_for(size)
        self.map, self.columns = map, (map.width + SIDE - 1) // SIDE
        self.tile_count = self.columns * ((map.height + SIDE - 1) // SIDE)
        self.piece_at = <uint32_t*>zeroed(size, sizeof(uint32_t))
        self.tiles = <Tile*>self.zeros(self.tile_count, sizeof(Tile))
        self.stale = <uint32_t*>self.empty(self.tile_count, sizeof(uint32_t))
        self.graph.firsts.words = <uint64_t*>self.zeros(words, sizeof(uint64_t))
        self.graph.firsts.block_counts = <uint32_t*>self.zeros(
            words // BLOCK_WORDS + 1, sizeof(uint32_t)
        )
        find_adjacency(&self.adjacency, map)
        return 0

    cdef DerivedTable copy_for(self, Map* map):
        cdef Components twin = Components()
        cdef Py_ssize_t tile = 0, start, count
        if self.is_inconsistent:
            return None
        twin.set_up(map)
        twin.filled_from(self)
        copy_graph(&twin.graph, &self.graph)
        twin.labelled_count, twin.one_way_count = self.labelled_count, self.one_way_count
        twin.stale_count, twin.opened_count = self.stale_count, self.opened_count
        twin.opened = self.opened
        while tile < self.tile_count:  # only the rows of tiles that are in use take memory
            if self.tiles[tile].is_labelled:
                start = self.box_of(tile).top * map.width
                count = (self.box_of(tile).bottom + 1) * map.width - start
                memcpy(twin.piece_at + start, self.piece_at + start, count * sizeof(uint32_t))
                tile += self.columns - tile % self.columns
            else:
                tile += 1
        return twin

    # Taking note of edits.

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        cdef Py_ssize_t x, y, cell
        cdef bint is_passage = edit.old_costs == NULL, is_opened
        for y in range(edit.area.top, edit.area.bottom + 1):
            for x in range(edit.area.left, edit.area.right + 1):
                cell = y * map.width + x
                is_opened = map.costs[cell] < INFINITY
                if not is_passage and is_opened == (old_cost(edit, x, y) < INFINITY):
                    continue
                if self.adjacency.radius > SIDE:  # so no edit is local
                    return False
                if is_passage:
                    self.mark_stale_round(cell, False)
                elif map.rules.motion == WALKING:  # a wall is ground too, so it also adds steps
                    self.mark_stale_round(cell, True)
                elif is_opened and self.opened_count < MAX_OPENED:
                    self.opened[self.opened_count] = cell
                    self.opened_count += 1
                else:
                    self.mark_stale_round(cell, is_opened)
            if self.stale_count > FEW_TILES + self.labelled_count // 2:
                return False  # to begin again is quicker
        return True

    cdef void mark_stale_round(self, Py_ssize_t cell, bint unlabelled_too) noexcept:
        """An edge from a labelled tile to another needs its loose end. A passage is announced at
        both ends, so the labelled one sees to that. An opened cell is not."""
        cdef Nearby nearby = self.cells_round(cell)
        cdef Tile* tile
        while (cell := next_nearby(self.map, &nearby)) >= 0:
            tile = &self.tiles[self.tile_of(cell)]
            if not tile.is_stale and (tile.is_labelled or unlabelled_too):
                tile.is_stale, self.stale[self.stale_count] = True, tile - self.tiles
                self.stale_count += 1

    cdef inline Nearby cells_round(self, Py_ssize_t cell) noexcept:
        return nearby_cells(self.map, cell, self.adjacency.radius, self.adjacency.z_radius)

    # Catching up with them.

    cdef int catch_up(self) except -1:
        while self.stale_count:
            self.stale_count -= 1
            self.relabel(self.stale[self.stale_count])
            self.pause_if_due()
        while self.opened_count:
            self.opened_count -= 1
            self.join_round(self.opened[self.opened_count])
            self.pause_if_due()
        return 0

    cdef int relabel(self, Py_ssize_t tile) except -1:
        """The new pieces come before the old ones go, or the tile would split its component for a
        moment, which could take a long search."""
        cdef uint32_t old[TILE_CELLS]
        cdef Box box = self.box_of(tile)
        cdef Py_ssize_t count = 0, cell, y
        cdef uint32_t piece
        for y in range(box.top, box.bottom + 1):
            for cell in range(y * self.map.width + box.left, y * self.map.width + box.right + 1):
                piece = self.piece_at[cell]
                if piece and self.graph.pieces[piece].first == cell:
                    old[count], count = piece, count + 1
        self.tiles[tile].is_stale = False
        self.label(tile)
        for piece in old[:count]:
            cell = self.graph.pieces[piece].first
            remove_piece(&self.graph, self.map, piece, self.piece_at[cell])
        return 0

    cdef int join_round(self, Py_ssize_t opened) except -1:
        """Add the edges that an opened cell has made legal, some of which may only pass it."""
        cdef Nearby nearby = self.cells_round(opened)
        cdef Py_ssize_t cell
        while (cell := next_nearby(self.map, &nearby)) >= 0:
            self.join(cell, self.tile_of(cell))
        return 0

    cdef int join(self, Py_ssize_t cell, Py_ssize_t tile) except -1:
        cdef uint32_t piece = self.piece_at[cell], neighbor
        if not can_enter(self.map, cell):
            return 0
        self.is_inconsistent = True
        list_neighbors(&self.neighbors, &self.adjacency, self.map, cell)
        self.note_listed_edges(tile)
        if self.tiles[tile].is_labelled:
            for neighbor in self.neighbors.cells[:self.neighbors.count]:
                if not piece and self.tile_of(neighbor) == tile:
                    piece = self.piece_at[neighbor]
            piece = self.piece_at[cell] = piece or add_piece(&self.graph, cell)
            add_cell(&self.graph, piece, cell)
        for neighbor in self.neighbors.cells[:self.neighbors.count]:
            if piece:
                self.connect(piece, neighbor)
            elif self.piece_at[neighbor]:  # which gets a loose end
                self.connect(self.piece_at[neighbor], cell)
        self.is_inconsistent = False
        return 0

    # Labelling.

    cdef int label(self, Py_ssize_t tile) except -1:
        """Give a tile new pieces, and their edges."""
        cdef Tile* state = &self.tiles[tile]
        cdef Division* division = &self.division
        cdef Exit edge
        self.is_inconsistent = True
        if state.stub:
            remove_stub(&self.graph, state.stub)
        self.labelled_count += not state.is_labelled
        self.one_way_count -= state.any_one_way
        state.stub, state.is_labelled, state.any_one_way = 0, True, False
        divide(division, &self.neighbors, &self.adjacency, self.map, self.box_of(tile))
        self.note_listed_edges(tile)
        self.add_pieces(division)
        for edge in division.exits[:division.exit_count]:
            self.connect(self.piece_at[edge.inside], edge.outside)
        self.graph.work += TILE_CELLS
        self.is_inconsistent = False
        return 0

    cdef int add_pieces(self, const Division* division) except -1:
        cdef uint32_t pieces[PLACES]
        cdef Box box = division.box
        cdef Py_ssize_t y, place, cell, start
        cdef uint32_t* piece_at = self.piece_at
        pieces[0] = 0  # which is where a wall points
        for y in range(box.top, box.bottom + 1):
            place, start = place_at(box, box.left, y), y * self.map.width
            for cell in range(start + box.left, start + box.right + 1):
                if division.earlier[place] == place:
                    pieces[place] = add_piece(&self.graph, cell)
                piece_at[cell] = pieces[place] = pieces[division.earlier[place]]
                place += 1
        return 0

    cdef void note_listed_edges(self, Py_ssize_t tile) noexcept:
        """Count the work of the latest calls of `list_neighbors`, which were for cells of this
        tile, and any one-way edge that they found."""
        self.graph.work += WORK_FOR_AN_EDGE * self.neighbors.listed
        if self.neighbors.any_one_way and not self.tiles[tile].any_one_way:
            self.tiles[tile].any_one_way = True
            self.one_way_count += 1
        self.neighbors.listed, self.neighbors.any_one_way = 0, False

    cdef inline int connect(self, uint32_t piece, Py_ssize_t cell) except -1:
        """Add the edge from a piece to an open cell's."""
        if self.piece_at[cell]:
            return add_edge(&self.graph, piece, self.piece_at[cell])
        cdef Tile* tile = &self.tiles[self.tile_of(cell)]
        if tile.is_labelled:  # so the cell has just been opened, and will add the edge in its turn
            return 0
        tile.stub = tile.stub or add_stub(&self.graph, cell)
        return add_edge(&self.graph, piece, tile.stub)

    cdef bint require_tile(self, Py_ssize_t tile) except -1:
        """Label a tile, unless that has been done. Returns whether it had not."""
        if self.tiles[tile].is_labelled:
            return False
        self.label(tile)
        self.pause_if_due()
        return True

    cdef int require_all_tiles(self) except -1:
        cdef Py_ssize_t tile = 0
        while self.labelled_count < self.tile_count:
            self.require_tile(tile)
            tile += 1
        return 0

    cdef int pause_if_due(self) except -1:
        """Other questions may be answered meanwhile. No edit is made, as the terrain is held."""
        if self.graph.work > WORK_PER_SLICE:
            self.graph.work = 0
            with nogil:
                pass
            PyErr_CheckSignals()
        return raise_out_of_memory() if self.is_inconsistent else 0

    # Answering.

    cdef Verdict verdict(self, Py_ssize_t a, Py_ssize_t b) noexcept:
        """What the graph says of two open cells, as it stands."""
        cdef const PieceGraph* graph = &self.graph
        cdef uint32_t first = self.piece_at[a], second = self.piece_at[b]
        if first and second and component_of(graph, first) == component_of(graph, second):
            return CONNECTED
        if first and not component_of(graph, first).loose_ends:
            return APART
        return APART if second and not component_of(graph, second).loose_ends else UNDECIDED

    cdef int known_apart(self, Py_ssize_t a, Py_ssize_t b) except -1:
        """A route that exists should not have to wait while the table catches up."""
        if self.is_inconsistent or self.verdict(a, b) != APART:
            return False
        self.catch_up()
        return self.verdict(a, b) == APART

    cdef int explore(self, Py_ssize_t a, Py_ssize_t b, Py_ssize_t limit) except -1:
        """Search from two open cells in turn, and label the tiles on the way, until there is a
        `Verdict` or `limit` tiles are labelled in all."""
        cdef PieceGraph* graph = &self.graph
        cdef Side sides[2]
        cdef int turn = 0
        if self.verdict(a, b) == UNDECIDED and self.labelled_count < limit:
            self.require_tile(self.tile_of(a))
            self.require_tile(self.tile_of(b))
        sides[0].mark = 1  # which `last_mark` never is
        while self.verdict(a, b) == UNDECIDED and self.labelled_count < limit:
            # The search begins again if another has run during a pause.
            if sides[0].mark != graph.last_mark or not sides[turn].waiting:
                begin_sides(graph, self.map, sides, self.piece_at[a], self.piece_at[b])
            if self.tile_count // 2 < self.labelled_count and self.tile_count <= limit:
                self.require_all_tiles()  # which is quicker in order, and at most doubles the work
            elif graph.pieces[sides[turn].waiting].loose_ends:
                for cell in self.stubs_beside(sides[turn].waiting):
                    if self.labelled_count < limit and self.verdict(a, b) == UNDECIDED:
                        self.require_tile(self.tile_of(cell))
            else:
                expand_piece(graph, self.map, &sides[turn])
                turn = 1 - turn
        return self.verdict(a, b)

    cdef list stubs_beside(self, uint32_t piece):
        """A cell of each tile that a piece has a loose end to."""
        cdef list cells = []
        cdef uint32_t arc = self.graph.pieces[piece].arcs
        while arc:
            if is_stub(&self.graph, self.graph.arcs[arc].to):
                cells.append(self.graph.pieces[self.graph.arcs[arc].to].first)
            arc = self.graph.arcs[arc].next
        return cells

    cdef object route_exists(self, int verdict):
        """None if it takes a search to tell."""
        if verdict == APART:
            return False
        return True if verdict == CONNECTED and not self.one_way_count else None

    cdef int32_t number_of(self, uint32_t piece) noexcept nogil:
        """The place of its component in reading order, from 1. All tiles must be labelled."""
        return members_below(&self.graph.firsts, component_of(&self.graph, piece).first) + 1

    # Tiles.

    cdef inline Py_ssize_t tile_of(self, Py_ssize_t cell) noexcept:
        cdef size_t x, y
        x, y = position(self.map, cell)
        return y // SIDE * self.columns + x // SIDE

    cdef inline Box box_of(self, Py_ssize_t tile) noexcept:
        cdef Py_ssize_t left = tile % self.columns * SIDE, top = tile // self.columns * SIDE
        cdef const Map* map = self.map
        return Box(left, top, min(left + SIDE, map.width) - 1, min(top + SIDE, map.height) - 1)


cdef inline bint can_enter(const Map* map, Py_ssize_t cell) noexcept:
    return is_open(plain_view(map), cell)


cdef Components components_of(Terrain terrain):
    """The terrain's table, with no edit left to catch up with."""
    cdef Components components = terrain.tables.get(Components)
    if components is None or components.is_inconsistent:
        components = Components()
        components.set_up(&terrain.map)
        terrain.tables[Components] = components
    if not is_plain_everywhere(&components.adjacency, &terrain.map):
        require_neighborhoods(terrain)
    components.catch_up()
    return components


cdef int known_apart(Terrain terrain, Py_ssize_t start, const Cells* goals) except -1:
    """Whether it is already known that no listed goal is connected to an open cell."""
    cdef Components components = terrain.tables.get(Components)
    cdef uint32_t goal
    if components is None:
        return False
    for goal in goals.sorted[:goals.count]:
        if can_enter(&terrain.map, goal) and not components.known_apart(start, goal):
            return False
    return True


cdef int cells_known_apart(Terrain terrain, Py_ssize_t a, Py_ssize_t b) except -1:
    """The same for two open cells."""
    cdef Components components = terrain.tables.get(Components)
    return False if components is None else components.known_apart(a, b)


def usual_route_exists(Terrain terrain not None, start, goal):
    """Whether there is a route between two cells that are written in the usual way, as `read_cell`
    says. None if they are not, or if one-way steps leave it in doubt."""
    cdef Py_ssize_t a = usual_cell(&terrain.map, start), b = usual_cell(&terrain.map, goal)
    if a < 0 or b < 0:
        return None
    if not can_enter(&terrain.map, a) or not can_enter(&terrain.map, b):
        return False
    cdef Components components = components_of(terrain)
    return components.route_exists(components.explore(a, b, PY_SSIZE_T_MAX))


def route_exists(
    Terrain terrain not None, Py_ssize_t start, CellSet goals not None, Py_ssize_t budget
):
    """Whether there is a route to any of the listed goals. None if one-way steps leave it in doubt,
    or if it would take labels for more than about `budget` cells that have none yet."""
    terrain.check(start)
    goals.check_fits(terrain)
    if not can_enter(&terrain.map, start):
        return False
    cdef Components components = components_of(terrain)
    cdef Py_ssize_t limit = components.labelled_count + budget // TILE_CELLS
    cdef int verdict = APART, found
    cdef uint32_t goal
    for goal in goals.cells.sorted[:goals.cells.count]:
        if can_enter(&terrain.map, goal) and verdict != CONNECTED:
            found = components.explore(start, goal, limit)
            verdict = verdict if found == APART else found
    return components.route_exists(verdict)


def label_of(Terrain terrain not None, Py_ssize_t cell):
    """A cell's label in `label_all`."""
    terrain.check(cell)
    if not can_enter(&terrain.map, cell):
        return 0
    cdef Components components = components_of(terrain)
    components.require_all_tiles()
    return components.number_of(components.piece_at[cell])


def label_all(Terrain terrain not None, int32_t[::1] labels not None):
    """Fill `labels` with each cell's component, from 1 up in reading order, and 0 for a wall."""
    if len(labels) != terrain.size:
        raise ValueError("each cell needs a label")
    cdef Components components = components_of(terrain)
    components.require_all_tiles()
    cdef int32_t* numbers = <int32_t*>zeroed(components.graph.piece_pool.last + 1, sizeof(int32_t))
    cdef Py_ssize_t cell
    cdef uint32_t piece
    with nogil:  # with all tiles labelled, no question changes the table
        for cell in range(terrain.size):
            piece = components.piece_at[cell]
            if (numbers[piece] == 0) & (piece != 0):
                numbers[piece] = components.number_of(piece)
            labels[cell] = numbers[piece]
    free(numbers)


def labelled_tiles(Terrain terrain not None):
    """How many tiles the terrain has labels for."""
    cdef Components components = terrain.tables.get(Components)
    return 0 if components is None else components.labelled_count


def drop_labels(Terrain terrain not None):
    terrain.tables[Components] = None
