"""Every feature in one frame, which is when shaders come nearest to WebGPU's limits."""

import numpy as np
from helpers import difference, ground, level, pixel_at, smoky_world, uniform_volume, wall

import fogbank as fb


def test_all_features_draw_together():
    world = fb.World(level(ground(), wall(9, y=(0, 3))))
    world.sun = fb.Sun(shadow_filter="msm")
    world.haze = fb.Haze(0.005, noise=0.5, shaft_curve=(1, 0.5))
    world.add(fb.Smoke((-4, 0.3, 0), volume=30, color=(0.8, 0.05, 0.05)))
    world.add(fb.Smoke((4, 0.3, 0), volume=30, color=(0.05, 0.8, 0.05), noise_scale=0.8))
    world.add(uniform_volume(9, (-1, 0, -1), (1, 2, 1), albedo=(0.05, 0.05, 0.8)))
    world.add(fb.Mesh.box((14, 3, 0.1), position=(0, 1.5, 6), color=1, opacity=0.1))
    world.add(fb.SpotLight((0, 6, 5), (0, -1, -1), shadow_filter="pcss"))
    world.add(fb.PointLight((0, 4, 4)))
    world.add(fb.Cloud(fb.Puff(), (0, 5, 2), octaves=3, dissolve=0.2, dissolve_style="shape", dissolve_shape=fb.Box()))
    world.fog_of_war = fb.FogOfWar((64, 64), origin=(-32, -32))
    world.fog_of_war.reveal()
    world.step(3)
    camera = fb.Camera((0, 2, 12), (0, 1, 0))
    frame = fb.Renderer(world, (96, 54)).render(camera)
    light = frame.linear()
    assert np.isfinite(light).all()
    assert [pixel_at(light, camera, (x, 1, 0)).argmax() for x in (-4, 4, 0)] == [0, 1, 2]
    assert frame.transmittance()[5:15, 40:56].min() == 0  # the cloud
    assert world.transmittance([(0.6, 5, 9)], [(0.6, 5, -9)]) < 0.01
    assert frame.shade().min() < 0.9


def test_the_last_clouds_shadow_goes_with_it_where_there_is_smoke():
    world, camera = smoky_world(), fb.Camera((0, 14, 14), (0, 0, 0))
    world.sun = fb.Sun((0, -1, 0))
    renderer = fb.Renderer(world, (80, 60))
    before = renderer.render(camera).image()
    cloud = world.add(fb.Cloud(fb.Sphere(8), position=(0, 40, 0)))
    assert difference(renderer.render(camera).image(), before).max() > 20
    world.remove(cloud)
    assert difference(renderer.render(camera).image(), before).max() <= 1
