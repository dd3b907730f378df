"""Drives the playground in Chromium. Run as a program, it installs Chromium if need be."""

import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from playwright.sync_api import Browser, Page, sync_playwright

from . import debian

if TYPE_CHECKING:
    import waygrid as wg

# Chromium without its own windows and toolbars, which would double the cost of opening a page.
SHELL = "chromium-headless-shell"

# Where the middle of a cell is in the window.
POINT_AT = """async ([x, y]) => {
    const [{camera}, {world}] = await Promise.all([import("/camera.js"), import("/world.js")]);
    const box = document.getElementById("board-0").getBoundingClientRect();
    const [across, down] = camera.middleOf(y * world.map.width + x);
    return [box.x + across, box.y + down];
}"""


def _on_path() -> str | None:
    names = (SHELL, "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def install() -> None:
    """Debian's package where apt can install it, and otherwise Playwright's."""
    if _on_path():
        return
    with sync_playwright() as playwright:
        if Path(playwright.chromium.executable_path).exists():
            return
    debian.install(SHELL)
    if not _on_path():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


@contextmanager
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=_on_path())


@contextmanager
def serving(grid: "wg.Grid", name: str, port: int = 0) -> Iterator[str]:
    """A playground in a thread; gives its address."""
    from waygrid.playground import server  # `install` runs while the core is still compiling

    running = server.make(grid, name)
    with server.listen(port) as listener:
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        try:
            yield server.address_of(listener)
        finally:
            running.should_exit = True
            thread.join()


def point_at(page: Page, x: int, y: int) -> tuple[float, float]:
    """Where the middle of a cell is on the screen."""
    across, down = page.evaluate(POINT_AT, [x, y])
    return across, down


if __name__ == "__main__":
    install()
