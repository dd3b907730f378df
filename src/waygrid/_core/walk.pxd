from .state cimport State


cdef tuple walk_back(const State* s, double uniform_cost)
