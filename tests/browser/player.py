"""What a person does on the page."""

import base64
import io
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import waygrid as wg
from scripts.chromium import point_at
from waygrid.playground import downloads

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"

# Only a test that fails waits so long, in milliseconds. A busy machine must never.
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)

TIMES = "\N{MULTIPLICATION SIGN}"
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"

# The page's animations all go by performance.now. Gives a function that starts it again.
STOP_TIME = """() => {
    const now = performance.now.bind(performance);
    const stoppedAt = now();
    performance.now = () => stoppedAt;
    return () => {
        const lost = now() - stoppedAt;
        performance.now = () => now() - lost;
    };
}"""

# Redraws the first board, and gives each text of a layer with the cell that it was written in.
TEXTS = f"""async (layer) => {{
    const modules = ["board", "camera", "world"].map((name) => import(`/${{name}}.js`));
    const [{{redraw}}, {{camera}}, {{world}}] = await Promise.all(modules);
    const pen = document.querySelectorAll("#board-0 canvas")[layer].getContext("2d");
    const texts = [];
    pen.fillText = (text, x, y) => {{
        const cell = camera.cellAt(x, y);
        texts.push([world.x(cell), world.y(cell), text]);
    }};
    redraw();
    await {NEXT_FRAME};
    delete pen.fillText;
    return texts;
}}"""


class Player:
    def __init__(self, page, url):
        self.page, self.errors, self.requests = page, [], []
        self._requests_may_fail = False
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda note: note.type == "error" and self.errors.append(note.text))
        page.on("request", lambda request: self.requests.append(request.url))
        self.status = page.get_by_role("status")
        self.message, self.caption, self.hint = map(page.locator, ("#message", "#caption", "#hint"))
        self.board = page.get_by_role("application", name="Map", exact=True)
        self._fingers = page.context.new_cdp_session(page)
        page.goto(url)
        self.wait_until_ready()

    def wait_until_ready(self):
        expect(self.message).not_to_have_text("Loading…")

    def hears(self, text):
        expect(self.status).to_contain_text(text)

    @contextmanager
    def time_stopped(self):
        """Hold each animation where it is, so that none ends before the test has acted on it."""
        restart = self.page.evaluate_handle(STOP_TIME)
        yield
        restart.evaluate("(restart) => restart()")

    def expects_failed_requests(self):
        """Chromium logs each, whatever the page does about it."""
        assert self.errors
        self._requests_may_fail = True

    def unexpected_errors(self):
        if not self._requests_may_fail:
            return self.errors
        return [error for error in self.errors if not error.startswith("Failed to load resource")]

    def close(self):
        with self.page.expect_event("close"):
            self.page.close(run_before_unload=True)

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
        paths = [[point_at(self.page, *cell) for cell in finger] for finger in fingers]
        for i, points in enumerate(zip(*paths, strict=True)):
            self.touch("touchMove" if i else "touchStart", *points)
        self.touch("touchEnd")

    def touch(self, kind, *points):
        fingers = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(points)]
        self._fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def scrub(self, trip):
        slider = self.page.get_by_role("slider", name="Trip")
        expect(slider).not_to_have_attribute("max", "0")
        slider.fill(str(trip))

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

    def pick_files(self, files, button="Open…"):
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files(files)

    def upload_files(self, files, button="Open…"):
        encoded = {n: d.encode() if isinstance(d, str) else d for n, d in files.items()}
        self.pick_files(
            [{"name": n, "mimeType": "text/plain", "buffer": data} for n, data in encoded.items()],
            button,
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

    def recent_maps(self):
        """The buttons that open them."""
        return self.page.locator("#recent-maps button:first-child")

    def reopen(self, text):
        self.recent_maps().filter(has_text=text).first.click()
        self.hears("Back to")

    def resize(self, width, height):
        self.fill(Width=width, Height=height)
        self.press("Resize")
        self.hears(f"The map is now {width} {TIMES} {height}.")

    def walk(self, *goals):
        self.choose("Speed", "256")
        for goal in goals:
            self.click(*goal)
            self.hears(f"Reached {goal}")

    def copied_route(self):
        names = {}
        exec(self.copied("Copy as Python"), names)
        return names["route"]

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
                setTimeout(() => fail(new Error("it never came true")), {PATIENCE});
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

    def numbers(self, layer):
        """The number that a layer of the board draws in each cell."""
        texts = self.page.evaluate(TEXTS, layer)
        return {(x, y): float(text) for x, y, text in texts if re.fullmatch(r"[\d.]+", text)}

    def picture(self, layer):
        """A layer of the board, as a [row, column, RGBA] array."""
        self.page.evaluate(NEXT_FRAME)
        url = self.board.locator("canvas").nth(layer).evaluate("(canvas) => canvas.toDataURL()")
        return np.array(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))))

    def pixel_of(self, x, y):
        """The row and column of a cell's middle in a picture."""
        box, (across, down) = self.board.bounding_box(), point_at(self.page, x, y)
        return int(down - box["y"]), int(across - box["x"])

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
