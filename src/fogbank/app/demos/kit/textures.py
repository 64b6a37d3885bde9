"""Tiling textures. They are pale and almost neutral, so that one serves in many tints."""

import functools
from dataclasses import dataclass

import numpy as np

from fogbank.formats.model import Material


@dataclass(frozen=True, eq=False)
class Pattern:
    material: Material
    span: float  # metres between repeats


def _pattern(shade: np.ndarray, span: float, warmth: np.ndarray | float = 0.0) -> Pattern:
    """From sRGB lightness in 0 to 1, and a shift from blue to red."""
    bands = [shade * (1 + warmth), shade, shade * (1 - 1.4 * warmth), np.ones_like(shade)]
    texels = np.stack([np.clip(band * 255, 0, 255).astype(np.uint8) for band in bands], axis=-1)
    return Pattern(Material((1, 1, 1, 1), texels), span)


@functools.cache
def _noise(size: int, slope: float, stretch: float = 1.0) -> np.ndarray:
    """Tiling noise of unit spread. A steeper `slope` is smoother, and `stretch` draws it out downwards."""
    white = np.random.default_rng(int(100 * slope)).standard_normal((size, size), np.float32)
    frequency = size * np.hypot(np.fft.fftfreq(size)[:, None] * stretch, np.fft.rfftfreq(size))
    # The longest waves are held back, since they are what gives a repeat away.
    field = np.fft.irfft2(np.fft.rfft2(white) * ((frequency + 3) ** -slope).astype(np.float32))
    return (field - field.mean()) / field.std()


def _courses(size: int, rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows of blocks of uneven length: texels to the nearest joint, and two numbers in -1 to 1 for each block."""
    random = np.random.default_rng(rows)
    joints = (np.arange(columns) + random.uniform(-0.22, 0.22, (rows, columns))) + np.arange(rows)[:, None] % 2 / 2
    joints = (joints + random.uniform(-0.15, 0.15, (rows, 1))) * size / columns
    past = (np.arange(size)[:, None] - joints[:, None]) % size
    across = np.minimum(past, size - past).min(axis=-1)
    lots = random.uniform(-1, 1, (2, rows, columns))[:, np.arange(rows)[:, None], past.argmin(axis=-1)]
    row, down = np.divmod((np.arange(size) + 0.5) * rows / size, 1)
    down = np.minimum(down, 1 - down)[:, None] * size / rows
    inset = np.minimum(across[row.astype(int)], down)
    return inset.astype(np.float32), lots.astype(np.float32)[:, row.astype(int)]


@functools.cache
def masonry(span: float, rows: int, columns: int) -> Pattern:
    """Blocks with worn edges: ashlar, brick or paving, by their count in `span` metres."""
    inset, (tone, hue) = _courses(512, rows, columns)
    grain, stains = _noise(512, 0.9), _noise(512, 1.7)
    face = np.clip((inset - 0.6 + 0.45 * grain) / 1.6, 0, 1)
    stone = 0.86 + 0.065 * tone + 0.022 * grain + 0.025 * stains - 0.05 * np.exp(-inset / 4)
    return _pattern(0.58 + (stone - 0.58) * face, span, 0.022 * hue + 0.006 * stains)


@functools.cache
def plaster() -> Pattern:
    """Mottled and streaked by rain, with patches where an older coat shows."""
    patches = np.clip((_noise(512, 1.7) - 1.45) * 7, 0, 1)
    shade = 0.88 + 0.018 * _noise(512, 0.9) - 0.022 * _noise(512, 1.7) + 0.018 * _noise(512, 1.3, 7)
    return _pattern(shade + 0.08 * patches, 6.0, -0.035 * patches)


@functools.cache
def planks() -> Pattern:
    """Upright boards."""
    inset, (tone, hue) = _courses(256, 8, 1)
    shade = (0.84 + 0.07 * tone.T + 0.04 * _noise(256, 1.0, 12)) * np.clip(0.45 + 0.35 * inset.T, 0, 1)
    return _pattern(shade, 1.5, 0.025 * hue.T)


@functools.cache
def roof_tiles() -> Pattern:
    """Overlapping half-round tiles."""
    (row, column), (down, across) = np.divmod(np.mgrid[:256, :256] / np.array([32, 16])[:, None, None], 1)
    tone, hue = np.random.default_rng(0).uniform(-1, 1, (2, 8, 16))[:, row.astype(int), column.astype(int)]
    shade = (0.55 + 0.38 * np.sin(np.pi * across) ** 0.7) * (0.8 + 0.2 * np.minimum(4 * down, 1)) + 0.07 * tone
    return _pattern(shade, 3.6, 0.04 * hue)


@functools.cache
def grit() -> Pattern:
    """Fine mottling, for dressed stone, cloth and metal."""
    return _pattern(0.9 + 0.03 * _noise(256, 1.1), 2.0)


@functools.cache
def plain() -> Pattern:
    """No texture at all."""
    return Pattern(Material((1, 1, 1, 1)), 1.0)


@functools.cache
def glass() -> Pattern:
    """Blended, and just dense enough to give its full tint to the light that passes."""
    return Pattern(Material((1, 1, 1, 0.3), alpha_mode="blend"), 1.0)
