"""fogbank in pygfx, on the device that both use, with no copy."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import pygfx
from numpy.typing import ArrayLike
from pygfx.renderers.wgpu.engine.effectpasses import EffectPass, FullQuadPass

from fogbank import checks
from fogbank.gpu import GpuError, gpu
from fogbank.gpu.shaders import source
from fogbank.gpu.sharing import BorrowedTexture
from fogbank.hosts.axes import Axes
from fogbank.hosts.casters import Piece, parts_of
from fogbank.hosts.overlay import BaseOverlay
from fogbank.scene.level import Level
from fogbank.scene.mesh import Mesh
from fogbank.scene.primitives import split_quads
from fogbank.turns import in_turn, takes_turns
from fogbank.world.world import World


def _pieces(node: pygfx.WorldObject, placed: np.ndarray) -> Iterator[Piece]:
    """The meshes of a node and its visible descendants. `placed` is the node's own matrix."""
    if isinstance(node, pygfx.Mesh) and node.geometry is not None:
        first, count = node.geometry.indices.draw_range
        faces = node.geometry.indices.data[first : first + count]
        instances = [np.eye(4)]
        if isinstance(node, pygfx.InstancedMesh):
            instances = [node.get_matrix_at(index) for index in range(node.instance_buffer.nitems)]
        for instance in instances:
            yield node.geometry.positions.data, split_quads(faces) if faces.shape[1] == 4 else faces, placed @ instance
    for child in node.children:
        if child.visible:
            yield from _pieces(child, placed @ child.local.matrix)


def _checked(node: object) -> pygfx.WorldObject:
    if not isinstance(node, pygfx.WorldObject):
        raise ValueError(f"node must be a pygfx WorldObject, not {node!r:.60}")
    return node


def level_from(node: pygfx.WorldObject, axes: Axes | None = None) -> Level:
    """The triangles of a scene, group or mesh, where they stand now."""
    return Level.from_parts(parts_of(_pieces(node, _checked(node).world.matrix), axes or Axes()))


@takes_turns
class Overlay(BaseOverlay):
    """Draws a world's effects over all that `renderer` renders from now on, as `camera` sees them.

    `rect` is the one that the host gives to `render`, if any. It and `host_camera` can be assigned.
    """

    def __init__(
        self,
        world: World,
        renderer: pygfx.WgpuRenderer,
        camera: pygfx.Camera,
        *,
        rect: ArrayLike | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(renderer, pygfx.WgpuRenderer):
            raise ValueError(f"renderer must be a pygfx WgpuRenderer, not {renderer!r:.60}")
        if not isinstance(camera, pygfx.Camera):
            raise ValueError(f"camera must be a pygfx Camera, not {camera!r:.60}")
        if renderer.device is not gpu().device:
            raise GpuError("fogbank has opened a device of its own. Import pygfx before making a World or a FogOfWar")
        super().__init__(world, **options)
        self.host_camera, self.rect = camera, rect
        self._host, self._host_depth = renderer, BorrowedTexture("pygfx's depth")
        self.effect_pass = _Pass(self)
        renderer.effect_passes = [self.effect_pass, *renderer.effect_passes]  # so edges are smoothed afterwards

    def add_caster(self, node: pygfx.WorldObject, **settings: Any) -> Mesh:
        """Add a mesh that follows `node`, and is out of the world while that is invisible or has no parent."""

        def locate() -> np.ndarray | None:
            above = node
            while above.visible and above.parent is not None:
                above = above.parent
            return node.world.matrix if above.visible and above is not node else None

        return self._casters.add(_pieces(_checked(node), np.eye(4)), locate, **settings)

    def close(self) -> None:
        """Stop drawing, and take the casters out of the world."""
        self._host.effect_passes = [each for each in self._host.effect_passes if each is not self.effect_pass]
        self._casters.clear()

    @in_turn
    def _draw(self, whole: tuple[int, int], depth: Any) -> dict[str, Any]:
        """Draw the layers, and return the uniforms that blend them. `depth` is None if nothing was rendered."""
        box = [0, 0, *whole]
        if self.rect is not None:
            rect = checks.within("rect", checks.real_array("rect", self.rect, (4,), "(x, y, width, height)"), 0, 1e5)
            box = (rect * (whole[1] / self._host.logical_size[1]) + 0.4999).astype(int).tolist()  # as pygfx rounds
        if not self._prepare() or not min(box[2:]):
            return {"idle": True}
        seen = self._view(self.host_camera.view_matrix, self.host_camera.projection_matrix, (0, 1))
        if depth is not None:
            self._host_depth.show(depth)
        source = None if depth is None else self._host_depth
        self._draw_layers(seen, (box[2], box[3]), source, (box[0], box[1])).submit()
        return {"idle": False, "corner": box[:2], "upside_down": seen.upside_down}


class _Pass(EffectPass):
    USES_DEPTH = True
    uniform_type: ClassVar = dict(EffectPass.uniform_type, corner="2xi4", upside_down="i4", idle="i4")
    wgsl = source("hosts/blend.wgsl")

    def __init__(self, overlay: Overlay) -> None:
        super().__init__()
        self._overlay = overlay

    def render(self, command_encoder: Any, color_tex: Any, depth_tex: Any, target_tex: Any) -> None:
        """pygfx has submitted the scene by now, and submits `command_encoder` later."""
        overlay = self._overlay
        for name, value in overlay._draw(color_tex.size[:2], depth_tex).items():
            self._uniform_data[name] = value
        layers = {"added": overlay._layers.added.binding, "kept": overlay._layers.kept.binding}
        FullQuadPass.render(self, command_encoder, colorTex=color_tex, targetTex=target_tex, **layers)
