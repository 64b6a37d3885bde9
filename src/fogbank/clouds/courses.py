"""Where the wind has taken each cloud. All of it is closed form in time, in 64 bits, so hours in it is as smooth."""

import numpy as np

from fogbank.clouds.cloud import Cloud
from fogbank.clouds.rows import MOST_SWAY, Stance
from fogbank.clouds.slots import holding
from fogbank.settings import Vector

_FASTEST_ROLL = 0.06  # radii a second, which a gale brings a small puff near to
_DWINDLING = 0.07  # the share of a field's side, at each edge, over which a cloud shrinks away
_ENDLESS = 1e30
_BATCH = 2048  # clouds whose arrays stay in the cache, and are small enough that the allocator keeps their memory

# A course is nine numbers: metres travelled, tiles of noise rolled by, and turns of the sway.
_WIDTHS = {"start": 9, "rate": 9, "position": 3, "offset": 3, "extent": 3, "field_middle": 2, "field_sides": 2}
_WIDTHS |= {"wind": 3, "seeds": 3, "turn": 9, "radius": 1, "follows": 1, "drift": 1, "turbulence": 1, "frequency": 1}
_ENDS = np.cumsum(list(_WIDTHS.values())).tolist()
_AT = {name: slice(end - width, end) for (name, width), end in zip(_WIDTHS.items(), _ENDS, strict=True)}
STATE = _AT["rate"].stop  # the numbers that a snapshot keeps of each course


def _fields(rows: np.ndarray, names: str) -> list[np.ndarray]:
    """Each as (its width, clouds)."""
    return [rows.T[_AT[name]] for name in names.split()]


class Courses:
    def __init__(self) -> None:
        self._table = np.zeros((1, _ENDS[-1]), order="F")  # NumPy is quick only along a long axis
        self._wind: Vector = (0, 0, 0)
        self._described: set[int] = set()  # since they were last steered
        self._count = 0  # of the slots that have ever been used

    def begin(self, slot: int, state: np.ndarray | float = 0.0) -> None:
        self._table = holding(self._table, slot)
        self._table[slot, :STATE] = state
        self._count = max(self._count, slot + 1)

    def states(self, slots: list[int]) -> np.ndarray:
        return self._table[slots, :STATE]

    def describe(self, slot: int, cloud: Cloud, stance: Stance) -> None:
        x0, z0, x1, z1 = cloud.roam or (-_ENDLESS, -_ENDLESS, _ENDLESS, _ENDLESS)
        self._described.add(slot)
        self._table[slot, STATE:] = (
            *cloud.position,
            *stance.offset,
            *stance.extent,
            *((x0 + x1) / 2, (z0 + z1) / 2, x1 - x0, z1 - z0),
            *(cloud.wind or (0, 0, 0)),
            *stance.seeds,
            *(stance.turn.T if cloud.noise_space == "cloud" else np.eye(3)).ravel().tolist(),
            *(stance.radius, cloud.wind is None, cloud.drift, cloud.turbulence, stance.noise_frequency),
        )

    def put(self, slot: int, cloud: Cloud, time: float) -> None:
        """The cloud is at its `position` now, however far it had come."""
        start, rate, position = _fields(self._table[slot], "start rate position")
        position[:], start[:3] = cloud.position, -rate[:3] * time

    def forget_laps(self, slot: int, time: float) -> None:
        """So that the cloud stays where it is when its field changes."""
        start, rate, position = _fields(self._table[slot], "start rate position")
        start[:3] = self.position(slot, time) - position - rate[:3] * time

    def steer(self, wind: Vector, time: float) -> None:
        """From `time` on, clouds move as their settings and this wind say."""
        if wind != self._wind or self._described:
            self._steer(slice(self._count) if wind != self._wind else list(self._described), wind, time)
            self._wind, self._described = wind, set()

    def _steer(self, slots: slice | list[int], wind: Vector, time: float) -> None:
        rows = self._table[slots]
        start, rate, own_wind, follows, drift, sides = _fields(rows, "start rate wind follows drift field_sides")
        turbulence, radius, turn, frequency, seeds = _fields(rows, "turbulence radius turn frequency seeds")
        blowing = np.where(follows > 0, np.reshape(wind, (3, 1)), own_wind)
        travel = blowing * drift
        travel[1] *= sides[0] > _ENDLESS  # or it would leave its field
        radii = 0.8 * blowing * turbulence / radius
        radii /= 1 + np.linalg.norm(radii, axis=0) / _FASTEST_ROLL
        speed = np.linalg.norm(radii, axis=0)
        rising = 0.6 * radii + np.outer((0, 0.8, 0), speed)  # bumps boil upward as they go downwind
        rolled = -(turn.reshape(3, 3, len(rows)) * rising).sum(axis=1) * frequency
        rates = np.concatenate([travel, rolled, 2.2 * speed * (1 + seeds)])
        self._table[slots, :STATE] = np.concatenate([start + (rate - rates) * time, rates]).T

    def position(self, slot: int, time: float) -> np.ndarray:
        positions = np.empty((3, 1))
        _travel(self._table[slot : slot + 1], time, positions)
        return positions[:, 0]

    def place(self, places: np.ndarray, origin: np.ndarray, time: float) -> np.ndarray:
        """Fill the shader's `CloudPlace` for the first slots. Returns their centres over their extents, as (6, N)."""
        boxes = np.empty((6, len(places)), np.float32)
        for first in range(0, len(places), _BATCH):
            batch = slice(first, min(first + _BATCH, len(places)))
            _place(self._table[batch], origin, time, places[batch], boxes[:, batch])
        return boxes


def _travel(rows: np.ndarray, time: float, positions: np.ndarray) -> np.ndarray:
    """Fill in the (3, N) positions, and return the share of its size that each cloud has."""
    start, rate, position, middle, sides = _fields(rows, "start rate position field_middle field_sides")
    np.multiply(rate[:3], time, out=positions)
    positions += start[:3]
    positions += position
    across = positions[::2] - middle
    across /= sides
    laps = np.rint(across)
    across -= laps
    laps *= sides
    positions[::2] -= laps
    x, z = np.abs(across, out=across)
    left = np.minimum((0.5 - np.maximum(x, z)) * (1 / _DWINDLING), 1)
    return np.maximum(left * (2 - left), 1e-4)


def _place(rows: np.ndarray, origin: np.ndarray, time: float, places: np.ndarray, boxes: np.ndarray) -> None:
    start, rate, offset, extent = _fields(rows, "start rate offset extent")
    seeds, turbulence, radius = _fields(rows, "seeds turbulence radius")
    course = np.empty((9, len(rows)))
    centres, cycles = course[:3], course[3:]
    shares = _travel(rows, time, centres)
    centres -= origin[:, None]
    centres += offset * shares
    boxes[:3], boxes[3:] = centres, extent * shares
    np.multiply(rate[3:], time, out=cycles)
    cycles += start[3:]
    cycles[:3] += seeds
    cycles -= np.floor(cycles)
    sway = np.sin(cycles[3:].astype(np.float32) * (2 * np.pi)) * (MOST_SWAY * turbulence).astype(np.float32)
    for name, values in (("centre", boxes[:3]), ("extent", boxes[3:]), ("noise_offset", cycles[:3]), ("sway", sway)):
        field = places[name]
        field[:, 0], field[:, 1], field[:, 2] = values
    places["radius"], places["stream"] = radius[0] * shares, 0.05 * time % 1
