"""A seeded scatter of generated clouds."""

from typing import ClassVar

import numpy as np

from fogbank.clouds.cloud import Cloud
from fogbank.clouds.look import LOOK_FORM, AnyLook
from fogbank.scene.shapes import Cumulus, Puff, Shape, Streak
from fogbank.settings import Settings, Vector, place, setting

MAX_CLOUDS = 16_384
_PLASTIC = 1.324717957244746  # its powers give points that are evenly spread, however many are taken


class Skyful(Settings):
    """Many clouds that are added and removed as one. The wind never empties it: each cloud roams its square."""

    positional: ClassVar = ("count",)

    count: int = setting(100, "How many clouds.", 0, MAX_CLOUDS, group="extent")
    position: Vector = place((0, 600, 0), "The middle of the layer that their bases lie in.")
    width: float = setting(12_000.0, "The side of the square that they cover.", 1e-2, 1e6, "m", group="extent")
    size: float = setting(900.0, "The width of a typical cloud. Some are twice that.", 1e-2, 5e3, "m", group="extent")
    seed: int = setting(0, "Each gives another sky.", 0, 2**32 - 1, group="shape")
    variety: int = setting(12, "Different shapes, each of which is baked once.", 1, 64, group="shape")
    streaks: float = setting(0.25, "The share of those that are streaks, which lie higher.", 0, 1, group="shape")
    puffs: float = setting(0.0, "The share that are puffs. The rest are cumulus.", 0, 1, group="shape")
    look: AnyLook = setting("painted", "How they are all painted.", form=LOOK_FORM, group="light")
    _clouds: tuple[Cloud, ...] | None = None

    @property
    def clouds(self) -> tuple[Cloud, ...]:
        """Each can be assigned to. Assigning to any of the skyful's settings but `look` scatters new ones."""
        if self._clouds is None:
            self.adopt(self._scatter())
        return self.__pydantic_private__["_clouds"]

    def adopt(self, clouds: tuple[Cloud, ...] | None) -> None:
        self.__pydantic_private__["_clouds"] = clouds

    def _check(self) -> None:
        if self.streaks + self.puffs > 1:
            raise self._refuse("puffs", f"must be at most 1 less `streaks`, which is {self.streaks:g}")

    def _assigned(self, name: str) -> None:
        if name == "look":
            for cloud in self._clouds or ():
                cloud.look = self.look
        else:
            self.adopt(None)

    def _shape(self, index: int, seed: int) -> tuple[Shape, float, float]:
        """One of the shapes, how large it comes, and how high, in typical widths."""
        share = (index + 0.5) / self.variety
        if share < self.streaks:
            return Streak(seed), 1.0, 0.45
        if share < self.streaks + self.puffs:
            return Puff(seed), 0.35, 0.2
        tower = (0.15 + 0.618 * index) % 1
        return Cumulus(seed, tower=tower), 0.7 + 0.6 * tower, 0.0

    def _scatter(self) -> tuple[Cloud, ...]:
        rng = np.random.default_rng(self.seed)
        shapes = [self._shape(index, int(2**32 * seed)) for index, seed in enumerate(rng.random(self.variety))]
        start, chances = rng.random(2), rng.random((self.count, 7))
        places = start + np.outer(np.arange(self.count), (1 / _PLASTIC, 1 / _PLASTIC**2))
        places = (places + 0.7 * chances[:, :2] / max(self.count, 1) ** 0.5) % 1 - 0.5
        (x, y, z), half, clouds = self.position, self.width / 2, []
        for index, (spot, (_, _, pick, size, lift, turn, flip)) in enumerate(zip(places, chances, strict=True)):
            shape, larger, higher = shapes[int(pick * len(shapes))]
            height = y + self.size * (higher * (0.4 + lift) + 0.12 * (lift - 0.5))
            clouds.append(
                Cloud(
                    shape,
                    (x + spot[0] * self.width, height, z + spot[1] * self.width),
                    rotation=(0, 70 * (turn - 0.5) + 180 * round(flip), 0),
                    scale=max(self.size / 2 * larger * (0.55 + 1.1 * size**2), 1e-3),
                    seed=index,
                    roam=(x - half, z - half, x + half, z + half),
                    look=self.look,
                )
            )
        return tuple(clouds)
