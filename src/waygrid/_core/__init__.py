"""The compiled inner loops. They know arrays and indices, and nothing above them.

A cell is its index, `y * width + x`. Start reading at loop.pyx.
"""
