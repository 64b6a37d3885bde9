"""A short game that uses most of the product."""

import numpy as np
from helpers import difference, ground, level, scatter, side_camera, wall

import fogbank as fb
from benchmarks.soak import COARSE

SIZE = (24, 16)
POINTS = scatter((-5, 0, -5), (5, 4, 5), 500)


class Battle:
    """Steps that between them make every kind of buffer and texture, or make it grow."""

    def __init__(self):
        self.world = world = fb.World(level(ground(), wall(3, (-1, 1), (0, 1))))
        self.renderer = fb.Renderer(world, SIZE, fb.Quality(history=0, shadow_size=256, bloom=0.1, **COARSE))
        world.fog_of_war = fog = fb.FogOfWar((16, 16), 2, (-16, -16))
        self.steps = [
            lambda: fog.set_walls([(3, -2, 3, 2)]),
            lambda: fog.set_tiles(np.eye(16, k=12)),
            lambda: world.add(fb.Smoke((0, 0.3, 0), volume=10, bloom=0)),
            lambda: world.density(POINTS[:1]),
            lambda: world.add(fb.Smoke((-3, 0.3, -3), volume=30, bloom=0)),
            lambda: world.add(fb.Mesh.box(position=(1, 0.5, 4), solid=True)),
            lambda: world.add(fb.Mesh.box(position=(-1, 0.5, 6), opacity=0.5)),
            lambda: world.add(fb.Volume(fb.Sphere(0.5), position=(2, 1, 6))),
            lambda: world.add(fb.SpotLight((0, 4, 6))),
            lambda: world.shoot((0, 1, 9), (0, 0, -1)),
            lambda: world.step(0.1),
            self.look,
        ]

    def look(self):
        self.world.fog_of_war.update([(0, 8)], 14)
        image = self.renderer.render(side_camera()).image()
        return image, self.world.density(POINTS), self.world.fog_of_war.visible()

    def play(self):
        """A step that fails is tried again, as a game might once it has freed some memory."""
        for step in self.steps:
            try:
                result = step()
            except fb.GpuError as error:
                assert "out of memory" in str(error)
                result = step()
        return result


def is_alike(found, expected):
    return all(difference(*pair).max() <= limit for *pair, limit in zip(found, expected, (2, 0.05, 0), strict=True))
