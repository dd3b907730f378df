"""The programs in examples/, headless."""

import gymnasium
import pygame
import pytest

import waygrid as wg
from examples import chase
from examples.minigrid_world import MiniGridWorld


@pytest.fixture
def headless(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    yield
    pygame.quit()


@pytest.mark.usefixtures("headless")
def test_monsters_catch_a_player_who_stands_still():
    assert chase.main(frames=150, fps=0).caught


def test_walls_keep_monsters_out_until_one_is_cleared():
    game = chase.Game()
    game.move(0, 1)
    ring = game.grid.neighbors(game.player)
    for cell in ring:
        game.toggle_wall(cell)
    for _ in range(150):
        game.tick()
    assert not game.caught
    for cell in ring:
        game.toggle_wall(cell)
    for _ in range(150):
        game.tick()
    assert game.caught


@pytest.mark.parametrize(
    ("name", "settings"), [("FourRooms", {"max_steps": 1000}), ("LavaCrossingS11N5", {})]
)
def test_minigrid_in_100_of_100_seeds(name, settings):
    env = gymnasium.make(f"MiniGrid-{name}-v0", **settings)

    def check_the_ground(*_):
        under = env.unwrapped.grid.get(*env.unwrapped.agent_pos)
        assert under is None or under.type == "goal"

    for seed in range(100):
        world = MiniGridWorld(env, seed)
        assert wg.navigate(world, world.is_goal, on_tick=check_the_ground), seed
        assert world.reward > 0
