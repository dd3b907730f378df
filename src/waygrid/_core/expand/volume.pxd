# Expands a flyer's voxel, or a walker's, from the layers round it. These are fast paths for
# edges.pxd, and give the same successors in the same order.
#
# On even ground, a flyer's A* also prunes as jump point search does (Nobes, Harabor, Wybrow and
# Walsh, "The JPS Pathfinding System in 3D", 2022), though it does not jump. Of 26 steps, that
# leaves one after a straight step, and seven after the longest diagonal; a wall adds a few.
# `needless_steps` in _map/flights.py says why no cheapest route is lost.

from libc.stdint cimport uint32_t

from ..base.bits cimport pop_lowest_bit
from ..map.flying cimport Cube, cube_round, legal_flights, look_up
from ..map.map cimport OPEN_CENTRE, ROUGH, Map, is_uniform, position
from ..map.step_cost cimport cost_over, step_cost
from ..map.view cimport cell_cost
from ..map.walking cimport Landing, first_landings, next_landings
from ..relax.node cimport Node
from ..relax.relax cimport Way, relax, steps_so_far
from ..relax.rounding cimport BELOW_ANY_TIE
from ..relax.state cimport State, compares_costs, parent_of
from ..relax.tracer cimport Silent

cdef enum:
    UNEVEN = -1  # in place of the one cost of the cells round a cell
    # Once a way costs so many short steps, `REAL_GAIN` of it could hide which of two is cheaper.
    # Two voxels might then each leave a third to the other.
    MOST_STEPS_TO_PRUNE = 1000000


cdef inline void expand_flyer(State* s, Py_ssize_t cell) noexcept nogil:
    cdef const Map* map = s.view.map
    cdef Cube cube = cube_round(s.view, cell)
    cdef uint32_t steps = legal_flights(map, cube)
    cdef double ground = one_cost(s)
    cdef double most
    cdef int heading
    # Pruning needs even ground. A voxel beside a dead end counts as ROUGH too.
    if s.prunes and not (cube.below | cube.level | cube.above) & ROUGH:
        if ground == UNEVEN and costs_the_same_above_and_below(map, cell, cube):
            ground = map.costs[cell]
        most = MOST_STEPS_TO_PRUNE * cost_over(map.lengths.shortest, ground)
        if ground != UNEVEN and s.nodes[cell].cost < most:
            heading = heading_of_step(map, cell - parent_of(s, cell))
            steps &= ~look_up(map.flights.needless, heading, cube)
    relax_steps(s, cell, 0, steps, ground)


cdef inline void expand_walker(State* s, Py_ssize_t cell) noexcept nogil:
    cdef Landing landing
    cdef uint32_t steps = first_landings(s.view, cell, s.backward, &landing)
    while steps:
        relax_steps(s, cell, landing.rise, steps, one_cost(s))
        steps = next_landings(s.view, cell, s.backward, &landing)


cdef inline double one_cost(const State* s) noexcept nogil:
    """That of every open cell, which spares reading the costs; or UNEVEN."""
    if not is_uniform(s.view.map) or s.view.raised_costs != NULL:
        return UNEVEN
    return s.view.map.cost_range.cheapest / s.cost_unit


cdef inline bint costs_the_same_above_and_below(
    const Map* map, Py_ssize_t cell, Cube cube
) noexcept nogil:
    """A layer that is not ROUGH has one cost, which is that of its centre if that is open."""
    if not cube.below & cube.above & OPEN_CENTRE:
        return False
    return map.costs[cell - map.per_floor] == map.costs[cell] == map.costs[cell + map.per_floor]


cdef inline int heading_of_step(const Map* map, Py_ssize_t offset) noexcept nogil:
    """The place of a step among the 3 x 3 x 3 in reading order. A floor is 3 x 3 at least."""
    cdef int dz = (2 * offset > map.per_floor) - (2 * offset < -map.per_floor)
    offset -= dz * map.per_floor
    cdef int dy = (offset > 1) - (offset < -1)
    return 13 + 9 * dz + 3 * dy + offset - dy * map.width


cdef inline void relax_steps(
    State* s, Py_ssize_t cell, Py_ssize_t rise, uint32_t steps, double ground
) noexcept nogil:
    """Relax some legal steps, which end `rise` floors above where their directions lead. Which of
    them improve on a neighbour is close to random, so those are picked out with no branch."""
    cdef const Map* map = s.view.map
    cdef Py_ssize_t origin = cell + rise * map.per_floor, neighbor, x, y
    cdef double cost_so_far = s.nodes[cell].cost, price
    cdef double own_cost = cell_cost(s.view, cell) if ground == UNEVEN else ground
    cdef double costs[26]
    cdef uint32_t untried = steps, promising = 0 if compares_costs(s) else steps
    cdef const Node* node
    cdef bint better
    cdef int d
    while untried:
        d = pop_lowest_bit(&untried)
        neighbor = origin + map.offset[d]
        if ground == UNEVEN:
            price = step_cost(s.lengths[d], s.charge, own_cost, cell_cost(s.view, neighbor))
        else:
            price = cost_over(s.lengths[d], ground)
        costs[d], node = cost_so_far + price, &s.nodes[neighbor]
        better = costs[d] * BELOW_ANY_TIE <= node.cost if s.fewest_steps else costs[d] < node.cost
        promising |= <uint32_t>((node.generation < s.first_generation) | better) << d

    x, y = position(map, origin)
    cdef Way way = Way(0, 0, 0, cell, 0, steps_so_far(s, cell) + 1)
    while promising:
        d = pop_lowest_bit(&promising)
        way.node, way.cost = origin + map.offset[d], costs[d]
        way.x = x + map.rules.dx[d]
        way.y = y + map.rules.dy[d] + map.rules.dz[d] * map.rules.floor_pitch
        relax(s, way, <Silent*>NULL)
