from libc.stdint cimport uint8_t

from ..heuristic.heuristic cimport Heuristic
from ..map.map cimport Box
from .costs cimport CostField
from .rows cimport PLANE, Face, Kernel

cdef enum:  # where a block has been offered lower costs
    ACROSS_TOP = 1
    ACROSS_BOTTOM = 2
    ACROSS_LEFT = 4
    ACROSS_RIGHT = 8
    INSIDE = 16  # at a source, or through a link


cdef struct Offer:  # of lower costs to a block
    Py_ssize_t block
    double key  # the least of them, each plus its heuristic
    double distance  # of that cell from the goal, to break ties
    uint8_t sides


cdef struct Offers:
    Offer* items
    Py_ssize_t count
    Py_ssize_t capacity
    bint out_of_memory


cdef struct Workspace:  # one thread's
    Face faces[2]
    # By face and direction, planes of step lengths: those on open ground, and those of the block.
    double open_lengths[2][8][PLANE]
    double lengths[2][8][PLANE]
    bint is_set_up

    const CostField* field
    const Heuristic* heuristic  # NULL for a field
    Kernel kernel
    Box area
    Offers offers


cdef struct Claim:  # a block that a thread has taken from the queue
    Py_ssize_t block
    unsigned sides
    unsigned unfilled  # a bit for each such block of the 3 x 3 round it, in reading order


cdef struct Visit:
    int work  # in rows relaxed
    int reached  # the block's cells that have a cost


cdef void begin_work(Workspace* w, const CostField* field, const Heuristic* h) noexcept nogil
cdef Visit visit(Workspace* w, Claim claim) noexcept nogil
