"""A small real-time strategy game, in which soldiers and a tank are one `Crowd`.

    pip install pygame-ce
    python examples/armies.py

You are red. A left click sends the soldiers, and a right click the tank. Click a wall to close in
on it. F has the soldiers follow the tank, and H has them hold their ground, as blue's guards do.
Hold W to build walls under the pointer, and E to clear them.
"""

import numpy as np
import pygame
from pygame import Vector2

import waygrid as wg

Cell = tuple[int, int]

TILE, FRAMES_PER_TICK, TANK_SIZE, MUD = 16, 4, 3, 3
SOLDIER_SPEED, TANK_SPEED = 0.5, 0.3  # the cost that each covers in a tick
GROUND = {1: "#b9cf8e", MUD: "#a5835a", wg.WALL: "#55505c"}
RED, BLUE, DARK = "#d23c3c", "#2b6cb0", "#2d2733"
BRUSHES = {pygame.K_w: wg.WALL, pygame.K_e: 1}


def battlefield() -> wg.Grid:
    y, x = np.mgrid[:24, :44]
    costs = np.where(abs(x - 15 - 2 * np.sin(y / 3)) < 2.5, MUD, 1.0)
    costs[2:4, 10:21] = 1  # a causeway, too narrow for the tank
    costs[:, 25:27] = costs[10:13, 36:39] = wg.WALL  # a rampart and a keep
    costs[3:5, 25:27] = costs[14:20, 25:27] = 1  # a door and a gate
    return wg.Grid.from_costs(costs, moves=8)


class Game:
    def __init__(self) -> None:
        self.grid = battlefield()
        self.crowd = crowd = wg.Crowd(self.grid)
        # No unit is ever removed here, so a unit's number is its row in the crowd's arrays.
        self.tank = crowd.add((6, 15), size=TANK_SIZE, speed=TANK_SPEED)
        camp = [(x, y) for x in (1, 3, 5) for y in range(3, 14, 2)]
        self.soldiers = [crowd.add(cell, speed=SOLDIER_SPEED) for cell in camp]
        self.guards = [crowd.add(cell) for cell in [(29, 3), (29, 6), (29, 13), (29, 20), (32, 9)]]
        crowd.hold(self.guards)
        self.before = self.now = crowd.points
        self.heading = Vector2(1, 0)  # the tank's

    def send(self, units: int | list[int], cell: Cell) -> None:
        self.crowd.set_goal(units, cell, within=4 if self.grid[cell] == wg.WALL else 0)

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and (cell := self.cell_at(event.pos)):
            if event.button == pygame.BUTTON_LEFT:
                self.send(self.soldiers, cell)
            elif event.button == pygame.BUTTON_RIGHT:
                self.send(self.tank, cell)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_f:
            self.crowd.follow(self.soldiers, self.tank, within=2)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_h:
            self.crowd.hold(self.soldiers)

    def cell_at(self, pixel: tuple[int, int]) -> Cell | None:
        x, y = pixel[0] // TILE, pixel[1] // TILE
        return (x, y) if 0 <= x < self.grid.width and 0 <= y < self.grid.height else None

    def paint(self, cell: Cell, cost: float) -> None:
        sizes = np.where(np.arange(len(self.crowd)) == self.tank, TANK_SIZE, 1)[:, None]
        if not ((cell > self.now - 1) & (cell < self.now + sizes)).all(axis=1).any():
            self.grid[cell] = cost

    def tick(self) -> None:
        self.crowd.step()
        self.before, self.now = self.now, self.crowd.points
        if move := Vector2(*(self.now - self.before)[self.tank]):
            turn = (self.heading.angle_to(move) + 180) % 360 - 180
            self.heading.rotate_ip(pygame.math.clamp(turn, -15, 15))


def draw(screen: pygame.Surface, game: Game, share_of_tick: float) -> None:
    for (y, x), cost in np.ndenumerate(game.grid.costs):
        screen.fill(GROUND[cost], (x * TILE, y * TILE, TILE, TILE))
    points = game.before + (game.now - game.before) * share_of_tick
    for colour, army in (RED, game.soldiers), (BLUE, game.guards):
        for centre in ((points[army] + 0.5) * TILE).tolist():
            pygame.draw.circle(screen, DARK, centre, TILE * 0.36)
            pygame.draw.circle(screen, colour, centre, TILE * 0.3)

    centre, ahead = Vector2(*points[game.tank] + TANK_SIZE / 2) * TILE, game.heading * TILE
    side = ahead.rotate(90)
    for colour, length, width in (DARK, 1.15, 1), (RED, 1, 0.65):  # the tracks and the hull
        corners = (length, width), (length, -width), (-length, -width), (-length, width)
        pygame.draw.polygon(screen, colour, [centre + a * ahead + b * side for a, b in corners])
    pygame.draw.line(screen, DARK, centre, centre + 1.5 * ahead, TILE // 4)
    pygame.draw.circle(screen, "#8c2430", centre, TILE * 0.5)


def main(frames: float = float("inf"), fps: int = 60) -> Game:
    pygame.init()
    pygame.display.set_caption("Clicks: soldiers and tank. F follows, H holds, W builds, E clears.")
    game, clock, frame = Game(), pygame.time.Clock(), 0
    screen = pygame.display.set_mode((game.grid.width * TILE, game.grid.height * TILE))
    while frame < frames and not pygame.event.peek(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            game.handle(event)
        for key, cost in BRUSHES.items():
            if pygame.key.get_pressed()[key] and (cell := game.cell_at(pygame.mouse.get_pos())):
                game.paint(cell, cost)
        if frame % FRAMES_PER_TICK == 0:
            game.tick()
        draw(screen, game, (frame % FRAMES_PER_TICK + 1) / FRAMES_PER_TICK)
        pygame.display.flip()
        clock.tick(fps)
        frame += 1
    return game


if __name__ == "__main__":
    main()
