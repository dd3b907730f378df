"""Answers queries: reads one, picks an algorithm, runs the core's search, and makes the result.

A route goes through query.py, algorithms.py and solving.py, and routes.py ties those together. A
usual one is answered by _core/call/ without them.
legs.py answers the options that take several searches. A field goes through sources.py and tree.py.
"""
