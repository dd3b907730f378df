"""Answers queries: reads one, picks an algorithm, runs the core's search, and makes the result.

A route goes through query.py, algorithms.py and solving.py, and routes.py ties those together.
_core/call/ answers a short one without them, if its arguments are plain tuples and numbers. legs.py
answers the options that take several searches. A field goes through sources.py and tree.py.
"""
