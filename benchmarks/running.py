"""Runs the parts of the benchmarks in turn, so that one that fails does not stop the rest."""

import time
import traceback
from collections.abc import Callable, Iterable

from . import pages

Part = Callable[[], Iterable[str]]  # measures, and gives lines of Markdown


def run(parts: dict[str, Part], publishing: bool) -> list[str]:
    """Run and show each part, print how long each took, and return the names of those that fail."""
    failed, report = [], []
    for name, part in parts.items():
        began, outcome = time.perf_counter(), "took"
        try:
            show(name, part(), publishing)
        except Exception:
            traceback.print_exc()
            failed.append(name)
            outcome = "FAILED after"
        report.append(f"{name} {outcome} {time.perf_counter() - began:.0f} s")
        print(f"\n{report[-1]}", flush=True)
    print("\n## Time taken\n", *report, sep="\n", flush=True)
    return failed


def show(name: str, lines: Iterable[str], publishing: bool) -> None:
    """Print the lines, before anything can go wrong in writing them to their place in the docs."""
    text = "\n".join(lines)
    print(f"\n## {name}\n\n{text}", flush=True)
    if publishing:
        pages.write(name, text)
