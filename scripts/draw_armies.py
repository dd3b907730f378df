"""Draws docs/armies.gif: examples/armies.py, played with a few orders."""

from collections.abc import Iterator
from pathlib import Path

import pygame
from PIL import Image

from examples import armies

PICTURE = Path(__file__).parent.parent / "docs" / "armies.gif"
FRAME_TIME = 40  # milliseconds, for a tick
SCALE = 3  # pygame draws on whole pixels, so each frame is drawn larger and then reduced
STAGING, KEEP = (20, 15), (37, 11)


def play(game: armies.Game) -> Iterator[str]:
    """Give the orders, and yield a caption for each tick."""
    crowd = game.crowd

    def until_arrived(caption: str, units: list[int]) -> Iterator[str]:
        for _ in range(400):
            yield caption
            if crowd.arrived[units].all():
                return
        raise RuntimeError(f"some units never arrived: {caption}")

    game.send(game.tank, STAGING)
    crowd.follow(game.soldiers, game.tank, within=2)
    yield from until_arrived("Soldiers follow the tank, and mud slows them", [game.tank])
    game.send(game.tank, KEEP)
    game.send(game.soldiers, KEEP)
    yield from until_arrived("All close in on the keep, round guards that hold", crowd.units)
    game.send(game.tank, (6, 15))
    game.send(game.soldiers, (4, 6))
    yield from until_arrived("Soldiers take the causeway, where the tank does not fit", crowd.units)


def frames() -> Iterator[Image.Image]:
    pygame.font.init()
    armies.TILE *= SCALE
    game, font = armies.Game(), pygame.font.Font(None, 22 * SCALE)
    width, height = game.grid.width * armies.TILE, game.grid.height * armies.TILE
    screen = pygame.Surface((width, height + 26 * SCALE))
    for caption in play(game):
        game.tick()
        screen.fill(armies.DARK)
        armies.draw(screen, game, 1)
        screen.blit(font.render(caption, True, "white"), (8 * SCALE, height + 6 * SCALE))
        yield Image.frombytes("RGB", screen.size, pygame.image.tobytes(screen, "RGB")).reduce(SCALE)


def main() -> None:
    images = list(frames())
    palette = images[len(images) // 4].quantize(48, Image.Quantize.FASTOCTREE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    times = [600, *[FRAME_TIME] * (len(rest) - 1), 1000]
    first.save(PICTURE, save_all=True, append_images=rest, duration=times, loop=0)


if __name__ == "__main__":
    main()
