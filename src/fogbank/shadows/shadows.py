"""Keeps the shadow maps of one view."""

from typing import get_args

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, struct
from fogbank.scene.camera import Camera
from fogbank.scene.lighting import Lighting
from fogbank.scene.lights import ShadowFilter
from fogbank.scene.poses import Poses
from fogbank.shadows.atlas import Atlas
from fogbank.shadows.cascades import Cascades
from fogbank.shadows.casters import Motion
from fogbank.shadows.lamp_maps import LampMaps
from fogbank.shadows.maps import ShadowMap, shrunk_to_fit

# `hard` is `pcf` with the narrowest kernel.
_CONSTANTS = {name: f"WITH_{name.replace('hard', 'pcf').upper()}" for name in get_args(ShadowFilter)}


class Shadows:
    def __init__(self, lighting: Lighting) -> None:
        self._lighting, self._motion = lighting, Motion()
        self._atlas, self._sun, self._lamps = Atlas(self._motion), Cascades(lighting), LampMaps(lighting)
        self._shown = Buffer("shadow maps to show")
        self._asked: tuple[object, ...] = ()
        self._lamps_asked: tuple[object, ...] = ()
        self._lamps_placed: tuple[object, ...] = ()
        self._held = (0, 0)
        self._maps: list[ShadowMap] = []
        self.bindings = Bindings(
            self._atlas.bindings, shadow_fit=self._sun.record, lamp_fits=self._lamps.record, shown_maps=self._shown
        )
        self.revision = 0  # changes whenever a shadow does
        self.distance = 0.0  # how far from the camera the sun's cascades reach
        self.has_glass = False  # the constant HAS_GLASS, for any shader that looks shadows up
        self.filters = dict.fromkeys(_CONSTANTS.values(), False)  # more, for the `_on_surface` functions
        self.map_count = 0  # for `shadow_map_view`: the sun's maps, then one picture for each lamp that has any

    @property
    def caster_boxes(self) -> np.ndarray:
        """(N, 2, 3): one box round all that the last update was given, or none."""
        bounds = self._motion.bounds
        return bounds[None][: int(np.isfinite(bounds).all())]

    def update(
        self,
        commands: Commands,
        poses: Poses,
        camera: Camera,
        size: tuple[int, int],
        side: int,
        distance: float,
    ) -> None:
        """`side` and `distance` are the quality's, which a light's own settings override."""
        lighting, motion, atlas = self._lighting, self._motion, self._atlas
        motion.update(poses)
        sun = lighting.sun if lighting.sun and lighting.sun.shadows and poses else None
        self.distance = (lighting.sun and lighting.sun.shadow_distance) or distance
        if (lights := (lighting.revision, side, bool(poses))) != self._lamps_asked:
            self._lamps_asked, self._lamps_want = lights, self._lamps.want(bool(poses), side)
            used = {_CONSTANTS[light.shadow_filter] for light in (sun, *self._lamps.casting) if light}
            self.filters = {name: name in used for name in self.filters}
        if (asked := (lights, camera.revision, size, distance, motion.bounds.tobytes())) != self._asked:
            sides = self._sun.want(sun, motion.bounds, camera, size, side, self.distance)
            self._suns, (lamp_sides, shapes) = len(sides), self._lamps_want
            self._layout = shrunk_to_fit(sides + lamp_sides, [(1, 1)] * len(sides) + shapes)
        (sides, tiles, needed), suns = self._layout, self._suns
        held = atlas.reserve(needed)
        if asked != self._asked or held != self._held:
            self._asked, self._held = asked, held
            if (placed := (self._lamps_asked, sides[suns:], tiles[suns:])) != self._lamps_placed:
                self._lamps_placed = placed
                self._lamps.place(sides[suns:], tiles[suns:])
            maps = self._sun.place(sun, sides[:suns], tiles[:suns], held)
            self._list([[it] for it in maps] + self._lamps.blocks)
        spared = self._sun.superseded(motion.moving.boxes) if motion.moving else None
        self.revision += atlas.update(commands, self._maps, spared)
        self.has_glass = bool(motion.glass and self._maps)
        self._sun.record.set(moment_shrink=atlas.moments.shrink, moment_stride=atlas.moments.stride)

    def _list(self, blocks: list[list[ShadowMap]]) -> None:
        if (maps := [it for block in blocks for it in block]) != self._maps:
            self._maps, self.map_count = maps, len(blocks)
            rows = []
            for first, last in ((block[0], block[-1]) for block in blocks):
                faintest = first.clip_from_world[2, 3] / first.reach if first.per_texel[1] else 0
                rows.append((first.corner, [it + last.side for it in last.corner], faintest))
            self._shown.write(np.array(rows, struct("shadows/lookup.wgsl", "ShownMap")))
