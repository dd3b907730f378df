"""What steers a crowd: the weight of each unit's lightest way to its goal, other units aside.

PIBT asks only about the cells near a unit. So there are two ways to answer: tables.pyx is exact,
and guides.pyx takes little memory and follows edits.
"""

from libc.stdlib cimport free

from ..base.array cimport reserve
from ..base.memory cimport uninitialized, zeroed
from ..map.edges cimport Edges, cost_of, next_edge
from ..map.neighborhoods cimport require_neighborhoods
from ..map.terrain cimport Terrain
from .graph cimport NOWHERE, TYPICAL_WEIGHT, graph_over, has_uniform_steps, list_steps

cdef enum:
    COST_SAMPLES = 101

TYPICAL_STEP = TYPICAL_WEIGHT  # for Python


cdef class Distances(Owner):
    """Each unit walks on one layer: the map for its size and its kind. At first there is one, for
    units of one cell. `scale` turns costs into weights: see graph.pxd."""

    def __cinit__(self, Terrain terrain not None, const Cell[::1] goals not None, double scale, *_):
        self.cell_count, self.count, self.terrains = terrain.size, len(goals), []
        self.check_cells(goals)
        Distances.set_layer(self, 0, terrain, 1, scale)
        self.goals = <Cell*>uninitialized(self.count, sizeof(Cell))
        self.layers = <int32_t*>zeroed(self.count, sizeof(int32_t))
        for unit in range(self.count):
            self.goals[unit] = goals[unit]

    def __dealloc__(self):
        free(self.goals)
        free(self.layers)
        free(self.graphs)

    def set_layer(self, Py_ssize_t layer, Terrain terrain not None, int size, double scale):
        """Replace a layer, or add the next. For a size over 1, the terrain is from `for_size`."""
        if not 0 <= layer <= self.layer_count or terrain.size != self.cell_count or size < 1:
            raise ValueError("a layer needs a number, a size, and a map of the crowd's shape")
        require_neighborhoods(terrain)
        reserve(&self.graphs, &self.graph_capacity, layer + 1, sizeof(Graph))
        self.terrains[layer : layer + 1] = [terrain]
        self.graphs[layer] = graph_over(&terrain.map, scale, size)
        self.layer_count = len(self.terrains)

    def put_on_layer(self, Py_ssize_t unit, Py_ssize_t layer):
        """This must come before anything is asked about the unit."""
        if not (0 <= unit < self.count and 0 <= layer < self.layer_count):
            raise IndexError(f"there is no unit {unit}, or no layer {layer}")
        self.layers[unit] = layer

    cdef int check_cells(self, const Cell[::1] cells) except -1:
        for i in range(len(cells)):
            if not 0 <= cells[i] < self.cell_count:
                raise IndexError(f"no cell has the index {cells[i]}")
        return 0

    cdef int require_all(self) except -1:
        """Make sure that any unit may be asked about."""
        return 0

    cdef Cell next_on_route(self, Unit unit, Cell cell) except -2 nogil:
        """Where a unit goes next if it is left alone, or NOWHERE if that is not known."""
        return NOWHERE

    cdef int prepare(self, Unit unit, Cell cell) except -1 nogil:
        """Get ready to answer for all the cells beside a unit that stands on this one."""
        return 0

    cdef int64_t to_goal(self, Unit unit, Cell cell) noexcept nogil:
        """The distance from a cell near the unit, or `no_way()`."""
        return no_way()

    cdef int64_t to_goal_from_afar(self, Unit unit, Cell cell) noexcept nogil:
        """The same for a cell that may be far ahead of the unit, which can take longer."""
        return self.to_goal(unit, cell)


def all_steps_cost_the_same(Terrain terrain not None):
    return has_uniform_steps(&terrain.map)


def typical_scale(Terrain terrain not None):
    """The scale at which a typical step weighs TYPICAL_WEIGHT. It goes by the median of a sample,
    so that a few very cheap or very dear cells do not flatten all the other weights."""
    require_neighborhoods(terrain)
    cdef Graph graph = graph_over(&terrain.map, 0, 1)
    cdef Py_ssize_t cell = 0
    cdef Edges steps
    cdef list costs = []
    while cell < terrain.size:
        list_steps(&steps, &graph, cell)
        if next_edge(&steps) and cost_of(&steps) > 0:
            costs.append(cost_of(&steps))
            cell += terrain.size // COST_SAMPLES
        cell += 1
    cdef double typical = sorted(costs)[len(costs) // 2] if costs else 1
    return TYPICAL_WEIGHT / min(max(typical, 1e-300), 1e300)  # neither 0 nor infinity
