# Links, blocks and wrapped edges, where the map's edges are not just the rule's steps.
#
# A step that a block bars, or whose place a link has taken, is barred before the sweeps begin.
# That leaves the edges that rows know nothing of: links, and steps that wrap. The cells at their
# ends are "passage cells", and are relaxed one by one, so they slow down only their own blocks.

from libc.stdint cimport uint16_t, uint64_t

from ..base.bits cimport smaller
from ..map.edges cimport Edges, cost_of, is_legal, list_all_edges, next_candidate
from ..map.lattice cimport Point, extent_of, moved
from ..map.line cimport CLEAR, Line, follow, line_from
from ..map.map cimport NEAR_PASSAGE, Box, Map, box_holds, has_passages, on_map, position, wraps
from ..map.passages cimport find, root_at
from ..map.view cimport DEAD_END, View, is_marked, is_open
from .block cimport Workspace
from .costs cimport CostField, cost_at
from .lengths cimport bar_length
from .offers cimport offer_cell
from .prices cimport bar_price
from .rows cimport FIXED_OR_BARRED, SIDE, at, mark_changed, row_bit


cdef inline unsigned flags_in_row(const uint16_t* row, Box box) noexcept nogil:
    """All the flags that the cells of a row have within a box."""
    cdef uint16_t found = 0
    cdef Py_ssize_t x
    for x in range(box.left, box.right + 1):
        found |= row[x]
    return found


cdef inline bint is_near_passage(const Map* map, Box box) noexcept nogil:
    """False if no link or block has an end in a box."""
    cdef Py_ssize_t y
    for y in range(box.top, box.bottom + 1 if has_passages(map) else 0):
        if flags_in_row(map.neighborhoods + y * map.width, box) & NEAR_PASSAGE:
            return True
    return False


cdef inline bint is_near_seam(const Map* map, Box box, Py_ssize_t reach) noexcept nogil:
    """Whether a step from a box may go over a wrapped edge."""
    if map.rules.wrap_x and (box.left < reach or box.right >= map.width - reach):
        return True
    return map.rules.wrap_y and (box.top < reach or box.bottom >= map.height - reach)


cdef inline int bar_steps_at_passages(Workspace* w) noexcept nogil:
    """Returns how many steps it has looked at, each in about the time to relax a row."""
    cdef const Map* map = w.field.view.map
    cdef Py_ssize_t x, y, cell
    cdef int count = 0, d
    for y in range(w.window.top, w.window.bottom + 1):
        for x in range(w.window.left, w.window.right + 1):
            cell = y * map.width + x
            if not map.neighborhoods[cell] & NEAR_PASSAGE:
                continue
            if root_at(&map.blocks, cell):
                for d in range(w.step_count):
                    count += check_steps_past(w, d, Point(x, y, 0))
            elif root_at(&map.links, cell):
                for d in range(w.step_count):
                    check_step(w, d, Point(x, y, 0), False)
                count += w.step_count
    return count


cdef inline Point walked(const Workspace* w, int d) noexcept nogil:
    """A step as the walker takes it."""
    cdef Point move = w.steps[d].move
    return Point(-move.x, -move.y, 0) if w.backward else move


cdef inline int check_steps_past(Workspace* w, int d, Point cell) noexcept nogil:
    """Check a step from each place where its line may leave a cell. Returns how many there are."""
    cdef Point move = walked(w, d)
    cdef bint has_line = not w.field.view.map.rules.leaps
    cdef Point far = move if has_line else Point(0, 0, 0)
    cdef Py_ssize_t x, y
    cdef int count = 0
    for y in range(min(far.y, 0), max(far.y, 0) + 1):
        for x in range(min(far.x, 0), max(far.x, 0) + 1):
            if x != move.x or y != move.y:
                check_step(w, d, Point(cell.x - x, cell.y - y, 0), has_line)
                count += 1
    return count


cdef inline void check_step(Workspace* w, int d, Point start, bint along_line) noexcept nogil:
    """Bar a walker's step from a cell, if the block has that step and a passage takes it away."""
    cdef View view = w.field.view
    cdef Point move = walked(w, d), end = Point(start.x + move.x, start.y + move.y, 0)
    cdef Point arrival = start if w.backward else end
    cdef Py_ssize_t x = arrival.x - w.area.left, y = arrival.y - w.area.top
    if not box_holds(&w.steps[d].span, x, y):
        return
    if not on_map(view.map, start.x, start.y) or not on_map(view.map, end.x, end.y):
        return
    cdef Py_ssize_t a = start.y * view.map.width + start.x, b = end.y * view.map.width + end.x
    cdef bint is_barred = find(&view.map.blocks, a, b) or find(&view.map.links, a, b)
    cdef Line line
    if along_line and not is_barred:
        line = line_from(view.map, start, move.x, move.y)
        is_barred = follow(view, &line) != CLEAR
    if is_barred and w.kernel.pricing == FIXED_OR_BARRED:
        bar_price(w, d, x, y)
    elif is_barred:
        bar_length(w, d, x, y)


cdef inline void list_passage_cells(Workspace* w) noexcept nogil:
    cdef const Map* map = w.field.view.map
    cdef Py_ssize_t x, y, cell
    for y in range(w.area.top, w.area.bottom + 1):
        for x in range(w.area.left, w.area.right + 1):
            cell = y * map.width + x
            if is_near_seam(map, Box(x, y, x, y), w.faces[0].reach) or has_link(map, cell):
                w.passage_cells[w.passage_cell_count] = (y - w.area.top) * SIDE + x - w.area.left
                w.passage_cell_count += is_open(w.field.view, cell)


cdef inline bint has_link(const Map* map, Py_ssize_t cell) noexcept nogil:
    if not map.neighborhoods[cell] & NEAR_PASSAGE:
        return False
    return root_at(&map.links, cell) or root_at(&map.reversed_links, cell)


cdef inline Py_ssize_t listed_cell(const Workspace* w, int i) noexcept nogil:
    cdef Py_ssize_t x = w.passage_cells[i] % SIDE, y = w.passage_cells[i] // SIDE
    return (w.area.top + y) * w.field.view.map.width + w.area.left + x


cdef inline void list_other_edges(
    Edges* edges, View view, Py_ssize_t cell, bint backward
) noexcept nogil:
    """Begin to list a cell's links, and its steps that wrap."""
    cdef const Map* map = view.map
    cdef Point extent = extent_of(map), end
    cdef int sign = -1 if backward else 1, d
    list_all_edges(edges, view, cell, backward)
    edges.untried = 0
    for d in range(map.rules.count if wraps(map) else 0):
        end = moved(&map.rules, edges.point, sign * map.rules.dx[d], sign * map.rules.dy[d])
        edges.untried |= <uint64_t>(not (0 <= end.x < extent.x and 0 <= end.y < extent.y)) << d


cdef inline bint relax_passage_cells(Workspace* w) noexcept nogil:
    """Returns whether any got cheaper. It goes forwards and then, if any did, back, to follow a
    chain of links."""
    cdef bint changed = False
    cdef int i
    for i in range(w.passage_cell_count):
        changed |= relax_passage_cell(w, i)
    if changed and w.field.view.map.links.count:
        for i in reversed(range(w.passage_cell_count)):
            relax_passage_cell(w, i)
    return changed


cdef inline bint relax_passage_cell(Workspace* w, int i) noexcept nogil:
    cdef Py_ssize_t x = w.passage_cells[i] % SIDE, y = w.passage_cells[i] // SIDE
    cdef Py_ssize_t cell = listed_cell(w, i)
    cdef double cost = cheapest_way_in(w.field, cell)
    if cost >= w.field.costs[cell]:
        return False
    w.field.costs[cell] = cost
    w.faces[0].cost_so_far[at(x, y)] = w.faces[1].cost_so_far[at(y, x)] = cost
    mark_changed(&w.faces[0], row_bit(y))
    mark_changed(&w.faces[1], row_bit(x))
    return True


cdef inline double cheapest_way_in(const CostField* field, Py_ssize_t cell) noexcept nogil:
    cdef Edges edges
    cdef double cheapest = field.costs[cell], other
    list_other_edges(&edges, field.view, cell, not field.backward)
    while next_candidate(&edges):
        other = cost_at(field, edges.neighbor)
        if other < cheapest and not is_marked(field.view, edges.neighbor, DEAD_END):
            if is_legal(&edges):
                cheapest = smaller(other + cost_of(&edges), cheapest)
    return cheapest


cdef inline void offer_through_passages(Workspace* w) noexcept nogil:
    cdef const CostField* field = w.field
    cdef Py_ssize_t cell, x, y
    cdef Edges edges
    cdef double cost, known
    cdef int i
    for i in range(w.passage_cell_count):
        cell = listed_cell(w, i)
        if is_marked(field.view, cell, DEAD_END):
            continue
        list_other_edges(&edges, field.view, cell, field.backward)
        while next_candidate(&edges):
            cost, known = field.costs[cell], cost_at(field, edges.neighbor)
            if cost < known and is_legal(&edges) and cost + cost_of(&edges) < known:
                x, y = position(field.view.map, edges.neighbor)
                offer_cell(w, Point(x, y, 0), cost + cost_of(&edges))
