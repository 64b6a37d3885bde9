"""Where a scene's frames spend their time and memory."""

import gc
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fogbank.gpu import gpu
from fogbank.gpu.resources import memory_by_name
from fogbank.render.renderer import Renderer
from fogbank.scene.camera import Camera
from fogbank.world.scene import Scene

_SWAY = 0.5  # metres a second, for a camera that the scene holds still
_WARM_FRAMES = 3
_WARM_SECONDS = 2.0  # a GPU takes this long to reach its full clock
_SMALL = 0.005  # resources under this share of the memory are listed as one


@dataclass(frozen=True)
class Sample:
    """One frame's milliseconds, by pass."""

    device: dict[str, float]
    host: dict[str, float]


def measure(scene: Scene, start: float, count: int) -> tuple[list[Sample], dict[str, int]]:
    """`count` frames from `start` seconds, and then the bytes that each named resource holds."""
    renderer = Renderer(scene.world, scene.output.size, scene.output.quality, **scene.viewer)
    renderer.timer.host = {}
    scene.seek(start)
    first, step = scene.camera, 1 / scene.output.fps
    until, frames = time.perf_counter() + (0 if gpu().software else _WARM_SECONDS), 0
    while frames < _WARM_FRAMES or time.perf_counter() < until:
        frames += 1
        _sample(renderer, _swayed(first, frames % 2 * -step))
    samples = []
    for elapsed in step * np.arange(1, count + 1):
        began = time.perf_counter()
        scene.seek(start + elapsed)
        camera = scene.camera
        stepping = {"timeline": 1e3 * (time.perf_counter() - began)}
        held = (camera.position, camera.target) == (first.position, first.target)
        sample = _sample(renderer, _swayed(camera, elapsed) if held else camera)
        samples.append(Sample(sample.device, stepping | sample.host))
    gc.collect()
    return samples, memory_by_name()


def _swayed(camera: Camera, elapsed: float) -> Camera:
    """A still view would flatter every cache. It stays within half a metre, so as to keep clear of walls."""
    aside = camera.axes()[0] * _SWAY * np.sin(elapsed)
    return camera.replace(position=camera.position + aside, target=camera.target + aside)


def _sample(renderer: Renderer, camera: Camera) -> Sample:
    frame = renderer.render(camera)
    host = dict(renderer.timer.host or {})
    device = renderer.timings()
    if not device:  # with no timestamps to wait for, frames would pile up
        frame.transmittance()
    return Sample(device, host)


def report(scene: Scene, start: float | None = None, count: int | None = None) -> Iterator[str]:
    """The lines of `fogbank profile`."""
    start = scene.output.still if start is None else start
    count = count or (10 if gpu().software else 100)
    samples, memory = measure(scene, start, count)
    width, height = scene.output.size
    yield f"{width}x{height} on {gpu().name}: {count} frames from {start:g} s"
    yield ""
    yield from _times(samples)
    yield ""
    yield from _memory(memory)


def _times(samples: list[Sample]) -> Iterator[str]:
    """A pass's medians are over the frames that ran it, so that rare work shows its true size."""
    names = dict.fromkeys(name for sample in samples for name in (*sample.host, *sample.device))
    columns = [sample.device for sample in samples], [sample.host for sample in samples]
    width = max(28, *map(len, names))
    yield f"{'pass':{width}}{'device ms':>12}{'host ms':>12}{'frames':>9}"
    for name in sorted(names, key=lambda name: name == "submit"):
        cells = [[frame[name] for frame in column if name in frame] for column in columns]
        yield f"{name:{width}}{''.join(map(_median, cells))}{max(map(len, cells)):9}"
    totals = [[sum(frame.values()) for frame in column if frame] for column in columns]
    yield f"{'total':{width}}{''.join(map(_median, totals))}{len(samples):9}"
    yield f"{'slowest frame':{width}}{''.join(_median(sorted(column)[-1:]) for column in totals)}"


def _median(values: list[float]) -> str:
    return f"{statistics.median(values):12.3f}" if values else f"{'-':>12}"


def _memory(memory: dict[str, int]) -> Iterator[str]:
    total = sum(memory.values())
    large = {name: size for name, size in sorted(memory.items(), key=lambda it: -it[1]) if size >= _SMALL * total}
    rest = {f"{len(memory) - len(large)} others": total - sum(large.values()), "total": total}
    yield f"{'resource':28}{'MiB':>12}"
    for name, size in (*large.items(), *rest.items()):
        yield f"{name:28}{size / 2**20:12.2f}"
