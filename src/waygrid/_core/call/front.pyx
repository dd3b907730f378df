"""The way from `Grid.route` to a `Route`, as one compiled call.

For a route of a few steps, each Python function on that way would add a tenth to its time. So a
question that is asked in the usual way, and that `begin` answers, calls none of them, unless it
is the first of its kind since the last edit and so needs its algorithm chosen.
"""

cimport cython
from cpython.object cimport PyObject, PyTypeObject
from libc.math cimport INFINITY

from ..map.editor cimport Editor
from ..map.overlay cimport Overlay
from ..map.terrain cimport Terrain
from ..search.query cimport Query
from ..search.result cimport FOUND, Result
from .engines cimport begin
from .usual cimport read_usual_options, usual_query

cdef object frombuffer  # so that it is not looked up by name each time
from numpy import dtype, frombuffer

from ..map.cell_set import joined_bytes

cdef enum:
    MAX_REMEMBERED = 256  # entries in a terrain's memo, past which no more overlays are added

cdef str NO_OVERLAY = "choice with no overlay"  # a key of that memo
cdef tuple NO_ARGUMENTS = ()
cdef object X_AND_Y = dtype(("int32", 2))  # an array of these has two columns


cdef class RouteBase:
    """What a `Route` holds, so that compiled code can make one. `_cells` is None until its list of
    cells has been made."""

    cdef public Result _result
    cdef public object _context, _cells
    cdef object notes
    cdef tuple marked  # an overlay's three sets, which are put in the notes only if those are read

    @property
    def _notes(self):
        if self.marked is None:
            return self.notes
        return self.notes._replace(avoided=joined_bytes(*self.marked))

    @_notes.setter
    def _notes(self, notes):
        self.notes, self.marked = notes, None

    @property
    def array(self):
        """The cells as a read-only n x 2 array of x and y, or n x 3 in a volume."""
        if self._result is None:
            raise AttributeError("the route has no result")
        pairs, volume = frombuffer(self._result.path, X_AND_Y), self._context.volume
        return pairs if volume is None else volume.voxels_at(pairs)


@cython.final
cdef class RouteFinder:
    """The core imports nothing from above. So _planning/routes.py hands this the functions that do
    all the rest, the class `Route`, its empty `Notes`, and the options that a route takes."""

    cdef object read_query, choose_algorithm, find_route, no_notes, options
    cdef type route_class

    def __cinit__(self, read_query, choose_algorithm, find_route, route_class, no_notes, options):
        if not issubclass(route_class, RouteBase):
            raise TypeError("a route must be a RouteBase")
        self.read_query, self.choose_algorithm = read_query, choose_algorithm
        self.find_route, self.route_class = find_route, route_class
        self.no_notes, self.options = no_notes, options

    def find(self, Editor editor not None, start, goal, algorithm, dict options not None, context):
        """The same as `read_query` and then `find_route`."""
        cdef Terrain terrain = editor.terrain
        real_walls = editor.real_walls
        cdef Query query = self.query_for(terrain, start, goal, algorithm, options)
        begun = None if query.via or query.snap else begin(terrain, query)
        cdef Overlay overlay = query.overlay
        if not is_whole_route(begun) or (overlay is not None and overlay.penalizes_all):
            return self.find_route(terrain, query, context, real_walls, None, begun)
        cdef RouteBase route = <RouteBase>new_instance(self.route_class)
        route._result, route._context = <Result>begun, context
        route.notes = self.no_notes
        if query.rounds is not None:
            ends, _ = query.rounds.count_along(terrain, query, begun)
            route.notes = route.notes.with_rounds(ends, begun.steps)
        if overlay is not None:
            route.marked = overlay.avoided, overlay.dead_ends, overlay.penalized
        return route

    cdef Query query_for(self, Terrain terrain, start, goal, algorithm, dict options):
        cdef Query query = None
        if type(algorithm) is str and algorithm == "auto":
            query = usual_query(terrain, start, goal)
        if query is None or (
            options and not read_usual_options(terrain, query, options, self.options)
        ):
            return self.read_query(terrain, start, goal, algorithm, options)
        query.algorithm = self.choice_for(terrain, query)
        return query

    cdef str choice_for(self, Terrain terrain, Query query):
        """The terrain remembers what "auto" picks, under all that `choose_algorithm` reads of a
        usual query: the size and the kind of its overlay."""
        cdef Overlay overlay = query.overlay
        cdef object key = NO_OVERLAY
        if query.rounds is not None:
            return self.choose_algorithm(terrain, query)
        if overlay is not None:
            key = overlay.count, None if overlay.only_avoids else overlay.largest_penalty
        choice = terrain.memo.get(key)
        if choice is None:
            choice = self.choose_algorithm(terrain, query)
            if overlay is None or len(terrain.memo) < MAX_REMEMBERED:
                terrain.memo[key] = choice
        return choice


cdef inline object new_instance(type kind):
    return (<PyTypeObject*>kind).tp_new(kind, <PyObject*>NO_ARGUMENTS, NULL)


cdef inline bint is_whole_route(begun) noexcept:
    """Whether it has reached a goal, at a cost that has not overflowed."""
    if type(begun) is not Result or (<Result>begun).ending != FOUND:
        return False
    return (<Result>begun).total_cost() < INFINITY
