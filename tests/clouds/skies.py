"""What the tests of clouds share."""

import numpy as np

import fogbank as fb

SIZE = (96, 96)
FRONT = fb.Camera((0, 0, 6), (0, 0, 0), fov=26)
STYLES = ("noise", "point", "direction", "shape")
ROD = fb.Capsule(0.15, 3).turned((70, 20, 0))


def flat_color(color, **settings):
    """A look that is one colour all over."""
    return fb.CloudLook(ramp=[color], rim=0, tint=0, **settings)


def ball(radius=1.0, position=(0, 0, 0), **settings):
    return fb.Cloud(fb.Sphere(radius), position, **{"noise_strength": 0} | settings)


def cover(world, camera=FRONT, size=SIZE, quality="high"):
    return 1 - fb.Renderer(world, size, quality).render(camera).transmittance()


def picture(world, camera=FRONT, size=SIZE, quality="high", **options):
    return fb.Renderer(world, size, quality).render(camera, **options).image().astype(int)


def fine_rays(camera, size, samples):
    steps = [(np.arange(side * samples) + 0.5) / samples for side in size]
    return camera.ray(np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2), size)
