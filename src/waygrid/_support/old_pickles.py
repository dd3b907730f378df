"""Keeps pickles loading that name a class by a module that has since moved.

A pickle finds each class by importing its module. Each old module is stood in for by an empty
one, which fetches the class from its present home when it is asked for it.
"""

import sys
from importlib import import_module
from types import ModuleType

# For each old module, the old name of each class, and its present module and name.
_MOVED = {
    "waygrid._map.axes": {"Axes": ("waygrid._world.axes", "Axes")},
    "waygrid.origin": {"Origin": ("waygrid._map.context", "Context")},
    "waygrid.tree": {"Tree": ("waygrid._planning.tree", "Tree")},
}


class _OldModule(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name not in _MOVED[self.__name__]:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        module, present_name = _MOVED[self.__name__][name]
        return getattr(import_module(module), present_name)


def register() -> None:
    for name in _MOVED:
        sys.modules[name] = _OldModule(name)
