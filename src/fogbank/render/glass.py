"""Draws blended surfaces a layer at a time, from the nearest, each behind the media that lie in front of it."""

from collections.abc import Callable

from fogbank.gpu import Bindings, Buffer, Commands, Record, Texture, kernel, struct
from fogbank.media.features import Features
from fogbank.scene.drawing import Painter
from fogbank.scene.poses import Poses

_MAX_PIXELS = 2**27 // 12  # what one buffer holds
TARGETS = {"albedo": "rgba8unorm-srgb", "normals": "rgba16float", "scene_depth": "r32uint"}


class Glass:
    def __init__(self, bindings: Bindings, z: Texture) -> None:
        self._z = z
        self.panes = Buffer("glass")
        self._albedo, self._normals, *self._depths = (
            Texture(f"glass {name}", TARGETS[name], (1, 1), "draw") for name in (*TARGETS, "scene_depth")
        )
        # The first layer, the odd ones and the even ones. Each reads the depth that the one before drew.
        self._stages = []
        for stage in range(3):
            peel = Record("peel", struct("render/geometry.wgsl", "Peel"))
            peel.set(first=stage == 0)
            drawn, before = self._depths[stage % 2], self._depths[1 - stage % 2]
            drawing = Bindings(bindings, peel=peel, depth_before=before)
            shading = Bindings(drawing, albedo=self._albedo, normals=self._normals, scene_depth=drawn, panes=self.panes)
            self._stages.append(
                (Painter("render/geometry.wgsl", tuple(TARGETS.values()), drawing, True), drawn, shading)
            )
        self._opaque = bindings["scene_depth"]
        self._opaque_binding: object = None

    def draw(
        self,
        commands: Commands,
        poses: Poses,
        layers: int,
        features: Features,
        draw_media: Callable[[Texture], object],
    ) -> None:
        size = self._z.size
        if size[0] * size[1] > _MAX_PIXELS:
            raise ValueError(f"size: a picture with glass in it can have at most {_MAX_PIXELS:,} pixels")
        self.panes.reserve(12 * size[0] * size[1])
        if self._opaque.binding is not self._opaque_binding:
            self._opaque_binding = self._opaque.binding
            for target in (self._albedo, self._normals, *self._depths):
                target.resize(size)
            for painter, _, _ in self._stages:
                painter.forget()
        for layer in range(layers):
            painter, depth, shading = self._stages[layer and 2 - layer % 2]
            commands.draw("glass", [self._albedo, self._normals, depth], self._z, painter.bundles(poses))
            draw_media(depth)
            commands.run("glass", kernel("render/glass.wgsl", FIRST_LAYER=layer == 0, **features), shading, size)
