"""Seeded heaps of balls that look like clouds, about two units wide.

Scallops come from lobes and not from noise: a few large balls make the body, and two generations of smaller ones
are sunk into whatever of it still shows.
"""

import functools
from dataclasses import dataclass

import numpy as np

MOST = 256
FLOOR_ROUNDING = 0.07
_TRIES = 12  # places that are tried for each lobe


@dataclass(frozen=True, eq=False)
class Lobes:
    centres: np.ndarray
    radii: np.ndarray
    smoothing: np.ndarray  # of each one's join
    floor: float | None  # the height at which the heap is cut flat


def _between(rng: np.random.Generator, low: float, high: float, *shape: int) -> np.ndarray:
    """Only `random` is used, as its stream is the same in every NumPy."""
    return low + (high - low) * rng.random(shape)


def _sprout(rng: np.random.Generator, balls: np.ndarray, count: int, radius: float, lowest: float) -> np.ndarray:
    """Up to `count` balls (x, y, z, radius) on the skin of `balls`, above the height `lowest` and spread apart."""
    tries = count * _TRIES
    areas = np.cumsum(balls[:, 3] ** 2)
    parents = balls[np.searchsorted(areas, rng.random(tries) * areas[-1])]
    up, around = _between(rng, -1, 1, tries), _between(rng, 0, 2 * np.pi, tries)
    ways = np.stack([np.sqrt(1 - up**2) * np.cos(around), up, np.sqrt(1 - up**2) * np.sin(around)], axis=1)
    radii = np.minimum(radius * _between(rng, 0.65, 1.35, tries), 0.62 * parents[:, 3])
    skin = parents[:, :3] + ways * parents[:, 3:]
    clear = (np.linalg.norm(skin[:, None] - balls[:, :3], axis=-1) - balls[:, 3]).min(axis=1) > -0.1 * radii
    centres = skin - ways * (radii * _between(rng, 0.0, 0.4, tries))[:, None]
    free = clear & (centres[:, 1] > lowest)
    chosen: list[int] = []
    while len(chosen) < count and free.any():
        chosen.append(pick := int(free.argmax()))
        free &= np.linalg.norm(centres - centres[pick], axis=1) > 0.8 * (radii + radii[pick])
    return np.column_stack([centres, radii])[chosen]


def _grown(
    rng: np.random.Generator, body: np.ndarray, radius: float, counts: tuple[int, int], floor: float | None
) -> Lobes:
    lowest = -9.0 if floor is None else floor
    middling = _sprout(rng, body, counts[0], radius, lowest + 0.3 * radius)
    small = _sprout(rng, np.concatenate([body, middling]), counts[1], 0.52 * radius, lowest + 0.6 * radius)
    balls = np.concatenate([body, middling, small])
    smoothing = np.repeat([0.25, 0.12, 0.08], [len(body), len(middling), len(small)]) * radius
    return Lobes(balls[:, :3], balls[:, 3], smoothing, floor)


def _row(rng: np.random.Generator, count: int, peak: float, tallest: float, thinnest: float) -> np.ndarray:
    """Balls along x that taper from the one at `peak` to both ends."""
    x = np.linspace(-1 + thinnest, 1 - thinnest, count)
    off_peak = np.abs(x - peak) / np.where(x < peak, peak - x[0], x[-1] - peak)
    radii = (thinnest + (tallest - thinnest) * (1 - off_peak) ** 1.05) * _between(rng, 0.82, 1.15, count)
    return np.column_stack([x, 0.3 * radii, _between(rng, -0.07, 0.07, count), radii])


@functools.lru_cache(256)
def cumulus(seed: int, tower: float) -> Lobes:
    rng = np.random.default_rng(seed)
    peak = float(_between(rng, -0.3, 0.3))
    row = _row(rng, 13, peak, 0.27 + 0.12 * tower, 0.1)
    beside = np.tile(row[2:-2:2], (2, 1))
    beside[:, 0] += _between(rng, -0.08, 0.08, len(beside))
    beside[:, 2] += np.repeat([1, -1], len(beside) // 2) * beside[:, 3] * _between(rng, 0.75, 1.15, len(beside))
    beside[:, 1::2] *= _between(rng, 0.6, 0.85, len(beside), 1)
    # Two turrets lean the same way, each ball smaller than the one that it stands on.
    lean, turrets = float(_between(rng, -0.25, 0.25)), []
    for x, height in ((peak, 0.95 * tower), (peak - np.copysign(_between(rng, 0.3, 0.48), peak), 0.5 * tower)):
        rise = np.linspace(0.4, 1, 3)
        radii = (0.16 + 0.22 * height) * (1.15 - 0.6 * rise) * _between(rng, 0.9, 1.1, 3)
        places = np.column_stack([x + lean * height * rise, 0.14 + 0.72 * height * rise, 0 * rise])
        turrets.append(np.column_stack([places + _between(rng, -0.09, 0.09, 3, 3) * (1, 0.2, 1), radii]))
    return _grown(rng, np.concatenate([row, beside, *turrets]), 0.115 + 0.025 * tower, (60, 150), 0.0)


@functools.lru_cache(256)
def streak(seed: int) -> Lobes:
    rng = np.random.default_rng(seed)
    row = _row(rng, 29, float(_between(rng, -0.45, 0.45)), 0.17, 0.06)
    row[:, 2] += 0.1 * np.sin(3 * row[:, 0] + _between(rng, 0, 6))
    beside = row[4:-4:2] * (1, 0.6, 1, 0.72)
    beside[:, 2] += np.resize([1.3, -1.3], len(beside)) * beside[:, 3]
    return _grown(rng, np.concatenate([row, beside]), 0.075, (40, 60), 0.0)


@functools.lru_cache(256)
def puff(seed: int) -> Lobes:
    rng = np.random.default_rng(seed)
    sides = np.array([[-0.42, -0.08, 0, 0.4], [0.42, -0.08, 0, 0.4], [0, 0.2, 0, 0.42]])
    body = np.concatenate([[[0, -0.03, 0, 0.52]], sides + _between(rng, -0.06, 0.06, 3, 4)])
    return _grown(rng, body, 0.25, (30, 46), None)
