"""What each adapter costs on top of the effect. No window is opened: OpenGL hosts draw through EGL.

Each host runs in a process of its own, since pygfx must be imported before the device is opened.
"""

import argparse
import functools
import importlib
import subprocess
import sys
from pathlib import Path

import numpy as np
from scipy import ndimage

import fogbank as fb
from benchmarks import levels
from benchmarks.measure import milliseconds, picture_size, report
from fogbank.gpu import Buffer, Commands, gpu

FRAME = 1 / 60
NEAR, FAR = 0.1, 500.0


def _view(camera):
    turn = camera.axes() * [[1], [1], [-1]]
    return np.block([[turn, -turn @ np.c_[list(camera.position)]], [np.array([0, 0, 0, 1])]])


def _soup(world):
    return np.concatenate([part.vertices[part.triangles] for part in world.level.parts]).reshape(-1, 3).astype("f4")


@functools.cache
def _waiting():
    return Buffer("waiting")


def _wait():
    Commands().read(_waiting(), np.uint32, (1,))


# A host returns a function that draws and finishes one frame, and one that adds the adapter.


def _moderngl(world, size, samples=0):
    import moderngl

    from fogbank.hosts.opengl import Overlay

    context, overlays = moderngl.create_standalone_context(backend="egl"), []
    context.simple_framebuffer(size, samples=samples).use()
    context.enable(moderngl.DEPTH_TEST)
    program = context.program(
        "#version 330\nin vec3 p; out vec3 c; uniform mat4 m; void main() { c = p; gl_Position = m * vec4(p, 1); }",
        "#version 330\nin vec3 c; out vec4 color; void main() { color = vec4(0.4, 0.4 + 0.1 * c.y, 0.3, 1); }",
    )
    triangles = context.vertex_array(program, context.buffer(_soup(world)), "p")
    depth = [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)]
    projection = np.array([[3**0.5 * size[1] / size[0], 0, 0, 0], [0, 3**0.5, 0, 0], depth, [0, 0, -1, 0]])

    def draw(camera):
        context.clear(0.4, 0.6, 0.8, 1)
        program["m"] = (projection @ (view := _view(camera))).T.ravel()
        triangles.render()
        for overlay in overlays:
            overlay.draw(view, projection)
        context.finish()

    return draw, lambda: overlays.append(Overlay(world)) or overlays[0]


def _panda3d(world, size):
    from direct.showbase.ShowBase import ShowBase
    from panda3d import core

    from fogbank.hosts.opengl.calls import GL
    from fogbank.hosts.panda3d import Overlay, default_axes

    settings = "load-display p3headlessgl", "audio-library-name null", "win-size {} {}".format(*size), "sync-video 0"
    core.load_prc_file_data("", "\n".join(settings))
    base, to_host = ShowBase(windowType="offscreen"), default_axes().to_host
    data, triangles = core.GeomVertexData("", core.GeomVertexFormat.get_v3(), 2), core.GeomTriangles(2)
    data.modify_array(0).modify_handle().set_data(to_host(_soup(world)).astype("f4").tobytes())
    triangles.add_next_vertices(data.get_num_rows())
    (geom := core.Geom(data)).add_primitive(triangles)
    (node := core.GeomNode("level")).add_geom(geom)
    base.render.attach_new_node(node).set_two_sided(True)
    base.camLens.set_min_fov(60)
    base.camLens.set_near_far(NEAR, FAR)

    def draw(camera):
        base.camera.set_pos(*to_host(camera.position))
        base.camera.look_at(*to_host(camera.target))
        base.taskMgr.step()
        GL.glFinish()

    return draw, lambda: Overlay(world, base)


def _pygfx(world, size):
    import pygfx

    from fogbank.hosts.pygfx import Overlay

    target = pygfx.Texture(dim=2, size=(*size, 1), format="rgba8unorm")
    renderers, eye = [pygfx.WgpuRenderer(target, pixel_scale=1)], pygfx.PerspectiveCamera(60, depth_range=(NEAR, FAR))
    geometry = pygfx.Geometry(positions=(soup := _soup(world)), indices=np.arange(len(soup), dtype="i4").reshape(-1, 3))
    scene = pygfx.Scene().add(pygfx.Background.from_color("#69c"), pygfx.Mesh(geometry, pygfx.MeshBasicMaterial()))

    def draw(camera):
        eye.local.position = camera.position
        eye.look_at(camera.target)
        renderers[-1].render(scene, eye)
        _wait()

    return draw, lambda: renderers.append(Overlay(world, renderers[0])) or renderers[1]


def _scenes(world):
    """Yields each one's name, once the world holds it."""
    world.add(fb.Smoke((0, 0.3, 0), duration=1000))
    world.step(3)
    yield "one smoke"
    world.haze = fb.Haze(extinction=0.02)
    yield "and haze"
    world.fog_of_war = fb.FogOfWar((320, 320), 0.25, (-40, -40))
    world.fog_of_war.set_walls(world.level.slice(0.9))
    world.fog_of_war.update([(7, 0), (-7, 0), (0, 7), (0, -7)], radius=20)
    yield "and fog of war"


def _effect_times(overlay, play):
    """The renderer's call and the device's work for it, which any way of showing the effect has to pay."""
    effect, world, times = overlay.renderer.overlay_texture, overlay.renderer.world, []

    def wall(call):
        _wait()
        idle = milliseconds(_wait)
        return milliseconds(lambda: (call(), _wait())) - idle

    def prepare():
        with Commands() as commands:
            world.prepare(commands)

    def timed(*arguments):
        frames = []
        times[-1] += wall(lambda: frames.append(effect(*arguments)))
        return frames[0]

    overlay.renderer.overlay_texture = timed
    play(lambda: times.append(wall(prepare)))  # an adapter may make this part of the renderer's call early
    del overlay.renderer.overlay_texture
    return times


def _cost(host, target, frames):
    """Wall times of frames that each wait for the GPU, as a camera circles a smoke among walls."""
    world = fb.World(levels.ruins())
    draw, attach = host(world, picture_size())
    turns = np.arange(frames) * 2 * np.pi / 100
    cameras = [fb.Camera((7.6 * np.sin(turn), 1.7, 7.6 * np.cos(turn)), (0, 1.9, 0)) for turn in turns]

    def play(first=lambda: None):
        return [world.step(FRAME) or first() or milliseconds(functools.partial(draw, camera)) for camera in cameras]

    def warm(until=1000):
        while not gpu().software and (until := until - sum(play())) > 0:
            pass
        return play()

    alone, overlay = np.median(warm()), attach()
    report("the host alone", alone, note="{}x{}".format(*picture_size()))
    report("nothing to draw, on top of the host", np.median(play()) - alone)
    for name in _scenes(world):
        draw(cameras[0])  # this one compiles
        whole, effect = np.median(warm()), np.median(_effect_times(overlay, play))
        moved = f", {overlay.bytes_moved / 1e6:.1f} MB moved" if hasattr(overlay, "bytes_moved") else ""
        note = f"target {target} on a GPU; the effect {effect:.2f}, the frame {whole:.2f}{moved}"
        report(f"{name}, on top of the effect", whole - alone - effect, note=note)


def _pygame(frames):
    """All 500 units move and are updated in every frame, while the view scrolls. Target: 16.7 ms on 2 CPU cores."""
    import pygame

    from fogbank.hosts.pygame import Overlay

    rng = np.random.default_rng(0)
    solid = ndimage.gaussian_filter(rng.normal(size=(256, 256)), 4) > 0.05
    screen, sprite = pygame.Surface((1280, 720), 0, 32), pygame.Surface((12, 12), pygame.SRCALPHA)
    pygame.draw.circle(sprite, "red", (6, 6), 6)
    start, headings = rng.permutation(np.argwhere(~solid))[:500, ::-1] + 0.5, rng.uniform(0, 7, 500)
    for cell in (32, 16, 8, 5):
        fog = fb.FogOfWar((256, 256))
        fog.set_tiles(solid)
        overlay, span = Overlay(fog), np.array(screen.get_size()) / cell
        terrain = pygame.transform.scale_by(pygame.surfarray.make_surface(solid.T * 90).convert(screen), cell)

        def frame(index, fog=fog, overlay=overlay, span=span, terrain=terrain, cell=cell):
            places = start + 4 * np.column_stack([np.sin(headings + index / 60), np.cos(headings + index / 60)])
            corner = (256 - span) * (0.5 + 0.4 * np.sin(index / 50))
            fog.update(places, radius=12, team=np.arange(500) % 2)
            screen.blit(terrain, (-corner * cell).tolist())
            screen.fblits([(sprite, at) for at in ((places[fog.can_see(places)] - corner) * cell).tolist()])
            overlay.draw(screen, (*corner, *(corner + span)))
            screen.blit(overlay.minimap((160, 160)), (0, 560))

        times = [milliseconds(functools.partial(frame, index)) for index in range(-2, frames)][2:]
        note = f"target 16.7 on 2 cores; 99 in 100 under {np.quantile(times, 0.99):.1f}"
        report(f"a whole frame with its minimap, {cell} pixels to a cell", np.median(times), note=note)


_HOSTS = {  # the module that each needs, and how it is run
    "pygame": ("pygame", _pygame),
    "pygfx": ("pygfx", functools.partial(_cost, _pygfx, 1.5)),
    "opengl": ("moderngl", functools.partial(_cost, _moderngl, 4)),
    "opengl-multisampled": ("moderngl", functools.partial(_cost, functools.partial(_moderngl, samples=4), 4)),
    "panda3d": ("panda3d", functools.partial(_cost, _panda3d, 4)),
}


def _in_a_process(name, options):
    command = [sys.executable, "-m", "benchmarks.hosts", name, str(options.frames)]
    subprocess.run(command, cwd=Path(__file__).parents[1], check=True)


BENCHMARKS = {f"in-{name}": functools.partial(_in_a_process, name) for name in _HOSTS}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("host", choices=_HOSTS)
    parser.add_argument("frames", type=int, nargs="?", default=100)
    options = parser.parse_args()
    module, run = _HOSTS[options.host]
    importlib.import_module(module)
    run(options.frames)
