"""pygfx with no window. fogbank opens the device, and pygfx joins it."""

import numpy as np
import pygfx
import pytest
from hardening.sweep import sweep
from helpers import difference
from hosts import stage
from hosts.pygfx_scene import make_scene
from rendercanvas.offscreen import RenderCanvas

import fogbank as fb
from fogbank.hosts.pygfx import Overlay, level_from

SIZE = (160, 100)
world, _ = stage.built_in()
scene, meshes = make_scene(stage.Director().colors)
target, places = stage.set_up("smoke", world)
for name, place in places.items():
    meshes[name].local.position = place
canvas = RenderCanvas(size=SIZE)
renderer = pygfx.WgpuRenderer(canvas, pixel_scale=1, ppaa="none")
overlay = Overlay(world, renderer, quality=stage.quality(), shadows=True)
camera = pygfx.PerspectiveCamera(stage.FOV, depth_range=(stage.NEAR, stage.FAR))
flat = pygfx.OrthographicCamera(16, 10, depth_range=(-20, 60))
for each in (camera, flat):
    each.local.position = stage.EYE
    each.look_at(target)


def shown(*calls):
    canvas.request_draw(lambda: [call() for call in calls])
    return np.array(canvas.draw())[..., :3]


def built_in(camera):
    return fb.Renderer(world, SIZE, stage.quality()).render(camera).image()


whole = shown(lambda: overlay.render(scene, camera))
assert difference(whole, built_in(stage.camera(target))).mean() < 1
wanted = built_in(fb.Camera.orthographic(stage.EYE, target, 10, near=-20, far=60))
assert difference(shown(lambda: overlay.render(scene, flat)), wanted).mean() < 1

# What is rendered afterwards lies over the smoke.
sign = pygfx.Mesh(pygfx.plane_geometry(0.2, 0.2), pygfx.MeshBasicMaterial(color="#f0f", depth_test=False))
signed = shown(lambda: overlay.render(scene, camera, flush=False), lambda: renderer.render(sign, pygfx.NDCCamera()))
assert signed[50, 80].tolist() == [255, 0, 255]
assert np.array_equal(signed[:40], whole[:40])

# Smoke shows in an empty scene, and nothing of the last frame does.
empty = [shown(lambda: overlay.render(pygfx.Scene(), camera)) for _ in range(2)]
assert np.array_equal(*empty)
assert empty[0][50, 80].min() > 60
assert empty[0][-1, 0].max() == 0

# A viewport, in a canvas that has grown.
canvas.set_logical_size(200, 130)
split = shown(lambda: overlay.render(scene, camera, rect=(30, 10, *SIZE)))
assert difference(split[10:110, 30:190], whole).mean() < 0.2
assert not split[:10].any()

# pygfx's own defaults, which supersample.
canvas.set_logical_size(*SIZE)
renderer.pixel_scale, renderer.ppaa = None, "ddaa"
assert difference(shown(lambda: overlay.render(scene, camera)), whole).mean() < 2

group = pygfx.Group().add(crate := pygfx.InstancedMesh(pygfx.box_geometry(), pygfx.MeshBasicMaterial(), 2))
group.add(pygfx.Mesh(pygfx.box_geometry(50, 50, 50), pygfx.MeshBasicMaterial(), visible=False))
crate.set_matrix_at(1, np.array([[1, 0, 0, 3], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]))
group.local.y, group.local.scale = 5, 2
assert np.allclose(level_from(group).bounds, [(-1, 4, -1), (7, 6, 1)])
caster = overlay.add_caster(crate)
for group.visible in (False, True):
    shown(lambda: overlay.render(scene, camera))
    assert (caster in world) == group.visible
assert (caster.position, caster.scale) == ((0, 5, 0), (2, 2, 2))

with pytest.raises(ValueError, match="at least one triangle"):
    level_from(pygfx.Group())
drawing = {"scene": scene, "camera": camera, "rect": [0, 0, 16, 10], "clear": True, "flush": False}
sweep(overlay.render, drawing, world.snapshot, lambda _: overlay.renderer.size)
sweep(overlay.add_caster, {"node": crate, "solid": True}, world.snapshot, lambda mesh: mesh.solid)
sweep(level_from, {"node": group, "axes": overlay.axes}, world.snapshot)
stage.sweep_settings(Overlay, world, renderer=renderer)
