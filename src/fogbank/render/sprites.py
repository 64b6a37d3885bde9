"""Pictures of single clouds, for 2D games."""

import numpy as np

from fogbank import checks
from fogbank.clouds.cloud import Cloud
from fogbank.clouds.rows import Stance
from fogbank.gpu import Bindings, Buffer, Commands, Texture
from fogbank.media.quality import Quality
from fogbank.render.renderer import Renderer
from fogbank.scene.camera import Camera
from fogbank.scene.lights import Sun
from fogbank.turns import takes_turns
from fogbank.world.world import World

_MARGIN = 2  # pixels
_ASTRAY = 256  # radii from the GPU's origin, past which 32 bits would begin to show
_REMEMBERED = 128  # clouds that keep their bricks, and roll on with the wind


@takes_turns
class CloudSprites:
    """Draws clouds alone, looking along -z. Its `world` gives the sun, the sky, the wind and the time."""

    def __init__(self, flat: bool = True) -> None:
        self.world = World()
        self.world.sun = Sun((0.7, -0.6, -0.35))
        self._renderer = Renderer(self.world, (1, 1), Quality(flat_clouds=flat, antialias=False))
        self._renderer.compiles_ahead = False
        self._sky = Texture("no surfaces", "r32uint", (1, 1), "read")
        self._pixels = Buffer("sprite")
        self._bindings = Bindings(words=self._pixels)
        self._recent: dict[Cloud, None] = {}  # the last drawn comes last

    def draw(self, cloud: Cloud, width: int = 256) -> np.ndarray:
        """(H, `width`, 4) uint8 sRGB with straight alpha. The height fits the whole cloud, however it is dissolved."""
        if not isinstance(cloud, Cloud):
            raise ValueError(f"cloud must be a Cloud, not {cloud!r:.60}")
        width = checks.whole_number("width", width, 8, 4096)
        stance = Stance.of(cloud)
        half = np.maximum(np.abs(stance.turn) @ stance.half * stance.radius * (1 + 0.1 * cloud.turbulence), 1e-4)
        margin = min(_MARGIN + cloud.look.outline, width / 4)
        pixel = 2 * half[0] / (width - 2 * margin)
        size = checks.picture_size((width, int(np.ceil(2 * half[1] / pixel + 2 * margin))))
        self._show(cloud)
        middle = self.world.cloud_position(cloud) + stance.offset
        if np.abs(middle - self.world.stage.origin).max() > _ASTRAY * stance.radius:
            self.world.stage.origin = middle
            self.world.wind = self.world.wind  # any assignment has the world prepared again
        depth = 2 * half[2] + stance.radius
        eye = middle - (0, 0, half[2])  # behind the cloud, so that none of it fades into the sky
        self._renderer.size = size
        self._sky.resize(size)
        camera = Camera.orthographic(eye, eye - (0, 0, 1), height=size[1] * pixel, near=-2 * depth, far=depth)
        frame = self._renderer.overlay_texture(camera, self._sky)
        self._pixels.reserve(4 * size[0] * size[1])
        commands = Commands()
        frame.run(commands, "render/sprites.wgsl", "main", self._bindings, size[0] * size[1])
        return commands.read(self._pixels, np.uint8, (size[1], size[0], 4))

    def _show(self, cloud: Cloud) -> None:
        if cloud not in self.world:
            self.world.add(cloud)
        self._recent.pop(cloud, None)
        if len(self._recent) == _REMEMBERED:
            del self._recent[oldest := next(iter(self._recent))]
            self.world.remove(oldest)
        self._renderer.hidden_clouds = [other for other in self.world.clouds.slots if other is not cloud]
        self._recent[cloud] = None
