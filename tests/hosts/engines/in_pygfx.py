"""pygfx opens the device, and fogbank joins it."""

import time

import pygfx
from hosts import stage
from hosts.pygfx_scene import make_scene
from rendercanvas.glfw import RenderCanvas

from fogbank.hosts.pygfx import Overlay, level_from

director = stage.Director()
canvas = RenderCanvas(size=stage.SIZE, update_mode="manual")
canvas.add_event_handler(director.press, "key_down")
renderer = pygfx.WgpuRenderer(canvas, pixel_scale=1, ppaa="none")
scene, meshes = make_scene(director.colors)
camera = pygfx.PerspectiveCamera(stage.FOV, depth_range=(stage.NEAR, stage.FAR))

world = stage.make_world(level_from(meshes["ground"]))
overlay = Overlay(world, renderer, quality=stage.quality(), shadows=True)
canvas.request_draw(lambda: overlay.render(scene, camera))
for name in stage.PLACES:
    overlay.add_caster(meshes[name])
for target, places in director.shots(world, lambda: (canvas._process_events(), time.sleep(0.01))):
    for name, place in places.items():
        meshes[name].local.position = place
    camera.local.position = stage.EYE
    camera.look_at(target)
    canvas.force_draw()
