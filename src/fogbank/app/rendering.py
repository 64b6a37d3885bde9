"""Renders a scene to a picture, a movie or numbered frames."""

import collections
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from fogbank.app.exposure import Exposure, choose_exposure
from fogbank.app.job import MOVIES, Job
from fogbank.app.reporting import Progress, progress_bar
from fogbank.formats.movies import check_gif, write_movie
from fogbank.formats.pictures import WRITERS, write_exr, write_png
from fogbank.render.debug import TONE_MAPPED
from fogbank.render.frame import Frame
from fogbank.render.renderer import Renderer
from fogbank.world.scene import Scene


def run(scene: Scene, job: Job) -> str:
    """Do the job, and say what was written."""
    for key, value in job.overrides.items():
        setattr(scene.output, key, value)
    scene.output.quality = scene.output.quality.replace(budget=0)  # a file must not depend on how busy the machine was
    with progress_bar(job.out.name) as progress:
        write = _movie if job.out.suffix.lower() in MOVIES else _picture if job.frames is None else _numbered
        written, detail = write(scene, job, progress)
    return f"Wrote {written} ({'x'.join(map(str, scene.output.size))}, {detail})"


def _picture(scene: Scene, job: Job, progress: Progress) -> tuple[str, str]:
    time = scene.output.still if job.options.time is None else job.options.time
    exposure = _expose(scene, job, [time])
    for frame in _draw(scene, job, [time], exposure, progress):
        _read_for_saving(frame, job.out)()
    return str(job.out), f"at {time:g} s{exposure.describe()}"


def _movie(scene: Scene, job: Job, progress: Progress) -> tuple[str, str]:
    times = _times(scene, job)
    if job.out.suffix.lower() == ".gif":
        check_gif(job.out, scene.output.size, len(times), scene.output.fps)
    exposure = _expose(scene, job, times)
    write_movie(job.out, (frame.image() for frame in _draw(scene, job, times, exposure, progress)), scene.output.fps)
    return str(job.out), f"{len(times)} frames at {scene.output.fps:g} a second{exposure.describe()}"


def _numbered(scene: Scene, job: Job, progress: Progress) -> tuple[str, str]:
    times = _times(scene, job)
    numbers = range(len(times))[job.frames or slice(None)]
    if not numbers:
        raise ValueError(f"--frames starts past the end: this movie has frames 0 to {len(times) - 1}")
    exposure = _expose(scene, job, times)
    # A frame must not depend on which were drawn before it, so no light is kept between them.
    scene.output.quality = scene.output.quality.replace(history=0)
    frames = _draw(scene, job, times[job.frames or slice(None)], exposure, progress, skipped=times[: numbers.start])
    with ThreadPoolExecutor(WRITERS) as pool:  # on a GPU, compressing a frame takes far longer than drawing it
        saving: collections.deque[Future[None]] = collections.deque()
        for number, frame in zip(numbers, frames, strict=True):
            saving.append(pool.submit(_read_for_saving(frame, job.frame_path(number))))
            if len(saving) > WRITERS:
                saving.popleft().result()
        for future in saving:
            future.result()
    ends = dict.fromkeys(str(job.frame_path(number)) for number in (numbers[0], numbers[-1]))
    return " to ".join(ends), f"{len(numbers)} of {len(times)} frames{exposure.describe()}"


def _times(scene: Scene, job: Job) -> list[float]:
    start, output = job.options.time or 0.0, scene.output
    length = output.duration if "duration" in job.overrides else output.duration - start
    if length <= 0:
        raise ValueError(f"--time is past the scene's end at {output.duration:g} s; give a --duration too")
    count = max(math.ceil(round(length * output.fps, 6)), 1)
    return [start + number / output.fps for number in range(count)]


def _expose(scene: Scene, job: Job, times: list[float]) -> Exposure:
    """`times` are those of the whole movie, so that every part of it gets the same exposure."""
    tone_mapped = job.out.suffix.lower() != ".exr" and job.options.debug in TONE_MAPPED
    return choose_exposure(scene, times) if tone_mapped else Exposure()


def _draw(
    scene: Scene, job: Job, times: list[float], exposure: Exposure, progress: Progress, skipped: Sequence[float] = ()
) -> Iterator[Frame]:
    renderer = Renderer(scene.world, scene.output.size, exposure.quality(scene), **scene.viewer)
    renderer.compiles_ahead = False
    for time in skipped:  # units fade over these, and where smoke's pages come to lie decides how lookups round
        scene.seek(time)
        renderer.skip()
    for done, time in enumerate(times):
        progress(done, len(times))
        scene.seek(time)
        yield renderer.render(exposure.camera(scene), job.options.debug)


def _read_for_saving(frame: Frame, path: Path) -> Callable[[], None]:
    """Reads the frame now. What is returned no longer needs the GPU, so any thread may call it."""
    if path.suffix.lower() == ".exr":
        return partial(write_exr, path, frame.linear())
    return partial(write_png, path, frame.image())
