"""Finds out whether fogbank works on this machine, and what would make it work better."""

import platform
import time
from collections.abc import Iterator
from typing import Literal, NamedTuple

import fogbank as fb
from fogbank.app.job import VIDEO_ADVICE, has_video
from fogbank.app.studio.launch import why_no_window
from fogbank.gpu import gpu
from fogbank.gpu.device import DRIVER_ADVICE


class Finding(NamedTuple):
    status: Literal["ok", "note", "missing", "FAILED"]  # only a failure stops fogbank from rendering
    subject: str
    text: str


def examine() -> Iterator[Finding]:
    yield Finding("ok", "fogbank", f"{fb.__version__} on Python {platform.python_version()}, {platform.system()}")
    try:
        adapter = gpu()
    except fb.GpuError as error:
        yield Finding("FAILED", "adapter", str(error))
    else:
        yield Finding("ok", "adapter", f"{adapter.name}, through {adapter.backend}")
        if adapter.backend == "OpenGL":
            yield Finding("missing", "driver", f"OpenGL is a last resort, which only renders headless. {DRIVER_ADVICE}")
        if adapter.software:
            yield Finding("note", "speed", "This adapter runs on the CPU. If there is a GPU, install its driver.")
        yield _try_rendering()
        reason = why_no_window()
        yield (
            Finding("missing", "studio", reason.capitalize())
            if reason
            else Finding("ok", "studio", "A window can open")
        )
    if has_video():
        yield Finding("ok", "video", "MP4 files can be written")
    else:
        yield Finding("missing", "video", f"MP4 files need the video extra: {VIDEO_ADVICE}")


def _try_rendering() -> Finding:
    started = time.perf_counter()
    try:
        world = fb.World()
        world.add(fb.Smoke(volume=20, bloom=0))
        frame = fb.Renderer(world, (64, 64), "low").render(fb.Camera((0, 0, 10), (0, 0, 0)))
        through, image = frame.transmittance(), frame.image()
    except Exception as error:  # a driver can fail in any way, and this is the command that is run to learn how
        return Finding("FAILED", "render", f"{type(error).__name__}: {error}")
    if not (through[32, 32] < 0.1 and through[0, 0] > 0.9 and image[32, 32].any()):
        return Finding("FAILED", "render", "A test smoke came out wrong. Update the graphics driver.")
    return Finding("ok", "render", f"a test smoke took {time.perf_counter() - started:.1f} s, compiling included")
