"""The sun, the sky and lamps."""

import math
from typing import Any, ClassVar, Literal, Self

from numpy.typing import ArrayLike

from fogbank.settings import Color, SettingError, Settings, Vector, place, setting

ShadowFilter = Literal["hard", "pcf", "pcss", "vsm", "esm", "msm"]
_FAINTEST = 1e-3  # the irradiance at which a lamp with no range of its own ends


class Light(Settings):
    """What the sun and lamps have in common."""

    bears_on_media: ClassVar = False

    color: Color = setting((1, 1, 1), "Multiplies intensity.", 0, 100, group="light")
    shafts: float = setting(1.0, "Artistic: multiplies the light that haze scatters from it.", 0, 100, group="light")
    bounce: float = setting(1.0, "Artistic: multiplies its bounce light.", 0, 10, group="light")

    shadows: bool = setting(True, "Whether the level and meshes shade it.", group="shadow")
    shadow_filter: ShadowFilter = setting("pcf", "How the edges of its shadows are softened.", group="shadow")
    shadow_kernel: float = setting(3.0, "The width of that filter.", 1, 16, "texels", group="shadow")
    shadow_size: int | None = setting(
        None,
        "The side of each map. None follows the quality.",
        64,
        4096,
        "texels",
        group="shadow",
        form="None or a whole number",
    )
    shadow_bias: float = setting(
        1.0, "Multiplies the bias, which otherwise follows texel and slope.", 0, 10, group="shadow"
    )
    shadow_update: Literal["always", "on_change", "once"] = setting(
        "on_change", "When its maps are drawn.", group="shadow"
    )

    def _check_direction(self, direction: Vector) -> None:
        if max(map(abs, direction)) < 1e-12:
            raise self._refuse("direction", "must not be zero")


class Sun(Light):
    """Parallel light."""

    positional: ClassVar = ("direction", "color", "intensity")

    direction: Vector = setting((-0.55, -0.65, -0.5), "The way that light travels.", -1e6, 1e6, group="extent")
    intensity: float = setting(
        3.0, "Irradiance: a white surface that faces it has radiance intensity / pi.", 0, 1e6, group="light"
    )
    angular_size: float = setting(
        1.0, "How wide it looks, which sets how `pcss` shadows spread.", 0, 20, "degrees", group="shadow"
    )
    cascades: int = setting(4, "Shadow maps, each for a range of distance.", 1, 4, group="shadow")
    cascade_splits: tuple[float, ...] | None = setting(
        None,
        "Where each cascade but the last ends, as parts of the shadow distance.",
        0.001,
        0.999,
        group="shadow",
        form="None or rising numbers",
    )
    shadow_distance: float | None = setting(
        None,
        "How far from the camera shadows reach. None follows the quality.",
        1e-2,
        1e5,
        "m",
        group="shadow",
        form="None or a number",
    )

    def _check(self) -> None:
        self._check_direction(self.direction)
        splits = self.cascade_splits
        if splits is not None and (len(splits) != self.cascades - 1 or sorted(set(splits)) != list(splits)):
            raise self._refuse(
                "cascade_splits", f"must be None or {self.cascades - 1} rising numbers, one fewer than cascades"
            )


class PointLight(Light):
    """A lamp that shines every way."""

    positional: ClassVar[tuple[str, ...]] = ("position", "color", "intensity")

    position: Vector = place((0, 0, 0), "Where it is.")
    intensity: float = setting(
        20.0, "Radiant intensity: its irradiance one metre away, in the sun's unit.", 0, 1e8, group="light"
    )
    range: float | None = setting(
        None,
        "Its light fades to nothing here. None is where it is too faint to see.",
        1e-2,
        1e5,
        "m",
        group="extent",
        form="None or a number",
    )
    falloff: float = setting(2.0, "Light falls with this power of distance; 2 is physical.", 0, 4, group="light")
    radius: float = setting(
        0.05, "Its size, which bounds its brightness and spreads `pcss` shadows.", 1e-4, 100, "m", group="extent"
    )
    duration: float | None = setting(
        None,
        "It fades over this time, and removes itself. None lasts.",
        1e-3,
        1e9,
        "s",
        group="life",
        form="None or a number",
    )
    unit: bool = setting(False, "A unit carries it: fog of war hides it and its light outside sight.", group="life")

    @property
    def fleeting(self) -> bool:
        """Whether it is no part of what stands still. Such a lamp gives no bounce light."""
        return self.unit or self.duration is not None

    @classmethod
    def flash(cls, position: ArrayLike, **settings: Any) -> Self:
        """A muzzle flash."""
        flash = {"color": (1.0, 0.62, 0.28), "intensity": 20.0, "range": 12.0, "duration": 0.09}
        return cls(position, **flash | settings)

    def reach(self) -> float:
        """`range`, or what stands for it."""
        if self.range is not None:
            return self.range
        return min(max((self.intensity * max(self.color) / _FAINTEST) ** (1 / max(self.falloff, 1)), 1e-2), 1e4)

    def cone(self) -> tuple[Vector, float, float]:
        """Its axis, and the cosines of the angles at which it starts and ends fading."""
        return (0, -1, 0), -2.0, -3.0


class SpotLight(PointLight):
    """A lamp that shines in a cone."""

    positional: ClassVar = ("position", "direction", "color", "intensity")

    direction: Vector = setting((0, -1, 0), "The way that it points.", -1e6, 1e6, group="extent")
    angle: float = setting(30.0, "From its axis to the edge of its cone.", 0.1, 90, "degrees", group="extent")
    softness: float = setting(0.25, "The share of that angle over which it fades.", 0, 1, group="extent")

    def _check(self) -> None:
        self._check_direction(self.direction)

    def cone(self) -> tuple[Vector, float, float]:
        outer = math.radians(self.angle)
        return self.direction, math.cos(outer * (1 - self.softness)), math.cos(outer)


class Sky(Settings):
    """Background and ambient radiance, graded by elevation."""

    zenith: Color = setting((0.07, 0.18, 0.50), "Radiance straight up.", 0, 1e4)
    horizon: Color = setting((0.44, 0.53, 0.64), "Radiance at the horizon.", 0, 1e4)
    ground: Color = setting((0.24, 0.21, 0.17), "Radiance from below, which stands for light off the ground.", 0, 1e4)
    glow: float = setting(1.0, "Artistic: the strength of the sun's disc and halo in the background.", 0, 10)

    @classmethod
    def uniform(cls, radiance: Vector) -> "Sky":
        try:
            return cls(zenith=radiance, horizon=radiance, ground=radiance, glow=0)
        except SettingError as error:
            raise SettingError("Sky", "radiance", error.problem) from None
