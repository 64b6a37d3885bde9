"""Panda3D's lenses, filters, shadow cameras and errors."""

import io
import sys

import numpy as np
import pytest
from direct.filter.FilterManager import FilterManager
from direct.showbase.ShowBase import ShowBase
from hardening.sweep import sweep
from helpers import difference
from hosts import stage
from hosts.panda3d_scene import soup_node
from panda3d import core

import fogbank as fb
from fogbank.hosts.panda3d import Overlay, default_axes, level_from

SIZE = (160, 100)
colors, to_host = stage.Director().colors, default_axes().to_host
core.load_prc_file_data("", "win-size {} {}\naudio-library-name null\ngl-check-errors 1".format(*SIZE))
core.load_prc_file_data("", "textures-power-2 none")
base = ShowBase()
base.disable_mouse()
base.set_background_color(*colors["sky"], 1)
world, _ = stage.built_in()
target, places = stage.set_up("smoke", world)
nodes = {name: soup_node(to_host(points), shown) for name, (points, shown) in stage.soups(colors).items()}
for name, node in nodes.items():
    node.reparent_to(base.render)
    node.set_pos(*to_host(places.get(name, (0, 0, 0))))
base.camLens.set_min_fov(stage.FOV)
base.camLens.set_near_far(stage.NEAR, stage.FAR)
base.camera.set_pos(*to_host(stage.EYE))
base.camera.look_at(*to_host(target))
overlay = Overlay(world, base, quality=stage.quality(), shadows=True)


def shown():
    for _ in range(2):
        base.taskMgr.step()
    pixels = np.frombuffer(base.win.get_screenshot().get_ram_image_as("RGB"), np.uint8)
    return pixels.reshape(*SIZE[::-1], 3)[::-1].copy()


def built_in(camera):
    return fb.Renderer(world, SIZE, stage.quality()).render(camera).image()


whole = shown()
assert difference(whole, built_in(stage.camera(target))).mean() < 1

base.win.set_inverted(True)
assert difference(shown()[::-1], whole).mean() < 0.5
base.win.set_inverted(False)

# A lens that is turned within its camera.
turn = base.camera.get_hpr()
base.camera.set_hpr(0, 0, 0)
base.camLens.set_view_hpr(turn)
assert difference(shown(), whole).mean() < 0.2
base.camLens.set_view_hpr(0, 0, 0)
base.camera.set_hpr(turn)

flat = core.OrthographicLens()
flat.set_film_size(16, 10)
flat.set_near_far(-20, 60)
base.camNode.set_lens(flat)
assert difference(shown(), built_in(fb.Camera.orthographic(stage.EYE, target, 10, near=-20, far=60))).mean() < 1
base.camNode.set_lens(base.camLens)

# Another camera draws the scene into a buffer with no colour, as a light's does, and the interface lies on top.
depths = core.FrameBufferProperties()
depths.set_depth_bits(24)
base.make_camera(base.win.make_texture_buffer("shadow", 64, 64, fbp=depths))
sign = base.render2d.attach_new_node(core.CardMaker("sign").generate())
sign.set_scale(0.2)
sign.set_color(1, 0, 1, 1)
assert shown()[45, 85].tolist() == [255, 0, 255]
sign.remove_node()

# A filter moves the scene into a buffer.
filters = FilterManager(base.win, base.cam)
filters.renderSceneInto(colortex=core.Texture()).set_color(1, 1, 1, 1)
assert difference(shown(), whole).mean() < 0.2

crate = base.render.attach_new_node("holder").attach_new_node(
    soup_node(stage.CUBE.reshape(-1, 3), np.ones((36, 3))).node()
)
caster = overlay.add_caster(crate)
for away, back in [(crate.parent.hide, crate.parent.show), (crate.parent.stash, crate.parent.unstash)]:
    for change, there in ((away, False), (back, True)):
        change()
        base.taskMgr.step()
        assert (caster in world) == there
crate.remove_node()
base.taskMgr.step()
assert caster not in world

sweep(overlay.add_caster, {"node": nodes["front"], "solid": True}, world.snapshot, lambda mesh: mesh.solid)
sweep(level_from, {"node": nodes["front"], "axes": default_axes()}, world.snapshot)
sweep(default_axes, {"metres": 2.0}, world.snapshot, lambda axes: axes.metres)
stage.sweep_settings(Overlay, fb.World(), base=base, camera=base.cam)

base.camera.set_shear(1, 0, 0)
sys.stderr = io.StringIO()  # Panda3D prints what it raises
with pytest.raises(ValueError, match="sheared"):
    base.taskMgr.step()
sys.stderr = sys.__stderr__
base.camera.set_shear(0, 0, 0)
overlay.close()
assert difference(shown(), whole).mean() > 3
