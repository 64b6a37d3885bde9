"""What every 3D adapter does: from a host's matrices and depth to the two layers that it blends."""

from typing import Any

import numpy as np

from fogbank import checks
from fogbank.gpu import Bindings, Buffer, Commands, Record, Texture, kernel, struct
from fogbank.hosts.axes import Axes, checked_axes
from fogbank.hosts.casters import Casters
from fogbank.hosts.layers import Layers
from fogbank.hosts.view import HostView
from fogbank.render.renderer import Renderer
from fogbank.scene.camera import Camera
from fogbank.scene.lights import PointLight
from fogbank.scene.mesh import Mesh
from fogbank.turns import takes_turns
from fogbank.world.world import World

_DEPTH = "hosts/depth.wgsl"
# A buffer whose bottom row is first, a texture whose top row is, or the host's height of flat ground.
Depth = Buffer | Texture | float


@takes_turns
class BaseOverlay:
    """`exposure` and `shadows` can be assigned. Other names, such as `quality` and `team`, go to `renderer`."""

    def __init__(
        self, world: World, *, axes: Axes | None = None, exposure: float = 1.0, shadows: bool = False, **options: Any
    ) -> None:
        self._axes = checked_axes(axes) or Axes()
        self.exposure, self.shadows = exposure, shadows
        self.renderer = Renderer(world, **options)
        self.camera: Camera | None = None  # that of the last frame that had anything to draw
        self._casters = Casters(world, self.axes)
        self._seen: tuple[tuple[object, ...], HostView] | None = None
        self._depth = Texture("host depth", "r32uint", (1, 1), "write")
        self._job = Record("depth job", struct(_DEPTH, "DepthJob"))
        self._converting = Bindings(depth_job=self._job, new_depth=self._depth)
        self._layers = Layers()

    @property
    def axes(self) -> Axes:
        return self._axes

    @property
    def exposure(self) -> float:
        return self._exposure

    @exposure.setter
    def exposure(self, exposure: float) -> None:
        self._exposure = checks.number("exposure", exposure, 1e-6, 1e6)

    @property
    def shadows(self) -> bool:
        """Whether the sun's shadows of the level and the casters fall on the host's surfaces too."""
        return self._shadows

    @shadows.setter
    def shadows(self, shadows: bool) -> None:
        self._shadows = checks.flag("shadows", shadows)

    def remove_caster(self, mesh: Mesh) -> None:
        """Take what `add_caster` returned out of the world, and stop following its object."""
        if not isinstance(mesh, Mesh):
            raise ValueError(f"mesh must be one that add_caster returned, not {mesh!r:.60}")
        self._casters.remove(mesh)

    def _prepare(self) -> bool:
        """Move the casters. Returns whether there is anything to draw."""
        self._casters.update()
        world = self.renderer.world
        if world.haze or world.fog_of_war or (self.shadows and world.sun):
            return True
        return not all(isinstance(thing, Mesh | PointLight) for thing in world.things)

    def _view(self, view: np.ndarray, projection: np.ndarray, stored: tuple[float, float]) -> HostView:
        """A camera that stands still stays the same object, so that what is cached for it lasts."""
        key = (view.tobytes(), projection.tobytes(), stored, self.exposure)
        if self._seen is None or self._seen[0] != key:
            self._seen = key, HostView.of(view, projection, self.axes, stored, self.exposure)
        return self._seen[1]

    def _draw_layers(
        self, seen: HostView, size: tuple[int, int], depth: Depth, corner: tuple[int, int] = (0, 0)
    ) -> Commands:
        """Returns the commands that finish the layers, which are not yet submitted."""
        self.renderer.size, self.camera = size, seen.camera
        self._depth.resize(size)
        from_buffer, from_texture = isinstance(depth, Buffer), isinstance(depth, Texture)
        if isinstance(depth, Buffer | Texture):
            self._converting["host_depths" if from_buffer else "host_depth"] = depth
            turned = seen.upside_down != from_buffer
            self._job.set(fraction=seen.fraction, cleared=seen.cleared, last_row_first=turned, corner=corner)
        else:
            ground = depth * self.axes.world_from_host[1].sum()
            self.camera = seen.over(ground)
            start, rise = self.camera.ray_matrices(size)[..., 1]
            self._job.set(drop=np.array([0, 0, ground - self.camera.position[1]]) - start, rise=rise)
        source = {"FROM_BUFFER": from_buffer, "FROM_TEXTURE": from_texture}
        with Commands() as commands:
            program = kernel(_DEPTH, FROM_GROUND=not any(source.values()), **source)
            commands.run("host depth", program, self._converting, size)
        frame = self.renderer.overlay_texture(self.camera, self._depth)
        self._layers.draw(commands, frame, self.shadows, exact=self.renderer.governor.quality.downscale == 1)
        return commands
