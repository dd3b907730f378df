"""What a person does on the page."""

import re
import tempfile
from pathlib import Path

from playwright.sync_api import expect

import waygrid as wg
from scripts.chromium import point_at
from waygrid.playground import downloads

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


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
        self.upload_files({name: text})

    def upload_files(self, files):
        with self.page.expect_file_chooser() as chooser:
            self.press("Open…")
        encoded = {n: d.encode() if isinstance(d, str) else d for n, d in files.items()}
        chooser.value.set_files(
            [{"name": n, "mimeType": "text/plain", "buffer": data} for n, data in encoded.items()]
        )

    def open(self, grid):
        if isinstance(grid, str):
            grid = wg.Grid.from_text(grid)
        self.upload("a.waygrid", downloads.lossless(grid))
        self.hears("Opened a.waygrid.")

    def download(self, button="Download"):
        with self.page.expect_download() as download:
            self.press(button)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, download.value.suggested_filename)
            download.value.save_as(path)
            return wg.load(path)

    def shift_click(self, x, y):
        self.page.keyboard.down("Shift")
        self.click(x, y)
        self.page.keyboard.up("Shift")

    def fog(self, sight):
        self.page.get_by_role("switch", name="Fog of war").check()
        self.page.get_by_role("slider", name="Sight").fill(str(sight))
        self.press("Reset")  # it has looked round once already

    def reload(self):
        self.page.reload()
        self.wait_until_ready()

    def read(self, module, expression):
        """The state behind the picture."""
        return self.page.evaluate(f"import('./{module}.js').then(({{{module}}}) => {expression})")

    def waits_for(self, module, condition):
        self.read(
            module,
            f"""new Promise((done, fail) => {{
                setTimeout(() => fail(new Error("it never came true")), 15000);
                const look = () => ({condition}) ? done() : requestAnimationFrame(look);
                look();
            }})""",
        )

    def ink_at(self, x, y):
        """Whether a route, a trail or a figure covers any of the cell."""
        script = """async (cell) => {
            await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            const canvas = document.querySelector("#board-0 canvas:last-child");
            const {x, y} = canvas.getBoundingClientRect();
            const part = new OffscreenCanvas(20, 20).getContext("2d");
            part.drawImage(canvas, x - cell[0] + 10, y - cell[1] + 10);
            return part.getImageData(0, 0, 20, 20).data.some(Boolean);
        }"""
        return self.page.evaluate(script, point_at(self.page, x, y))

    def finds_no_barriers(self):
        self.page.evaluate(AXE.read_text("utf-8"))
        violations = self.page.evaluate("axe.run()")["violations"]
        assert [(v["id"], [n["html"] for n in v["nodes"]]) for v in violations] == []
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width == self.page.viewport_size["width"]

    def copied(self, button):
        self.press(button)
        self.hears("Copied the link" if button == "Share link" else "Copied the Python")
        return self.page.evaluate("navigator.clipboard.readText()")

    def walker(self):
        return self.read("walker", "({...walker, plan: 0, dropped: 0})")

    def cell_size(self):
        return float(self.board.get_attribute("data-view").split()[0])
