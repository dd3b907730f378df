# A map's links in a tree of bundles, each of which sums up the links below it. It is a bounding
# volume hierarchy: any cut across it describes all the links, more or less finely.
#
# A link is a point in six dimensions, the x, y and z of its entrance and of its exit. A bundle is
# split at the highest bit in which its points differ, as in a PATRICIA trie (Morrison, 1968). So
# the tree's shape does not depend on the order of edits, and an edit changes only one branch.

from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int32_t, uint32_t, uint64_t

from ..base.array cimport try_reserve
from ..base.pool cimport Pool, give_up_place, next_place
from ..map.lattice cimport Bounds, Point, bounds_at, point_of
from ..map.map cimport Map
from .distance cimport distance_between

cdef enum:  # where each x is among a bundle's coordinates. Its y and z come next
    ENTRANCE = 0
    EXIT = 3
    SHIFT = 6  # from the entrance to the exit
    COORDINATES = 9


cdef struct Bundle:
    uint32_t children[2]  # first, as a `Pool` needs
    double cost  # the least of its links
    double rate  # their least cost for a unit of the distance between their ends
    int32_t low[COORDINATES]
    int32_t high[COORDINATES]
    uint64_t split  # 8 times the value of the bit, plus its coordinate; 0 for a single link


cdef struct LinkTree:
    Bundle* bundles
    Pool pool
    uint32_t root  # 0 if there is none


cdef inline Bounds box_of(const Bundle* bundle, int x) noexcept nogil:
    """`x` is ENTRANCE, EXIT or SHIFT."""
    cdef const int32_t* low = &bundle.low[x]
    cdef const int32_t* high = &bundle.high[x]
    return Bounds(low[0], low[1], high[0], high[1], low[2], high[2])


cdef inline bint add_link(
    LinkTree* tree, const Map* map, Py_ssize_t a, Py_ssize_t b, double cost
) noexcept:
    """Add a link, or change its cost. False if memory has run out, which leaves the tree whole."""
    cdef Bundle link = single(map, a, b, cost)
    if tree.pool.last >= INT32_MAX:
        return False
    if not try_reserve(&tree.bundles, &tree.pool.capacity, tree.pool.last + 3, sizeof(Bundle)):
        return False
    tree.root = with_link(tree, tree.root, &link) if tree.root else new_bundle(tree, &link)
    return True


cdef inline void remove_link(LinkTree* tree, const Map* map, Py_ssize_t a, Py_ssize_t b) noexcept:
    """Remove a link, if it is there."""
    cdef Bundle link = single(map, a, b, 0)
    if tree.root:
        tree.root = without_link(tree, tree.root, &link)


# The parts of the above.

cdef inline Bundle single(const Map* map, Py_ssize_t a, Py_ssize_t b, double cost) noexcept:
    cdef Point start = point_of(map, a), end = point_of(map, b)
    cdef double distance = distance_between(map, bounds_at(start), bounds_at(end))
    cdef Bundle link
    link.cost, link.rate = cost, cost / distance if distance else INFINITY
    link.low[:] = [start.x, start.y, start.z, end.x, end.y, end.z, 0, 0, 0]
    for i in range(3):
        link.low[SHIFT + i] = link.low[EXIT + i] - link.low[ENTRANCE + i]
    link.high = link.low
    link.split = link.children[0] = link.children[1] = 0
    return link


cdef inline uint32_t with_link(LinkTree* tree, uint32_t at, const Bundle* link) noexcept:
    """Returns the bundle that takes the place of this one."""
    cdef Bundle* bundle = &tree.bundles[at]
    cdef uint64_t split = first_difference(bundle, link)
    cdef uint32_t sibling = at
    cdef int side
    if split > bundle.split:  # the link lies outside it, so the two get a parent
        at = new_bundle(tree, link)
        bundle, side = &tree.bundles[at], side_of(link, split)
        bundle.split = split
        bundle.children[side], bundle.children[1 - side] = new_bundle(tree, link), sibling
    elif bundle.split:
        side = side_of(link, bundle.split)
        bundle.children[side] = with_link(tree, bundle.children[side], link)
    else:
        bundle[0] = link[0]
        return at
    sum_up(tree, bundle)
    return at


cdef inline uint32_t without_link(LinkTree* tree, uint32_t at, const Bundle* link) noexcept:
    """Returns the bundle that takes the place of this one, or 0 if it was that link."""
    cdef Bundle* bundle = &tree.bundles[at]
    cdef uint32_t rest = 0
    cdef int side
    if first_difference(bundle, link) > bundle.split:
        return at
    if bundle.split:
        side = side_of(link, bundle.split)
        bundle.children[side] = without_link(tree, bundle.children[side], link)
        if bundle.children[side]:
            sum_up(tree, bundle)
            return at
        rest = bundle.children[1 - side]
    give_up_place(&tree.pool, bundle, at)
    return rest


cdef inline uint32_t new_bundle(LinkTree* tree, const Bundle* contents) noexcept:
    cdef uint32_t at = next_place(&tree.pool, tree.bundles, sizeof(Bundle))
    tree.bundles[at] = contents[0]
    return at


cdef inline uint64_t first_difference(const Bundle* a, const Bundle* b) noexcept:
    """The `split` that would part their lowest corners; 0 if those are the same."""
    cdef uint32_t bits = 0
    cdef int i
    for i in range(SHIFT):
        bits |= a.low[i] ^ b.low[i]
    for i in range(5):  # set every bit below the highest
        bits |= bits >> (1 << i)
    bits -= bits >> 1
    for i in reversed(range(SHIFT)):
        if (a.low[i] ^ b.low[i]) & bits:
            return 8 * <uint64_t>bits + i
    return 0


cdef inline int side_of(const Bundle* link, uint64_t split) noexcept:
    return (link.low[split % 8] & (split // 8)) != 0


cdef inline void sum_up(const LinkTree* tree, Bundle* bundle) noexcept:
    cdef const Bundle* a = &tree.bundles[bundle.children[0]]
    cdef const Bundle* b = &tree.bundles[bundle.children[1]]
    cdef int i
    bundle.cost, bundle.rate = min(a.cost, b.cost), min(a.rate, b.rate)
    for i in range(COORDINATES):
        bundle.low[i], bundle.high[i] = min(a.low[i], b.low[i]), max(a.high[i], b.high[i])
