"""Inputs that nothing was tuned to: very small and very large pictures, cameras inside effects, and crowds."""

import numpy as np

import fogbank as fb
from benchmarks import clouds, levels, shafts, smoke
from benchmarks.measure import effect_time, median_ms, milliseconds, picture_size, report
from benchmarks.smoke import FRAME

_JUDGED = 25


def sizes(options):
    """One smoke, the sun's shafts and 200 clouds, with twice the rows and columns and with a sixth of them."""
    for size in (tuple(round(side * scale) for side in picture_size()) for scale in (2, 1 / 6)):
        world = fb.World(levels.open_ground())
        scenes = {"smoke": (world, smoke.circling(world)), "shafts": shafts.hazy_hall(), "clouds": clouds.sky(200)[:2]}
        for name, (world, advance) in scenes.items():
            print(f" {name}")
            effect_time(world, advance, options.frames, size=size, judged=_JUDGED)


def inside(options):
    """The camera walks out of a smoke, and then of a cloud."""
    for thing, reach in ((fb.Smoke((0, 0.3, 0)), 3), (fb.Cloud(fb.Cumulus(1), scale=20, density=20), 8)):
        world = fb.World(levels.open_ground())
        world.add(thing)
        world.step(3)

        def advance(frame, world=world, reach=reach):
            world.step(FRAME)
            z = -reach * frame / options.frames
            return fb.Camera((0, 1.7, z), (0.3, 1.7, z - 1))

        print(f" {type(thing).__name__}")
        effect_time(world, advance, options.frames, judged=_JUDGED)


def skyfuls(options):
    """The default sky from the ground, and then the most clouds that a world holds, out to the horizon."""
    for settings in ({}, {"count": 16_384, "size": 130, "width": 20_000}):
        world = fb.World(levels.open_ground())
        world.wind = (8, 0, 2)
        sky = fb.Skyful(**settings)
        report(f"scattering and adding {sky.count:,}", milliseconds(lambda: world.add(sky)))  # noqa: B023
        report("the first query, which bakes 12 shapes", milliseconds(lambda: world.density([(0, 0, 0)])))  # noqa: B023
        starts = np.random.default_rng(0).uniform((-3e3, 0, -3e3), (3e3, 900, 3e3), (2, 10_000, 3))
        report("10,000 transmittance among them", median_ms(lambda: world.transmittance(*starts), 5))  # noqa: B023

        def advance(frame, world=world):
            world.step(FRAME)
            return fb.Camera((0, 2, 0), (0.002 * frame, 2.4, -1))

        effect_time(world, advance, options.frames, judged=_JUDGED)


def sculpting(options):
    """A frame in which a cloud of three balls gets a new shape."""
    world = fb.World()
    cloud, renderer = world.add(fb.Cloud(fb.Sphere())), fb.Renderer(world, picture_size())
    camera, frames = fb.Camera((0, 0, 9), (0, 0, 0)), iter(range(10**6))

    def draw(sculpt):
        if sculpt:
            arm = fb.Sphere(0.6).at((1 + 0.002 * next(frames), 0, 0))
            cloud.shape = fb.Sphere().blend(arm, 0.3).blend(fb.Sphere(0.5).at((-1, 0, 0)), 0.3)
        renderer.render(camera)
        renderer.timings()

    for name, sculpt in (("a new shape in each frame, wall time", True), ("the same shape", False)):
        report(name, median_ms(lambda: draw(sculpt), options.frames))  # noqa: B023


BENCHMARKS = {run.__name__: run for run in (sizes, inside, skyfuls, sculpting)}
