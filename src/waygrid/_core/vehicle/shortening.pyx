"""Makes a vehicle's path cheaper, by trying seeded random changes and keeping those that help.

A change takes two poses on the path, and joins them anew: by one curve, which is the usual
shortcutting, or by two that meet a little way off the path, which lets it slide along a wall or
towards cheaper ground. Each is tested as the search's own segments are, so the path stays legal.
"""

cimport cython
from libc.math cimport INFINITY, copysign, exp2, fabs, log2
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memmove

import numpy as np

from ..base.array cimport reserve
from ..base.bits cimport larger, smaller
from ..base.random cimport random_below, random_bits
from .curves cimport MOST_LETTERS
from .segments cimport Pose, Segment, continues, driven, end_of
from .vehicle cimport Curve, Vehicle, as_path, segments_of

cdef enum:
    MOST_NEW = 2 * MOST_LETTERS + 2  # two curves, and what is left of the segments that were cut

cdef double LEAST_GAIN = 1e-7  # as a share of the price of the part that is replaced


cdef struct Piece:
    Segment segment
    double price
    double end  # the distance along the path to its end


cdef struct Place:  # on the path
    Py_ssize_t piece
    double length  # from that piece's start, signed as the piece's own


cdef struct Patch:  # pieces that may take the place of some others
    Piece pieces[MOST_NEW]
    int count


@cython.final
cdef class Shortener:
    """Works on a copy of a path. With `any_yaw`, the yaw at its end may change. `step` is that of
    the search, and gives the scale of the smallest changes."""

    cdef Vehicle vehicle
    cdef bint any_yaw
    cdef double step
    cdef Pose goal
    cdef uint64_t random
    cdef Piece* pieces
    cdef Py_ssize_t count
    cdef Py_ssize_t capacity

    def __init__(self, Vehicle vehicle not None, path, bint any_yaw, double step):
        cdef const Segment* segments = segments_of(path)
        cdef Patch patch
        self.vehicle, self.any_yaw, self.step = vehicle, any_yaw, step
        for i in range(len(path)):
            patch.count = 0
            append(&patch, self.priced(segments[i]))
            self.replace(self.count, self.count, &patch)
            self.goal = end_of(segments[i])

    def __dealloc__(self):
        free(self.pieces)

    @property
    def price(self):
        """What a search would pay for the path."""
        return self.price_between(0, self.count, self.pieces, self.count)

    def path(self):
        """The path as it is now."""
        segments = [as_path(&self.pieces[i].segment, 1) for i in range(self.count)]
        return np.reshape(segments, (-1, 5))

    def advance(self, Py_ssize_t tries):
        """Try so many changes."""
        with nogil:
            while tries and self.count:
                self.try_change()
                tries -= 1

    cdef int try_change(self) except -1 nogil:
        cdef double total = self.pieces[self.count - 1].end
        cdef double span = self.random_span(total), middle = self.uniform() * total
        cdef double begin = larger(middle - span / 2, 0), end = smaller(middle + span / 2, total)
        cdef Place first = self.place_near(begin), last = self.place_near(end)
        if first.piece > last.piece:
            return 0
        cdef Pose start = self.pose_at(first), goal = self.pose_at(last), through
        cdef Segment head = self.pieces[first.piece].segment, tail = self.pieces[last.piece].segment
        head.length, tail.start, tail.length = first.length, goal, tail.length - last.length
        cdef bint is_last = last.piece == self.count - 1 and not tail.length
        cdef bint any_yaw = is_last and self.any_yaw
        if is_last:  # so that rounding does not add up
            goal = self.goal

        cdef Py_ssize_t stop = last.piece + 1
        cdef double old = self.price_between(
            first.piece, stop, &self.pieces[first.piece], stop - first.piece
        )
        cdef double allowed = old * (1 - LEAST_GAIN), to_come
        cdef Piece before = self.priced(head), after = self.priced(tail)
        cdef double left = allowed - before.price - after.price
        cdef Patch patch
        patch.count = 0
        append(&patch, before)
        if random_below(&self.random, 3):
            through = self.pose_at(self.place_at(begin + self.uniform() * (end - begin)))
            through = self.nudged(through, end - begin)
            to_come = self.vehicle.least_price(through, goal, any_yaw)
            left -= self.add_curve(&patch, start, through, False, left - to_come)
            start = through
        if left > 0 and self.add_curve(&patch, start, goal, any_yaw, left) < INFINITY:
            append(&patch, after)
            if self.price_between(first.piece, stop, patch.pieces, patch.count) < allowed:
                self.replace(first.piece, stop, &patch)
        return 0

    cdef double random_span(self, double total) noexcept nogil:
        """Each scale up to some hundred steps is as likely as the next. Beyond that, a span is as
        rare as it is slow to try, so the time for a long path grows only as its length."""
        cdef double shortest = smaller(self.step, total) / 2
        cdef double span = shortest * exp2(self.uniform() * smaller(log2(2 * total / shortest), 8))
        return span if random_below(&self.random, 8) else span / (1 - self.uniform())

    cdef Pose nudged(self, Pose pose, double span) noexcept nogil:
        """A pose nearby. The size of the move is drawn from several orders of magnitude."""
        cdef double size = exp2(-1 - 7 * self.uniform())
        pose.x += size * span * (self.uniform() - 0.5)
        pose.y += size * span * (self.uniform() - 0.5)
        pose.yaw += size * 4 * (self.uniform() - 0.5)
        return pose

    cdef double uniform(self) noexcept nogil:
        return random_bits(&self.random) / 4294967296.0

    cdef Place place_at(self, double distance) noexcept nogil:
        cdef Py_ssize_t low = 0, high = self.count - 1, middle
        while low < high:
            middle = (low + high) // 2
            if self.pieces[middle].end < distance:
                low = middle + 1
            else:
                high = middle
        cdef double length = self.pieces[low].segment.length
        cdef double beyond = smaller(self.pieces[low].end - distance, fabs(length))
        return Place(low, length - copysign(beyond, length))

    cdef Place place_near(self, double distance) noexcept nogil:
        """Half the time this is the nearest joint, so that the path is not cut ever finer."""
        cdef Place place = self.place_at(distance)
        cdef double length = self.pieces[place.piece].segment.length
        if random_below(&self.random, 2):
            place.length = length if place.length / length > 0.5 else 0
        return place

    cdef Pose pose_at(self, Place place) noexcept nogil:
        cdef Segment segment = self.pieces[place.piece].segment
        return driven(segment.start, segment.curvature, place.length)

    cdef Piece priced(self, Segment segment) noexcept nogil:
        return Piece(segment, self.vehicle.price(segment) if segment.length else 0, 0)

    cdef double add_curve(
        self, Patch* patch, Pose start, Pose goal, bint any_yaw, double limit
    ) except -1 nogil:
        """Returns the curve's price, or infinity if none is clear and below the limit."""
        cdef Curve curve
        cdef double price = self.vehicle.connect(start, goal, any_yaw, limit, &curve)
        cdef int i
        for i in range(curve.count if price < INFINITY else 0):
            append(patch, self.priced(curve.segments[i]))
        return price

    cdef double price_between(
        self, Py_ssize_t first, Py_ssize_t stop, const Piece* pieces, Py_ssize_t count
    ) noexcept nogil:
        """The price of some pieces, if they stood in place of the path's from `first` to before
        `stop`. It has the joints at both their ends."""
        cdef Segment before = Segment(Pose(0, 0, 0), 0, 0)
        cdef double price = 0
        cdef Py_ssize_t i
        if first:
            before = self.pieces[first - 1].segment
        for i in range(count):
            price += pieces[i].price + self.vehicle.joint_price(before, pieces[i].segment)
            before = pieces[i].segment
        if stop < self.count:
            price += self.vehicle.joint_price(before, self.pieces[stop].segment)
        return price

    cdef int replace(self, Py_ssize_t first, Py_ssize_t stop, const Patch* patch) except -1 nogil:
        """Put a patch in place of some pieces, and join those that continue one another."""
        cdef Py_ssize_t count = self.count + patch.count - (stop - first), kept = first, i
        cdef Piece* pieces
        reserve(&self.pieces, &self.capacity, count + 1, sizeof(Piece))
        pieces = self.pieces
        memmove(&pieces[first + patch.count], &pieces[stop], (self.count - stop) * sizeof(Piece))
        memmove(&pieces[first], patch.pieces, patch.count * sizeof(Piece))
        for i in range(first, count):
            if kept and continues(pieces[kept - 1].segment, pieces[i].segment):
                pieces[kept - 1].segment.length += pieces[i].segment.length
                pieces[kept - 1].price += pieces[i].price
                pieces[kept - 1].end += fabs(pieces[i].segment.length)
            else:
                pieces[kept] = pieces[i]
                pieces[kept].end = fabs(pieces[i].segment.length)
                pieces[kept].end += pieces[kept - 1].end if kept else 0
                kept += 1
        self.count = kept
        return 0


cdef inline void append(Patch* patch, Piece piece) noexcept nogil:
    """A piece of length 0 is left out."""
    if piece.segment.length:
        patch.pieces[patch.count] = piece
        patch.count += 1
