"""A grenade that has landed, and what shaders are told of it at a given moment."""

import math
from dataclasses import dataclass

import numpy as np

from fogbank.media import noise
from fogbank.media.noise import Drift
from fogbank.smoke.fill import FRONTS, Fill
from fogbank.smoke.holes import smoothstep
from fogbank.smoke.smoke import Smoke

_LOBE_SIZE = 2.8  # in billows
_LOBE_HEIGHT = 1.5  # metres for each unit of noise
_LOBE_RISE = np.array([0.02, 0.12, -0.03])  # m/s
_BILLOW_RISE = np.array([-0.05, 0.19, 0.04])
_CHURN = 0.16
_NUMBERS = [name for name, field in Smoke.model_fields.items() if field.annotation in (float, int)]
_ROW = np.dtype(
    [(name, float) for name in (*_NUMBERS, "born", "rolled")] + [("color", float, 3), ("fronts", float, FRONTS)]
)


def fill_key(smoke: Smoke) -> tuple[float, ...]:
    """The settings that a fill depends on. The last is how far noise can lift the surface past the front."""
    lift = noise.PEAK * (_LOBE_HEIGHT * smoke.lumpiness + smoke.noise_strength * smoke.noise_scale) + 0.1
    return (*smoke.position, smoke.volume, smoke.height_ratio, math.ceil(lift * 20) / 20)


@dataclass(eq=False)
class Grenade:
    smoke: Smoke
    born: float
    roll: Drift  # seconds of rolling at unit speed
    key: tuple[float, ...]
    fill: Fill
    checked: int = 0  # the revision of the settings that `key` was last compared with

    @property
    def reach(self) -> float:
        return float(self.fill.fronts[-1]) + self.key[-1]

    def shows(self, time: float) -> bool:
        """Nothing shows in its first instant, so its pages are built a frame or two after its search."""
        return time - self.born >= 0.025 * min(self.smoke.bloom, 1)

    def is_spent(self, time: float) -> bool:
        return time - self.born >= self.smoke.duration + self.smoke.fade


class GrenadeTable:
    """The settings of all grenades in columns, so that a frame costs Python the same for one as for a hundred."""

    def __init__(self, grenades: list[Grenade], rows: np.ndarray, styles: np.ndarray) -> None:
        self._all = table = np.zeros(len(grenades), _ROW)
        for index, it in enumerate(grenades):
            numbers = (getattr(it.smoke, name) for name in _NUMBERS)
            table[index] = (*numbers, it.born, it.roll.start, it.smoke.color, it.fill.fronts)
        self.rows, self.styles = rows[: len(table)], styles[: len(table)]
        for name in ("color", "anisotropy", "multiple_scattering", "self_shadow", "ambient", "rim"):
            self.styles[name] = table[name]
        groups: dict[object, int] = {}
        billows = table[["noise_scale", "octaves", "noise_speed", "rolled"]].tolist()
        self.rows["noise_group"] = [groups.setdefault(kind, len(groups)) for kind in billows]
        self.rows["color"], self.rows["skirt"] = table["color"], table["skirt"]
        self._lobe_tile = noise.CELLS * _LOBE_SIZE * table["noise_scale"]
        self.rows["lobe_frequency"] = 1 / self._lobe_tile
        looks = self.styles[["anisotropy", "multiple_scattering", "self_shadow", "ambient", "rim"]]
        self.styled = len(groups) > 1 or bool(np.any(table["octaves"] > 3)) or bool(np.any(looks[1:] != looks[:1]))
        self.mixed = self.styled or bool(np.any(table["color"][1:] != table["color"][:1]))
        self.caution = min(table["height_ratio"].min(initial=1) / 0.85, 1.0)
        self.speed = float(np.linalg.norm(_BILLOW_RISE) * table["noise_speed"].max(initial=0))
        self._calm = (
            (table["born"] + table["bloom"]).max(initial=0),
            (table["born"] + table["duration"]).min(initial=np.inf),
        )
        self._stage: tuple[object, ...] = ()

    def is_calm(self, time: float) -> bool:
        """Whether all are in full bloom, and only rolling."""
        return bool(self._calm[0] < time < self._calm[1])

    def update(self, time: float, wind: float, blown: np.ndarray) -> None:
        """`blown` is how far the wind has carried noise, and `wind` its speed now."""
        table = self._all
        if (stage := (wind, None if self.is_calm(time) else time)) != self._stage:
            self._stage = stage
            self._age(time, wind)
        rolled = (table["rolled"] + table["noise_speed"] * time)[:, None]
        self.rows["lobe_offset"] = -(0.4 * blown + rolled * _LOBE_RISE) / self._lobe_tile[:, None] % 1
        moved = blown + rolled * _BILLOW_RISE
        noise.set_layers(
            self.styles["layers"], table["noise_scale"], table["octaves"] - 1, moved, _CHURN * rolled[:, 0]
        )

    def _age(self, time: float, wind: float) -> None:
        table, rows = self._all, self.rows
        age = time - table["born"]
        grown = 1 - np.maximum(1 - age / np.maximum(table["bloom"], 1e-9), 0) ** 1.7
        knot = np.minimum(np.where(table["bloom"] > 0, grown, 1) * (FRONTS - 1), FRONTS - 1.0001)
        index, fronts = np.arange(len(table)), table["fronts"]
        before, after = fronts[index, knot.astype(int)], fronts[index, knot.astype(int) + 1]
        front = before + (after - before) * (knot % 1)
        young = np.minimum(front / 3.5, 1)
        faded = np.clip((age - table["duration"]) / table["fade"], 0, 1)
        fray = min(wind / 8, 1)

        rows["front"] = front + 0.06 - 0.5 * (1 - smoothstep(0, 0.25, front))
        rows["lobes"] = _LOBE_HEIGHT * table["lumpiness"] * young
        rows["amplitude"] = table["noise_strength"] * table["noise_scale"] * (0.4 + 0.6 * young) * (1 + 0.4 * fray)
        rows["density"] = table["density"] * (1 - faded) * np.exp(-4.2 * smoothstep(0, 1, faded**0.7))
        rows["softness"] = table["softness"] + 0.4 * fray + 0.5 * faded
        rows["threshold"] = np.maximum(table["threshold"], 0.62 * faded)
