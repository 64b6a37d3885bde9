"""Where the wind has taken each cloud. All of it is closed form in time, in 64 bits, so hours in it is as smooth."""

import numpy as np

from fogbank.clouds.cloud import Cloud
from fogbank.clouds.rows import Stance
from fogbank.clouds.slots import holding

_MOST_SWAY = 0.06
_FASTEST_ROLL = 0.06  # radii a second, which a gale brings a small puff near to
_DWINDLING = 0.07  # the share of a field's side, at each edge, over which a cloud shrinks away
_ENDLESS = 1e30

# A course is nine numbers: metres travelled, tiles of noise rolled by, and turns of the sway.
_WIDTHS = {"start": 9, "rate": 9, "position": 3, "offset": 3, "extent": 3, "field_middle": 2, "field_sides": 2}
_WIDTHS |= {"wind": 3, "seeds": 3, "turn": 9, "radius": 1, "follows": 1, "drift": 1, "turbulence": 1, "frequency": 1}
_ENDS = np.cumsum(list(_WIDTHS.values())).tolist()
_AT = {name: slice(end - width, end) for (name, width), end in zip(_WIDTHS.items(), _ENDS, strict=True)}
STATE = _AT["rate"].stop  # the numbers that a snapshot keeps of each course


def _fields(rows: np.ndarray, names: str) -> list[np.ndarray]:
    """Each as (its width, clouds)."""
    return [rows.T[_AT[name]] for name in names.split()]


def _fraction(values: np.ndarray) -> np.ndarray:
    values -= np.floor(values)
    return values.astype(np.float32)


class Courses:
    def __init__(self) -> None:
        self._table = np.zeros((1, _ENDS[-1]), order="F")  # NumPy is quick only along a long axis

    def begin(self, slot: int, state: np.ndarray | float = 0.0) -> None:
        self._table = holding(self._table, slot)
        self._table[slot, :STATE] = state

    def states(self, slots: list[int]) -> np.ndarray:
        return self._table[slots, :STATE]

    def describe(self, slot: int, cloud: Cloud, stance: Stance) -> None:
        x0, z0, x1, z1 = cloud.roam or (-_ENDLESS, -_ENDLESS, _ENDLESS, _ENDLESS)
        half = stance.half + 1.2 * _MOST_SWAY * cloud.turbulence * stance.half[1]
        self._table[slot, STATE:] = (
            *cloud.position,
            *stance.offset,
            *np.abs(stance.turn) @ half * stance.radius,
            *((x0 + x1) / 2, (z0 + z1) / 2, x1 - x0, z1 - z0),
            *(cloud.wind or (0, 0, 0)),
            *stance.seeds,
            *(stance.turn.T if cloud.noise_space == "cloud" else np.eye(3)).flat,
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

    def steer(self, slots: list[int], wind: tuple[float, float, float], time: float) -> None:
        """From `time` on, these clouds move as their settings and this wind say."""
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
        rolled = -(turn.reshape(3, 3, -1) * rising).sum(axis=1) * frequency
        rates = np.concatenate([travel, rolled, 2.2 * speed * (1 + seeds)])
        self._table[slots, :STATE] = np.concatenate([start + (rate - rates) * time, rates]).T

    def _moved(self, rows: np.ndarray, time: float) -> tuple[np.ndarray, np.ndarray]:
        """The positions, and the share of its size that each has."""
        start, rate, position, middle, sides = _fields(rows, "start rate position field_middle field_sides")
        positions = rate[:3] * time
        positions += start[:3]
        positions += position
        across = (positions[::2] - middle) / sides
        laps = np.rint(across)
        positions[::2] -= laps * sides
        across = np.abs(across - laps)
        left = np.minimum((0.5 - np.maximum(across[0], across[1])) * (1 / _DWINDLING), 1)
        return positions, np.maximum(left * (2 - left), 1e-4)

    def position(self, slot: int, time: float) -> np.ndarray:
        return self._moved(self._table[slot : slot + 1], time)[0][:, 0]

    def place(self, places: np.ndarray, origin: np.ndarray, time: float) -> np.ndarray:
        """Fill the shader's `CloudPlace` for the first slots. Returns their centres over their extents, as (6, N)."""
        rows = self._table[: len(places)]
        offset, extent, seeds, turbulence, radius = _fields(rows, "offset extent seeds turbulence radius")
        positions, shares = self._moved(rows, time)
        boxes = np.empty((6, len(places)), np.float32)
        boxes[:3], boxes[3:] = positions - origin[:, None] + offset * shares, extent * shares
        start, rate = _fields(rows, "start rate")
        rolled, turns = _fraction(rate[3:6] * time + start[3:6] + seeds), _fraction(rate[6:] * time + start[6:])
        sway = np.sin(turns * (2 * np.pi)) * (_MOST_SWAY * turbulence).astype(np.float32)
        for name, values in (("centre", boxes[:3]), ("extent", boxes[3:]), ("noise_offset", rolled), ("sway", sway)):
            field = places[name]
            field[:, 0], field[:, 1], field[:, 2] = values
        places["radius"], places["stream"] = radius[0] * shares, 0.05 * time % 1
        return boxes
