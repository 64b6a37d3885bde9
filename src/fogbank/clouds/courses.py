"""Where the wind has taken each cloud. All of it is closed form in time, in 64 bits, so hours in it is as smooth."""

import numpy as np

from fogbank.clouds.cloud import Cloud
from fogbank.clouds.rows import Stance
from fogbank.clouds.slots import holding

_MOST_SWAY = 0.06
_FASTEST_ROLL = 0.06  # radii a second, which a gale brings a small puff near to
_DWINDLING = 0.07  # the share of a field's side, at each edge, over which a cloud shrinks away
_NO_FIELD = (0.0, 0.0, 1e30, 1e30)

# A row's columns. A course is metres travelled, tiles of noise rolled by, and the phase of the sway.
_START, _RATE, _POSITION, _OFFSET, _EXTENT = slice(0, 7), slice(7, 14), slice(14, 17), slice(17, 20), slice(20, 23)
_FIELD_MIDDLE, _FIELD_SIDES, _WIND, _SEEDS, _TURN = (
    slice(23, 25),
    slice(25, 27),
    slice(27, 30),
    slice(30, 33),
    slice(33, 42),
)
_RADIUS, _FOLLOWS, _DRIFT, _TURBULENCE, _FREQUENCY, _COLUMNS = range(42, 48)
STATE = 14  # the numbers that a snapshot keeps of each course


class Courses:
    def __init__(self) -> None:
        self._table = np.zeros((1, _COLUMNS), order="F")  # NumPy is quick along columns only

    def begin(self, slot: int, state: np.ndarray | float = 0.0) -> None:
        self._table = holding(self._table, slot)
        self._table[slot, :STATE] = state
        self._table[slot, _FIELD_SIDES] = _NO_FIELD[2:]

    def states(self, slots: list[int]) -> np.ndarray:
        return self._table[slots, :STATE]

    def describe(self, slot: int, cloud: Cloud, stance: Stance) -> None:
        roam = cloud.roam
        field = (
            ((roam[0] + roam[2]) / 2, (roam[1] + roam[3]) / 2, roam[2] - roam[0], roam[3] - roam[1])
            if roam
            else _NO_FIELD
        )
        half = stance.half + 1.2 * _MOST_SWAY * cloud.turbulence * stance.half[1]
        turn = stance.turn.T if cloud.noise_space == "cloud" else np.eye(3)
        self._table[slot, STATE:] = (
            *cloud.position,
            *stance.offset,
            *np.abs(stance.turn) @ half * stance.radius,
            *field,
            *(cloud.wind or (0, 0, 0)),
            *stance.seeds,
            *turn.flat,
            stance.radius,
            cloud.wind is None,
            cloud.drift,
            cloud.turbulence,
            stance.noise_frequency,
        )

    def put(self, slot: int, cloud: Cloud, time: float) -> None:
        """The cloud is at its `position` now, however far it had come."""
        row = self._table[slot]
        row[_POSITION], row[:3] = cloud.position, -row[_RATE][:3] * time

    def steer(self, slots: list[int], wind: tuple[float, float, float], time: float) -> None:
        """From `time` on, these clouds move as their settings and this wind say."""
        rows = self._table[slots]
        blowing = np.where(rows[:, [_FOLLOWS]] > 0, wind, rows[:, _WIND])
        travel = blowing * rows[:, [_DRIFT]]
        travel[:, 1] *= rows[:, _FIELD_SIDES][:, 0] == _NO_FIELD[2]  # or it would leave its field
        radii = 0.8 * blowing * rows[:, [_TURBULENCE]] / rows[:, [_RADIUS]]
        radii /= 1 + np.linalg.norm(radii, axis=1, keepdims=True) / _FASTEST_ROLL
        speed = np.linalg.norm(radii, axis=1, keepdims=True)
        rising = 0.6 * radii + speed * (0, 0.8, 0)  # bumps boil upward as they go downwind
        rolled = -np.einsum("nij,nj->ni", rows[:, _TURN].reshape(-1, 3, 3), rising) * rows[:, [_FREQUENCY]]
        rates = np.column_stack([travel, rolled, 22 * speed])
        self._table[slots, _START] += (rows[:, _RATE] - rates) * time
        self._table[slots, _RATE] = rates

    def _moved(self, rows: np.ndarray, time: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The courses, the positions, and the share of its size that each has."""
        courses = rows[:, _START] + rows[:, _RATE] * time
        positions = rows[:, _POSITION] + courses[:, :3]
        sides = rows[:, _FIELD_SIDES]
        across = (positions[:, ::2] - rows[:, _FIELD_MIDDLE]) / sides
        laps = np.rint(across)
        positions[:, ::2] -= laps * sides
        across = np.abs(across - laps)
        left = np.minimum((0.5 - np.maximum(across[:, 0], across[:, 1])) / _DWINDLING, 1)
        return courses, positions, np.maximum(left * (2 - left), 1e-3)

    def position(self, slot: int, time: float) -> np.ndarray:
        return self._moved(self._table[slot : slot + 1], time)[1][0]

    def place(self, places: np.ndarray, origin: np.ndarray, time: float) -> tuple[np.ndarray, np.ndarray]:
        """Fill the shader's `CloudPlace` for the first slots. Returns their centres and extents, in columns."""
        rows = self._table[: len(places)]
        courses, centres, shares = self._moved(rows, time)
        shares = shares[:, None]
        centres += rows[:, _OFFSET] * shares - origin
        extents, seeds = rows[:, _EXTENT] * shares, rows[:, _SEEDS]
        rolled, turns = courses[:, 3:6] + seeds, courses[:, 6:] * (0.1 + 0.1 * seeds)
        sway = np.sin((2 * np.pi * (turns - np.floor(turns))).astype(np.float32)) * (
            _MOST_SWAY * rows[:, [_TURBULENCE]]
        )
        for name, values in (
            ("centre", centres),
            ("extent", extents),
            ("noise_offset", rolled - np.floor(rolled)),
            ("sway", sway),
        ):
            places[name].T[:] = values.T
        places["radius"], places["stream"] = rows[:, _RADIUS] * shares[:, 0], 0.05 * time % 1
        return centres, extents
