"""What a search found. The public `Route` is a view of one of these."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize, PyBytes_GET_SIZE
from libc.math cimport INFINITY
from libc.string cimport memcpy


@cython.no_gc
@cython.freelist(8)
cdef class Result:
    """`path` is int32 pairs of x and y, and `running_costs` a double for each cell. They are
    bytes, which nobody can change, and are empty if there is no route. `version` is that of the
    terrain that was searched."""

    def __init__(
        self,
        int ending,
        str algorithm not None,
        long long expanded,
        unsigned long long version,
        bytes path not None=b"",
        bytes running_costs not None=b"",
    ):
        self.ending, self.algorithm, self.expanded = ending, algorithm, expanded
        self.version, self.path, self.running_costs = version, path, running_costs

    cdef int make_room(self, Py_ssize_t count) except -1:
        """Give a new result a path of so many cells, for the caller to fill in."""
        self.path = PyBytes_FromStringAndSize(NULL, count * sizeof(XY))
        self.running_costs = PyBytes_FromStringAndSize(NULL, count * sizeof(double))
        self.count, self.cells = count, <XY*>PyBytes_AS_STRING(self.path)
        self.costs = <double*>PyBytes_AS_STRING(self.running_costs)
        return 0

    cdef double total_cost(self) noexcept:
        if self.known_cost:
            return self.known_cost
        cdef Py_ssize_t last = PyBytes_GET_SIZE(self.running_costs) - <Py_ssize_t>sizeof(double)
        cdef double cost = INFINITY
        if last >= 0:
            memcpy(&cost, PyBytes_AS_STRING(self.running_costs) + last, sizeof(double))
        return cost

    @property
    def cost(self):
        return self.total_cost()

    @property
    def steps(self):
        return max(len(self.path) // <Py_ssize_t>sizeof(XY) - 1, 0)

    def __reduce__(self):
        """A version means nothing in another process."""
        work = self.ending, self.algorithm, self.expanded
        return Result, (*work, 0, self.path, self.running_costs)

    def for_version(self, unsigned long long version):
        return Result(
            self.ending, self.algorithm, self.expanded, version, self.path, self.running_costs
        )


cdef Result new_result(int ending, str algorithm, long long expanded, unsigned long long version):
    """A result with no path, made more quickly than by calling the class."""
    cdef Result result = Result.__new__(Result)
    result.ending, result.algorithm, result.expanded = ending, algorithm, expanded
    result.version, result.path, result.running_costs = version, b"", b""
    return result
