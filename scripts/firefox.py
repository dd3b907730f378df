"""Drives a stock Firefox by WebDriver BiDi. Run as a program, it installs Firefox if need be.

Playwright needs its own patched build of Firefox, and Debian has no geckodriver for Selenium. BiDi
needs neither: it is JSON over a WebSocket that Firefox itself serves.
"""

import copy
import itertools
import json
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from . import debian

PATIENCE = 60  # seconds


def _on_path() -> str | None:
    return shutil.which("firefox-esr") or shutil.which("firefox")


def install() -> None:
    if not _on_path():
        debian.install("firefox-esr")
    if not _on_path():
        raise SystemExit("The browser tests need Firefox: put firefox-esr or firefox on the PATH.")


class Tab:
    """One of Firefox's tabs.

    `errors` collects the uncaught exceptions and console errors of all tabs, and `downloads` is the
    folder in which they save files.
    """

    def __init__(self, socket: ClientConnection, downloads: Path) -> None:
        self.errors: list[str] = []
        self.downloads = downloads
        self._socket, self._serials = socket, itertools.count()
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._take(self._send("browsingContext.getTree")["contexts"][0]["context"])

    @contextmanager
    def another(self) -> Iterator["Tab"]:
        """A second tab, in a window of its own so that both are drawn."""
        other = copy.copy(self)
        other._take(self._send("browsingContext.create", type="window")["context"])
        try:
            yield other
        finally:
            self._send("browsingContext.close", context=other._context)

    def _take(self, context: str) -> None:
        self._context, size = context, {"width": 1280, "height": 800}
        self._send("browsingContext.setViewport", context=context, viewport=size)

    def goto(self, url: str) -> None:
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self) -> None:
        self._send("browsingContext.reload", context=self._context, wait="complete")

    def evaluate(self, expression: str) -> Any:
        """The value of a JavaScript expression, which may be a promise, by way of JSON."""
        reply = self._send(
            "script.evaluate",
            expression=f"Promise.resolve({expression}).then((it) => JSON.stringify(it ?? null))",
            target={"context": self._context},
            awaitPromise=True,
        )
        if reply["type"] == "exception":
            raise RuntimeError(reply["exceptionDetails"]["text"])
        return json.loads(reply["result"]["value"])

    def click(self, x: float, y: float) -> None:
        """Click with a real mouse, at a point of the window."""
        moves = [
            {"type": "pointerMove", "x": round(x), "y": round(y)},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": moves}
        self._send("input.performActions", context=self._context, actions=[mouse])

    def _send(self, method: str, **params: object) -> Any:
        serial = next(self._serials)
        self._socket.send(json.dumps({"id": serial, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE))).get("id") != serial:
            if reply["params"].get("level") == "error":
                self.errors.append(reply["params"]["text"])
        if reply["type"] == "error":
            raise RuntimeError(f"{method}: {reply['message']}")
        return reply["result"]


@contextmanager
def tab() -> Iterator[Tab]:
    """A headless Firefox with an empty profile."""
    program = _on_path()
    if program is None:
        raise RuntimeError("Firefox is not installed: run python -m scripts.firefox")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        log, downloads = Path(profile, "output.log"), Path(profile, "downloads")
        _save_downloads_in(downloads, Path(profile))
        options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        with (
            log.open("w") as output,
            subprocess.Popen([program, *options], stdout=output, stderr=output) as process,
        ):
            try:
                with connect(f"{_address_in(log)}/session", proxy=None) as socket:
                    yield Tab(socket, downloads)
            finally:
                process.terminate()


def _save_downloads_in(folder: Path, profile: Path) -> None:
    folder.mkdir()
    settings = {"folderList": 2, "dir": str(folder), "alwaysOpenPanel": False}  # 2 means `dir`
    lines = (f'user_pref("browser.download.{k}", {json.dumps(v)});' for k, v in settings.items())
    (profile / "user.js").write_text("\n".join(lines))


def _address_in(log: Path) -> str:
    """Wait for Firefox to say which port it has taken."""
    deadline = time.monotonic() + PATIENCE
    while not (found := re.search(r"BiDi listening on (ws://\S+)\n", log.read_text())):
        if time.monotonic() > deadline:
            raise RuntimeError(f"Firefox did not start:\n{log.read_text()}")
        time.sleep(0.1)
    return found[1]


if __name__ == "__main__":
    install()
