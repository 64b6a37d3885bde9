"""Light shafts in a hall with mullioned windows, facing the sun."""

import numpy as np

import fogbank as fb
from benchmarks.measure import effect_time, overlay_time, report
from benchmarks.smoke import FRAME
from benchmarks.yardsticks import textbook_shafts
from fogbank.app.demos import hall
from fogbank.gpu import gpu


def hazy_hall():
    world = fb.World(hall.build())
    world.sun = fb.Sun((0.62, -0.6, 0.5), color=(1, 0.8, 0.52), intensity=22)
    world.sky = (0.5, 0.65, 1.1)
    world.haze = fb.Haze(0.026, noise=0.6, noise_scale=2.5, bounds=((-7.2, 0, -20.2), (7, 12, 20)))

    def advance(frame):
        world.step(FRAME)
        eye = np.array([0.2 + 0.8 * np.sin(0.05 * frame), 1.7, 17 - 0.05 * frame])
        return fb.Camera(eye, eye + np.array([-4.5 + 2.5 * np.sin(0.06 * frame), 2.5, -14]), fov=58)

    return world, advance


def sun_shafts(options):
    world, advance = hazy_hall()
    spent = effect_time(world, advance, options.frames)
    if gpu().software:
        spent = overlay_time(world, advance, options.frames)
    baseline = textbook_shafts()
    report("textbook", baseline, note=f"{baseline / spent:.1f}x; target {'10x' if gpu().software else '0.095 ms'}")


def lamp_shafts(options):
    """The sun and 8 spot lights with shadows. Target: 0.25 ms."""
    world, advance = hazy_hall()
    for index in range(8):
        side = 1 - 2 * (index % 2)
        position, way = (4 * side - 1.5, 8, 10 - 3.8 * index), (-0.5 * side, -1, 0.2)
        world.add(fb.SpotLight(position, way, color=(0.6, 0.8, 1), intensity=400, angle=22, range=16))
    effect_time(world, advance, options.frames)


def haze_and_smoke(options):
    """Target: 0.3 ms."""
    world, advance = hazy_hall()
    world.add(fb.Smoke((-2, 0.3, 3)))
    world.step(3)
    effect_time(world, advance, options.frames)


BENCHMARKS = {run.__name__.replace("_", "-"): run for run in (sun_shafts, lamp_shafts, haze_and_smoke)}
