"""Smoothing edges must not turn a small change of light into a large one."""

from helpers import difference
from shafts.scattering import SMALL
from shafts.test_known_faults import stage

import fogbank as fb


def test_edges_behind_rolling_smoke_do_not_sparkle():
    world, lamp, camera = stage("pcf")
    lamp.position, lamp.direction, camera.position = (1.5, 6, 1), (-0.6, -1, 0), (-8, 3, 4)
    world.add(fb.Smoke((0, 0.3, 0), volume=20))
    world.step(4)
    cached, fresh = (fb.Renderer(world, SMALL, fb.Quality(history=frames)) for frames in (3, 0))
    for _ in range(60):
        world.step(1 / 60)
        assert difference(cached.render(camera).image(), fresh.render(camera).image()).max() <= 3
