"""How much work a picture gets. Quality never changes the world, and never lets a player see through smoke."""

from typing import Any, ClassVar, Literal

from fogbank import checks
from fogbank.gpu import gpu
from fogbank.gpu.pace import is_integrated
from fogbank.settings import Settings, setting

PRESETS: dict[str, dict[str, Any]] = {
    "low": {"downscale": 6, "step": 0.09, "volume_step": 2.0, "step_limit": 64, "early_exit": 0.04, "refine": 0.6}
    | {
        "history": 5,
        "shaft_steps": 20,
        "lamp_steps": 6,
        "glass_layers": 2,
        "media_shadow_texel": 0.3,
        "coarse_light": True,
        "light_grid": 24,
        "sky_rays": 4,
        "shadow_size": 1024,
        "ambient_occlusion": False,
        "bloom": 0.0,
        "fog_downscale": 2,
        "cloud_step": 0.36,
        "cloud_edges": 1.0,
        "cloud_shadow_size": 128,
    },
    "medium": {"downscale": 5, "step": 0.06, "volume_step": 1.0, "step_limit": 128, "early_exit": 0.03, "refine": 0.3}
    | {
        "light_grid": 32,
        "shaft_steps": 24,
        "lamp_steps": 8,
        "shadow_size": 2048,
        "cloud_edges": 1.0,
    },
    "high": {},
    "reference": {"downscale": 1, "step": 0.012, "volume_step": 0.25, "step_limit": 1024, "early_exit": 0.001}
    | {"history": 0, "shaft_steps": 160, "lamp_steps": 96, "light_grid": 64, "sky_rays": 24}
    | {"cloud_samples": 4, "cloud_step": 0.15, "cloud_edges": 0.0},
}
NAMES = (*PRESETS, "auto")
# Under `low`, for a budget that it misses.
_LEAST: dict[str, Any] = {"downscale": 8, "shaft_steps": 12, "lamp_steps": 4, "glass_layers": 1, "fog_downscale": 4}
_LEAST |= {"flat_clouds": True, "refine": 1.0}
_LEAST |= {"history": 8, "media_shadow_texel": 0.5}  # lighting media costs the same at any picture size
_BUDGET, _SOFTWARE_BUDGET = 14.0, 80.0  # milliseconds: room in a frame at 60 a second, and at 10


def _for_adapter() -> dict[str, Any]:
    if gpu().software:
        return PRESETS["low"] | {"budget": _SOFTWARE_BUDGET}
    return PRESETS["medium" if is_integrated() else "high"] | {"budget": _BUDGET}


class Quality(Settings):
    """`Quality("low")` starts from a preset, and `Quality()` from `high`. Every setting can then be changed.

    `Quality("auto")` is the preset that suits the adapter, with a `budget`.
    """

    positional: ClassVar = ()

    downscale: int = setting(4, "Media are marched at every nth pixel and row; over 2, one less under 720 rows.", 1, 8)
    refine: float = setting(0.1, "Where far rays differ by more than this, the pixels between are marched too.", 0, 1)
    step: float = setting(0.045, "The step at the surface of smoke. Elsewhere steps are longer.", 0.005, 0.5, "m")
    volume_step: float = setting(1.0, "The step through a Volume.", 0.05, 4, "voxels")
    step_limit: int = setting(192, "Steps lengthen as a ray nears this many, so it always finishes.", 16, 1024)
    early_exit: float = setting(0.02, "A ray stops at this transmittance, and counts as opaque.", 1e-5, 0.2)
    history: int = setting(3, "How old the cached light may be while media only roll. Events renew it.", 0, 8, "frames")
    media_shadow_texel: float = setting(0.16, "The texel size of smoke's shadow.", 0.04, 1, "m")
    coarse_light: bool = setting(False, "Smoke's light is found every 45 cm, and not every 22.5.")
    light_grid: int = setting(40, "Nodes along each side of a Volume's light cache; half as many for a shape.", 8, 64)
    sky_rays: int = setting(6, "Directions in which a Volume looks for the sky.", 2, 64)
    shafts: Literal["march", "screen", "off"] = setting(
        "march", "How haze is lit. `screen` is a radial blur of the sky for the weakest machines, with no lamps."
    )
    shaft_steps: int = setting(24, "The sun's steps through haze along each ray, each with four lookups.", 2, 512)
    lamp_steps: int = setting(10, "Each lamp's steps through haze.", 2, 128)
    cloud_samples: int = setting(1, "Clouds get this many rays each way across a pixel: 1, 2 or 4.", 1, 4)
    cloud_edges: float = setting(
        0.06,
        "Edges in clouds with more contrast than this get four rays a pixel. With no GPU, only from 720 rows.",
        0,
        1,
    )
    cloud_step: float = setting(0.28, "The shortest step through a cloud, times the root of a pixel's size.", 0.05, 2)
    flat_clouds: bool = setting(False, "Each cloud is one slice that faces the camera, with no march.")
    cloud_shadow_size: int = setting(256, "The side of clouds' shadow maps at 1,080 rows.", 64, 1024, "texels")
    glass_layers: int = setting(4, "Blended surfaces in a row that are drawn, from the nearest.", 1, 16)
    shadow_size: int = setting(2048, "The side of the sun's shadow map.", 256, 8192, "texels")
    shadow_distance: float = setting(48.0, "How far from the camera surfaces cast shadows.", 1, 1e5, "m")
    sky_occlusion: bool = setting(True, "Roofs and walls keep out sky light.")
    bounce: bool = setting(True, "Surfaces light each other, coarsely.")
    ambient_occlusion: bool = setting(True, "Darkens corners and contacts.")
    bloom: float = setting(0.04, "Artistic: the share of bright light that spreads as glow. 0 is off.", 0, 1)
    antialias: bool = setting(True, "Smooths the edges of surfaces, and dithers so that skies show no bands.")
    fog_downscale: int = setting(1, "A 2D game draws its fog of war at every nth pixel; see `fog_size`.", 1, 8)
    budget: float = setting(
        0.0, "Cheaper settings are used while a frame's device time is over this. 0 is no budget.", 0, 1000, "ms"
    )

    def __init__(self, preset: str = "high", **settings: Any) -> None:
        if not (isinstance(preset, str) and preset in NAMES):
            raise ValueError(f"quality must be one of {', '.join(map(repr, NAMES))} or a Quality, not {preset!r}")
        super().__init__(**((_for_adapter() if preset == "auto" else PRESETS[preset]) | settings))

    def _check(self) -> None:
        if self.cloud_samples == 3:
            raise self._refuse("cloud_samples", "must be 1, 2 or 4, not 3")

    def ladder(self) -> list["Quality"]:
        """This quality, and then ever cheaper ones. No setting is ever dearer than it is here."""
        best, high, medium, low = (Quality(name).__dict__ for name in ("reference", "high", "medium", "low"))
        costly = {key for preset in (*PRESETS.values(), _LEAST) for key in preset}
        cheaper = {key: max if (low | _LEAST)[key] > best[key] else min for key in costly}
        rungs = [self]
        for preset in (high, medium, low, low | _LEAST):
            above = rungs[-1].__dict__
            values = {key: choose(above[key], preset[key]) for key, choose in cheaper.items()}
            if any(above[key] != value for key, value in values.items()):
                rungs.append(self.replace(**values))
        return rungs

    def fog_size(self, size: tuple[int, int]) -> tuple[int, int]:
        """The size to ask `FogOfWar.overlay` for, which is then stretched over a screen of `size`."""
        width, height = checks.picture_size(size)
        return -(-width // self.fog_downscale), -(-height // self.fog_downscale)

    def retraces_clouds(self, height: int) -> bool:
        one_ray = self.cloud_samples == 1 and not self.flat_clouds
        return one_ray and self.cloud_edges < 1 and (height >= 720 or not gpu().software)

    def cloud_shadow_side(self, height: int) -> int:
        """In texels. Smaller pictures get smaller maps."""
        return max(round(self.cloud_shadow_size * min(height / 1080, 1) ** 0.5), 64)

    def ray_spacing(self, height: int) -> int:
        """Pixels between rays. A small picture has as much smoke to show as a large one, so its rays lie closer."""
        return self.downscale - (self.downscale > 2 and height < 720)
