# A graph that knows its connected components while nodes come and go. components.pyx says what
# its nodes, the pieces and the stubs, stand for.
#
# An edge between two components moves the pieces of the smaller into the larger. When a piece is
# removed, two searches set out from its neighbours, and take turns until they meet or one runs
# out. So a split takes time for its smaller side alone (Even and Shiloach, "An On-Line
# Edge-Deletion Problem", 1981).
#
# Pieces, arcs and components are each named by their place in an array, where 0 stands for "none".

from libc.stdint cimport UINT32_MAX, uint32_t, uint64_t
from libc.stdlib cimport free, llabs

from ..base.array cimport reserve
from ..base.pool cimport Pool, copy_pool, give_up_place, next_place, take_place
from ..base.rank_set cimport RankSet, toggle
from .map cimport Map, position


cdef struct Piece:
    uint32_t first  # of its cells, in reading order
    uint32_t component  # 0 for a stub
    uint32_t next  # the pieces of a component form a ring
    uint32_t previous
    uint32_t arcs  # the first of its list
    uint32_t loose_ends  # how many of those lead to stubs
    uint32_t next_reached  # see `Side`
    uint64_t reached_by  # the mark of the last search that came here


cdef struct Arc:  # one direction of an edge. The other is at the index `arc ^ 1`.
    uint32_t to
    uint32_t next
    uint32_t previous


cdef struct Component:
    uint32_t first  # of its cells
    uint32_t member  # any of its pieces
    uint32_t size  # in pieces
    uint32_t loose_ends


cdef struct PieceGraph:
    Piece* pieces
    Arc* arcs
    Component* components
    Pool piece_pool
    Pool edge_pool  # its places are pairs of arcs
    Pool component_pool
    RankSet firsts  # the first cell of each component
    uint64_t last_mark
    Py_ssize_t work  # in arcs that searches have read


cdef struct Side:  # one of two searches that head for each other
    # The pieces that it has reached form a list, from `origin` to `last`. Those from `waiting` on
    # are still to be expanded.
    uint32_t origin
    uint32_t waiting
    uint32_t last
    uint64_t mark  # the two sides' marks differ only in the lowest bit
    Py_ssize_t target_x
    Py_ssize_t target_y


cdef inline uint32_t add_piece(PieceGraph* graph, Py_ssize_t first) except 0:
    cdef uint32_t piece = add_stub(graph, first)
    # With a place for each piece, no split can run out of memory.
    reserve(&graph.components, &graph.component_pool.capacity, piece + 2, sizeof(Component))
    enter(graph, piece, new_component(graph, first))
    return piece


cdef inline uint32_t add_stub(PieceGraph* graph, Py_ssize_t cell) except 0:
    cdef uint32_t stub = take_place(&graph.piece_pool, &graph.pieces, sizeof(Piece))
    graph.pieces[stub] = Piece(cell, 0, 0, 0, 0, 0, 0, 0)
    return stub


cdef inline void add_cell(PieceGraph* graph, uint32_t piece, Py_ssize_t cell) noexcept:
    graph.pieces[piece].first = min(graph.pieces[piece].first, cell)
    if cell < component_of(graph, piece).first:
        set_first(graph, component_of(graph, piece), cell)


cdef inline int add_edge(PieceGraph* graph, uint32_t piece, uint32_t other) except -1:
    """The other may be a stub. To repeat an edge does no harm, and most repeats come in a row."""
    if piece == other or latest_neighbor(graph, other) == piece:
        return 0
    cdef uint32_t arc = 2 * take_place(&graph.edge_pool, &graph.arcs, 2 * sizeof(Arc))
    attach(graph, arc, piece, other)
    attach(graph, arc ^ 1, other, piece)
    if is_stub(graph, other):
        count_loose_end(graph, piece, 1)
    else:
        merge(graph, graph.pieces[piece].component, graph.pieces[other].component)
    return 0


cdef inline void remove_stub(PieceGraph* graph, uint32_t stub) noexcept:
    while graph.pieces[stub].arcs:
        count_loose_end(graph, latest_neighbor(graph, stub), -1)
        remove_edge(graph, graph.pieces[stub].arcs)
    give_up_place(&graph.piece_pool, &graph.pieces[stub], stub)


cdef inline void remove_piece(
    PieceGraph* graph, const Map* map, uint32_t piece, uint32_t replacement
) noexcept:
    """The `replacement` is the piece that has taken over its first cell, or 0."""
    cdef uint32_t component = graph.pieces[piece].component, kept = 0, arc, neighbor
    leave(graph, piece)
    arc = graph.pieces[piece].arcs
    while arc:
        detach(graph, arc ^ 1)
        arc = graph.arcs[arc].next

    # `kept` is connected to each earlier neighbour that is still in the component.
    while graph.pieces[piece].arcs:
        arc = graph.pieces[piece].arcs
        neighbor = graph.arcs[arc].to
        detach(graph, arc)
        give_up_place(&graph.edge_pool, &graph.arcs[arc & ~1u], arc // 2)
        if graph.pieces[neighbor].component == component and neighbor != kept:
            kept = split_if_apart(graph, map, kept, neighbor) if kept else neighbor
    if not kept:
        remove_component(graph, component)
    elif graph.components[component].first == graph.pieces[piece].first:
        if not replacement or graph.pieces[replacement].component != component:
            find_first(graph, component)
    give_up_place(&graph.piece_pool, &graph.pieces[piece], piece)


cdef inline bint is_stub(const PieceGraph* graph, uint32_t piece) noexcept:
    return graph.pieces[piece].component == 0


cdef inline Component* component_of(const PieceGraph* graph, uint32_t piece) noexcept nogil:
    return &graph.components[graph.pieces[piece].component]


cdef inline int copy_graph(PieceGraph* empty, const PieceGraph* graph) except -1:
    """All but `firsts`, whose arrays the graph does not own."""
    empty.pieces = <Piece*>copy_pool(
        &empty.piece_pool, &graph.piece_pool, graph.pieces, sizeof(Piece)
    )
    empty.arcs = <Arc*>copy_pool(&empty.edge_pool, &graph.edge_pool, graph.arcs, 2 * sizeof(Arc))
    empty.components = <Component*>copy_pool(
        &empty.component_pool, &graph.component_pool, graph.components, sizeof(Component)
    )
    empty.last_mark = graph.last_mark
    return 0


cdef inline void release_graph(PieceGraph* graph) noexcept:
    free(graph.pieces)
    free(graph.arcs)
    free(graph.components)


# Searching from both ends.

cdef inline void begin_sides(
    PieceGraph* graph, const Map* map, Side* sides, uint32_t a, uint32_t b
) noexcept:
    """The two must differ. This spoils any earlier search, as `last_mark` shows."""
    cdef Py_ssize_t x, y, i
    graph.last_mark += 2
    for i in range(2):
        x, y = position(map, graph.pieces[b].first)
        sides[i] = Side(a, a, a, graph.last_mark + i, x, y)
        graph.pieces[a].reached_by, graph.pieces[a].next_reached = sides[i].mark, 0
        a, b = b, a


cdef inline bint expand_piece(PieceGraph* graph, const Map* map, Side* side) noexcept:
    """Expand the next piece that waits, and return whether the two sides have met. A neighbour that
    is nearer to the target goes to the front of the queue, so open ground is crossed in a line."""
    cdef Piece* pieces = graph.pieces
    cdef uint32_t piece = side.waiting, arc = pieces[piece].arcs, neighbor, before
    cdef Py_ssize_t distance = distance_left(map, side, &pieces[piece])
    while arc:
        neighbor, arc = graph.arcs[arc].to, graph.arcs[arc].next
        graph.work += 1
        if pieces[neighbor].reached_by == side.mark ^ 1:
            return True
        if pieces[neighbor].reached_by != side.mark and not is_stub(graph, neighbor):
            before = piece if distance_left(map, side, &pieces[neighbor]) < distance else side.last
            pieces[neighbor].reached_by = side.mark
            pieces[neighbor].next_reached = pieces[before].next_reached
            pieces[before].next_reached = neighbor
            if before == side.last:
                side.last = neighbor
    side.waiting = pieces[piece].next_reached
    return False


cdef inline Py_ssize_t distance_left(const Map* map, const Side* side, const Piece* piece) noexcept:
    cdef Py_ssize_t x, y
    x, y = position(map, piece.first)
    return llabs(x - side.target_x) + llabs(y - side.target_y)


# Merging and splitting.

cdef inline void merge(PieceGraph* graph, uint32_t small, uint32_t large) noexcept:
    cdef Component* components = graph.components
    cdef Piece* pieces = graph.pieces
    if small == large:
        return
    if components[small].size > components[large].size:
        small, large = large, small
    cdef uint32_t a = components[small].member, b = components[large].member
    for _ in range(components[small].size):
        pieces[a].component, a = large, pieces[a].next
    pieces[a].next, pieces[b].next = pieces[b].next, pieces[a].next  # which joins the two rings
    pieces[pieces[a].next].previous, pieces[pieces[b].next].previous = a, b
    components[large].size += components[small].size
    components[large].loose_ends += components[small].loose_ends
    if components[small].first < components[large].first:
        components[small].first, components[large].first = (
            components[large].first, components[small].first
        )
    remove_component(graph, small)


cdef inline uint32_t split_if_apart(
    PieceGraph* graph, const Map* map, uint32_t a, uint32_t b
) noexcept:
    """If no path joins two pieces of a component, give the side of one a component of its own.
    Returns a piece of the two that has stayed."""
    cdef Side sides[2]
    cdef int turn = 0
    begin_sides(graph, map, sides, a, b)
    while not expand_piece(graph, map, &sides[turn]):
        if not sides[turn].waiting:
            split_off(graph, sides[turn].origin)
            return sides[1 - turn].origin
        turn = 1 - turn
    return b


cdef inline void split_off(PieceGraph* graph, uint32_t piece) noexcept:
    """Make a component of the pieces that a search has reached from this one."""
    cdef uint32_t old = graph.pieces[piece].component
    cdef uint32_t new = new_component(graph, graph.pieces[piece].first)
    while piece:
        leave(graph, piece)
        enter(graph, piece, new)
        piece = graph.pieces[piece].next_reached
    find_first(graph, new)
    if graph.components[new].first == graph.components[old].first:
        find_first(graph, old)


# The pieces of a component, and its first cell.

cdef inline uint32_t new_component(PieceGraph* graph, uint32_t first) noexcept:
    cdef uint32_t component = next_place(&graph.component_pool, graph.components, sizeof(Component))
    graph.components[component] = Component(first, 0, 0, 0)
    toggle(&graph.firsts, first)
    return component


cdef inline void remove_component(PieceGraph* graph, uint32_t component) noexcept:
    toggle(&graph.firsts, graph.components[component].first)
    give_up_place(&graph.component_pool, &graph.components[component], component)


cdef inline void enter(PieceGraph* graph, uint32_t piece, uint32_t component) noexcept:
    cdef Piece* entering = &graph.pieces[piece]
    cdef Component* home = &graph.components[component]
    if not home.size:
        home.member = entering.next = piece
    entering.component, entering.previous = component, home.member
    entering.next = graph.pieces[home.member].next
    graph.pieces[entering.next].previous = piece
    graph.pieces[home.member].next = piece
    home.size += 1
    home.loose_ends += entering.loose_ends


cdef inline void leave(PieceGraph* graph, uint32_t piece) noexcept:
    cdef const Piece* leaving = &graph.pieces[piece]
    cdef Component* home = component_of(graph, piece)
    graph.pieces[leaving.previous].next = home.member = leaving.next
    graph.pieces[leaving.next].previous = leaving.previous
    home.size -= 1
    home.loose_ends -= leaving.loose_ends


cdef inline void count_loose_end(PieceGraph* graph, uint32_t piece, int change) noexcept:
    graph.pieces[piece].loose_ends += change
    component_of(graph, piece).loose_ends += change


cdef inline void find_first(PieceGraph* graph, uint32_t component) noexcept:
    cdef uint32_t piece = graph.components[component].member, first = UINT32_MAX
    for _ in range(graph.components[component].size):
        first, piece = min(first, graph.pieces[piece].first), graph.pieces[piece].next
    set_first(graph, &graph.components[component], first)


cdef inline void set_first(PieceGraph* graph, Component* component, uint32_t cell) noexcept:
    """For a moment two components may claim one cell. Toggles come right in any order."""
    toggle(&graph.firsts, component.first)
    toggle(&graph.firsts, cell)
    component.first = cell


# A piece's list of arcs.

cdef inline uint32_t latest_neighbor(const PieceGraph* graph, uint32_t piece) noexcept:
    cdef uint32_t arc = graph.pieces[piece].arcs
    return graph.arcs[arc].to if arc else 0


cdef inline void attach(PieceGraph* graph, uint32_t arc, uint32_t piece, uint32_t to) noexcept:
    cdef uint32_t following = graph.pieces[piece].arcs
    graph.arcs[arc] = Arc(to, following, 0)
    graph.arcs[following].previous = graph.pieces[piece].arcs = arc  # arc 0 is there to be spoilt


cdef inline void detach(PieceGraph* graph, uint32_t arc) noexcept:
    cdef Arc gone = graph.arcs[arc]
    graph.arcs[gone.next].previous = gone.previous
    if gone.previous:
        graph.arcs[gone.previous].next = gone.next
    else:
        graph.pieces[graph.arcs[arc ^ 1].to].arcs = gone.next


cdef inline void remove_edge(PieceGraph* graph, uint32_t arc) noexcept:
    detach(graph, arc)
    detach(graph, arc ^ 1)
    give_up_place(&graph.edge_pool, &graph.arcs[arc & ~1u], arc // 2)
