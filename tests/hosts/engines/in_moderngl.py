"""moderngl in a GLFW window. The context comes first, so fogbank's device starts while it is current."""

import glfw
import moderngl
from helpers import level
from hosts import stage
from hosts.moderngl_scene import Scene

from fogbank.hosts.opengl import Overlay
from fogbank.hosts.opengl.calls import GL

director, places = stage.Director(), {}
glfw.init()
for hint, value in (
    ("CONTEXT_VERSION_MAJOR", 3),
    ("CONTEXT_VERSION_MINOR", 3),
    ("OPENGL_PROFILE", glfw.OPENGL_CORE_PROFILE),
):
    glfw.window_hint(getattr(glfw, hint), value)
window = glfw.create_window(*stage.SIZE, "moderngl", None, None)
glfw.make_context_current(window)
glfw.set_char_callback(window, director.press)
scene = Scene(moderngl.create_context(), director.colors)

world = stage.make_world(level(stage.GROUND))
overlay = Overlay(world, quality=stage.quality(), shadows=True)
places |= stage.PLACES
stage.add_casters(overlay, places)
for target, moved in director.shots(world, glfw.wait_events):
    places |= moved
    view, projection = stage.view_matrix(target), stage.perspective()
    scene.draw(projection @ view, places)
    overlay.draw(view, projection)
    glfw.swap_buffers(window)
    assert scene.context.error == "GL_NO_ERROR"
assert not GL.glIsEnabled(GL.GL_DEBUG_OUTPUT)
overlay.close()
