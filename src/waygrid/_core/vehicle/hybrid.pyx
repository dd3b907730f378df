"""Hybrid A* (Dolgov, Thrun, Montemerlo and Diebel, "Practical Search Techniques in Path Planning
for Autonomous Driving", 2008).

A node is an exact pose, and its successors are short segments: left, straight and right, forwards
and in reverse. Poses are sorted into bins, and only the first node in each bin is expanded. The
heuristic is the larger of a field's cost, which knows the walls, and a curve's, which knows the
turning radius. A path ends with a curve that meets the other end exactly.

Two things are added, for tight places. A tree grows from each end, as it is far easier to find the
way out of a parking space than the way in. And each tree has several frontiers, with shorter and
shorter steps and smaller bins, which share their nodes (Du, Islam and Likhachev,
"Multi-Resolution A*", 2020). The finer ones are brought in as a tree grows, or when it is stuck.

A gap may be so tight that no step of any length lines up with it. So the search is also given
"approaches", poses from which to drive straight through such gaps, and tries curves to those.
"""

cimport cython
from libc.math cimport INFINITY, ceil, floor
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free

import numpy as np

from ..base.array cimport raise_out_of_memory, reserve
from ..base.bits cimport larger, smaller
from ..base.owner cimport Owner
from ..base.random cimport mixed
from ..frontier.frontier cimport HEAP, Frontier, clear, peek, pop, push, release_frontier
from ..frontier.heap cimport entry_for, priority_of
from ..geometry.plane cimport Vector, minus, norm
from .bins cimport MOST_NODES, UNCLAIMED, Bins, claim, owner_of, release_bins
from .curves cimport MOST_LETTERS
from .guide cimport Guide, cost_at
from .segments cimport FULL_TURN, Pose, Segment, driven, position_of, within_one_turn
from .vehicle cimport Curve, Vehicle, as_path, as_pose

cdef enum:
    COARSE_LEVELS = 3
    LEVELS = 12
    MEETING = LEVELS  # in place of a level, for the bins in which the trees look for each other
    # An entry of a frontier is a node times 8, plus a move from it. Moves 0 to 2 go forwards.
    ITSELF = 6
    NO_NODE = -1
    APPROACHES_PER_NODE = 256

# For each level: what its step and its curvature are divided by, and the weight on its heuristic.
# The first is there to find a cheap path, and the others to find one soon. Long steps fill a space
# into which the field has led wrongly. Gentle arcs give fine changes of yaw, which a narrow passage
# or a limit on the grade may need.
cdef double[LEVELS] STEP_DIVISORS = [1, 1, 0.3, 2, 1, 4, 2, 8, 16, 32, 64, 128]
cdef double[LEVELS] CURVATURE_DIVISORS = [1, 1, 1, 1, 3, 1, 5, 1, 1, 1, 1, 1]
cdef double[LEVELS] WEIGHTS = [1, 1.4, 1.4, 1.6, 1.6, 2, 2, 2, 2, 2, 2, 2]

cdef double STEP_ANGLE = FULL_TURN / 16  # the most that one step turns
cdef double BINS_PER_STEP = 1.5  # more than a bin's diagonal, so a straight step leaves its bin
cdef double NODES_PER_LEVEL = 250  # a tree gets a finer level each time that it doubles from this
cdef double CURVE_RANGE = 6  # turning radii from a pose, beyond which its yaw matters little
cdef double STRAIGHT_RATIO = 1.02  # a way that costs up to this times the least may be straight
cdef double APPROACH_GAIN = 0.99  # a new way to an approach must cost under this times the last


cdef struct Node:
    Pose pose
    double curvature  # of the segment that joins it to its parent
    double length  # the same, signed as it is driven; 0 at a root
    double cost  # between it and its root
    double field_cost  # the field's cost to the other end
    double heuristic
    int parent
    bint is_backward  # which tree it is in
    bint is_lined_up  # at an approach, or straight on from one. These have other bins


cdef struct Approach:  # to a tight gap
    Pose pose
    double costs[2]  # the least with which each tree has come to it


cdef struct Level:
    Frontier frontier
    double step
    double curvature
    double weight
    double yaw_bins  # in a full turn


cdef struct Tree:
    bint is_backward  # whether it grows from the goal
    Pose target  # the other end
    Guide guide
    Level levels[LEVELS]
    int level_count  # that are in use
    Py_ssize_t served  # how many times a level has been picked
    Py_ssize_t size
    Py_ssize_t next_approach  # to try a curve to
    double until_analytic  # the nodes still to come before a long curve is next tried


cdef struct Solution:  # a node of the forward tree, a curve, and a node of the backward tree
    int before
    Curve curve
    int after  # NO_NODE if the curve ends at the goal


@cython.final
cdef class HybridSearch(Owner):
    """The search from a start pose to a goal, which may have no yaw.

    Args:
        yaws: Those with which the body fits at the goal.
        approaches: Poses from which it can drive straight through a tight gap.
        to_goal: A field, as its `[y, x]` costs, origin, pitch and factor: see guide.pxd.
        from_start: The same.
        step: The length of the first level's segments.
    """

    cdef Vehicle vehicle
    cdef list fields
    cdef bint any_yaw
    cdef Tree trees[2]
    cdef Bins bins
    cdef Approach* approaches
    cdef Py_ssize_t approach_count
    cdef Node* nodes
    cdef Py_ssize_t capacity
    cdef readonly Py_ssize_t node_count
    cdef Solution best
    cdef readonly double price  # of the best path so far; infinity until there is one

    def __init__(
        self, Vehicle vehicle not None, start, goal, yaws, approaches, to_goal, from_start, step
    ):
        self.vehicle, self.fields, self.any_yaw, self.price = vehicle, [], len(goal) == 2, INFINITY
        self.approaches = <Approach*>self.empty(len(approaches), sizeof(Approach))
        for pose in approaches:
            self.approaches[self.approach_count] = Approach(as_pose(pose), [INFINITY, INFINITY])
            self.approach_count += 1
        self.set_up(&self.trees[0], as_pose(goal), to_goal, step)
        self.set_up(&self.trees[1], as_pose(start), from_start, step)
        self.trees[1].is_backward = True
        self.add_root(&self.trees[0], as_pose(start))
        for yaw in yaws:
            self.add_root(&self.trees[1], Pose(goal[0], goal[1], yaw))

    def __dealloc__(self):
        for side in range(2):
            for level in range(LEVELS):
                release_frontier(&self.trees[side].levels[level].frontier)
        release_bins(&self.bins)
        free(self.nodes)

    @property
    def estimate(self):
        """The heuristic at the start."""
        return self.nodes[0].heuristic

    def advance(self, Py_ssize_t count):
        """Expand up to so many nodes of each tree. Returns whether it is worth going on."""
        cdef bint forward = True, backward = True, goes_on = True
        with nogil:
            while count and goes_on and self.node_count + 2 * (1 + MOST_LETTERS) <= MOST_NODES:
                forward, backward = self.grow(&self.trees[0]), self.grow(&self.trees[1])
                # One tree that runs out at the finest level has shown that its end is shut in.
                goes_on = (forward or backward) if self.price < INFINITY else forward and backward
                count -= 1
        return goes_on and not count

    def path(self):
        """The best path so far, or None."""
        if self.price == INFINITY:
            return None
        curve = as_path(self.best.curve.segments, self.best.curve.count)
        before, after = self.branch(self.best.before, False), self.branch(self.best.after, True)
        return np.concatenate([*before[::-1], curve, *after])

    cdef list branch(self, int index, bint is_backward):
        """The segments between a node and its root, in that order."""
        cdef list segments = []
        cdef Segment segment
        cdef Node* node
        while index != NO_NODE and self.nodes[index].parent != NO_NODE:
            node = &self.nodes[index]
            segment = Segment(node.pose, node.curvature, node.length)
            if not is_backward:
                segment.start = self.nodes[node.parent].pose
            segments.append(as_path(&segment, 1))
            index = node.parent
        return segments

    cdef int set_up(self, Tree* tree, Pose target, field, double step) except -1:
        cdef const double[:, ::1] costs = field[0]
        cdef Level* level
        (x, y), (across, down), factor = field[1:]
        self.fields.append(costs)
        tree.guide = Guide(
            &costs[0, 0], costs.shape[1], costs.shape[0], Vector(x, y), Vector(across, down), factor
        )
        tree.target, tree.level_count = target, COARSE_LEVELS
        for i in range(LEVELS):
            level = &tree.levels[i]
            clear(&level.frontier, HEAP)
            level.step, level.weight = step / STEP_DIVISORS[i], WEIGHTS[i]
            level.curvature = smaller(1 / self.vehicle.turning_radius, STEP_ANGLE / level.step)
            level.curvature /= CURVATURE_DIVISORS[i]
            level.yaw_bins = ceil(FULL_TURN / (level.step * level.curvature) - 1e-9)
        return 0

    cdef int add_root(self, Tree* tree, Pose pose) except -1:
        cdef Node root = Node(pose, 0, 0, 0, 0, 0, NO_NODE, tree.is_backward, False)
        self.set_heuristic(tree, &root)
        return self.add_node(tree, &root, NULL)

    cdef bint grow(self, Tree* tree) except -1 nogil:
        """Expand one node. The levels are picked in rotation, but every other pick is a coarse
        one or, once there is a path, the first. False if no level has a node that may help."""
        cdef int picked, i
        if tree.size > NODES_PER_LEVEL * (1 << (tree.level_count - COARSE_LEVELS)):
            self.add_level(tree)
        cdef int favoured = COARSE_LEVELS if self.price == INFINITY else 1
        picked = tree.served // 2 % (tree.level_count if tree.served % 2 else favoured)
        tree.served += 1
        while True:
            for i in range(tree.level_count):
                if self.expand_next(tree, (picked + i) % tree.level_count):
                    return True
            if not self.add_level(tree):
                return False

    cdef bint add_level(self, Tree* tree) except -1 nogil:
        """Bring in the next finer level, if there is one."""
        if tree.level_count == LEVELS:
            return False
        cdef Level* level = &tree.levels[tree.level_count]
        cdef Py_ssize_t index
        tree.level_count += 1
        for index in range(self.node_count):
            if self.nodes[index].is_backward == tree.is_backward:
                enqueue(level, &self.nodes[index], index, ITSELF)
        return True

    cdef bint expand_next(self, Tree* tree, int number) except -1 nogil:
        """Take entries off a level's frontier until one can be expanded. Most are never taken, so
        a segment is tested against the walls only now."""
        cdef Level* level = &tree.levels[number]
        cdef Node node
        cdef Py_ssize_t index, move
        cdef uint64_t bin
        while level.frontier.end and priority_of(level.frontier.entries[0]) < self.price:
            index, move = peek(&level.frontier) // 8, peek(&level.frontier) % 8
            pop(&level.frontier)
            node = self.nodes[index] if move == ITSELF else self.successor(level, index, move)
            bin = bin_of(tree, number, node.pose, node.is_lined_up)
            if owner_of(&self.bins, bin) != UNCLAIMED:
                continue
            if move != ITSELF:
                if not self.vehicle.is_clear(self.segment_from_parent(&node)):
                    continue
                self.evaluate(tree, &node)
                index = self.add_node(tree, &node, level)
                self.try_approach(tree, index)
            claim(&self.bins, bin, index)
            for move in range(3 if self.vehicle.reverse_cost == INFINITY else 6):
                node = self.successor(level, index, move)
                bin = bin_of(tree, number, node.pose, node.is_lined_up)
                if owner_of(&self.bins, bin) == UNCLAIMED:
                    self.evaluate(tree, &node)
                    if node.cost + node.heuristic < self.price:
                        enqueue(level, &node, index, move)
            return True
        return False

    cdef Node successor(self, const Level* level, int parent, int move) noexcept nogil:
        """A node with only its pose and its segment."""
        cdef Node node = self.nodes[parent]
        node.parent, node.curvature = parent, (move % 3 - 1) * level.curvature
        node.length = level.step if move < 3 else -level.step
        node.is_lined_up &= node.curvature == 0
        node.pose = driven(node.pose, node.curvature, away_from_root(&node))
        return node

    cdef Segment segment_from_parent(self, const Node* node) noexcept nogil:
        return Segment(self.nodes[node.parent].pose, node.curvature, away_from_root(node))

    cdef void evaluate(self, const Tree* tree, Node* node) noexcept nogil:
        """Give a successor its cost and its heuristic."""
        cdef const Node* parent = &self.nodes[node.parent]
        cdef Segment driven_as = segment_at(node)
        if not tree.is_backward:
            driven_as.start = parent.pose
        node.cost += self.vehicle.price(driven_as)
        node.cost += self.vehicle.joint_price(segment_at(parent), driven_as)
        self.set_heuristic(tree, node)

    cdef void set_heuristic(self, const Tree* tree, Node* node) noexcept nogil:
        """Where the field has no cost, as in a tight gap, the node keeps its parent's."""
        cdef double field_cost = cost_at(&tree.guide, position_of(node.pose))
        cdef double distance = distance_to_target(tree, node), bound
        if field_cost < INFINITY:
            node.field_cost = field_cost
        if distance > CURVE_RANGE * self.vehicle.turning_radius:
            bound = distance * self.vehicle.least_rate
        elif tree.is_backward:
            bound = self.vehicle.least_price(tree.target, node.pose, False)
        else:
            bound = self.vehicle.least_price(node.pose, tree.target, self.any_yaw)
        node.heuristic = larger(node.field_cost, bound)

    cdef int add_node(self, Tree* tree, Node* node, const Level* source) except -1 nogil:
        """Keep a node, share it with the other levels, and try to finish a path from it."""
        cdef int index = self.node_count, i
        reserve(&self.nodes, &self.capacity, index + 1, sizeof(Node))
        self.nodes[index] = node[0]
        self.node_count, tree.size = index + 1, tree.size + 1
        for i in range(tree.level_count):
            if &tree.levels[i] != source:
                enqueue(&tree.levels[i], node, index, ITSELF)
        self.expand_analytically(tree, index)
        self.try_meeting(tree, index)
        return index

    cdef int expand_analytically(self, Tree* tree, int index) except -1 nogil:
        """Dolgov's analytic expansion: try a curve to the other end. From afar that takes long, and
        can succeed only if the field's way is nearly straight."""
        cdef const Node* node = &self.nodes[index]
        cdef double distance = distance_to_target(tree, node)
        cdef double near = self.curve_range()
        if distance > near:
            tree.until_analytic -= 1
            if tree.until_analytic > 0:
                return 0
            if node.field_cost > STRAIGHT_RATIO * distance * self.vehicle.least_rate:
                return 0
            tree.until_analytic = distance / near
        return self.try_joining(0, index) if tree.is_backward else self.try_joining(index, NO_NODE)

    cdef int try_meeting(self, Tree* tree, int index) except -1 nogil:
        """If the other tree has a node in the same bin, try curves to that and to some of its
        ancestors. A curve between two poses that are nearly the same is a poor one."""
        cdef Pose pose = self.nodes[index].pose
        cdef uint64_t bin = bin_of(tree, MEETING, pose, False)
        cdef int other = owner_of(&self.bins, bin), steps = 0, before, after
        if other == UNCLAIMED or self.nodes[index].cost < self.nodes[other].cost:
            claim(&self.bins, bin, index)
        bin = bin_of(&self.trees[not tree.is_backward], MEETING, pose, False)
        other = owner_of(&self.bins, bin)
        while other != NO_NODE and steps <= 8:
            if steps in (0, 2, 4, 8):
                before, after = (other, index) if tree.is_backward else (index, other)
                self.try_joining(before, after)
            other, steps = self.nodes[other].parent, steps + 1
        return 0

    cdef int try_approach(self, Tree* tree, int index) except -1 nogil:
        """Try a curve to a nearby approach. If it is the best yet, make nodes of its parts."""
        cdef Node node = self.nodes[index]
        cdef Approach* approach = self.next_approach_near(tree, position_of(node.pose))
        if approach == NULL:
            return 0
        cdef Pose start = approach.pose if tree.is_backward else node.pose
        cdef Pose end = node.pose if tree.is_backward else approach.pose
        cdef double limit = smaller(APPROACH_GAIN * approach.costs[tree.is_backward], self.price)
        cdef Curve curve
        cdef Segment segment
        cdef int i
        if self.vehicle.connect(start, end, False, limit - node.cost, &curve) == INFINITY:
            return 0
        for i in range(curve.count):
            segment = curve.segments[curve.count - 1 - i if tree.is_backward else i]
            node.parent, node.curvature, node.length = index, segment.curvature, segment.length
            node.is_lined_up = i == curve.count - 1
            node.pose = driven(node.pose, node.curvature, away_from_root(&node))
            if node.is_lined_up:
                node.pose = approach.pose
            self.evaluate(tree, &node)
            index = self.add_node(tree, &node, NULL)
        approach.costs[tree.is_backward] = node.cost
        return 0

    cdef Approach* next_approach_near(self, Tree* tree, Vector point) noexcept nogil:
        """The approaches are looked at in rotation, a few for each node. NULL if none is near."""
        cdef Approach* approach
        cdef int _tried
        for _tried in range(min(self.approach_count, APPROACHES_PER_NODE)):
            tree.next_approach = (tree.next_approach + 1) % self.approach_count
            approach = &self.approaches[tree.next_approach]
            if norm(minus(position_of(approach.pose), point)) < self.curve_range():
                return approach
        return NULL

    cdef double curve_range(self) noexcept nogil:
        return CURVE_RANGE * larger(self.vehicle.turning_radius, self.trees[0].levels[0].step)

    cdef int try_joining(self, int before, int after) except -1 nogil:
        """Keep the path through two nodes if a curve joins them, and it is the best so far."""
        cdef Curve curve
        cdef double price = self.nodes[before].cost
        cdef Pose goal = self.trees[0].target
        if after != NO_NODE:
            goal, price = self.nodes[after].pose, price + self.nodes[after].cost
        if price < self.price:
            price += self.vehicle.connect(
                self.nodes[before].pose,
                goal,
                self.any_yaw and after == NO_NODE,
                self.price - price,
                &curve,
            )
        if price < self.price:
            self.best, self.price = Solution(before, curve, after), price
        return 0


cdef inline int enqueue(Level* level, const Node* node, Py_ssize_t index, int move) except -1 nogil:
    push(&level.frontier, entry_for(8 * index + move, node.cost + level.weight * node.heuristic, 0))
    return raise_out_of_memory() if level.frontier.out_of_memory else 0


cdef inline uint64_t bin_of(
    const Tree* tree, int number, Pose pose, bint is_lined_up
) noexcept nogil:
    """The hash of a pose's bin on one level of one tree."""
    cdef const Level* level = &tree.levels[0 if number == MEETING else number]
    cdef double per_unit = BINS_PER_STEP / level.step
    cdef double share = within_one_turn(pose.yaw + FULL_TURN / 2 / level.yaw_bins) / FULL_TURN
    cdef uint64_t hash = mixed(1 + 4 * number + 2 * is_lined_up + tree.is_backward)
    hash = mixed(hash + <uint64_t>(share * level.yaw_bins))
    hash = mixed(hash + <int64_t>floor(pose.x * per_unit))
    return mixed(hash + <int64_t>floor(pose.y * per_unit))


cdef inline double away_from_root(const Node* node) noexcept nogil:
    """The signed length from its parent to a node. The backward tree is driven to its root."""
    return -node.length if node.is_backward else node.length


cdef inline Segment segment_at(const Node* node) noexcept nogil:
    return Segment(node.pose, node.curvature, node.length)


cdef inline double distance_to_target(const Tree* tree, const Node* node) noexcept nogil:
    return norm(minus(position_of(node.pose), position_of(tree.target)))
