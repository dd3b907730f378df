from libc.stdint cimport uint8_t

from ..base.owner cimport Owner
from ..heuristic.heuristic cimport Heuristic
from ..map.lattice cimport Point
from ..map.map cimport Box, Map
from .costs cimport CostField
from .rows cimport MAX_REACH, PLANE, SIDE, Face, Kernel, Tally

cdef enum:
    MOST_CROSSED = 2 * (MAX_REACH - 1)  # cells between the ends of a step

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


cdef struct Step:  # of the rule, in the same order. Its cells are counted from where it arrives.
    Point move  # as the search takes it, which in a backward search is against the walker
    Box span  # where it arrives if either of its ends is in the block
    int twin  # the step that goes the opposite way and is as long, or -1: see slopes.pxd

    # The cells that its line crosses, in the walker's order, and the share of it that is in each.
    # The entries past the count are 0.
    int crossed_count
    Point crossed[MOST_CROSSED]
    double shares[MOST_CROSSED]
    double share_of_ends
    # The two cells beside each corner that the line goes through, if walls there can bar it.
    int corner_count
    Point beside[MAX_REACH][2]

    # By face, planes: its lengths on open ground, and room for those of one block.
    double* open_lengths[2]
    double* own[2]


cdef struct Workspace:  # one thread's
    Face faces[2]
    double ground[PLANE]  # the cells' costs, if the first face's `enter` does not have them
    Step* steps
    int step_count
    bint backward  # whether the steps are set up for a backward search

    const CostField* field
    const Heuristic* heuristic  # NULL for a field
    Offers offers

    # The block.
    Kernel kernel
    Tally tally
    Box area
    Box window  # with the halo, as far as the map goes
    int passage_cell_count
    uint8_t passage_cells[SIDE * SIDE]  # as y * SIDE + x: see passage_cells.pxd


cdef struct Claim:  # a block that a thread has taken from the queue
    Py_ssize_t block
    Py_ssize_t next  # the one that it will probably visit after this, or -1
    unsigned sides
    unsigned unfilled  # a bit for each such block of the 3 x 3 round it, in reading order


cdef struct Visit:
    int work  # in the time to relax one row of 4 moves
    int reached  # the block's cells that have a cost


cdef int set_up_workspace(Workspace* w, const Map* map, Owner owner) except -1
cdef void begin_work(Workspace* w, const CostField* field, const Heuristic* h) noexcept nogil
cdef Visit visit(Workspace* w, Claim claim) noexcept nogil
