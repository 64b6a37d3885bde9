"""How clouds are painted."""

from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from fogbank.edits import Followed
from fogbank.gpu.shaders import constant
from fogbank.settings import Color, SettingError, setting

MAX_BANDS = int(constant("clouds/look.wgsl", "MAX_BANDS"))
PRESETS: dict[str, dict[str, Any]] = {
    "painted": {},
    "round": {"bands": 4, "band_softness": 0.2, "smoothing": 0.25, "mottle": 0.0, "bend": 0.9},
}


class CloudLook(Followed):
    """`CloudLook()` is the painted look and `CloudLook("round")` the round one. Clouds may share one.

    All of it is artistic. Colours show about as given under the default sun and sky.
    """

    positional: ClassVar = ()

    lit: Color = setting((1.0, 0.973, 0.896), "The lightest band.", 0, 1, group="light")
    shadow: Color = setting((0.31, 0.4, 0.74), "The darkest band.", 0, 1, group="light")
    bands: int = setting(5, "Steps from `shadow` to `lit`, both counted.", 1, MAX_BANDS, group="light")
    ramp: tuple[Color, ...] | None = setting(
        None,
        "Each band's colour, darkest first, in place of `shadow`, `lit` and `bands`.",
        group="light",
        form=f"None or a list of 1 to {MAX_BANDS} colours",
    )
    band_softness: float = setting(0.06, "0 is a razor edge between bands, and 1 a gradient.", 0, 1, group="light")
    balance: float = setting(0.0, "Moves the bands, so that more of a cloud is lit, or less.", -1, 1, group="light")
    smoothing: float = setting(0.72, "0 shades each lobe as a ball, and 1 only the whole mass.", 0, 1, group="light")
    mottle: float = setting(0.7, "How much the noise scallops the bands' edges.", 0, 2, group="light")
    bend: float = setting(0.8, "Turns the light from the sun's way to the viewer's side.", 0, 1, group="light")
    tint: float = setting(0.8, "How much of the colour of sun, lamps and sky the bands take.", 0, 1, group="light")
    rim: float = setting(1.0, "The strength of the bright edge that light from behind gives.", 0, 1, group="light")
    rim_width: float = setting(0.03, "How far in that edge reaches.", 0, 0.3, "radii", group="light")
    rim_color: Color = setting((1.0, 1.0, 0.95), "Its colour.", 0, 1, group="light")
    outline: float = setting(0.0, "The width of a line round the cloud and its lobes.", 0, 16, "pixels", group="light")
    outline_color: Color = setting((0.09, 0.13, 0.36), "Its colour.", 0, 1, group="light")
    fade: float = setting(9000.0, "The distance at which a cloud is half lost in the sky.", 1, 1e9, "m", group="light")

    def __init__(self, preset: str = "painted", **settings: Any) -> None:
        if not (isinstance(preset, str) and preset in PRESETS):
            raise SettingError("CloudLook", "preset", f"must be {' or '.join(map(repr, PRESETS))}, not {preset!r:.60}")
        super().__init__(**(PRESETS[preset] | settings))

    def _check(self) -> None:
        ramp = self.ramp
        if ramp is not None and not (1 <= len(ramp) <= MAX_BANDS and all(0 <= c <= 1 for band in ramp for c in band)):
            raise self._refuse("ramp", f"must be None or 1 to {MAX_BANDS} colours, whose values run from 0 to 1")


def _read_look(value: Any) -> Any:
    if isinstance(value, str) and value not in PRESETS:
        raise ValueError("no such preset")
    return CloudLook(value) if isinstance(value, str) else CloudLook(**value) if isinstance(value, dict) else value


AnyLook = Annotated[CloudLook, BeforeValidator(_read_look), Field(validate_default=True)]
LOOK_FORM = f"{', '.join(map(repr, PRESETS))} or a CloudLook"
