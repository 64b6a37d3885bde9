"""The adapter for any engine that has an OpenGL context current."""

import contextlib
import dataclasses
import math
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.formats.model import Material
from fogbank.gpu import Buffer, Commands, GpuError, gpu
from fogbank.gpu.device import DRIVER_ADVICE
from fogbank.hosts.axes import matrix, placement
from fogbank.hosts.casters import Locator
from fogbank.hosts.opengl import state
from fogbank.hosts.opengl.calls import GL, current_context
from fogbank.hosts.opengl.canvas import Canvas
from fogbank.hosts.opengl.packing import MAX_PIXELS, Packer
from fogbank.hosts.opengl.target import Target
from fogbank.hosts.overlay import BaseOverlay
from fogbank.hosts.view import HostView
from fogbank.scene.level import checked_part
from fogbank.scene.mesh import Mesh
from fogbank.turns import takes_turns
from fogbank.world.world import World


@takes_turns
class ContextOverlay(BaseOverlay):
    """`color` says what the host's framebuffer holds. By default floats are `linear` light, and all else is `srgb`."""

    def __init__(self, world: World, *, color: Literal["srgb", "linear"] | None = None, **options: Any) -> None:
        self._color = None if color is None else checks.choice("color", color, ("srgb", "linear"))
        if gpu().backend == "OpenGL":  # wgpu would make its own context current at every call
            raise GpuError(f"Beside an OpenGL host, fogbank needs Vulkan, Metal or DirectX 12. {DRIVER_ADVICE}")
        super().__init__(world, **options)
        self._depths = Buffer("host depth")
        self._packer = Packer(self._layers.added, self._layers.kept)
        self._canvas: Canvas | None = None
        self._context: object = None
        self._clip_control = False
        self.bytes_moved = 0  # in the last frame, from the host and back to it

    def _enter_context(self) -> None:
        if not (context := current_context()):
            raise RuntimeError("no OpenGL context is current; draw the overlay where the host draws")
        if self._context not in (None, context):
            raise RuntimeError("this overlay has drawn in another OpenGL context; make one for each")
        if self._context is None:
            if (version := state.version()) < (3, 3):
                raise RuntimeError(f"the host's context must be OpenGL 3.3 or newer, not {version[0]}.{version[1]}")
            self._context, self._clip_control = context, state.has_clip_control()

    def _seen_from(self, view: np.ndarray, projection: np.ndarray) -> HostView:
        seen = self._view(view, projection, state.stored_depths(self._clip_control))
        if self._clip_control and state.integer(GL.GL_CLIP_ORIGIN) == GL.GL_UPPER_LEFT:
            return dataclasses.replace(seen, upside_down=not seen.upside_down)
        return seen

    def _composite(self, view: ArrayLike, projection: ArrayLike, ground: float | None) -> None:
        self._enter_context()
        ground = None if ground is None else checks.number("ground", ground, -1e9, 1e9)
        seen = self._seen_from(placement("view", view), matrix("projection", projection))
        self.bytes_moved = 0
        if not (self._prepare() and (pixels := math.prod((target := Target.current()).size))):
            return
        if pixels > MAX_PIXELS:
            raise ValueError(f"the viewport must have at most {MAX_PIXELS:,} pixels, not {pixels:,}")
        if ground is None and not target.depth_format:
            raise ValueError("the framebuffer that is bound has no depth buffer; a 2D game gives its ground= instead")
        samples, host_error = target.samples * (ground is None), GL.glGetError()
        with state.borrowed():
            # In this order, the GPU has a copy to make while Python does each of its own jobs.
            canvas = self._canvas = self._canvas or Canvas()
            if ground is None:
                canvas.ask_for_depth(target)
            with Commands() as commands:
                self.renderer.world.prepare(commands)
            with canvas.depth() if ground is None else contextlib.nullcontext(np.empty(0)) as depths:
                canvas.copy_picture(target, samples)
                self._depths.write(depths)
            commands = self._draw_layers(seen, target.size, self._depths if ground is None else ground)
            canvas.upload(self._packer.read(commands))
            linear = target.floating if self._color is None else self._color == "linear"
            canvas.blend(target, samples, linear, seen.upside_down, seen.cleared)
        if (error := GL.glGetError()) and not host_error:
            raise RuntimeError(f"OpenGL gave error {error:#x} while the overlay was drawn to {target}")
        self.bytes_moved = 4 * pixels * (ground is None) + self._packer.nbytes

    def close(self) -> None:
        """Remove the casters, and free what the overlay holds in the host's context, unless that has gone."""
        self._casters.clear()
        if self._canvas is not None and current_context():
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
