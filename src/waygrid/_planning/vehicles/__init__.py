"""Routes for a vehicle with a turning radius.

    finding.py    reads the question, and calls the others
    model.py      the vehicle's shape and steering, from the caller's arguments
    frame.py      between the world and the plane on which the core drives
    gaps.py       poses from which to enter the gaps that the body only just fits
    searching.py  runs hybrid A* and then shortens its path, within a budget and a time limit

The search is in _core/vehicle. A disc that fits inside the body goes first, by any_angle/: where
that has no way, there is none, and fields on its roadmap guide the search.
"""
