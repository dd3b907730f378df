# Expands a cell the textbook way: one step in each of the usual 4 or 8 directions.

from ..base.bits cimport has_bit, pop_lowest_bit, prefetch
from ..heuristic.heuristic cimport prefetch_heuristic
from ..map.line cimport CORNER, WALL
from ..map.map cimport IRREGULAR, Map, legal_steps, on_map, position
from ..map.step_cost cimport lengths_from, step_cost
from ..map.view cimport cell_cost, is_open
from ..relax.node cimport Node
from ..relax.relax cimport Way, relax, steps_so_far
from ..relax.rounding cimport BELOW_ANY_TIE
from ..relax.state cimport State, compares_costs
from ..relax.tracer cimport Recorder, Tracer, name_of, trace


cdef inline void expand_by_neighbors(
    State* s, Py_ssize_t cell, unsigned neighborhood, Tracer* tracer
) noexcept nogil:
    """The cell's legal steps are in the plain tables. It is irregular only if beside a penalty."""
    cdef const Map* map = s.view.map
    cdef unsigned legal = legal_steps(map, neighborhood), steps = steps_so_far(s, cell) + 1
    cdef Py_ssize_t x, y, next_x, next_y, neighbor
    cdef double costs[8]
    cdef int d
    x, y = position(map, cell)

    cdef unsigned untried = promising_steps(s, cell, y, legal, costs, neighborhood & IRREGULAR)
    prefetch_ahead(s, cell, untried)
    if Tracer is Recorder:  # it reports on every neighbour
        untried = (1 << map.rules.count) - 1
    while untried:
        d = pop_lowest_bit(&untried)
        neighbor, next_x, next_y = cell + map.offset[d], x + map.rules.dx[d], y + map.rules.dy[d]
        if Tracer is Recorder and not has_bit(legal, d):
            if on_map(map, next_x, next_y):
                trace(tracer, neighbor, name_of(CORNER if is_open(s.view, neighbor) else WALL), 0)
            continue
        relax(s, Way(neighbor, next_x, next_y, cell, costs[d], steps), tracer)


cdef inline unsigned promising_steps(
    const State* s, Py_ssize_t cell, Py_ssize_t y, unsigned legal, double* costs, bint penalized
) noexcept nogil:
    """Fill in the cost so far after each step. Returns the legal steps that may be worth
    relaxing, which most are not."""
    cdef int count = s.view.map.rules.count
    if penalized or not compares_costs(s):
        promising = price_steps(s, cell, y, legal, costs, count, True, penalized)
        return promising if compares_costs(s) else legal
    if s.fewest_steps:
        return price_steps(s, cell, y, legal, costs, count, True, False)
    if count == 4:  # constants let the compiler unroll the loop
        return price_steps(s, cell, y, legal, costs, 4, False, False)
    return price_steps(s, cell, y, legal, costs, 8, False, False)


cdef inline unsigned price_steps(
    const State* s,
    Py_ssize_t cell,
    Py_ssize_t y,
    unsigned legal,
    double* costs,
    int count,
    bint keep_ties,
    bint penalized,
) noexcept nogil:
    """Which steps improve on a neighbour is close to random, so this has no branch."""
    cdef const Map* map = s.view.map
    cdef const double* lengths = lengths_from(map, s.lengths, y)
    cdef double cost_so_far = s.nodes[cell].cost, cost, next_cost
    cdef double own_cost = cell_cost(s.view, cell) if penalized else s.costs[cell]
    cdef Py_ssize_t neighbor, if_legal
    cdef const Node* node
    cdef unsigned promising = 0
    cdef bint better
    cdef int d
    for d in range(count):
        # An illegal step might leave the map, so a mask of all 1s or all 0s keeps it at the cell.
        if_legal = -<Py_ssize_t>has_bit(legal, d)
        neighbor = cell + (map.offset[d] & if_legal)
        node = &s.nodes[neighbor]
        next_cost = cell_cost(s.view, neighbor) if penalized else s.costs[neighbor]
        cost = cost_so_far + step_cost(lengths[d], s.charge, own_cost, next_cost)
        better = cost * BELOW_ANY_TIE <= node.cost if keep_ties else cost < node.cost
        promising |= <unsigned>((node.generation < s.first_generation) | better) << d
        costs[d] = cost
    return promising & legal


cdef inline void prefetch_ahead(
    const State* s, Py_ssize_t cell, unsigned directions
) noexcept nogil:
    """The frontier is moving in these directions, so start to load what lies beyond it."""
    cdef Py_ssize_t offset
    while directions:
        offset = s.view.map.offset[pop_lowest_bit(&directions)]
        prefetch_heuristic(&s.heuristic, cell + offset)
        prefetch_heuristic(&s.heuristic, cell + 2 * offset)
        prefetch(s.nodes + cell + 3 * offset)
        prefetch(s.costs + cell + 3 * offset)
