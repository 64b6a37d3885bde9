"""Air that makes shafts of light visible."""

import numpy as np

from fogbank.gpu import Bindings, Record, struct
from fogbank.media import noise
from fogbank.media.noise import Drift
from fogbank.settings import Color, Settings, Vector, setting

LAYER_HEIGHT = 30.0  # metres
_RAMP = 13  # stops; 2, 3, 4, 5 or 7 of them fall on these
_WIDE = 1e8


class Haze(Settings):
    """Assign one to `world.haze`. It dims light only inside its bounds."""

    positional = ("extinction",)

    bounds: tuple[Vector, Vector] | None = setting(
        None,
        "The low and high corner, in metres. None is a layer from the level's floor to 30 m above it.",
        form="None or two corners of three numbers",
        group="extent",
    )
    extinction: float = setting(0.02, "At its floor.", 0, 100, "per m", group="density")
    height_falloff: float = setting(
        0.0, "Extinction falls by a factor of e in 1 / this.", 0, 10, "per m", group="density"
    )

    noise: float = setting(0.0, "How uneven it is.", 0, 1, group="shape")
    noise_scale: float = setting(5.0, "The size of its drifts.", 0.1, 1000, "m", group="shape")
    flow: Vector = setting((0.15, 0.04, 0.1), "How they move, besides the wind.", -100, 100, "m/s", group="shape")

    albedo: Color = setting((0.9, 0.9, 0.9), "The share of the light it stops that it scatters.", 0, 1, group="light")
    anisotropy: float = setting(0.4, "Scatters light onward, or back when negative.", -0.95, 0.95, group="light")
    shaft_length: float = setting(
        30.0,
        "Artistic: the span of the curve and gradient, from a lamp or, for the sun, from the eye.",
        0.01,
        1e5,
        "m",
        group="light",
    )
    shaft_curve: tuple[float, ...] = setting(
        (1.0,),
        "Artistic: multiplies shafts, at even steps along that span.",
        0,
        100,
        form="1 to 13 numbers",
        group="light",
    )
    shaft_gradient: tuple[Color, ...] = setting(
        ((1.0, 1.0, 1.0),),
        "Artistic: tints shafts, at even steps along that span.",
        form="1 to 13 colours",
        group="light",
    )

    def _check(self) -> None:
        self._check_bounds(self.bounds)
        if not 1 <= len(self.shaft_curve) <= _RAMP:
            raise self._refuse("shaft_curve", "must hold 1 to 13 numbers")
        if not (
            1 <= len(self.shaft_gradient) <= _RAMP
            and 0 <= np.min(self.shaft_gradient) <= np.max(self.shaft_gradient) <= 100
        ):
            raise self._refuse("shaft_gradient", "must hold 1 to 13 colours, with values from 0 to 100")


class Air:
    """A world's haze, as media/haze.wgsl reads it."""

    def __init__(self) -> None:
        self.flow = Drift(np.zeros(3), np.zeros(3))
        self.features = {"HAS_HAZE": False, "UNEVEN_HAZE": False, "SHAFT_RAMP": False}
        self.box = np.zeros((2, 3))
        self._described: tuple[int, bytes] | None = None
        self._record = Record("haze", struct("media/haze.wgsl", "Haze"))
        self.bindings = Bindings(haze=self._record)

    def update(self, haze: Haze | None, floor: float, origin: np.ndarray, time: float, blown: np.ndarray) -> bool:
        """Returns whether more has changed than its drifting. `floor` is the level's lowest point."""
        described = (haze.revision, origin.tobytes()) if haze and haze.extinction else None
        changed, self._described = described != self._described, described
        if haze is None or described is None:
            self.features = dict.fromkeys(self.features, False)
            return changed
        if changed:
            low, high = self.box = (
                np.array(haze.bounds or ((-_WIDE, floor, -_WIDE), (_WIDE, floor + LAYER_HEIGHT, _WIDE))) - origin
            )
            names = ("extinction", "height_falloff", "noise", "albedo", "anisotropy", "shaft_length")
            self._record.set(low=low, high=high, **{name: getattr(haze, name) for name in names})
            ramp = np.stack([_resample(band) for band in np.transpose(haze.shaft_gradient)], axis=1)
            ramp *= _resample(np.array(haze.shaft_curve))[:, None]
            stops = np.pad(ramp, ((0, 0), (0, 1)))
            self._record.set(ramp_a=stops[:4], ramp_b=stops[4:8], ramp_c=stops[8:12], ramp_end=stops[12])
            self.features = {"HAS_HAZE": True, "UNEVEN_HAZE": haze.noise > 0, "SHAFT_RAMP": bool(np.any(ramp != 1))}
        if haze.noise:
            tile = noise.CELLS * haze.noise_scale
            self._record.set(frequency=1 / tile, offset=-(blown + self.flow.at(time)) / tile % 1)
        return changed


def _resample(values: np.ndarray) -> np.ndarray:
    return np.interp(np.linspace(0, 1, _RAMP), np.linspace(0, 1, len(values)), values)
