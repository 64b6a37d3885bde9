"""Reads textures of halves back."""

import functools
import math

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, Record, Texture, kernel, struct

_SHADER = "bake/readout.wgsl"


@functools.cache
def _job() -> Record:
    return Record("read-out job", struct(_SHADER, "ReadoutJob"))


def read_picture(commands: Commands, picture: Texture) -> np.ndarray:
    """Submit, and return a 2D texture as (H, W, 4) float16."""
    return _read(commands, "read_picture", picture, picture.size[::-1])


def read_stack(stack: Texture, columns: int = 1, unit_length: bool = False) -> np.ndarray:
    """A 3D texture's slices in rows of `columns`, as (H, W, 4) float16. Cells past the last slice are zero."""
    width, height, depth = stack.size
    _job().set(columns=columns, unit_length=unit_length)
    return _read(Commands(), "read_stack", stack, (-(-depth // columns) * height, columns * width))


def read_grid(tile: object) -> np.ndarray:
    """A 3D texture as float32, indexed [x, y, z, channel]."""
    assert isinstance(tile, Texture)
    return read_stack(tile).reshape(*tile.size[::-1], 4).swapaxes(0, 2).astype(np.float32)


def _read(commands: Commands, entry: str, texture: Texture, shape: tuple[int, ...]) -> np.ndarray:
    halves = Buffer("read-out", nbytes=8 * math.prod(shape))
    bindings = Bindings(picture=texture, stack=texture, halves=halves, readout_job=_job())
    commands.run("read out", kernel(_SHADER, entry), bindings, texture.size)
    return commands.read(halves, np.float16, (*shape, 4))
