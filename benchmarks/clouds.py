"""Skies of toon clouds that cover half the picture, over ground that takes their shadows."""

import numpy as np

import fogbank as fb
from benchmarks.measure import effect_time, overlay_time, picture_size, report
from benchmarks.smoke import FRAME
from benchmarks.yardsticks import textbook_clouds
from fogbank.gpu import gpu

_STYLES = ("noise", "point", "direction", "shape")
_FOV, _PITCH, _COVER = 50, 20, 0.5


def _camera(frame):
    turn = 0.04 * np.sin(0.05 * frame)
    eye = np.array([2.0 * frame, 30, 0])
    return fb.Camera(eye, eye + np.array([turn, np.tan(np.radians(_PITCH)), -1]), fov=_FOV)


def _scatter(count, share):
    """Positions and radii of clouds that are all in view, at many distances, each `share` of its distance."""
    rng = np.random.default_rng(count)
    pixels = np.column_stack([np.arange(count) * 0.618034 % 1, (np.arange(count) + 0.5) / count * 0.86 + 0.04])
    origins, directions = _camera(0).ray(pixels * (1920, 1080), (1920, 1080))
    distances = rng.uniform(1500, 6000, count)
    return origins + directions * distances[:, None], share * distances * rng.uniform(0.7, 1.3, count)


def sky(count, dissolving=False):
    """The world, what steps it, and the clouds' positions and radii, which are fitted to cover half the picture."""
    world = fb.World(fb.Level([(-9e3, 0, -9e3), (9e3, 0, -9e3), (9e3, 0, 9e3), (-9e3, 0, 9e3)], [(0, 1, 2), (0, 2, 3)]))
    world.wind = (8, 0, 2)
    shapes = [fb.Cumulus(seed, tower=seed * 0.618 % 1) for seed in range(9)] + [fb.Streak(0), fb.Puff(0)]
    look, cutter = fb.CloudLook(), fb.Capsule(0.2, 3).turned((80, 0, 0))
    clouds = [
        world.add(fb.Cloud(shapes[i % len(shapes)], rotation=(0, 37 * i % 70 - 35, 0), seed=i, look=look))
        for i in range(count)
    ]
    melting = clouds[::4] if dissolving else []
    for index, cloud in enumerate(melting):
        cloud.dissolve_shape, cloud.dissolve_style, cloud.dissolve = cutter, _STYLES[index % 4], 0.5
    meter, share = fb.Renderer(world, (160, 90)), 0.8 / count**0.5
    for _ in range(5):
        positions, radii = _scatter(count, share)
        for cloud, position, radius in zip(clouds, positions, radii, strict=True):
            cloud.position, cloud.scale = position, radius
        share *= (_COVER / (1 - meter.render(_camera(0)).transmittance().mean())) ** 0.7

    def advance(frame):
        world.step(FRAME)
        for index, cloud in enumerate(world.things[::4] if dissolving else ()):
            cloud.dissolve = 0.02 + 0.96 * ((0.618 * index + 0.004 * frame) % 1)
        return _camera(frame)

    return world, advance, np.column_stack([positions, radii])


def _beside_textbook(spent, balls, target):
    baseline = textbook_clouds(balls, _camera(0), picture_size())
    report("textbook", baseline, note=f"{baseline / spent:.1f}x; target {target}")


def clouds(options):
    if not gpu().software:
        world, advance, balls = sky(200, dissolving=True)
        _beside_textbook(effect_time(world, advance, options.frames), balls, "0.4 ms")
        return
    world, advance, balls = sky(20)
    effect_time(world, advance, options.frames)
    _beside_textbook(overlay_time(world, advance, options.frames), balls, "4x at 36 dB")


def one_ray_clouds(options):
    """The same two skies at `medium`, whose edges are not traced again."""
    for count in (20,) if gpu().software else (200, 2000):
        world, advance, _ = sky(count, dissolving=count == 200)
        effect_time(world, advance, options.frames, "medium", judged=10)


def flat_clouds(options):
    world, advance, balls = sky(20 if gpu().software else 200)
    flat = fb.Quality(flat_clouds=True)
    spent = (overlay_time if gpu().software else effect_time)(world, advance, options.frames, flat)
    _beside_textbook(spent, balls, "10x" if gpu().software else "none")


def small_clouds(options):
    world, advance, balls = sky(2000)
    _beside_textbook(effect_time(world, advance, options.frames), balls, "0.8 ms, and a call under 1 ms")


BENCHMARKS = {run.__name__.replace("_", "-"): run for run in (clouds, small_clouds, one_ray_clouds, flat_clouds)}
