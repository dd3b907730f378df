"""Sends chunks of pairs to a dask.distributed cluster."""

import pickle
import threading
import zlib
from typing import Any

import numpy as np

from ..._core.heuristic.landmarks import Landmarks
from ..._core.map.terrain import Terrain
from ..._map.context import Context
from ..._map.parts import GridParts
from ..._map.real_walls import RealWalls
from ...errors import WaygridError, quote
from ...route import Route
from ..landmarks import prepare
from .rules import Rules
from .threads import Answers, Detail, Pairs, answer_pairs
from .with_options import Options, route_each

_LARGEST_CHUNK = 4096
_NO_SIZE_WARNING = {"distributed.admin.large-graph-warning-threshold": "1 PB"}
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
                if self._prepared:  # the landmarks are far larger than the map, so they stay home
                    prepare(terrain, lambda done, total: None)
                self._terrain, self.real_walls = terrain, parts.real_walls
            return self._terrain

    def __reduce__(self) -> tuple[object, ...]:
        return PackedMap, (self._packed, self._prepared)


class Cluster:
    """The map is a task, not scattered data, so the scheduler can make it again if every worker
    that holds it dies."""

    def __init__(self, client: Any, terrain: Terrain, parts: GridParts) -> None:
        if not all(hasattr(client, name) for name in ("submit", "gather", "nthreads")):
            raise WaygridError(f"client must be a dask.distributed.Client, not {quote(client)}")
        import dask

        self._client = client
        packed = _packed(parts)
        with dask.config.set(_NO_SIZE_WARNING):
            self._map = client.submit(PackedMap, packed, terrain.has_table(Landmarks), pure=False)

    def solve(self, pairs: Pairs, detail: Detail, rules: Rules, workers: int) -> Answers:
        # Pairs with a common end travel together, so that they can share work. A marked start
        # shares none with another.
        starts, goals = np.unique(pairs[:, 0]), np.unique(pairs[:, 1])
        end = int(len(goals) < len(starts) and not rules.is_marked(starts).any())
        order = np.argsort(pairs[:, end], kind="stable")
        size, sent = self._chunk_size(len(pairs)), self._send(rules.stored())
        chunks = [order[i : i + size] for i in range(0, len(pairs), size)]
        futures = [
            self._client.submit(_solve, self._map, pairs[chunk], detail, sent, workers, pure=False)
            for chunk in chunks
        ]
        answers = Answers.blank(len(pairs), detail)
        for chunk, part in zip(chunks, self._client.gather(futures), strict=True):
            answers.fill(chunk, part)
        return answers

    def route_each(self, pairs: Pairs, rules: Rules, others: Options, workers: int) -> list[Route]:
        size, sent = self._chunk_size(len(pairs)), self._send((rules.stored(), others))
        futures = [
            self._client.submit(
                _route_each, self._map, pairs[first : first + size], sent, workers, pure=False
            )
            for first in range(0, len(pairs), size)
        ]
        return [route for part in self._client.gather(futures) for route in part]

    def _send(self, options: object) -> Any:
        """Options may hold arrays as large as the map, so they too are sent only once."""
        import dask

        with dask.config.set(_NO_SIZE_WARNING):
            return self._client.submit(_unpacked, _packed(options), pure=False)

    def _chunk_size(self, pair_count: int) -> int:
        threads: int = max(sum(self._client.nthreads().values()), 1)
        return min(pair_count // (8 * threads) + 1, _LARGEST_CHUNK)


def _packed(value: object) -> bytes:
    return zlib.compress(pickle.dumps(value), 1)


def _unpacked(packed: bytes) -> Any:
    return pickle.loads(zlib.decompress(packed))


def _route_each(packed: PackedMap, pairs: Pairs, sent: Any, workers: int) -> list[Route]:
    terrain, (stored, others) = packed.terrain(), sent
    context = Context(terrain.moves, None)  # the caller's own takes its place
    rules = Rules.from_stored(terrain, stored)
    return route_each(terrain, context, packed.real_walls, pairs, rules, others, workers)


def _solve(packed: PackedMap, pairs: Pairs, detail: Detail, stored: Any, workers: int) -> Answers:
    terrain = packed.terrain()
    return answer_pairs(terrain, pairs, detail, Rules.from_stored(terrain, stored), workers)
