"""Buffers, textures and samplers. Each has a `binding`, which is replaced when the resource grows."""

import functools
import math
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import wgpu

from fogbank.gpu import native
from fogbank.gpu.device import gpu
from fogbank.gpu.failures import explained, explaining
from fogbank.turns import in_turn

_TEXEL_BYTES = {"rgba16float": 8, "rgba32uint": 16, "rgba32float": 16, "r16float": 2}
_USES = {
    "read": "TEXTURE_BINDING|COPY_DST|COPY_SRC",
    "write": "TEXTURE_BINDING|COPY_DST|COPY_SRC|STORAGE_BINDING",
    "draw": "TEXTURE_BINDING|RENDER_ATTACHMENT|COPY_DST",
}
_alive: "weakref.WeakSet[Buffer | Texture]" = weakref.WeakSet()


class Epoch:
    """Counts replaced bindings, so that a bind group need not be checked while none is."""

    now = 0


class Group:
    """A bind group, and what it was made from."""

    __slots__ = ("__weakref__", "bound", "epoch", "raw")

    def __init__(self, bound: list[Any], raw: wgpu.GPUBindGroup) -> None:
        self.epoch, self.bound, self.raw = -1, bound, raw


class Memory:
    """A group keeps the memory that it binds, even if its shader never runs again. So it is emptied when that goes."""

    def __init__(self) -> None:
        self.groups: weakref.WeakSet[Group] = weakref.WeakSet()

    def _replaced(self) -> None:
        self.__del__()
        Epoch.now += 1

    def __del__(self) -> None:
        for group in self.groups:
            group.epoch, group.bound, group.raw = -1, [], None


@in_turn
def memory_by_name() -> dict[str, int]:
    """The bytes that this process's buffers and textures hold, summed over those of one name."""
    sizes: dict[str, int] = {}
    for resource in _alive:
        sizes[resource.name] = sizes.get(resource.name, 0) + resource.nbytes
    return sizes


def memory_in_use() -> int:
    """The bytes that this process's buffers and textures hold."""
    return sum(memory_by_name().values())


class Buffer(Memory):
    def __init__(self, name: str, usage: str = "STORAGE", nbytes: int = 256) -> None:
        super().__init__()
        self.name, self._usage, self.nbytes = name, usage, 0
        self.reserve(nbytes)
        _alive.add(self)

    @classmethod
    def holding(cls, name: str, data: np.ndarray, usage: str = "STORAGE") -> "Buffer":
        buffer = cls(name, usage, max(data.nbytes, 16))
        buffer.write(data)
        return buffer

    def reserve(self, nbytes: int) -> None:
        """Make room for `nbytes`. Growing loses the contents."""
        if nbytes > self.nbytes:
            # Doubling stops the churn of a slowly growing buffer, but would take a large one past the limit.
            self._allocate(-(-max(nbytes, min(2 * self.nbytes, 1 << 24)) // 16) * 16)

    @explaining
    def _allocate(self, nbytes: int) -> None:
        usage = self._usage + ("|COPY_DST" if self._usage == "MAP_READ" else "|COPY_DST|COPY_SRC")
        self.raw = gpu().device.create_buffer(label=self.name, size=nbytes, usage=usage)
        self.nbytes = nbytes
        self.binding: Any = {"buffer": self.raw}
        self._replaced()

    def write(self, data: np.ndarray) -> None:
        """Replace the start of the buffer. This lands before all commands that are not yet submitted."""
        if data.size:
            self.reserve(data.nbytes)
            try:
                native.write_buffer(gpu().device, self.raw, np.ascontiguousarray(data).reshape(-1).view(np.uint8))
            except wgpu.GPUError as error:
                raise explained(error) from None


class Record(Buffer):
    """A uniform buffer with a NumPy mirror: set `values` by the names in the shader's struct."""

    def __init__(self, name: str, layout: np.dtype, count: int | None = None) -> None:
        values = np.zeros(() if count is None else count, layout)
        super().__init__(name, "UNIFORM|STORAGE", values.nbytes)
        self.values = values
        self._written = b""

    def write(self, data: np.ndarray) -> None:
        """An upload costs far more than a comparison, so one that changes nothing is left out."""
        if (raw := data.tobytes()) and raw != self._written:
            try:
                native.write_buffer(gpu().device, self.raw, raw)
            except wgpu.GPUError as error:
                raise explained(error) from None
            self._written = raw

    def set(self, **fields: Any) -> None:
        for field, value in fields.items():
            self.values[field] = value
        self.write(self.values)


class Texture(Memory):
    """A 2D or 3D texture, or an array of 2D ones. Sizes are (width, height[, depth]); arrays have the reverse order."""

    def __init__(
        self,
        name: str,
        format: str,
        size: tuple[int, ...],
        use: Literal["read", "write", "draw"],
        levels: int = 1,
        array: bool = False,
    ) -> None:
        super().__init__()
        self.name, self.format, self._use, self._levels, self._array = name, format, use, levels, array
        self._by_layers = use == "write" and len(size) == 3 and not array and not gpu().writes_3d
        if self._by_layers:  # shaders write these, and they are copied over after each dispatch
            self.layers: Texture = Texture(name, format, (1, 1, 1), use, array=True)
        self.resize(size)
        _alive.add(self)

    def resize(self, size: tuple[int, ...], keep: bool = False) -> None:
        """Change the size. With `keep`, the texture must grow, and what submitted commands wrote is carried over."""
        if size != getattr(self, "size", None):
            self._allocate(size, keep)

    @explaining
    def _allocate(self, size: tuple[int, ...], keep: bool) -> None:
        device = gpu().device
        width, height, depth = _extent(size)
        if self._array and gpu().backend == "OpenGL":
            # That back end takes one layer for a plain texture, and a multiple of six for a cube.
            depth += depth == 1 or depth % 6 == 0
        raw = device.create_texture(
            label=self.name,
            size=(width, height, depth),
            dimension="2d" if self._array else f"{len(size)}d",
            format=self.format,
            usage=_USES[self._use],
            mip_level_count=self._levels,
        )
        if self._by_layers:
            self.layers.resize(size, keep)
        if keep:
            encoder = device.create_command_encoder()
            _copy(encoder, (self.layers if self._by_layers else self).raw, raw, _extent(self.size))
            device.queue.submit([encoder.finish()])
        self.raw: wgpu.GPUTexture = raw
        self.size: tuple[int, ...] = size
        self.binding: Any = raw.create_view(dimension="2d-array" if self._array else None)
        self._replaced()
        self.nbytes = math.prod(size) * _TEXEL_BYTES.get(self.format, 4) * (4 if self._levels > 1 else 3) // 3

    def copy_layers(self, encoder: wgpu.GPUCommandEncoder) -> None:
        _copy(encoder, self.layers.raw, self.raw, _extent(self.size))

    def copy_from(
        self, encoder: wgpu.GPUCommandEncoder, buffer: Buffer, row: int, size: Sequence[int], origin: Sequence[int]
    ) -> None:
        """Fill a part of a 3D texture, in a format that shaders cannot write. `row` is a multiple of 256 bytes."""
        step = size[2] if gpu().writes_3d else 1
        for z in range(0, size[2], step):
            source = {
                "buffer": buffer.raw,
                "offset": z * size[1] * row,
                "bytes_per_row": row,
                "rows_per_image": size[1],
            }
            target = {"texture": self.raw, "origin": (*origin[:2], origin[2] + z)}
            encoder.copy_buffer_to_texture(source, target, (*size[:2], step))

    @explaining
    def write(self, texels: np.ndarray, origin: tuple[int, int, int] = (0, 0, 0), level: int = 0) -> None:
        size = _extent(texels.shape[: len(self.size)][::-1])
        gpu().device.queue.write_texture(
            {"texture": self.raw, "origin": origin, "mip_level": level},
            np.ascontiguousarray(texels).reshape(-1).view(np.uint8),
            {"bytes_per_row": size[0] * _TEXEL_BYTES.get(self.format, 4), "rows_per_image": size[1]},
            size,
        )


def _copy(encoder: wgpu.GPUCommandEncoder, old: wgpu.GPUTexture, new: wgpu.GPUTexture, size: tuple[int, ...]) -> None:
    step = size[2] if gpu().writes_3d else 1  # OpenGL's back end copies one slice at a time, too
    for z in range(0, size[2], step):
        ends = ({"texture": texture, "origin": (0, 0, z)} for texture in (old, new))
        encoder.copy_texture_to_texture(*ends, (*size[:2], step))


def _extent(size: tuple[int, ...]) -> tuple[int, int, int]:
    return size[0], size[1], size[2] if len(size) == 3 else 1


@dataclass(frozen=True)
class Sampler:
    binding: wgpu.GPUSampler


@functools.cache
@explaining
def sampler(
    u: str = "clamp-to-edge", v: str | None = None, *, compare: str | None = None, mips: bool = False
) -> Sampler:
    """A linear sampler. `u` is the wrap mode of every axis unless `v` is given."""
    made = gpu().device.create_sampler(
        address_mode_u=u,
        address_mode_v=v or u,
        address_mode_w=u,
        mag_filter="linear",
        min_filter="linear",
        mipmap_filter="linear" if mips else "nearest",
        # Mesa's software driver falls back to a slow, blurry filter when anisotropy is on.
        max_anisotropy=16 if mips and not gpu().software else 1,
        compare=compare,
    )
    return Sampler(made)


Resource = Buffer | Texture | Sampler
