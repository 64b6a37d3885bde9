"""Arcade's default window, which is multisampled."""

import time

import arcade
import numpy as np
from arcade.gl import BufferDescription
from helpers import level
from hosts import stage
from pyglet.math import Mat4, Vec3

from fogbank.hosts.opengl import Overlay

director, places = stage.Director(), dict(stage.PLACES)
window = arcade.Window(*stage.SIZE)
window.on_key_press = director.press
program = window.ctx.program(vertex_shader=stage.VERTEX_SHADER, fragment_shader=stage.FRAGMENT_SHADER)
geometries = {
    name: window.ctx.geometry(
        [BufferDescription(window.ctx.buffer(data=np.hstack(soup).tobytes()), "3f 3f", ["position", "color"])]
    )
    for name, soup in stage.soups(director.colors).items()
}
window.ctx.enable(window.ctx.DEPTH_TEST)
assert window.config.samples > 1

world = stage.make_world(level(stage.GROUND))
overlay = Overlay(world, quality=stage.quality(), shadows=True)
stage.add_casters(overlay, places)
for target, moved in director.shots(world, lambda: (window.dispatch_events(), time.sleep(0.01))):
    places |= moved
    window.clear(color_normalized=(*director.colors["sky"], 1))
    window.view = Mat4.look_at(Vec3(*stage.EYE), Vec3(*target), Vec3(0, 1, 0))
    window.projection = Mat4.perspective_projection(window.aspect_ratio, stage.NEAR, stage.FAR, stage.FOV)
    program["clip_from_world"] = window.projection @ window.view
    for name, geometry in geometries.items():
        program["place"] = places.get(name, (0, 0, 0))
        geometry.render(program)
    overlay.draw(window.view, window.projection)
    window.flip()
