"""What hides and reveals a game world, in real time: smoke, toon clouds, shadows, light shafts and fog of war.

Names are imported on first use, so that importing the package costs next to nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fogbank.clouds.cloud import Cloud as Cloud
    from fogbank.clouds.look import CloudLook as CloudLook
    from fogbank.clouds.skyful import Skyful as Skyful
    from fogbank.formats.errors import FileError as FileError
    from fogbank.gpu import GpuError as GpuError
    from fogbank.media.haze import Haze as Haze
    from fogbank.media.quality import Quality as Quality
    from fogbank.media.volume import Volume as Volume
    from fogbank.render.frame import Frame as Frame
    from fogbank.render.renderer import Renderer as Renderer
    from fogbank.render.sprites import CloudSprites as CloudSprites
    from fogbank.scene.camera import Camera as Camera
    from fogbank.scene.level import Level as Level
    from fogbank.scene.lights import PointLight as PointLight
    from fogbank.scene.lights import Sky as Sky
    from fogbank.scene.lights import SpotLight as SpotLight
    from fogbank.scene.lights import Sun as Sun
    from fogbank.scene.mesh import Mesh as Mesh
    from fogbank.scene.shapes import Box as Box
    from fogbank.scene.shapes import Capsule as Capsule
    from fogbank.scene.shapes import Cumulus as Cumulus
    from fogbank.scene.shapes import Ellipsoid as Ellipsoid
    from fogbank.scene.shapes import Puff as Puff
    from fogbank.scene.shapes import Shape as Shape
    from fogbank.scene.shapes import Sphere as Sphere
    from fogbank.scene.shapes import Streak as Streak
    from fogbank.settings import SettingError as SettingError
    from fogbank.smoke.smoke import Smoke as Smoke
    from fogbank.vision.fog import FogOfWar as FogOfWar
    from fogbank.vision.settings import FogSettings as FogSettings
    from fogbank.world.scene import Scene as Scene
    from fogbank.world.world import World as World

__version__ = "0.2.0"

_NAMES = {
    "clouds.cloud": "Cloud",
    "clouds.look": "CloudLook",
    "clouds.skyful": "Skyful",
    "formats.errors": "FileError",
    "gpu": "GpuError",
    "media.haze": "Haze",
    "media.quality": "Quality",
    "media.volume": "Volume",
    "render.frame": "Frame",
    "render.renderer": "Renderer",
    "render.sprites": "CloudSprites",
    "scene.camera": "Camera",
    "scene.level": "Level",
    "scene.lights": "PointLight Sky SpotLight Sun",
    "scene.mesh": "Mesh",
    "scene.shapes": "Box Capsule Cumulus Ellipsoid Puff Shape Sphere Streak",
    "settings": "SettingError",
    "smoke.smoke": "Smoke",
    "vision.fog": "FogOfWar",
    "vision.settings": "FogSettings",
    "world.scene": "Scene",
    "world.world": "World",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fogbank' has no attribute {name!r}")
    globals()[name] = found = getattr(importlib.import_module(f"fogbank.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
