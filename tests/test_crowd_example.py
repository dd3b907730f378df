"""examples/armies.py, headless."""

import numpy as np
import pygame
import pytest

import waygrid as wg
from examples import armies
from scripts import draw_armies


def click(button, x, y):
    where = x * armies.TILE, y * armies.TILE
    return pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=button, pos=where)


def key(name):
    return pygame.event.Event(pygame.KEYDOWN, key=name)


def run(game, ticks):
    for _ in range(ticks):
        game.tick()


def test_clicks_send_the_soldiers_and_the_tank(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.init()
    for event in click(1, 30, 17), click(3, 20, 8), click(1, 44, 0):  # the last is off the map
        pygame.event.post(event)
    try:
        game = armies.main(frames=10, fps=0)
    finally:
        pygame.quit()
    assert (game.crowd.goals[game.soldiers] == (30, 17)).all()
    assert game.crowd.goals[game.tank].tolist() == [20, 8]


def test_soldiers_follow_the_tank_until_they_are_told_to_hold():
    game = armies.Game()
    game.handle(click(pygame.BUTTON_RIGHT, 32, 16))
    game.handle(key(pygame.K_f))
    run(game, 300)
    held = game.now[game.soldiers]
    assert (held[:, 0] > 26).all()
    game.handle(key(pygame.K_h))
    game.handle(click(pygame.BUTTON_RIGHT, 40, 16))
    run(game, 100)
    assert game.now[game.tank].tolist() == [40, 16]
    assert (game.now[game.soldiers] == held).all()


@pytest.mark.parametrize(("cell", "cost"), [((8, 17), 1), ((1, 3), 1), ((9, 17), wg.WALL)])
def test_no_wall_is_built_on_a_unit(cell, cost):
    game = armies.Game()
    game.paint(cell, wg.WALL)
    assert game.grid[cell] == cost


def test_the_orders_in_the_picture_are_carried_out_with_no_jump_or_overlap():
    game = armies.Game()
    guards = game.now[game.guards]
    for _ in draw_armies.play(game):
        game.tick()
        assert np.abs(game.now - game.before).max() <= 1
        tank, others = game.now[game.tank], game.now[game.soldiers + game.guards]
        apart = np.linalg.norm(others[:, None] - others, axis=2) + np.eye(len(others))
        assert apart.min() > 0.7  # two that pass diagonally
        assert np.abs(others - tank - 1).max(axis=1).min() >= 1.5
    assert game.crowd.arrived.all()
    assert (game.now[game.guards] == guards).all()
