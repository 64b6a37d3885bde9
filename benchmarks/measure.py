"""How a speed is measured: warm medians over moving frames, each with the quality that it was reached at."""

import functools
import gc
import time
from collections import defaultdict

import numpy as np

import fogbank as fb
from fogbank.gpu import gpu, memory_in_use

# Those that a frame with no effects has too. Shadow maps have a benchmark of their own.
LEVEL_PASSES = ("shadow", "ambient", "occlusion", "geometry", "surfaces")


def report(name, value, unit="ms", note=""):
    print(f"  {name:58} {value:10.3f} {unit:3} {note}", flush=True)


def picture_size():
    return (640, 360) if gpu().software else (1920, 1080)


def milliseconds(call):
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1e3


def median_ms(call, repeats):
    return float(np.median([milliseconds(call) for _ in range(repeats + 2)][2:]))


def psnr(image, reference, covered):
    errors = np.subtract(image, reference, dtype=np.float32)
    squares = np.einsum("yxc,yxc->yx", errors, errors)
    return 10 * np.log10(255**2 / max(squares[covered].mean(dtype=float) / 3, 1e-9))


def warm_up(renderer, camera):
    """A cold GPU runs at half speed for its first seconds."""
    renderer.render(camera).image()  # this one compiles
    until = time.perf_counter() + (0 if gpu().software else 1.5)
    while time.perf_counter() < until:
        for _ in range(20):
            renderer.render(camera)
        renderer.timings()


def depth_map(world, camera, size):
    """What a host that draws the level would hand to `overlay`."""
    pixels = np.stack(np.meshgrid(np.arange(size[0]), np.arange(size[1])), axis=-1).reshape(-1, 2) + 0.5
    origins, directions = camera.ray(pixels, size)
    return (world.raycast(origins, directions) * (directions @ camera.axes()[2])).reshape(size[::-1]).astype(np.float32)


def overlay_time(world, advance, frames, quality="high"):
    """The wall time of the effects alone and their read-back, which is how the software driver is timed."""
    size, start = picture_size(), world.snapshot()
    depths = [depth_map(world, advance(frame), size) for frame in range(frames)]
    world.restore(start)
    renderer = fb.Renderer(world, size, quality)
    times = []
    for frame, depth in enumerate(depths):
        draw = functools.partial(renderer.overlay, advance(frame), depth)
        times.append(milliseconds(lambda draw=draw: draw().image()))
    world.restore(start)
    report("overlay and its read-back, wall time", spent := float(np.median(times)))
    return spent


def effect_time(world, advance, frames, quality="high", size=None, judged=1):
    """Report the effects' passes over `frames` frames, and return their sum.

    `advance(frame)` steps the world and returns the camera. The frames are played twice: once to be timed, and once
    to be compared with `reference`. Lighting surfaces is not counted, except for what media add to it. Every
    `judged`th frame is compared.
    """
    start, size = world.snapshot(), size or picture_size()
    renderer = fb.Renderer(world, size, quality)
    warm_up(renderer, advance(0))
    world.restore(start)
    passes, calls, cameras = defaultdict(lambda: np.zeros(frames)), [], []
    for frame in range(frames):
        cameras.append(advance(frame))
        calls.append(milliseconds(lambda: renderer.render(cameras[-1])))
        for name, spent in renderer.timings().items():
            passes[name][frame] = spent
    gc.collect()  # the renderers of earlier benchmarks
    memory = memory_in_use() / 1e6
    for thing in world.things:
        if isinstance(thing, fb.Smoke | fb.Volume | fb.Cloud | fb.Skyful):
            world.remove(thing)
    world.haze = None
    bare, bare_calls = [], []
    for camera in cameras:
        bare_calls.append(milliseconds(functools.partial(renderer.render, camera)))
        bare.append(renderer.timings()["surfaces"])
    effects = {name: spent for name, spent in passes.items() if not name.startswith(LEVEL_PASSES)}
    effects["added to surfaces"] = np.maximum(passes["surfaces"] - bare, 0)
    total = float(np.median(sum(effects.values())))
    usual = {name: np.median(spent) for name, spent in effects.items()}
    report("device", total, note=", ".join(f"{name} {spent:.3f}" for name, spent in usual.items() if spent))
    report("device, drawing the level", np.median(passes["geometry"] + bare))
    report("Python call", np.median(calls), note=f"{np.median(bare_calls):.3f} with no effects")
    report("GPU memory, level and picture included", memory, "MB")

    world.restore(start)
    reference, scores, covers = fb.Renderer(world, size, "reference"), [], []
    for frame in range(frames):
        camera = advance(frame)
        drawn = renderer.render(camera)
        if frame % judged:
            continue
        image, truth = drawn.image(), reference.render(camera)
        covered = truth.transmittance() < 0.99
        scores.append(psnr(image, truth.image(), covered))
        covers.append(covered.mean())
    report("worst PSNR against reference", min(scores), "dB", f"over {np.mean(covers):.0%} of {size[0]}x{size[1]}")
    world.restore(start)
    return total
