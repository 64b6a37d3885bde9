"""A plume of steam from a shape, with no level. Writes steam_vent.png."""

from PIL import Image

import fogbank as fb

world = fb.World()
world.sun = fb.Sun(direction=(0.9, -0.3, -0.15), color=(1, 0.78, 0.55), intensity=6)
world.sky = fb.Sky(zenith=(0.03, 0.12, 0.4), horizon=(0.45, 0.45, 0.55))
for size, y in (((0.6, 3, 0.6), -1.5), ((0.76, 0.14, 0.76), -0.15)):
    world.add(fb.Mesh.box(size, position=(0, y, 0), rotation=(0, 35, 0), color="#8c5040"))

plume = fb.Sphere(0.22)
for radius, x, y in ((0.3, 0.15, 0.55), (0.48, 0.6, 1.15), (0.7, 1.5, 1.7), (0.95, 2.8, 2.1)):
    plume = plume.blend(fb.Sphere(radius).at((x, y, 0)), 0.4)
billows = {"noise_scale": 0.55, "noise_strength": 0.4, "octaves": 3, "softness": 0.2}
world.add(fb.Volume(plume, extinction=10, albedo=0.98, flow=(0.8, 0.8, 0), **billows))

frame = fb.Renderer(world, size=(960, 540)).render(fb.Camera((0.4, -1, 6), (1.6, 1.15, 0), fov=37))
Image.fromarray(frame.image()).save("steam_vent.png")
