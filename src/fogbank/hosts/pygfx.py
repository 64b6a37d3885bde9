"""fogbank in pygfx, on the device that both use, with no copy."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
import pygfx
from pygfx.renderers.wgpu.engine.effectpasses import FullQuadPass

from fogbank import checks
from fogbank.gpu import GpuError, gpu
from fogbank.gpu.shaders import source
from fogbank.gpu.sharing import BorrowedTexture
from fogbank.hosts.axes import Axes, checked_axes, matrix, placement
from fogbank.hosts.casters import Piece, parts_of
from fogbank.hosts.overlay import BaseOverlay
from fogbank.hosts.view import HostView
from fogbank.scene.level import Level
from fogbank.scene.mesh import Mesh
from fogbank.scene.primitives import split_quads
from fogbank.turns import takes_turns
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


def _checked(name: str, node: object) -> pygfx.WorldObject:
    if not isinstance(node, pygfx.WorldObject):
        raise ValueError(f"{name} must be a pygfx WorldObject, not {node!r:.60}")
    return node


def level_from(node: pygfx.WorldObject, axes: Axes | None = None) -> Level:
    """The triangles of a scene, group or mesh, where they stand now."""
    pieces = _pieces(node, _checked("node", node).world.matrix)
    return Level.from_parts(parts_of(pieces, checked_axes(axes) or Axes()))


@takes_turns
class Overlay(BaseOverlay):
    """Renders a scene with pygfx's `renderer`, and a world's effects over it."""

    def __init__(self, world: World, renderer: pygfx.WgpuRenderer, **options: Any) -> None:
        if not isinstance(renderer, pygfx.WgpuRenderer):
            raise ValueError(f"renderer must be a pygfx WgpuRenderer, not {renderer!r:.60}")
        if renderer.device is not gpu().device:
            raise GpuError("fogbank has opened a device of its own. Import pygfx before making a World or a FogOfWar")
        super().__init__(world, **options)
        self._host, self._host_depth, self._pass = renderer, BorrowedTexture("pygfx's depth"), _Blend()
        # pygfx leaves its last picture and depth in place unless it draws something.
        point = pygfx.Geometry(positions=np.zeros((1, 3), np.float32), indices=np.zeros((1, 3), np.int32))
        self._nothing = pygfx.Mesh(point, pygfx.MeshBasicMaterial())

    def render(
        self,
        scene: pygfx.WorldObject,
        camera: pygfx.Camera,
        *,
        rect: Sequence[float] | None = None,
        clear: bool | None = None,
        flush: bool = True,
    ) -> None:
        """Stands in for `renderer.render`. With `flush=False`, what is rendered next lies over the effects."""
        if not isinstance(camera, pygfx.Camera):
            raise ValueError(f"camera must be a pygfx Camera, not {camera!r:.60}")
        if rect is not None:
            given = checks.real_array("rect", rect, (4,), "x, y, width and height")
            rect = checks.within("rect", given, 0, checks.MAX_PICTURE_SIDE).astype(float).tolist()
        clear = None if clear is None else checks.flag("clear", clear)
        host, flush = self._host, checks.flag("flush", flush)
        drawn = any(node.material is not None for node in _checked("scene", scene).iter(skip_invisible=True))
        host.render(scene if drawn else self._nothing, camera, rect=rect, clear=clear, flush=False)
        if min(host.logical_size) > 0 and self._prepare():
            scale = host.physical_size[1] / host.logical_size[1]  # and pygfx's own rounding
            x, y, width, height = [int(it * scale + 0.4999) for it in rect] if rect else (0, 0, *host.physical_size)
            if width and height:
                view, projection = placement("camera", camera.view_matrix), matrix("camera", camera.projection_matrix)
                self._composite(self._view(view, projection, (0, 1)), (x, y), (width, height))
        if flush:
            host.flush()

    def add_caster(self, node: pygfx.WorldObject, **settings: Any) -> Mesh:
        """Add a mesh that follows `node`, and is out of the world while that is invisible or has no parent."""

        def locate() -> np.ndarray | None:
            above = node
            while above.visible and above.parent is not None:
                above = above.parent
            return node.world.matrix if above.visible and above is not node else None

        return self._casters.add(_pieces(_checked("node", node), np.eye(4)), locate, **settings)

    def _composite(self, seen: HostView, corner: tuple[int, int], size: tuple[int, int]) -> None:
        # pygfx lends its textures only to passes that run after all rendering, and those would veil a game's text.
        blender = self._host._blender
        self._host_depth.show(blender.get_texture_view("depth", 0))
        commands = self._draw_layers(seen, size, self._host_depth, corner)
        own, blended = (blender.get_texture_view(name, 0, create_if_not_exist=True) for name in ("color", "altcolor"))
        layers = {"added": self._layers.added.binding, "kept": self._layers.kept.binding}
        uniforms = self._pass._uniform_data
        uniforms["corner"], uniforms["upside_down"] = corner, seen.upside_down
        self._pass.render(commands.encoder, picture=own, target=blended, **layers)
        commands.submit()
        blender._textures.update(color=blended.texture, altcolor=own.texture)


class _Blend(FullQuadPass):
    uniform_type: ClassVar = {"corner": "2xi4", "upside_down": "i4"}
    wgsl = source("hosts/blend.wgsl")
