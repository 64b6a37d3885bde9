import time

import pyglet
from helpers import level
from hosts import stage
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram
from pyglet.math import Mat4, Vec3

from fogbank.hosts.opengl import Overlay

director, places = stage.Director(), dict(stage.PLACES)
window = pyglet.window.Window(*stage.SIZE)
window.on_key_press = director.press
program = ShaderProgram(Shader(stage.VERTEX_SHADER, "vertex"), Shader(stage.FRAGMENT_SHADER, "fragment"))
lists = {
    name: program.vertex_list(len(points), gl.GL_TRIANGLES, position=("f", points.ravel()), color=("f", shown.ravel()))
    for name, (points, shown) in stage.soups(director.colors).items()
}
gl.glEnable(gl.GL_DEPTH_TEST)
gl.glClearColor(*director.colors["sky"], 1)

world = stage.make_world(level(stage.GROUND))
overlay = Overlay(world, quality=stage.quality(), shadows=True)
stage.add_casters(overlay, places)
for target, moved in director.shots(world, lambda: (window.dispatch_events(), time.sleep(0.01))):
    places |= moved
    window.view = Mat4.look_at(Vec3(*stage.EYE), Vec3(*target), Vec3(0, 1, 0))
    window.projection = Mat4.perspective_projection(window.aspect_ratio, stage.NEAR, stage.FAR, stage.FOV)
    window.clear()
    program.use()
    program["clip_from_world"] = window.projection @ window.view
    for name, vertices in lists.items():
        program["place"] = places.get(name, (0, 0, 0))
        vertices.draw(gl.GL_TRIANGLES)
    overlay.draw(window.view, window.projection)
    window.flip()
