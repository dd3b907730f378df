# Expands a cell the textbook way: one step in each direction.

from libc.math cimport INFINITY

from .bits cimport lowest_bit
from .layers cimport Layers, legal_steps, on_map
from .state cimport State, offer, position
from .tracer cimport CORNER, WALL, Recorder, Tracer, note


cdef inline void expand_by_steps(State* s, Py_ssize_t cell, Tracer* tracer) noexcept nogil:
    cdef const Layers* layers = s.layers
    cdef double cost_so_far = s.nodes[cell].cost
    cdef unsigned legal = legal_steps(layers, cell)
    cdef unsigned untried = (1 << layers.rules.count) - 1 if Tracer is Recorder else legal
    cdef Py_ssize_t x, y, next_x, next_y, neighbor
    cdef double cost
    cdef int d
    x, y = position(s, cell)
    while untried:
        d = lowest_bit(untried)
        untried &= untried - 1
        neighbor = cell + layers.offset[d]
        next_x, next_y = x + layers.rules.dx[d], y + layers.rules.dy[d]
        if Tracer is Recorder and not legal >> d & 1:
            if on_map(layers, next_x, next_y):
                note(tracer, neighbor, WALL if layers.costs[neighbor] == INFINITY else CORNER, 0)
            continue
        cost = cost_so_far + s.length[d] * layers.costs[neighbor]
        offer(s, neighbor, next_x, next_y, cell, cost, tracer)
