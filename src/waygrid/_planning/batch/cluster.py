"""Sends chunks of pairs to a dask.distributed cluster."""

import pickle
import threading
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..._core.map.terrain import Terrain
from ..._map.context import Context
from ..._map.parts import GridParts
from ..._map.real_walls import RealWalls
from ..._support.dask_client import check_client, submit_large, threads_of
from ...route import Route, route_from
from ..algorithms import is_prepared
from ..overlays import Marks
from ..pairs.rules import Rules
from ..pairs.threads import Answers, Detail, Job, Pairs, Rows
from ..preparing import prepare
from .with_options import route_each

_LARGEST_CHUNK = 4096
_unpacking = threading.Lock()


class PackedMap:
    """A map on its way to the workers. Each of them unpacks it once."""

    def __init__(self, packed: bytes, prepared: bool) -> None:
        self._packed, self._prepared = packed, prepared
        self._terrain: Terrain | None = None
        self.real_walls: RealWalls | None = None  # once the terrain is unpacked

    def terrain(self) -> Terrain:
        with _unpacking:
            if self._terrain is None:
                parts: GridParts = _unpacked(self._packed)
                terrain = parts.build().terrain
                if self._prepared:  # the tables are far larger than the map, so they stay home
                    prepare(terrain, lambda done, total: None)
                self._terrain, self.real_walls = terrain, parts.real_walls
            return self._terrain

    def __reduce__(self) -> tuple[object, ...]:
        return PackedMap, (self._packed, self._prepared)


class Cluster:
    """The map is a task, not scattered data, so the scheduler can make it again if every worker
    that holds it dies."""

    def __init__(self, client: Any, terrain: Terrain, parts: GridParts, workers: int) -> None:
        check_client(client)
        self._client, self._workers, self._version = client, workers, terrain.version
        self._map = self._send(PackedMap, parts, is_prepared(terrain))

    def answers(self, pairs: Pairs, detail: Detail, rules: Rules) -> Answers:
        answers = Answers.blank(len(pairs), detail)
        for rows, part in self._in_chunks(_solve, pairs, detail, rules):
            answers.costs[rows], answers.steps[rows] = part.costs, part.steps
            if detail == "routes":  # these name the version of a worker's copy of the map
                answers.results[rows] = [it.for_version(self._version) for it in part.results]
        return answers

    def routes(self, context: Context, pairs: Pairs, algorithm: str, rules: Rules) -> list[Route]:
        routes = {
            row: route_from(route._result.for_version(self._version), context, route._notes)
            for rows, part in self._in_chunks(_route_each, pairs, algorithm, rules)
            for row, route in zip(rows.tolist(), part, strict=True)
        }
        return [routes[row] for row in range(len(pairs))]

    def _in_chunks(
        self, task: Callable[..., Any], pairs: Pairs, wanted: str, rules: Rules
    ) -> Iterable[tuple[Rows, Any]]:
        """Pairs with a common end travel together, so that they can share work. A marked start
        shares none with another."""
        client, starts, goals = self._client, np.unique(pairs[:, 0]), np.unique(pairs[:, 1])
        end = int(len(goals) < len(starts) and not rules.is_marked(starts).any())
        order = np.argsort(pairs[:, end], kind="stable")
        size = min(len(pairs) // (8 * threads_of(client)) + 1, _LARGEST_CHUNK)
        chunks = [order[first : first + size] for first in range(0, len(pairs), size)]
        stored = self._send(_unpacked, (rules.marks.stored(), *rules[1:]))
        futures = [
            client.submit(task, self._map, pairs[rows], wanted, stored, self._workers, pure=False)
            for rows in chunks
        ]
        return zip(chunks, client.gather(futures), strict=True)

    def _send(self, unpack: Callable[..., Any], value: object, *more: object) -> Any:
        """Send a value once for many tasks: the map, or options that may be as large."""
        return submit_large(self._client, unpack, zlib.compress(pickle.dumps(value), 1), *more)


def _unpacked(packed: bytes) -> Any:
    return pickle.loads(zlib.decompress(packed))


def _route_each(
    packed: PackedMap, pairs: Pairs, algorithm: str, stored: Any, workers: int
) -> list[Route]:
    terrain = packed.terrain()
    rules = Rules(Marks.from_stored(terrain, stored[0]), *stored[1:])
    context = Context(terrain.moves, None, volume=terrain._volume)  # until the caller has it
    return route_each(terrain, context, packed.real_walls, pairs, algorithm, rules, workers)


def _solve(packed: PackedMap, pairs: Pairs, detail: Detail, stored: Any, workers: int) -> Answers:
    terrain = packed.terrain()
    rules = Rules(Marks.from_stored(terrain, stored[0]), *stored[1:])
    return Job(terrain, pairs, detail, rules).run(workers)
