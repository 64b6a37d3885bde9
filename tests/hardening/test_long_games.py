"""A long game holds no more than a short one, and moves as smoothly."""

import gc

import numpy as np
import pytest
from helpers import difference, ground, level, scatter, side_camera, smoky_world

import fogbank as fb
from benchmarks.soak import Game, census

TEN_HOURS = 36_000
MOVERS = {
    "smoke": lambda: fb.Smoke((0, 0.3, 0), duration=1e6),
    "volume": lambda: fb.Volume(fb.Sphere(2.5), position=(0, 2, 0)),
    "cloud": lambda: fb.Cloud(fb.Sphere(2.5), position=(0, 2, 0), drift=0, density=5),
    "haze": lambda: fb.Haze(0.3, noise=0.8, noise_scale=1),
}


def test_a_short_soak_holds_no_more_at_its_end():
    game, samples = Game(), []
    for _ in range(4):
        game.play_round(frames=32, seed=1)
        samples.append(census())
    first, last = samples[1], samples[-1]
    assert last["GPU objects"] <= first["GPU objects"]
    assert last["GPU bytes"] <= 1.05 * first["GPU bytes"]
    assert last["Python objects"] <= first["Python objects"] + 100


def test_what_is_shrunk_or_dropped_gives_its_memory_back():
    def unaccounted():
        counts = census()
        return counts["GPU bytes"] - counts["GPU bytes that fogbank counts"]

    smoky_world().density([(0, 0, 0)])
    before, hidden = census()["GPU bytes"], unaccounted()
    world = smoky_world()
    renderer, world.haze = fb.Renderer(world, (320, 180), "low"), fb.Haze()
    renderer.render(side_camera())
    renderer.size, world.haze = (8, 8), None  # the shaders for haze now stand idle
    renderer.render(side_camera())
    assert unaccounted() - hidden < 50_000
    del world, renderer
    gc.collect()
    assert census()["GPU bytes"] - before < 50_000


@pytest.mark.parametrize("mover", MOVERS)
def test_ten_hours_in_media_move_as_smoothly_as_at_the_start(mover):
    world, thing, points = fb.World(level(ground())), MOVERS[mover](), scatter((-4, 0, -4), (4, 4, 4), 8000)
    world.wind = (3, 0, 1)
    if mover == "haze":
        world.haze = thing
    else:
        world.add(thing)

    def motion():
        """How far density moves from frame to frame, and how far that changes. A 32-bit clock would tick every 4 ms."""
        seen = []
        for _ in range(24):
            world.step(1 / 240)
            seen.append(world.density(points))
        speeds, jerks = (np.abs(np.diff(seen, order, axis=0)).mean(axis=1) for order in (1, 2))
        return speeds.mean(), speeds.std() / speeds.mean(), jerks.mean() / speeds.mean()

    world.step(5)
    speed, unevenness, jerk = motion()
    world.step(TEN_HOURS)
    late_speed, late_unevenness, late_jerk = motion()
    assert speed > 0 and 0.5 < late_speed / speed < 2
    assert late_unevenness < 2 * unevenness + 0.03 and late_jerk < 1.5 * jerk + 0.02


def test_ten_hours_in_events_play_out_as_at_the_start():
    def fight(start):
        world = fb.World(level(ground()))
        world.step(start)
        world.add(fb.Smoke((0, 0.3, 0), volume=40, noise_speed=0))
        fog, renderer = fb.FogOfWar((16, 8), rate=10), fb.Renderer(world, (32, 24), "low")
        for frame in range(40):
            world.step(1 / 64)
            if frame == 20:
                world.shoot((0, 1, 9), (0, 0, -1))
                world.add(fb.PointLight.flash((0, 1, 5)))
            if frame == 30:
                world.explode((0, 0.5, 0))
            fog.update([(frame / 3, 4)], 3, time=world.time)
            if frame % 3 == 0:
                yield np.r_[renderer.render(side_camera()).image().ravel(), fog.overlay().ravel()]

    assert difference(list(fight(0)), list(fight(TEN_HOURS))).max() <= 1
