"""Smoke: pictures, queries, landings and large levels."""

import functools

import numpy as np

import fogbank as fb
from benchmarks import levels
from benchmarks.measure import effect_time, median_ms, milliseconds, overlay_time, picture_size, report, warm_up
from benchmarks.yardsticks import peer, textbook_smoke
from fogbank.gpu import gpu

FRAME = 1 / 60


def circling(world):
    """A camera circles one smoke, close enough that it covers half the picture."""
    world.add(fb.Smoke((0, 0.3, 0)))
    world.step(3)

    def advance(frame):
        world.step(FRAME)
        turn = frame * 2 * np.pi / 100
        return fb.Camera((7.6 * np.sin(turn), 1.7, 7.6 * np.cos(turn)), (0, 1.9, 0), fov=60)

    return advance


def one_smoke(options):
    world = fb.World(levels.open_ground())
    advance = circling(world)
    spent = effect_time(world, advance, options.frames)
    if gpu().software:
        spent = overlay_time(world, advance, options.frames)
        if vtk := peer("vtk_smoke"):
            report("VTK, unlit", vtk, note=f"{vtk / spent:.1f}x; target 3x")
    baseline = textbook_smoke()
    report("textbook", baseline, note=f"{baseline / spent:.1f}x; target {'30x' if gpu().software else '0.14 ms'}")


def firefight(options):
    """16 smokes among walls, with three shots a frame, which keeps over 256 holes open. Target: 0.6 ms, 256 MB."""
    world = fb.World(levels.ruins())
    centres = np.array([(x, 0.3, z) for x in (-18, -6, 6, 18) for z in (-18, -6, 6, 18)])
    for centre in centres:
        world.add(fb.Smoke(centre))
    world.step(2)

    def advance(frame):
        rng = np.random.default_rng(frame + 1000)
        for _ in range(3):
            turn = rng.uniform(0, 2 * np.pi)
            along = np.array([np.cos(turn), rng.uniform(-0.03, 0.1), np.sin(turn)])
            world.shoot(rng.choice(centres) + rng.uniform((-2, 0.5, -2), (2, 1.5, 2)) - 5 * along, along)
        world.step(FRAME)
        eye = np.array([0.3, 1.7, 10 - 0.12 * frame])
        return fb.Camera(eye, eye + np.array([np.sin(0.05 * frame), 0.02, -np.cos(0.05 * frame)]), fov=60)

    for frame in range(-120, 0):
        advance(frame)
    report("holes alive", len(world.smokes.holes.rows), "")
    effect_time(world, advance, options.frames)


def _level(options):
    return fb.Level.load(options.level) if options.level else levels.ruins()


def queries(options):
    """Eyes all over a level look at each other, past 8 smokes. Targets: 2 ms and 4 ms."""
    world = fb.World(_level(options))
    for place in levels.standing_places(world, 8, seed=1):
        world.add(fb.Smoke(place, duration=1000))
    world.step(3)
    starts, ends = (levels.standing_places(world, 100_000, seed) + np.array([0, 1.5, 0]) for seed in (2, 3))
    for ask in (world.transmittance, world.visibility):
        for count in (100_000, 1):
            call = functools.partial(ask, starts[:count], ends[:count])
            stepped = median_ms(lambda call=call: (world.step(FRAME), call()), options.frames)
            note = f"{stepped:.3f} as the first call after a step; mean answer {call().mean():.2f}"
            report(f"{count:,} {ask.__name__}", median_ms(call, options.frames), note=note)
    report("100,000 density", median_ms(lambda: world.density(starts), options.frames))
    runs = ends - starts + 0.01
    report("100,000 raycast", median_ms(lambda: world.raycast(starts, runs), options.frames))
    report("shoot", median_ms(lambda: world.shoot(starts[0], ends[0] - starts[0]), options.frames))
    report("snapshot", median_ms(world.snapshot, 5), note=f"{len(world.snapshot()) / 1e3:.0f} kB")


def _landings(world, count):
    renderer = fb.Renderer(world, picture_size())
    places = levels.standing_places(world, count + 2, seed=4)
    warm_up(renderer, fb.Camera(places[0] + 2, places[0]))

    def frame(camera, event=lambda place: None):
        spent = milliseconds(lambda: (event(camera.target), world.step(FRAME), renderer.render(camera)))
        renderer.timings()
        return spent

    times = []
    for place in places:
        camera = fb.Camera(place + np.array([3, 1.6, 3]), place)
        frame(camera)
        landed = frame(camera, lambda place: world.add(fb.Smoke(place)))
        times.append((landed, max(frame(camera) for _ in range(3)), frame(camera, world.explode)))
        world.step(7)  # so about three other smokes are alive
    names = ("the frame in which a grenade lands", "the slowest of the next three", "the frame of a blast")
    for name, spent in zip(names, np.transpose(times[2:]), strict=True):
        report(f"{name}, Python call", np.median(spent), note=f"nine in ten under {np.quantile(spent, 0.9):.1f}")


def landing(options):
    _landings(fb.World(_level(options)), options.frames)


def large_level(options):
    """Target: ready in 3 s, and smoke costs what it does on two triangles."""
    vertices, triangles = levels.rough_ground(1_000_000)
    made = []

    def get_ready():
        made.append(fb.World(fb.Level(vertices, triangles)))
        advance = circling(made[0])
        fb.Renderer(made[0], picture_size()).render(advance(0)).image()
        made.append(advance)

    report(f"{len(triangles):,} triangles, from arrays to a picture with smoke", milliseconds(get_ready) / 1e3, "s")
    effect_time(made[0], made[1], options.frames)
    _landings(made[0], options.frames)


BENCHMARKS = {run.__name__.replace("_", "-"): run for run in (one_smoke, firefight, queries, landing, large_level)}
