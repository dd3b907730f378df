"""Hundreds of random actions in all modes. Many faults only show after the second or the third."""

import json
import random
import re
from collections import defaultdict
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from playwright.sync_api import expect

import waygrid as wg
from waygrid.playground.scenes import SCENES

ACTIONS = 300
MODES = ["Walk", "Build", "Range", "Flow", "Explain", "Compare"]
ALGORITHMS = ["auto", "bfs", "dijkstra", "astar", "greedy", "dfs"]  # those that run on any map

# Waits for the page to come to rest, then presses the three buttons and gives what they wrote.
LOOK = """async () => {
    const modules = ["world", "walker", "recent", "saving"].map((name) => import(`/${name}.js`));
    const [{world}, {walker}, {settled}, {saved}] = await Promise.all(modules);
    const until = async (isSo) => {
        for (const end = Date.now() + 30000; !isSo(); await new Promise(setTimeout))
            if (Date.now() > end) throw new Error(`${isSo}: ${message.textContent}`);
    };
    await settled();
    await until(() => !walker.walking && caption.textContent !== "Searching…");
    const press = async (id, result) => {
        message.textContent = "";
        document.getElementById(id).click();
        await until(() => result.test(message.textContent));
        return message.textContent.startsWith("Copied") ? copied.value : null;
    };
    let file;
    URL.createObjectURL = (blob) => { file = blob; };
    HTMLAnchorElement.prototype.click = () => {};
    await press("download", /^Downloaded/);
    const link = await press("share", /^Copied the link/);
    const python = await press("python", /^Copied the Python|^Walk somewhere/);
    await saved();
    const {id, edited, costs, start} = world.map;
    const download = [...new Uint8Array(await file.arrayBuffer())];
    return {link, python, download, id, edited, home: start, costs: [...costs].map(String)};
}"""


def parts_of(grid):
    return grid.costs.tolist(), grid.moves, grid.links


def read_link(link):
    """The map's parts, start, goal and algorithm, by the format in docs/playground.md."""
    fields = dict(parse_qsl(urlsplit(link).fragment))
    width = int(fields["w"])

    def cell(index):
        return index and divmod(int(index), width)[::-1]

    def rows(name):
        return [row.split("*") for row in fields.get(name, "").split("_") if row]

    costs = [
        wg.WALL if cost == "x" else float(cost)
        for cost, *count in rows("map")
        for _ in range(int(count[0]) if count else 1)
    ]
    if fields["v"] == "1":
        moves = wg.Moves(int(fields["moves"]), fields["corners"])
    else:
        moves = wg.Moves(**json.loads(fields["moves"]))
    links = {(cell(a), cell(b)): float(cost) for a, b, cost in rows("links")}
    parts = np.reshape(costs, (-1, width)).tolist(), moves, links
    algorithm = fields.get("asked", fields["algorithm"])
    return parts, cell(fields["start"]), cell(fields.get("goal")), algorithm


class User:
    """Each method whose name begins with "do" is an action. One that is sure to be a step of Undo,
    even if it changes nothing, returns True."""

    def __init__(self, player, seed):
        self.player, self.page, self.random = player, player.page, random.Random(seed)
        self.grid = wg.load("meadow")

    def any_cell(self):
        return self.random.randrange(self.grid.width), self.random.randrange(self.grid.height)

    def enter(self, *modes):
        if self.page.locator("body").get_attribute("data-mode").title() not in modes:
            self.player.press(self.random.choice(modes))

    def replace_map(self, action):
        before = self.player.read("world", "world.map.id")
        action()
        self.player.waits_for("world", f"world.map.id !== '{before}'")

    def do_pick(self):
        self.player.press(self.random.choice([mode for mode in MODES if mode != "Build"]))
        self.player.click(*self.any_cell())

    def do_walk(self):
        self.enter("Walk")
        self.player.choose("Speed", "256")
        self.player.click(*self.any_cell())

    def do_paint(self):
        self.enter("Build")
        self.player.press(self.random.choice(["Rock", "Mud", "Ground", "Free ice"]))
        self.player.drag(self.any_cell(), self.any_cell())

    def do_bury_an_end(self):
        self.player.shift_click(*self.random.choice([self.grid.start, self.grid.goal or (0, 0)]))

    def do_move_the_walker(self):
        self.enter("Build")
        self.player.press("Move walker")
        self.player.click(*(cell := self.any_cell()))
        return self.grid[cell] != wg.WALL

    def do_place_a_portal(self):
        self.enter("Build")
        self.player.press("Portal")
        self.player.fill(**{"Portal price": self.random.randrange(1000) / 8})
        for _ in range(2):
            self.player.click(*self.any_cell())
        self.player.press("Rock")

    def do_resize(self):
        self.enter("Build")
        width = self.random.choice([w for w in range(4, 14) if w != self.grid.width])
        self.player.resize(width, self.random.randrange(4, 14))

    def do_make_a_map(self):
        self.enter("Build")
        self.replace_map(lambda: self.player.press(self.random.choice(["Blank", "Hills", "Maze"])))

    def do_open_a_file(self):
        self.replace_map(lambda: self.player.upload("a.txt", "S.~..\n.#~#.\n....G"))

    def do_open_a_scene(self):
        self.enter("Walk", "Flow", "Explain", "Compare")
        self.replace_map(lambda: self.player.press(self.random.choice(SCENES).title))

    def do_reopen(self):
        if count := self.page.locator("#recent-maps li").count():
            self.replace_map(self.player.recent_maps().nth(self.random.randrange(count)).click)

    def do_choose_an_algorithm(self):
        self.enter("Walk", "Build", "Explain")
        self.player.choose("Algorithm", self.random.choice(ALGORITHMS))

    def do_choose_moves(self):
        self.player.choose("Moves", self.random.choice(["4", "8", "hex-odd-r"]))
        return True

    def do_switch_fog(self):
        self.enter("Walk", "Build")
        self.page.get_by_role("switch", name="Fog of war").click()

    def do_reset(self):
        self.enter("Walk", "Build", "Range")
        self.player.press("Reset")

    def do_reload(self):
        self.player.reload()

    def do_undo(self):
        self.board_keys("Control+z")

    def do_redo(self):
        self.board_keys("Control+y")

    def board_keys(self, keys):
        self.player.board.focus()
        self.player.keys(keys)


def test_the_link_the_download_and_the_python_always_agree_and_no_work_goes(visit, tmp_path):
    player = visit(reduced_motion="reduce")
    user, path = User(player, seed=1), tmp_path / "map.waygrid"
    names = [name for name in vars(User) if name.startswith("do_")]
    names += ["do_pick", "do_walk", "do_undo"] * 2

    def look():
        """Check that all three agree, and give the map with its question."""
        seen = player.page.evaluate(LOOK)
        path.write_bytes(bytes(seen["download"]))
        user.grid = grid = wg.load(path)
        parts, start, goal, algorithm = read_link(seen["link"])
        assert (parts, start, goal) == (parts_of(grid), grid.start, grid.goal)
        assert list(map(float, seen["costs"])) == grid.costs.ravel().tolist()
        assert grid[start] != wg.WALL
        assert (seen["python"] is None) == (goal is None)
        if goal is not None:
            exec(seen["python"], made := {})
            assert parts_of(made["grid"]) == parts
            assert f"grid.route({start}, {goal}, algorithm={algorithm!r})" in seen["python"]
        return seen, (seen["id"], parts, seen["home"]), (start, goal, algorithm)

    seen, state, question = look()
    past, future, as_left, edited = [], [], {}, set()
    undone = defaultdict(list)  # the states that each map's undone edits lead to
    for name in user.random.choices(names, k=ACTIONS):
        print(name)
        before, as_left[seen["id"]] = state, (state, question)
        is_step = getattr(user, name)()
        seen, state, question = look()

        is_same_map, redoable = state[0] == before[0], undone[seen["id"]]
        if name in ("do_undo", "do_redo"):
            source, target = (past, future) if name == "do_undo" else (future, past)
            if source:
                target.append(before)
                if is_same_map and name == "do_undo":
                    redoable.append(before)
                elif is_same_map:
                    redoable.pop()
            assert state == (source.pop() if source else before)
        elif name in ("do_reload", "do_reopen") and seen["id"] in as_left:
            assert (state, question) == as_left[seen["id"]]
        if name not in ("do_undo", "do_redo") and (is_step or state != before):
            past.append(before)
            if is_same_map:
                redoable.clear()
            future[:] = redoable

        if seen["edited"]:
            edited.add(seen["id"])
        listed = player.recent_maps().filter(has_text=re.compile(", edited"))
        expect(listed).to_have_count(len(edited - {seen["id"]}))
    assert len(edited) > 10
