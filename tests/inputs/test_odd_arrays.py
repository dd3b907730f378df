"""An array in the place of a name, a number or a list gets a clear error, and not NumPy's."""

import numpy as np
import pytest

import waygrid as wg

A, B = (0, 0), (1, 0)
PLANE = (1, 0, 0, 0, 1, 0)
CALLS = {
    "via": lambda grid, odd: grid.route(A, B, via=odd),
    "prefer": lambda grid, odd: grid.route(A, B, prefer=odd),
    "avoid": lambda grid, odd: wg.Navigator(B, avoid=odd).next_step(wg.Snapshot(grid, A)),
    "pairs": lambda grid, odd: grid.route_many(odd),
    "crs of a point": lambda grid, odd: grid.to_cell(A, crs=odd),
    "crs of a placement": lambda _, odd: wg.Placement(PLANE, crs=odd),
    "surface": lambda _, odd: wg.Placement(PLANE, surface=odd),
    "stagger": lambda _, odd: wg.Placement(PLANE, stagger=odd),
    "kind of moves": lambda _, odd: wg.Moves(kind=odd),
    "custom steps": lambda _, odd: wg.Moves.custom(odd),
    "tile ids": lambda _, odd: wg.TileMap([odd] if odd.ndim == 0 else odd),
    "width": lambda _, odd: wg.Grid.from_occupancy([[0, 0]], 1, (0, 0), width=odd),
    "on_tick": lambda grid, odd: wg.navigate(wg.SimulatedWorld(grid, A), B, on_tick=odd),
    "sites": lambda grid, odd: wg.gis.allocate(grid, odd),
    "a site in the world": lambda grid, odd: wg.gis.read_sites(grid, {"a": odd}, world=True),
    "label": lambda grid, odd: wg.gis.read_sites(grid, "sites.csv", label=odd),
    "levels": lambda grid, odd: wg.gis.contours(grid.field_from(A), odd),
    "direction": lambda _, odd: wg.field_on_disk("in.tif", A, "out.tif", direction=odd),
}


@pytest.mark.parametrize("odd", [np.array("x"), np.array(["a", "b", "c"])], ids=["0D", "1D"])
@pytest.mark.parametrize("name", CALLS)
def test_an_odd_array_is_refused(name, odd):
    with pytest.raises(wg.WaygridError):
        CALLS[name](wg.Grid.from_text("...", cell_size=1), odd)


def test_the_check_of_a_rule_s_steps_does_not_use_up_an_iterator():
    steps = [(1, 0, 1.0), (-1, 0, 2.0)]
    assert wg.Moves(2, kind="custom", steps=iter(steps)).steps == tuple(steps)
