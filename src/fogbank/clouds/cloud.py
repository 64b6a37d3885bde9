"""One toon cloud."""

from typing import ClassVar, Literal

from fogbank.checks import MAX_COORDINATE
from fogbank.clouds.look import LOOK_FORM, AnyLook
from fogbank.edits import Followed
from fogbank.scene.shapes import SHAPE_FORM, AnyShape
from fogbank.settings import Color, Vector, place, setting


class Cloud(Followed):
    """A shape with cartoon shading. A `radius` is half the longest side of its shape's box, after `scale`."""

    positional: ClassVar = ("shape", "position")

    shape: AnyShape = setting(..., "What it is sculpted from.", form=SHAPE_FORM, group="extent")
    position: Vector = place((0, 0, 0), "Where its shape's origin is put. The wind carries it on from there.")
    rotation: Vector = setting((0, 0, 0), "About x, then z, then y.", -1e6, 1e6, "degrees", group="extent")
    scale: float = setting(1.0, "Enlarges it about its shape's origin.", 1e-3, 1e4, group="extent")
    unit: bool = setting(False, "Under fog of war, it is drawn only while its position is in sight.", group="extent")

    density: float = setting(
        400.0, "Its extinction. Under 10 it is see-through.", 0, 1e4, "per radius", group="density"
    )
    softness: float = setting(0.0, "The width of its edge. 0 is razor sharp.", 0, 0.5, "radii", group="density")
    cutoff: float = setting(0.0, "Where it is less opaque than this, it is not there.", 0, 0.99, group="density")
    shadow: float = setting(0.85, "Artistic: the share of the sun that it keeps off things.", 0, 1, group="density")

    noise_scale: float = setting(0.08, "The size of the largest bumps on it.", 0.01, 2, "radii", group="shape")
    noise_strength: float = setting(0.034, "Their height from crease to top.", 0, 0.5, "radii", group="shape")
    octaves: int = setting(1, "Layers of bumps.", 0, 6, group="shape")
    persistence: float = setting(0.45, "Each layer's height over that of the one before.", 0, 1, group="shape")
    lacunarity: float = setting(2.2, "How many times finer each layer is.", 1, 4, group="shape")
    noise_space: Literal["cloud", "world"] = setting(
        "cloud", "What the bumps are fixed to. In `world` they ripple over a cloud that moves.", group="shape"
    )
    seed: int = setting(0, "Each gives other bumps, and another pattern of dissolving.", 0, 2**32 - 1, group="shape")

    wind: Vector | None = setting(
        None, "Its own wind. None follows the world's.", -1e3, 1e3, "m/s", group="wind", form="None or three numbers"
    )
    drift: float = setting(1.0, "The share of the wind's speed at which it travels. 0 moors it.", 0, 4, group="wind")
    turbulence: float = setting(0.4, "How much the wind rolls its bumps and sways it.", 0, 1, group="wind")
    roam: tuple[float, float, float, float] | None = setting(
        None,
        "The low x and z, then the high, of a field. It dwindles at one edge and grows again at the other.",
        -MAX_COORDINATE,
        MAX_COORDINATE,
        "m",
        group="wind",
        form="None or four numbers",
    )

    look: AnyLook = setting("painted", "How it is painted.", form=LOOK_FORM, group="light")

    dissolve: float = setting(0.0, "The share of it that has gone.", 0, 1, group="dissolve")
    dissolve_style: Literal["noise", "point", "direction", "shape"] = setting(
        "noise", "Eroded, opening from a point, blown away, or cut by a shape.", group="dissolve"
    )
    dissolve_point: Vector | None = setting(
        None,
        "Where it opens, in its shape's coordinates. None is its middle.",
        -1e6,
        1e6,
        "m",
        group="dissolve",
        form="None or three numbers",
    )
    dissolve_direction: Vector = setting(
        (1, 0.3, 0), "The way in the world that it is blown.", -1e6, 1e6, group="dissolve"
    )
    dissolve_shape: AnyShape | None = setting(
        None, "What cuts it and swells, in its shape's coordinates.", form=f"None or {SHAPE_FORM}", group="dissolve"
    )
    dissolve_scale: float = setting(0.36, "The size of the front's bumps.", 0.04, 2, "radii", group="dissolve")
    glow_width: float = setting(0.028, "The width of the band at the front.", 0, 0.3, "radii", group="dissolve")
    glow: Color = setting((2.4, 0.27, 0.03), "That band's radiance.", 0, 100, group="dissolve")

    def _check(self) -> None:
        if self.dissolve_style == "shape" and self.dissolve_shape is None:
            raise self._refuse("dissolve_shape", "is needed for the style 'shape'; give it first")
        if max(map(abs, self.dissolve_direction)) < 1e-12:
            raise self._refuse("dissolve_direction", "must not be zero")
        if self.roam and min(self.roam[2] - self.roam[0], self.roam[3] - self.roam[1]) < 1e-3:
            raise self._refuse("roam", "must be (low x, low z, high x, high z), with high over low")
