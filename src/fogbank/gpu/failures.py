"""Says what went wrong, and what to do, when the device fails."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import wgpu

from fogbank.gpu.device import GpuError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_LOST = (
    "The graphics device was lost: its driver was reset, or it was unplugged. Start the program again. "
    "If a heavy frame did it, lower the picture's size or quality."
)
_EXHAUSTED = (
    "The GPU is out of memory. Lower the picture's size, the quality or the lights' shadow_size, "
    "or let go of worlds and renderers that are no longer needed."
)


def explained(error: wgpu.GPUError) -> Exception:
    """wgpu reports both failures as mistakes of validation. Any other error is a bug, and stays as it is."""
    text = str(error).lower()
    if "device is lost" in text:
        return GpuError(_LOST)
    if isinstance(error, wgpu.GPUOutOfMemoryError) or "not enough memory" in text or "out of memory" in text:
        return GpuError(_EXHAUSTED)
    return error


def explaining(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """What runs many times a frame catches the error itself, which costs nothing."""

    @functools.wraps(function)
    def call(*values: Arguments.args, **named: Arguments.kwargs) -> Result:
        try:
            return function(*values, **named)
        except wgpu.GPUError as error:
            raise explained(error) from None

    return call
