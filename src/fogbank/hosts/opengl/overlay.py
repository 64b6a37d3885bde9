"""The adapter for any engine that has an OpenGL context current."""

import dataclasses
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.formats.model import Material
from fogbank.gpu import Buffer, GpuError, gpu
from fogbank.gpu.device import DRIVER_ADVICE
from fogbank.hosts.casters import Locator
from fogbank.hosts.opengl import state
from fogbank.hosts.opengl.calls import GL, current_context
from fogbank.hosts.opengl.canvas import Canvas
from fogbank.hosts.opengl.packing import MAX_PIXELS, Packer
from fogbank.hosts.opengl.target import Target
from fogbank.hosts.overlay import BaseOverlay
from fogbank.scene.level import checked_part
from fogbank.scene.mesh import Mesh
from fogbank.turns import takes_turns
from fogbank.world.world import World


class ContextOverlay(BaseOverlay):
    """`color` says what the host's framebuffer holds. By default floats are `linear` light, and all else is `srgb`."""

    def __init__(self, world: World, *, color: Literal["srgb", "linear"] | None = None, **options: Any) -> None:
        if color not in (None, "srgb", "linear"):
            raise ValueError(f"color must be 'srgb', 'linear' or None, not {color!r:.60}")
        if gpu().backend == "OpenGL":  # wgpu would make its own context current at every call
            raise GpuError(f"Beside an OpenGL host, fogbank needs Vulkan, Metal or DirectX 12. {DRIVER_ADVICE}")
        super().__init__(world, **options)
        self._color = color
        self._depths = Buffer("host depth")
        self._packer = Packer(self._added, self._kept)
        self._canvas: Canvas | None = None
        self._context: object = None
        self._modern = False
        self.bytes_moved = 0  # in the last frame, from the host and back to it

    def _enter_context(self) -> None:
        if not (context := current_context()):
            raise RuntimeError("no OpenGL context is current; draw the overlay where the host draws")
        if self._context not in (None, context):
            raise RuntimeError("this overlay has drawn in another OpenGL context; make one for each")
        if self._context is None:
            if (version := state.version()) < (3, 3):
                raise RuntimeError(f"the host's context must be OpenGL 3.3 or newer, not {version[0]}.{version[1]}")
            self._context, self._modern = context, version >= (4, 5)

    def _composite(self, view: ArrayLike, projection: ArrayLike, ground: float | None) -> None:
        self._enter_context()
        seen = self._view(view, projection, state.stored_depths(self._modern))
        if self._modern and state.integer(GL.GL_CLIP_ORIGIN) == GL.GL_UPPER_LEFT:
            seen = dataclasses.replace(seen, upside_down=not seen.upside_down)
        ground = None if ground is None else checks.number("ground", ground, -1e9, 1e9)
        self.bytes_moved = 0
        if not self._prepare():
            return
        target = Target.current()
        if not (pixels := target.size[0] * target.size[1]):
            return
        if pixels > MAX_PIXELS:
            raise ValueError(f"the viewport must have at most {MAX_PIXELS:,} pixels, not {pixels:,}")
        if ground is None and target.depth_format is None:
            raise ValueError("the framebuffer that is bound has no depth buffer; a 2D game gives its ground= instead")
        host_error = GL.glGetError()
        with state.borrowed():
            canvas = self._canvas = self._canvas or Canvas()
            canvas.copy_picture(target, with_depth=ground is None)
            if ground is None:
                canvas.read_depth(target, self._depths)
            packed = self._packer.read(self._draw_layers(seen, target.size, self._depths if ground is None else ground))
            linear = target.floating if self._color is None else self._color == "linear"
            canvas.blend(target, packed, target.samples * (ground is None), linear, seen.upside_down, seen.cleared)
        if (error := GL.glGetError()) and not host_error:
            raise RuntimeError(f"OpenGL gave error {error:#x} while the overlay was drawn to {target}")
        self.bytes_moved = 4 * pixels * (ground is None) + self._packer.nbytes

    def close(self) -> None:
        """Free what the overlay holds in the host's context, which must be current, and remove the casters."""
        self._casters.clear()
        if self._canvas is not None:
            self._enter_context()
            self._canvas.release()
        self._canvas = self._context = None


@takes_turns
class Overlay(ContextOverlay):
    """Draws a world's effects over what moderngl, pyglet, Arcade or any other OpenGL 3.3 engine has drawn."""

    def draw(self, view: ArrayLike, projection: ArrayLike, *, ground: float | None = None) -> None:
        """Composite over the viewport of the framebuffer that is bound, with the matrices that the host drew by.

        A game with no depth gives the height of its flat `ground` instead.
        """
        self._composite(view, projection, ground)

    def add_caster(self, vertices: ArrayLike, triangles: ArrayLike, model: Locator, **settings: Any) -> Mesh:
        """Add a mesh that follows the matrix that `model()` returns, and is out of the world while that is None."""
        part = checked_part(vertices, triangles, Material())
        return self._casters.add([(part.vertices, part.triangles, np.eye(4))], model, **settings)
