# What a heuristic has to know of a map's links, whatever the goal. It is worked out after they
# change, in a time that does not grow with their number.
#
# A *short cut* is a link that leads to another floor, or costs less than the heuristic allows for
# its distance. Others, such as most ladders, can be left out. If there are many short cuts, those
# that lie close together count as one, from anywhere in one box to anywhere in another.
#
# The floors are also put in a *stack*, so that stairs lead straight up or down. Distance in the
# stack is a bound that takes no search, however many stairs there are.

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.stdlib cimport llabs

from ..base.array cimport raise_out_of_memory, reserve
from ..frontier.frontier cimport HEAP, Frontier, clear, is_empty, peek, pop, push
from ..frontier.heap cimport entry_for, node_of
from ..map.lattice cimport Bounds, Point, hull
from ..map.map cimport Map, is_uniform
from .distance cimport length_of
from .floors cimport Floors, find_floors, floor_at, merge_floors
from .link_tree cimport ENTRANCE, EXIT, SHIFT, Bundle, LinkTree, box_of

cdef enum:
    MAX_FLOORS = 1024  # a map with more is taken as one
    MAX_SHORT_CUTS = 1024
    FEW_SHORT_CUTS = 128  # where links have to be bundled anyway, finer bundles gain little
    UNSTACKED = -1  # in place of a level


cdef struct ShortCut:
    Bounds entrance  # boxes are in doubled coordinates
    Bounds exit
    double cost
    int from_floor
    int to_floor
    uint32_t bundle


cdef struct FloorInfo:  # the short cuts of one floor, and its place in the stack
    int first_arrival  # those that lead to it are listed together
    int arrival_count
    Bounds exits  # round those
    double least_cost  # of those
    int departure_count
    Bounds entrances  # round the short cuts that leave it
    Point origin  # the point that lies at (0, 0) in the stack
    int level


cdef struct ShortCuts:
    const Map* map
    Floors floors
    ShortCut* items
    Py_ssize_t count
    Py_ssize_t capacity
    FloorInfo* by_floor
    Py_ssize_t floor_capacity
    double stack_scale  # no step or link costs less for a unit of distance across the stack
    double rise  # and none less than this more, for a level up or down


cdef struct Choice:  # a cut across the tree, while it is being made finer
    const LinkTree* tree
    double fair_rate  # a link within a floor is no short cut if it costs this for each unit
    Frontier* bundles  # that could be split: first those that straddle floors, then the largest
    uint32_t turn  # breaks their ties, as the numbers of bundles depend on the order of edits
    uint32_t chosen[MAX_SHORT_CUTS]
    int count


cdef inline int find_short_cuts(ShortCuts* cuts, const LinkTree* tree, Frontier* heap) except -1:
    cdef const Map* map = cuts.map
    cdef bint may_have_line_bounds = not is_uniform(map) and not map.rules.has_z
    cdef Choice choice
    choice.tree, choice.bundles = tree, heap
    choice.fair_rate = map.cost_range.dearest if may_have_line_bounds else map.cost_range.cheapest
    find_floors(&cuts.floors, map)
    # With a z, rows of wall cut nothing off, and distance itself allows for the floors.
    if map.rules.has_z or cuts.floors.count > MAX_FLOORS or not choose_bundles(cuts, &choice):
        merge_floors(&cuts.floors)
        if may_have_line_bounds:  # they put a huge price on the walls that a link may now cross
            choice.fair_rate = INFINITY
        choose_bundles(cuts, &choice)
    list_by_floor(cuts, &choice)
    stack_floors(cuts, tree)
    price_the_stack(cuts, tree)
    return 0


cdef inline int floor_of(const ShortCuts* cuts, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """Of a point in doubled coordinates."""
    return floor_at(&cuts.floors, x >> cuts.map.rules.double_x, y >> cuts.map.rules.double_y)


# The choice of bundles.

cdef inline bint choose_bundles(const ShortCuts* cuts, Choice* choice) except -1:
    """False if it would take too many for each to lead from just one floor to just one floor."""
    cdef Frontier* heap = choice.bundles
    cdef int wanted = MAX_SHORT_CUTS if cuts.map.links.count <= MAX_SHORT_CUTS else FEW_SHORT_CUTS
    cdef const Bundle* bundle
    cdef Py_ssize_t i
    clear(heap, HEAP)
    choice.count = choice.turn = 0
    consider(cuts, choice, choice.tree.root)
    while not is_empty(heap):
        bundle = &choice.tree.bundles[peek(heap)]
        if not straddles(cuts, bundle):
            if choice.count + heap.end >= wanted:
                break
        elif choice.count + heap.end == MAX_SHORT_CUTS:
            return False
        pop(heap)
        for i in range(2):
            consider(cuts, choice, bundle.children[i])
    if heap.out_of_memory:
        raise_out_of_memory()
    for i in range(heap.end):
        choice.chosen[choice.count + i] = node_of(heap.entries[i])
    choice.count += heap.end
    return True


cdef inline void consider(const ShortCuts* cuts, Choice* choice, uint32_t at) noexcept:
    cdef const Bundle* bundle = &choice.tree.bundles[at]
    cdef bint is_mixed = straddles(cuts, bundle)
    if not is_mixed and bundle.rate >= choice.fair_rate:
        if end_floor(cuts, bundle, ENTRANCE) == end_floor(cuts, bundle, EXIT):
            return
    if bundle.split:
        choice.turn += 1
        push(choice.bundles, entry_for(at, 0 if is_mixed else 1 / size_of(bundle), choice.turn))
    else:
        choice.chosen[choice.count] = at
        choice.count += 1


cdef inline int end_floor(const ShortCuts* cuts, const Bundle* bundle, int end) noexcept:
    return floor_of(cuts, bundle.low[end], bundle.low[end + 1])


cdef inline bint straddles(const ShortCuts* cuts, const Bundle* bundle) noexcept:
    """Whether its entrances, or its exits, are on several floors."""
    cdef int end
    for end in (ENTRANCE, EXIT):
        if end_floor(cuts, bundle, end) != floor_of(cuts, bundle.high[end], bundle.high[end + 1]):
            return True
    return False


cdef inline double size_of(const Bundle* bundle) noexcept:
    cdef double size = 0
    cdef int i
    for i in range(SHIFT):
        size += bundle.high[i] - bundle.low[i]
    return size


cdef inline int list_by_floor(ShortCuts* cuts, const Choice* choice) except -1:
    """Make a short cut of each chosen bundle, in the order of a counting sort."""
    cdef const Bundle* bundle
    cdef FloorInfo* info
    cdef int listed = 0, i
    reserve(&cuts.items, &cuts.capacity, choice.count, sizeof(ShortCut))
    reserve(&cuts.by_floor, &cuts.floor_capacity, cuts.floors.count, sizeof(FloorInfo))
    for i in range(cuts.floors.count):
        cuts.by_floor[i].arrival_count = 0
    for i in range(choice.count):
        bundle = &choice.tree.bundles[choice.chosen[i]]
        cuts.by_floor[end_floor(cuts, bundle, EXIT)].arrival_count += 1
    for i in range(cuts.floors.count):
        info = &cuts.by_floor[i]
        info.first_arrival, listed = listed, listed + info.arrival_count
        info.arrival_count = info.departure_count = 0
        info.least_cost, info.origin, info.level = INFINITY, Point(0, 0, 0), UNSTACKED
    for i in range(choice.count):
        add_short_cut(cuts, &choice.tree.bundles[choice.chosen[i]], choice.chosen[i])
    cuts.count = choice.count
    return 0


cdef inline void add_short_cut(ShortCuts* cuts, const Bundle* bundle, uint32_t at) noexcept:
    cdef ShortCut cut = ShortCut(
        box_of(bundle, ENTRANCE),
        box_of(bundle, EXIT),
        bundle.cost,
        end_floor(cuts, bundle, ENTRANCE),
        end_floor(cuts, bundle, EXIT),
        at,
    )
    cdef FloorInfo* start = &cuts.by_floor[cut.from_floor]
    cdef FloorInfo* end = &cuts.by_floor[cut.to_floor]
    cuts.items[end.first_arrival + end.arrival_count] = cut
    start.entrances = hull(start.entrances, cut.entrance) if start.departure_count else cut.entrance
    end.exits = hull(end.exits, cut.exit) if end.arrival_count else cut.exit
    end.least_cost = min(end.least_cost, cut.cost)
    start.departure_count += 1
    end.arrival_count += 1


# The stack.

cdef inline void stack_floors(ShortCuts* cuts, const LinkTree* tree) noexcept:
    """The levels are those of a breadth-first search, so no short cut climbs more than one."""
    cdef Py_ssize_t i
    cdef int level
    for i in range(cuts.count):
        if cuts.by_floor[cuts.items[i].from_floor].level == UNSTACKED:
            level = cuts.by_floor[cuts.items[i].from_floor].level = 0
            while stack_next_level(cuts, tree, level):
                level += 1


cdef inline bint stack_next_level(ShortCuts* cuts, const LinkTree* tree, int level) noexcept:
    """Lay each new floor so that one of its short cuts is upright. False if there is none."""
    cdef const ShortCut* cut
    cdef FloorInfo* below
    cdef FloorInfo* above
    cdef Bounds shift
    cdef Py_ssize_t i, sign
    cdef bint found = False
    for i in range(cuts.count):
        cut = &cuts.items[i]
        below, above, sign = &cuts.by_floor[cut.from_floor], &cuts.by_floor[cut.to_floor], 1
        if below.level == UNSTACKED:
            below, above, sign = above, below, -1
        if below.level == level and above.level == UNSTACKED:
            shift, above.level, found = box_of(&tree.bundles[cut.bundle], SHIFT), level + 1, True
            if not cuts.map.rules.wrap_x:  # distances round a wrapped axis need points on the map
                above.origin.x = below.origin.x + sign * shift.left
            if not cuts.map.rules.wrap_y:
                above.origin.y = below.origin.y + sign * shift.top
    return found


cdef inline void price_the_stack(ShortCuts* cuts, const LinkTree* tree) noexcept:
    """Find the highest prices for distance and for levels at which the bound is admissible."""
    cdef const ShortCut* cut
    cdef double length
    cdef Py_ssize_t i
    cuts.stack_scale, cuts.rise = cuts.map.cost_range.cheapest, INFINITY
    for i in range(cuts.count):
        cut = &cuts.items[i]
        if cut.from_floor == cut.to_floor:
            cuts.stack_scale = min(cuts.stack_scale, tree.bundles[cut.bundle].rate)
        elif (length := length_in_stack(cuts, tree, cut)) > 0:
            cuts.stack_scale = min(cuts.stack_scale, cut.cost / length)
    for i in range(cuts.count):
        cut = &cuts.items[i]
        if cuts.by_floor[cut.from_floor].level != cuts.by_floor[cut.to_floor].level:
            length = length_in_stack(cuts, tree, cut)
            cuts.rise = min(cuts.rise, max(cut.cost - length * cuts.stack_scale, 0))
    if cuts.rise == INFINITY:
        cuts.rise = 0


cdef inline double length_in_stack(
    const ShortCuts* cuts, const LinkTree* tree, const ShortCut* cut
) noexcept:
    """None of a short cut's links goes further than this across the stack."""
    cdef Bounds shift = box_of(&tree.bundles[cut.bundle], SHIFT)
    cdef Point start = cuts.by_floor[cut.from_floor].origin
    cdef Point end = cuts.by_floor[cut.to_floor].origin
    cdef Py_ssize_t x = end.x - start.x, y = end.y - start.y
    return length_of(
        &cuts.map.lengths,
        max(llabs(shift.left - x), llabs(shift.right - x)),
        max(llabs(shift.top - y), llabs(shift.bottom - y)),
    )
