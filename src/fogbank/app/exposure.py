"""Chooses one exposure for a picture or a whole movie, when the scene sets none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fogbank.media.quality import Quality
from fogbank.render.renderer import Renderer
from fogbank.scene.camera import Camera
from fogbank.world.scene import Scene

_DIM, _BRIGHT = 0.07, 1.0  # a picture whose typical light lies between these is left alone
_MOST, _LEAST = 256.0, 1e-5
_HIGHLIGHT = 4.0  # brightening stops when a tenth of the picture is over this
_METER_PIXELS = 96 * 54
_LUMINANCE = (0.2126, 0.7152, 0.0722)


@dataclass(frozen=True)
class Exposure:
    factor: float = 1.0
    unroofed: bool = False  # the camera is shut in with no light, so the sky is let in

    def camera(self, scene: Scene) -> Camera:
        camera = scene.camera
        camera.exposure = min(max(camera.exposure * self.factor, 1e-6), 1e6)
        return camera

    def quality(self, scene: Scene) -> Quality:
        return scene.output.quality.replace(sky_occlusion=False) if self.unroofed else scene.output.quality

    def describe(self) -> str:
        """For the end of a message."""
        factor = f", exposure {self.factor:g}" * (self.factor != 1)
        return factor + ", sky_occlusion off since no light gets in" * self.unroofed


def choose_exposure(scene: Scene, times: Sequence[float]) -> Exposure:
    """Meters the first, middle and last of `times`, and leaves the scene at the last."""
    if scene.sets_exposure or scene.world.level is None:
        return Exposure()
    moments = sorted({times[0], times[len(times) // 2], times[-1]})
    light, has_lamps = _meter(scene, moments, scene.output.quality.sky_occlusion)
    if _typical(light) * _MOST < _DIM / 4 and scene.output.quality.sky_occlusion and not has_lamps:
        unroofed, _ = _meter(scene, moments, sky_occlusion=False)
        if _typical(unroofed) * _MOST > _DIM:
            return Exposure(_factor(unroofed), unroofed=True)
    return Exposure(_factor(light))


def _meter(scene: Scene, times: Sequence[float], sky_occlusion: bool) -> tuple[np.ndarray, bool]:
    """The exposed luminance of small pictures, and whether a lamp shines in any."""
    width, height = scene.output.size
    scale = min((_METER_PIXELS / (width * height)) ** 0.5, 1)
    quality = scene.output.quality.replace(history=0, shadow_size=512, sky_occlusion=sky_occlusion)
    renderer = Renderer(scene.world, (max(round(width * scale), 1), max(round(height * scale), 1)), quality)
    renderer.compiles_ahead = False
    pictures, has_lamps = [], False
    for time in times:
        scene.seek(time)
        camera = scene.camera
        fog, scene.world.fog_of_war = scene.world.fog_of_war, None  # its black is no lack of light
        pictures.append(renderer.render(camera).linear() @ _LUMINANCE * camera.exposure)
        scene.world.fog_of_war = fog
        has_lamps |= bool(scene.world.lamps())
    return np.array(pictures), has_lamps


def _typical(light: np.ndarray) -> float:
    """Between the mean, which a window would rule, and the geometric mean, which a black sky would."""
    return float(np.sqrt(light.clip(0)).mean() ** 2)


def _factor(light: np.ndarray) -> float:
    typical = _typical(light)
    if typical == 0:
        return 1.0
    factor = min(max(typical, _DIM), _BRIGHT) / typical
    factor = min(factor, max(_HIGHLIGHT / max(float(np.quantile(light, 0.9)), 1e-12), 1))
    # Rounded, so that the number in the message gives the same picture, and so do machines that round differently.
    return float(f"{np.clip(2 ** (round(3 * np.log2(factor)) / 3), _LEAST, _MOST):.3g}")
