"""Finds the cells of the places that are typed: a cell, a point in the world or in another CRS,
an object's name, or a file of sites."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._geodesy import geo
from .._inputs.cells import AnyCell, Cell, all_cells, as_cell, as_list, shape_of
from .._inputs.costs import WALL, as_cost
from .._world.coordinates import crs_on, lonlat_hint
from ..errors import WaygridError, quote
from ..formats.files import naming
from ..formats.request import Request
from ..formats.wording import listing
from ..grid import Grid
from ..grid3d import Grid3D
from .job import Job

if TYPE_CHECKING:
    from ..gis.sites import Area, Sites

_NUMBER = r"[-+]?(?:\d{1,15}(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
_GAP = r"(?:\s*[,;]\s*|\s+)"
_VOXEL = re.compile(r"[(\[\s]*" + _GAP.join([r"([-+]?\d{1,15})"] * 3) + r"[)\]\s]*")
_PAIR = re.compile(rf"[(\[\s]*({_NUMBER}){_GAP}({_NUMBER})[)\]\s]*")


@dataclass(frozen=True)
class Place:
    """As it was typed. What it means depends on the map, and on --world."""

    text: str

    @property
    def numbers(self) -> tuple[float, float] | None:
        """The two numbers, if that is what was typed."""
        found = _PAIR.fullmatch(self.text)
        # 1,5,2 could be either of two points.
        if not found or (self.text.count(",") > 1 and not re.search(r"[\s;]", self.text.strip())):
            return None
        x, y = (float(part.replace(",", ".")) for part in found.groups())
        return x, y

    @property
    def file(self) -> tuple[str, str | None] | None:
        """The file of sites and the name of one, if what was typed is FILE or FILE#NAME."""
        if not any(map(str.isalpha, self.text)):  # so that plain coordinates load no more modules
            return None
        from ..gis.sites import SUFFIXES

        file = f".*?(?:{'|'.join(map(re.escape, SUFFIXES))})(?::[^#]+)?"
        found = re.fullmatch(f"({file})(?:#(.+))?", self.text, re.IGNORECASE)
        return (found[1], found[2]) if found else None


class Places:
    """Reads a job's places on its map, which may be a raster that is not in memory."""

    def __init__(self, job: Job, area: "Area") -> None:
        if job.world and area.placement is None:
            raise WaygridError(
                f"{job.request.path} has no world coordinates, so --world does not apply: "
                "give cells"
            )
        self.job, self.area = job, area

    def typed(self, place: Place) -> Cell:
        """The cell of a place that is not a file."""
        job, area, text, degrees = self.job, self.area, place.text, ""
        if not _PAIR.fullmatch(text) and job.request.places and isinstance(area, Grid):
            return job.request.place(area, text)
        if place.numbers is not None:
            x, y = place.numbers
            if job.in_world:
                cell: Cell = area.to_cell((x, y), crs=job.points_crs)
                return cell
            if x.is_integer() and y.is_integer():
                return int(x), int(y)
            degrees = lonlat_hint(area.placement, area, (x, y))
        if job.in_world:
            raise WaygridError(f"{quote(text)} is not a point: give two numbers, as in 1.5,-2")
        hint = f", or add --world for {area.placement.units}" if area.placement else ""
        cell_of = "a cell of a flat map" if _VOXEL.fullmatch(text) else "a cell"
        raise WaygridError(
            f"{quote(text)} is not {cell_of}: give two whole numbers, as in 3,4{hint}{degrees}"
        )

    def pair(self, numbers: list[float] | str) -> list[Cell]:
        """The start and the goal in a row of a table. A bad row comes as its fault."""
        if isinstance(numbers, str):
            raise WaygridError(numbers)
        points = {"start": tuple(numbers[:2]), "goal": tuple(numbers[2:])}
        if self.job.in_world:
            return [self.area.to_cell(point, crs=self.job.points_crs) for point in points.values()]
        return [as_cell(point, self.area, role) for role, point in points.items()]

    def sites_in(self, file: str, label: str | None = None) -> "Sites":
        from ..formats import aligned, vectors
        from ..gis.sites import sites_in_file

        path = Path(vectors.split_layer(file)[0])
        if path.suffix.lower() in aligned.READERS and not isinstance(self.area, Grid):
            raise WaygridError(
                f"{file}: a raster of patches is read whole: with --memory, give polygons"
            )
        self.job.protect([path], "the sites are")
        return sites_in_file(self.area, file, label, self.job.in_world, self.job.points_crs)

    def sites(self, places: Iterable[Place]) -> list[NDArray[Any]]:
        """The cells of each site. A place that is not a file is a site of one cell."""
        found = []
        for place in places:
            if place.file is None:
                found.append(np.array([self.typed(place)], object))  # its numbers may be huge
                continue
            file, name = place.file
            sites = {str(key): cells for key, cells in self.sites_in(file).items()}
            if name is not None and name not in sites:
                raise WaygridError(f"{file} has no site {quote(name)}: it has {listing(sites)}")
            found += sites.values() if name is None else [sites[name]]
        return found

    def cells(self, place: Place) -> list[Cell]:
        return [cell for site in self.sites([place]) for cell in as_list(site)]

    def cell(self, place: Place) -> Cell:
        """The cell of a place that has to have just one."""
        if len(cells := self.cells(place)) > 1:
            raise WaygridError(
                f"{place.text} covers {len(cells):,} cells, where one point is needed: "
                "pick one with FILE#NAME, or join patches and many sites with waygrid network"
            )
        return cells[0]

    def ground(self, places: Iterable[Place]) -> list[Cell]:
        """The cells to avoid or to stop at. A whole vector file is read as a layer is in Python:
        some of its features may miss the map, and a line has no diagonal joint."""
        return [cell for place in places for cell in self._under_layer(place) or self.cells(place)]

    def _under_layer(self, place: Place) -> list[Cell]:
        """Empty unless the place is a whole vector file that has some geometry."""
        if place.file is None or place.file[1] is not None:
            return []
        from .._world.geometries import Shapes
        from ..formats import vectors

        name, layer_name = vectors.split_layer(place.text)
        if (path := Path(name)).suffix.lower() not in vectors.SUFFIXES:
            return []
        self.job.protect([path], "the sites are")
        layer = vectors.read(Request(path), path, layer_name)
        crs = crs_on(self.area, layer.crs) or self.job.points_crs
        with naming(path):
            geometry = Shapes(layer.geometries, crs).as_one()
            return as_list(all_cells([geometry], self.area, "cell to avoid"))


class Voxels:
    """Reads a job's places on a 3D map, where each is one voxel. It stands in for `Places`."""

    def __init__(self, job: Job) -> None:
        if job.in_world:
            raise WaygridError(f"{job.request.path} is a 3D map, with no world coordinates")

    def typed(self, place: Place) -> AnyCell:
        if not (found := _VOXEL.fullmatch(place.text)):
            raise WaygridError(
                f"{quote(place.text)} is not a cell of a 3D map: give three whole numbers, "
                "x, y and z, as in 3,4,5"
            )
        return tuple(map(int, found.groups()))

    cell = typed

    def cells(self, place: Place) -> list[AnyCell]:
        return [self.typed(place)]

    def ground(self, places: Iterable[Place]) -> list[AnyCell]:
        return list(map(self.typed, places))

    def sites(self, places: Iterable[Place]) -> list[NDArray[Any]]:
        return [np.array(self.cells(place)) for place in places]


def is_on_map(cell: AnyCell, grid: Grid | Grid3D) -> bool:
    return all(0 <= at < side for at, side in zip(cell, shape_of(grid)[::-1], strict=True))


def locate(job: Job, grid: Grid | Grid3D) -> None:
    """Replace each of a job's places with what the library takes, and add its passages."""
    places = Places(job, grid) if isinstance(grid, Grid) else Voxels(job)

    def ends(given: Iterable[Place]) -> list[Cell]:
        cells = []
        for site in places.sites(given):
            # A patch may well have a wall in it. Only one that is all walls is worth a word.
            if len(site) > 1 and (is_open := grid.costs[site[:, 1], site[:, 0]] < WALL).any():
                site = site[is_open]
            cells += as_list(site)
        return cells

    def stops(given: Iterable[Place]) -> list[Any]:
        return [_as_stop(site, grid) for site in places.sites(given)]

    def penalties(given: Iterable[tuple[Place, float]]) -> dict[Cell, float]:
        extras: dict[Cell, float] = {}  # those at the same cell add up
        for place, extra in given:
            for at in places.cells(place):
                extras[at] = extras.get(at, 0) + as_cost(extra, f"the penalty at {at}")
        return extras

    readers: dict[str, Any] = {"starts": ends, "goals": ends, "via": stops, "penalty": penalties}
    readers |= dict.fromkeys(("start", "goal", "route"), places.cell)
    readers |= dict.fromkeys(("avoid", "stop_at"), places.ground)
    for name, given in job.pick(*readers).items():
        setattr(job, name, readers[name](given))
    for name, passages in job.pick("link", "block", "one_way_link", "one_way_block").items():
        add: Any = grid.link if name.endswith("link") else grid.block
        for a, b, *cost in passages:
            add(places.typed(a), places.typed(b), *cost, not name.startswith("one_way"))


def _as_stop(site: NDArray[Any], grid: Any) -> Any:
    """A patch is one stop, which a route takes as one geometry."""
    if len(site) == 1:
        return as_list(site)[0]
    return geo.library("shapely").multipoints(grid.to_world(site) if grid.placement else site)
