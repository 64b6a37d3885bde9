"""Open country."""

import functools

import numpy as np

from fogbank.color import linear_from_hex
from fogbank.formats.model import Material, Part
from fogbank.scene.primitives import split_quads

_LATTICE = 64


@functools.cache
def _knots(seed: int) -> np.ndarray:
    """Those of the cubic spline that passes through a lattice of random values."""
    lattice = np.random.default_rng(seed).uniform(-1, 1, (_LATTICE, _LATTICE))
    gains = (2 + np.cos(2 * np.pi * np.fft.fftfreq(_LATTICE))) / 3
    return np.fft.ifft2(np.fft.fft2(lattice) / np.outer(gains, gains)).real


def swell(x: np.ndarray, z: np.ndarray, length: float, seed: int) -> np.ndarray:
    """Smooth noise from about -1 to 1, with crests about `length` apart."""
    # SciPy has this spline, but takes longer to import than a whole level does to build.
    cells, t = np.divmod(np.array([x, z]) * 2 / length, 1)
    weights = np.array([(1 - t) ** 3, 4 - 3 * t * t * (2 - t), 4 - 3 * (1 - t) ** 2 * (1 + t), t**3]) / 6
    near = np.add.outer(np.arange(-1, 3), cells.astype(int)) % _LATTICE
    return np.einsum("i...,j...,ij...->...", weights[:, 0], weights[:, 1], _knots(seed)[near[:, None, 0], near[:, 1]])


def ramp(values: np.ndarray, stops: dict[float, str]) -> np.ndarray:
    """Linear colours for these values, between sRGB codes at rising stops."""
    channels = np.transpose([linear_from_hex(code) for code in stops.values()])
    return np.stack([np.interp(values, list(stops), channel) for channel in channels], axis=-1)


def fan(distances: np.ndarray, bearings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The x and z of a grid that spreads from the origin, so that its cells look alike from there. Bearing 0 is -z."""
    angles = np.radians(bearings)
    return np.outer(distances, np.sin(angles)), -np.outer(distances, np.cos(angles))


def ground(x: np.ndarray, y: np.ndarray, z: np.ndarray, colors: np.ndarray) -> Part:
    """A smooth surface over a `fan`, with a linear colour at each point."""
    points, index = np.stack([x, y, z], axis=-1), np.arange(x.size).reshape(x.shape)
    normals = np.cross(np.gradient(points, axis=1), np.gradient(points, axis=0)).reshape(-1, 3)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1).reshape(-1, 4)
    opaque = np.pad(colors.reshape(-1, 3), ((0, 0), (0, 1)), constant_values=1).astype(np.float32)
    return Part(
        points.reshape(-1, 3), split_quads(quads), normals.astype(np.float32), None, opaque, Material((1, 1, 1, 1))
    )
