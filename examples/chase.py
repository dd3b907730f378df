"""Monsters chase you round a cave. Each is a navigator that is asked once a tick.

    pip install pygame-ce
    python examples/chase.py

The arrow keys move, and a click builds or clears a wall.
"""

import numpy as np
import pygame

import waygrid as wg
from waygrid import generate

Cell = tuple[int, int]

TILE = 24
KEYS = {pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1), pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0)}
MONSTER_PACE = 2  # ticks for each step


class Game:
    def __init__(self, seed: int = 0) -> None:
        self.grid = generate.cave(36, 24, seed=seed)
        self.player = self.grid.route((18, 12), (18, 12), snap=30).cells[0]
        far_cells = self.grid.field_from(self.player).cells()[::-1]
        self.monsters = [(cell, wg.Navigator(self.player)) for cell in far_cells[:120:30]]
        self.ticks = 0

    @property
    def caught(self) -> bool:
        return any(cell == self.player for cell, _ in self.monsters)

    def move(self, dx: int, dy: int) -> None:
        to = self.player[0] + dx, self.player[1] + dy
        if to in self.grid.neighbors(self.player) and not self.caught:
            self.player = to

    def toggle_wall(self, cell: Cell) -> None:
        if cell != self.player and cell not in dict(self.monsters):
            self.grid[cell] = 1 if self.grid[cell] == wg.WALL else wg.WALL

    def tick(self) -> None:
        self.ticks += 1
        for i, (cell, navigator) in enumerate(self.monsters):
            if (self.ticks + i) % MONSTER_PACE == 0 and not self.caught:
                navigator.goal = self.player
                step = navigator.next_step(wg.Snapshot(self.grid, cell))
                if step is not None and step not in dict(self.monsters):  # or it waits its turn
                    self.monsters[i] = step, navigator


def draw(screen: pygame.Surface, game: Game) -> None:
    def middle(cell: Cell) -> tuple[float, float]:
        return (cell[0] + 0.5) * TILE, (cell[1] + 0.5) * TILE

    screen.fill("#e9dfc4")
    for x, y in np.argwhere(game.grid.costs.T == wg.WALL).tolist():
        pygame.draw.rect(screen, "#55505c", (x * TILE, y * TILE, TILE, TILE))
    pygame.draw.circle(screen, "#1f7a5a", middle(game.player), TILE * 0.42)
    for cell, navigator in game.monsters:
        for planned in navigator.remaining:
            pygame.draw.circle(screen, "#d98b8b", middle(planned), 3)
        pygame.draw.circle(screen, "#b91c1c", middle(cell), TILE * 0.36)
    if game.caught:
        words = pygame.font.Font(None, 48).render(" Caught! Press R. ", True, "white", "#b91c1c")
        screen.blit(words, words.get_rect(center=screen.get_rect().center))


def main(frames: float = float("inf"), fps: int = 10) -> Game:
    pygame.init()
    pygame.display.set_caption("Arrows move. Click to build or clear a wall.")
    game, clock = Game(), pygame.time.Clock()
    screen = pygame.display.set_mode((game.grid.width * TILE, game.grid.height * TILE))
    while game.ticks < frames and not pygame.event.peek(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            if event.type == pygame.MOUSEBUTTONDOWN and screen.get_rect().collidepoint(event.pos):
                game.toggle_wall((event.pos[0] // TILE, event.pos[1] // TILE))
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_r:
                game = Game(seed=game.ticks)
        for key, step in KEYS.items():
            if pygame.key.get_pressed()[key]:
                game.move(*step)
        game.tick()
        draw(screen, game)
        pygame.display.flip()
        clock.tick(fps)
    return game


if __name__ == "__main__":
    main()
