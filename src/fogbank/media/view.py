"""Draws media for one view, into a texture of light and transmittance."""

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, Kernel, Record, Texture, gpu, kernel, struct
from fogbank.gpu.commands import Threads
from fogbank.media.features import Features
from fogbank.media.quality import Quality

MEDIA_VIEWS = ("density", "transmittance", "light", "steps", "shafts")  # DEBUG, from 1, in media/trace.wgsl
_SHADER = "media/view.wgsl"
_Pass = tuple[str, Kernel, Threads]


def _block(scale: int) -> int:
    """The width of the pixels that one thread upsamples. Sharing taps saves work, but a GPU writes best in rows."""
    return scale if gpu().software else 1


def _lanes(features: Features) -> tuple[int, int]:
    """The threads that share a tap's ray, which is one if each would march its smoke, and the most for an edge's."""
    if gpu().software or not features["HAS_HAZE"]:
        return 1, 1
    return 1 if features["HAS_BOXES"] else 2, 8


class MediaView:
    def __init__(self, bindings: Bindings) -> None:
        self.effect = Texture("effect", "rgba16float", (1, 1), "write")
        self._taps, self._rough_taps = (Texture("taps", "rgba32uint", (1, 1), "write") for _ in range(2))
        self._glow, self._lamp_glow = (Texture("shafts", "rgba16float", (1, 1), "write") for _ in range(2))
        self._leftovers = Buffer("leftover pixels")
        self._groups = Buffer.holding("leftover groups", np.array([0, 0, 1], np.uint32), "STORAGE|INDIRECT")
        self._job = Record("view job", struct(_SHADER, "ViewJob"))
        textures = {
            "taps": self._taps,
            "rough_taps": self._rough_taps,
            "glows": self._glow,
            "lamp_glows": self._lamp_glow,
            "effect": self.effect,
        }
        self._bindings = Bindings(bindings, view_job=self._job, leftovers=self._leftovers, leftover_groups=self._groups)
        self._bindings.update(textures | {f"new_{name}": texture for name, texture in textures.items()})
        self._for_glass: dict[Texture, Bindings] = {}
        self._scale = 1

    def aim(self, size: tuple[int, int], pixel_size: np.ndarray, quality: Quality, shadow_distance: float) -> None:
        self._scale = scale = quality.ray_spacing(size[1])
        self._job.set(
            spread=0.3 * scale * pixel_size[1],  # far away, a step need be no finer than the gap between rays
            # The less is refined, the more the gap between rays is what limits detail.
            blur=pixel_size * scale * min(2 * max(quality.refine - 0.1, 0), 1) * (scale > 1),
            view_height=pixel_size * size[1],
            shadow_distance=shadow_distance,
            shaft_steps=-(-quality.shaft_steps * scale // quality.downscale),  # closer rays blur more of them together
            **{
                name: getattr(quality, name)
                for name in ("step", "volume_step", "step_limit", "early_exit", "refine", "lamp_steps")
            },
        )
        self.effect.resize(size)
        if scale > 1:
            self._taps.resize(tuple(-(-side // scale) + 1 for side in size))
            self._leftovers.reserve(32 + 4 * size[0] * size[1] * 17 // 16)

    def passes(self, features: Features, debug: str | None = None, glass: bool = False) -> list[_Pass]:
        """The name, shader and threads of each."""
        scale, size, hazy = self._scale, self.effect.size, bool(features["HAS_HAZE"])
        tap_lanes, lanes = _lanes(features)
        steps: list[tuple[str, str, Threads]] = [("march", "march_all", size)]
        if scale > 1:
            steps = [
                ("march", "march_taps", (self._taps.size[0] * tap_lanes, self._taps.size[1])),
                *[("upsample", "blur_shafts", self._taps.size)] * hazy,
                ("upsample", "upsample", (-(-size[0] // _block(scale)), -(-size[1] // scale))),
                ("march edges", "march_leftovers", self._groups),
            ]
        constants = {"SCALE": scale, "BLOCK": _block(scale), "NO_HAZE": not hazy, "GLASS_LAYER": glass}
        # With all else, it would take one texture more than the limit.
        constants["SHORTCUT"] = not (features["FOGGED"] and features["HAS_VOLUMES"])
        constants["CHESSBOARD"] = scale == 4 and constants["SHORTCUT"]
        constants |= {"LANES": lanes, "TAP_LANES": tap_lanes, "SHARED_RAYS": lanes > 1}
        constants["DEBUG"] = MEDIA_VIEWS.index(debug) + 1 if debug else 0
        return [(name, kernel(_SHADER, entry, **constants, **features), threads) for name, entry, threads in steps]

    def draw(
        self, commands: Commands, features: Features, debug: str | None = None, glass: Texture | None = None
    ) -> None:
        """Fill `effect` with the media in front of the scene, or else of a layer of `glass` with that depth."""
        bindings = self._bindings
        if glass is not None:
            bindings = self._for_glass.setdefault(glass, Bindings(bindings, scene_depth=glass))
        if features["HAS_HAZE"]:
            for texture in (self._rough_taps, self._glow, self._lamp_glow):
                texture.resize(self._taps.size)
        for name, program, threads in self.passes(features, debug, glass is not None):
            # What is put off may be drawing the shadows of media, which rays through haze read.
            commands.run(name, program, bindings, threads, room=name == "upsample" or not features["HAS_HAZE"])
