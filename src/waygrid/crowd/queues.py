"""Sends a unit to each vacant station of a queue that has several.

A queue needs little else. Its units have no places until they are on a station, so they press on
towards it, and PIBT lets the one that has walked longest go first. That is why none starves.
"""

import numpy as np

from .._core.crowd.live import LiveCrowd
from .gathering import Places
from .orders import NOWHERE, Group
from .routing import Router

_BESIDE = 2  # cells, within which any unit may be called, and not only one that has been waiting


def fill_stations(core: LiveCrowd, router: Router, places: Places, group: Group) -> None:
    """Call the nearest unit to each vacant station, unless one that is nearer is bound for it."""
    if group.near is None or len(group.members) == len(group.places):
        return
    vacant = places.vacant_in_zone(group)
    if not len(vacant):
        return
    units = [unit for unit in core.by_seniority(group) if core.place_of(unit) == NOWHERE]
    cells = np.array([core.end_of(unit) for unit in units])
    ends = np.array([core.destination_of(unit) for unit in units])
    is_waiting = np.array([core.is_held_up(unit) for unit in units]) & ~np.isin(ends, vacant)
    is_free = np.ones(len(units), np.bool_)
    if np.isin(ends, vacant).all() and len(set(ends.tolist())) == len(ends):
        return
    apart = np.array([group.layer.distances(cells, station) for station in vacant.tolist()])
    is_eligible = is_waiting | (ends == vacant[:, None]) | (apart < _BESIDE)
    apart[~is_eligible] = np.inf
    for station in np.argsort(apart.min(axis=1), kind="stable")[: len(units)].tolist():
        nearest = int(np.where(is_free, apart[station], np.inf).argmin())
        if is_free[nearest] and is_eligible[station, nearest]:
            is_free[nearest] = False
            if ends[nearest] != vacant[station]:
                router.send_to(units[nearest], int(vacant[station]))
