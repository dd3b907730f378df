# The shortest ways between two poses where there are no walls: arcs of the least radius, and at
# most one straight line. Dubins (1957) found the 6 forms that go forwards only, and Reeds and Shepp
# (1990) the 48 that may also reverse. A form is a "word", such as LSR: left, straight, right.
#
# One construction gives them all. The radius is 1, and the start is at the origin, facing along x.
# A word begins on the start's left circle, and ends on a circle of the goal. What lies between its
# first and last arcs has one unknown, which the distance between those circles' centres gives. The
# first arc then turns that middle part to face the last centre, and the last arc gives the goal's
# yaw. A mirror image gives the words that begin to the right.
#
# Either way round its circle, an arc ends at the same pose. So each is driven in whichever
# direction is cheaper, and Dubins's curves are just those for which reversing costs infinity.

from libc.math cimport INFINITY, M_PI, M_PI_2, acos, atan2, cos, fabs, sin, sqrt

from ..geometry.plane cimport Vector, norm
from .segments cimport FULL_TURN, Pose, heading_of, position_of, seen_from, within_one_turn

cdef enum:
    MOST_LETTERS = 5
    WORDS_KEPT = 3

cdef extern from *:
    # In radii or radians. Without it, rounding could turn an arc of 0 into a whole circle.
    const double NEGLIGIBLE "1e-11"


cdef struct Word:
    int count
    int steering[MOST_LETTERS]  # 1 to the left, 0 straight, and -1 to the right
    double lengths[MOST_LETTERS]  # in radii; below 0 in reverse
    double cost


cdef struct Words:  # the cheapest few, in order
    Word best[WORDS_KEPT]
    int count
    double reverse_cost

    # The words that are being tried.
    int mirror  # -1 if left and right have changed places, and otherwise 1
    bint any_yaw  # then there is no last arc, and the goal itself stands for the last centre
    double yaw  # of the goal
    double bearing  # from the first centre to the last


cdef inline void find_words(
    Words* words, Pose start, Pose goal, bint any_yaw, double radius, double reverse_cost
) noexcept nogil:
    """Find the cheapest words from one pose to another. There is always one."""
    cdef Vector end = seen_from(position_of(start), heading_of(start), position_of(goal))
    cdef double x = end.x / radius, y = end.y / radius, yaw = goal.yaw - start.yaw
    cdef double along = cos(yaw), across = sin(yaw)
    words.count, words.reverse_cost, words.any_yaw = 0, reverse_cost, any_yaw
    for words.mirror in range(1, -2, -2):
        words.yaw = yaw
        if any_yaw:
            try_ending_at_point(words, aim(words, Vector(x, y - 1)))
        else:
            try_ending_left(words, aim(words, Vector(x - across, y + along - 1)))
            try_ending_right(words, aim(words, Vector(x + across, y - along - 1)))
        y, yaw, across = -y, -yaw, -across


cdef inline double aim(Words* words, Vector between_centres) noexcept nogil:
    """Set the bearing of the last centre, and return its distance."""
    cdef double distance = norm(between_centres)
    words.bearing = atan2(between_centres.y, between_centres.x) if distance > NEGLIGIBLE else 0
    return distance


# In these three, `d` is the distance between the centres. Each `offer` gives the direction in which
# its middle part puts the last centre from the first, seen from the end of the first arc. A word
# with a quarter circle, or with four arcs, is shortest only if it reverses.

cdef inline void try_ending_left(Words* words, double d) noexcept nogil:
    cdef double arc, tangent
    offer(words, b"LSL", 0, d, 0, 0)
    if d <= 4:
        arc = acos(1 - d * d / 8)
        offer(words, b"LRL", -arc / 2, arc, 0, 0)
    if d * d >= 8 and words.reverse_cost < INFINITY:
        tangent = sqrt(d * d - 4)
        offer(words, b"LRSL", atan2(-tangent, 2), M_PI_2, tangent - 2, 0)
        offer(words, b"LSRL", atan2(-2, tangent), tangent - 2, M_PI_2, 0)


cdef inline void try_ending_right(Words* words, double d) noexcept nogil:
    cdef double arc, tangent = tangent_length(d, 2)
    if tangent >= 0:
        offer(words, b"LSR", atan2(-2, tangent), tangent, 0, 0)
    if words.reverse_cost == INFINITY:
        return
    if d <= 2:
        arc = acos((2 + d) / 4)
        offer(words, b"LRLR", -M_PI_2 - arc, arc, -arc, 0)
        return
    offer(words, b"LRSR", -M_PI_2, M_PI_2, d - 2, 0)
    offer(words, b"LSLR", 0, d - 2, M_PI_2, 0)
    if tangent >= 4:
        offer(words, b"LRSLR", atan2(-tangent, 2), M_PI_2, tangent - 4, M_PI_2)
    else:
        arc = acos((20 - d * d) / 16)
        offer(words, b"LRLR", atan2(cos(arc) - 2, sin(arc)), arc, arc, 0)


cdef inline void try_ending_at_point(Words* words, double d) noexcept nogil:
    cdef double arc, tangent = tangent_length(d, 1)
    if tangent >= 0:
        offer(words, b"LS", atan2(-1, tangent), tangent, 0, 0)
    if 1 <= d <= 3:
        arc = acos((5 - d * d) / 4)
        offer(words, b"LR", atan2(cos(arc) - 2, sin(arc)), arc, 0, 0)
    if tangent >= 2 and words.reverse_cost < INFINITY:
        offer(words, b"LRS", atan2(-tangent, 1), M_PI_2, tangent - 2, 0)


cdef inline double tangent_length(double distance, double radius) noexcept nogil:
    """From a point to a circle whose centre is so far away; -1 if the point is inside it."""
    if fabs(distance - radius) < NEGLIGIBLE:  # the root would magnify the rounding
        return 0
    return sqrt(distance * distance - radius * radius) if distance > radius else -1


cdef inline void offer(
    Words* words, const char* letters, double direction, double second, double third, double fourth
) noexcept nogil:
    """Complete a word from the lengths of its middle part, which may be driven either way."""
    cdef Word word
    cdef double turned, length
    cdef int sign, steering
    for sign in range(1, -2, -2):
        word.lengths[0] = words.bearing - (direction if sign > 0 else M_PI - direction)
        word.lengths[1], word.lengths[2] = sign * second, sign * third
        word.lengths[3] = sign * fourth
        word.count, word.cost, turned = 0, 0, 0
        while letters[word.count]:
            steering = (letters[word.count] == c"L") - (letters[word.count] == c"R")
            if letters[word.count + 1] or words.any_yaw:
                length = word.lengths[word.count]
            else:
                length = steering * (words.yaw - turned)
            turned += steering * length
            if steering:
                length = cheaper_way_round(length, words.reverse_cost)
            elif fabs(length) < NEGLIGIBLE:
                length = 0
            word.steering[word.count], word.lengths[word.count] = words.mirror * steering, length
            word.cost += length if length >= 0 else -length * words.reverse_cost
            word.count += 1
        keep_if_cheap(words, &word)


cdef inline double cheaper_way_round(double arc, double reverse_cost) noexcept nogil:
    cdef double forwards = within_one_turn(arc), backwards = FULL_TURN - forwards
    if forwards < NEGLIGIBLE or backwards < NEGLIGIBLE:
        return 0
    return forwards if forwards <= backwards * reverse_cost else -backwards


cdef inline void keep_if_cheap(Words* words, const Word* word) noexcept nogil:
    cdef int place = words.count
    if word.cost == INFINITY or (place == WORDS_KEPT and word.cost >= words.best[place - 1].cost):
        return
    if place == WORDS_KEPT:
        place -= 1
    else:
        words.count += 1
    while place and word.cost < words.best[place - 1].cost:
        words.best[place] = words.best[place - 1]
        place -= 1
    words.best[place] = word[0]
