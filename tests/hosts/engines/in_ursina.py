"""Ursina is left-handed, with y up."""

import time

import ursina
from hosts import stage

from fogbank.hosts.panda3d import Overlay, default_axes, level_from

app = ursina.Ursina(size=stage.SIZE, position=(0, 0), development_mode=True, editor_ui_enabled=False)
director, to_host = stage.Director(), default_axes().to_host
ursina.Entity(input=lambda key: key == "n" and director.press())
ursina.window.color = ursina.Color(*director.colors["sky"], 1)
ursina.window.editor_ui.enabled = False
ursina.camera.clip_plane_near, ursina.camera.clip_plane_far = stage.NEAR, stage.FAR
entities = {
    name: ursina.Entity(
        model=ursina.Mesh(to_host(points).tolist(), colors=[ursina.Color(*it, 1) for it in shown]), double_sided=True
    )
    for name, (points, shown) in stage.soups(director.colors).items()
}

world = stage.make_world(level_from(entities["ground"]))
overlay = Overlay(world, app, quality=stage.quality(), shadows=True)
for name in stage.PLACES:
    overlay.add_caster(entities[name])
app.step()
app.win.set_active(False)
for target, places in director.shots(world, lambda: (app.step(), time.sleep(0.01))):
    for name, place in places.items():
        entities[name].position = ursina.Vec3(*to_host(place))
    ursina.camera.lens.set_min_fov(stage.FOV)
    ursina.camera.position = ursina.Vec3(*to_host(stage.EYE))
    ursina.camera.lookAt(*to_host(target))
    app.win.set_active(True)
    app.step()
    app.graphicsEngine.flip_frame()
    app.win.set_active(False)
