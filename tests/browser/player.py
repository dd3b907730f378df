"""What a person does on the page."""

import re
from pathlib import Path

from playwright.sync_api import expect

import waygrid as wg
from scripts.chromium import point_at


class Player:
    def __init__(self, page, url):
        self.page, self.errors, self.requests = page, [], []
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda note: note.type == "error" and self.errors.append(note.text))
        page.on("request", lambda request: self.requests.append(request.url))
        self.status = page.get_by_role("status")
        self.board = page.get_by_role("application", name="Map", exact=True)
        page.goto(url)
        self.wait_until_ready()

    def wait_until_ready(self):
        expect(self.status).not_to_have_text("Loading…", timeout=15_000)

    def hears(self, text):
        expect(self.status).to_contain_text(text, timeout=15_000)

    def expects_failed_requests(self):
        """Chromium logs each, whatever the page does about it."""
        assert self.errors
        self.errors[:] = [e for e in self.errors if not e.startswith("Failed to load resource")]

    def hover(self, x, y):
        self.page.mouse.move(*point_at(self.page, x, y))

    def click(self, x, y):
        self.page.mouse.click(*point_at(self.page, x, y))

    def tap(self, x, y):
        self.board.scroll_into_view_if_needed()
        self.page.touchscreen.tap(*point_at(self.page, x, y))

    def drag(self, first, last):
        self.hover(*first)
        self.page.mouse.down()
        self.hover(*last)
        self.page.mouse.up()

    def swipe(self, *fingers):
        """Each finger is a list of the cells that it passes."""
        self.board.scroll_into_view_if_needed()
        moments = [
            [
                dict(zip("xy", point_at(self.page, *cell), strict=True), id=i)
                for i, cell in enumerate(cells)
            ]
            for cells in zip(*fingers, strict=True)
        ]
        send = self.page.context.new_cdp_session(self.page).send
        for i, points in enumerate([*moments, []]):
            kind = "touchEnd" if not points else "touchMove" if i else "touchStart"
            send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def keys(self, keys):
        for key in keys.split():
            self.page.keyboard.press(re.sub(r"\b(Up|Down|Left|Right)$", r"Arrow\1", key))

    def press(self, *names):
        for name in names:
            self.page.get_by_role("button", name=name, exact=True).click()

    def choose(self, name, value):
        self.page.get_by_role("combobox", name=name, exact=True).select_option(value)

    def fill(self, **fields):
        for name, value in fields.items():
            self.page.get_by_role("spinbutton", name=name).fill(str(value))

    def upload(self, name, text):
        with self.page.expect_file_chooser() as chooser:
            self.press("Open…")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})

    def download(self):
        with self.page.expect_download() as download:
            self.press("Download")
        return wg.load(Path(download.value.path()))

    def copied(self, button):
        self.press(button)
        self.hears("Copied the link" if button == "Share link" else "Copied the Python")
        return self.page.evaluate("navigator.clipboard.readText()")

    def walker(self):
        """The state behind the picture."""
        return self.page.evaluate(
            "import('./walker.js').then(({walker}) => ({...walker, route: 0}))"
        )

    def cell_size(self):
        return float(self.board.get_attribute("data-view").split()[0])
