"""A picture that is still on the GPU."""

import numpy as np
from numpy.typing import DTypeLike

from fogbank.formats.pictures import png_bytes
from fogbank.gpu import Bindings, Buffer, Commands, Record, kernel, struct
from fogbank.render.bloom import Bloom
from fogbank.turns import takes_turns

_SHADER = "render/finish.wgsl"
_BATCH = 1 << 21  # pixels at a time, which bounds the read-back buffers


class StaleFrameError(ValueError, RuntimeError):
    """A frame was read after its renderer had drawn another."""


class Finisher:
    """Reads out a renderer's latest frame."""

    def __init__(self, bindings: Bindings) -> None:
        self.latest: object = None
        self.antialias = False
        self.bloom, self.glowing = 0.0, False
        self.size = (1, 1)
        self.features: dict[str, bool | int | str] = {}
        self.job = Record("finish job", struct(_SHADER, "FinishJob"))
        self._words = Buffer("frame read-out")
        self._bindings = Bindings(bindings, finish_job=self.job)
        self._read_out = Bindings(words=self._words)
        self._bloom = Bloom(self._bindings)

    def run(
        self, commands: Commands, shader: str, entry: str, own: Bindings, threads: int | tuple[int, int], glow: bool
    ) -> None:
        """Dispatch a kernel that includes render/finish.wgsl, with its `own` resources beside the frame's."""
        blooms = glow and self.bloom > 0
        if blooms and not self.glowing:
            self._bloom.draw(commands, self.size)
            self.glowing = True
        own.inherit(self._bindings)
        commands.run(
            "finish", kernel(shader, entry, ANTIALIAS=self.antialias, BLOOM=blooms, **self.features), own, threads
        )

    def read(self, entry: str, dtype: DTypeLike, channels: int) -> np.ndarray:
        pixels, packed = self.size[0] * self.size[1], entry == "image"
        result = np.empty((pixels, channels), dtype)
        for first in range(0, pixels, _BATCH):
            part = result[first : first + _BATCH]
            self.job.set(first=first, count=len(part))
            self._words.reserve(part.nbytes + 12)
            commands = Commands()
            self.run(commands, _SHADER, entry, self._read_out, -(-len(part) // (4 if packed else 1)), glow=packed)
            commands.read(self._words, dtype, part.shape, out=part)
        return result


@takes_turns
class Frame:
    """Can be read until its renderer draws the next. Reading waits for the GPU; the arrays belong to the caller."""

    def __init__(self, finisher: Finisher, size: tuple[int, int], antialias: bool, tone_map: bool) -> None:
        self.size = size
        self._finisher = finisher
        finisher.latest = self._token = object()
        finisher.size, finisher.antialias, finisher.glowing = size, antialias, False
        finisher.job.values["tone_map"], finisher.job.values["bloom"] = tone_map, finisher.bloom

    def image(self) -> np.ndarray:
        """(H, W, 3) uint8 sRGB."""
        return self._read("image", np.uint8, 3)

    def linear(self) -> np.ndarray:
        """(H, W, 3) float32 radiance, before exposure and tone mapping."""
        return self._read("linear", np.float32, 3)

    def transmittance(self) -> np.ndarray:
        """(H, W) float32: the share of what lies behind media that shows through them."""
        return self._read("transmittance", np.float32, 1)[..., 0]

    def shade(self) -> np.ndarray:
        """(H, W, 3) float32: what the shadows of media multiply a host's own surfaces by."""
        return self._read("shade", np.float32, 3)

    def _repr_png_(self) -> bytes:
        """How a notebook shows it."""
        return png_bytes(self.image())

    def run(
        self,
        commands: Commands,
        shader: str,
        entry: str,
        own: Bindings,
        threads: int | tuple[int, int],
        glow: bool = False,
    ) -> None:
        """For fogbank's later packages: record a kernel that includes render/finish.wgsl and so reads this frame."""
        self._check_fresh()
        self._finisher.job.set(first=0, count=self.size[0] * self.size[1])
        self._finisher.run(commands, shader, entry, own, threads, glow)

    def _read(self, entry: str, dtype: DTypeLike, channels: int) -> np.ndarray:
        self._check_fresh()
        return self._finisher.read(entry, dtype, channels).reshape(*self.size[::-1], channels)

    def _check_fresh(self) -> None:
        if self._finisher.latest is not self._token:
            raise StaleFrameError(
                "this frame is stale: its renderer has drawn another since, so read each frame before the next"
            )
