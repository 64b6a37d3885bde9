"""A flying game in pygfx: sweep the storm clouds off the islands by flying through them.

WASD or the arrows steer and climb, and the space bar speeds up.
"""

import time

import numpy as np
import pygfx
from rendercanvas.auto import RenderCanvas, loop
from scipy import ndimage
from scipy.spatial.transform import Rotation

import fogbank as fb
from fogbank.hosts.pygfx import Overlay, level_from

SUN, STORMS, REACH = np.array([0.55, -0.7, -0.25]), 8, 260  # the way light travels; clouds; metres from the middle
rng = np.random.default_rng(3)


def solid(geometry, color, position=(0, 0, 0), **options):
    mesh = pygfx.Mesh(geometry, pygfx.MeshPhongMaterial(color=color, specular="black", flat_shading=True, **options))
    mesh.local.position = position
    return mesh


def make_islands(side=72):
    x, z = np.meshgrid(*[np.linspace(-1.4 * REACH, 1.4 * REACH, side)] * 2)
    y = 150 * ndimage.gaussian_filter(rng.normal(size=x.shape), 2.2) + rng.normal(0, 0.7, x.shape)
    y = np.maximum(y - 3 - 40 * (np.hypot(x, z) / (1.4 * REACH)) ** 6, -0.5).clip(max=40)
    index = np.arange(x.size, dtype="i4").reshape(x.shape)
    faces = np.dstack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]])[..., [0, 1, 2, 0, 2, 3]]
    faces = (faces := faces.reshape(-1, 3))[y.ravel()[faces].max(axis=1) > -0.5]
    bands = np.array([pygfx.Color(it).to_physical() for it in ("#f0dca0", "#7cc05a", "#4f9c50", "#a09a8c")], "f4")
    colors = bands[np.digitize(y.ravel()[faces].mean(axis=1), (1.5, 10, 24))]
    geometry = pygfx.Geometry(positions=np.dstack([x, y, z]).reshape(-1, 3).astype("f4"), indices=faces, colors=colors)
    sea = solid(pygfx.box_geometry(6000, 1, 6000), "#3a9cd0", (0, -0.5, 0))
    return pygfx.Group().add(solid(geometry, "white", color_mode="face"), sea)


def make_plane():
    parts = [((0.9, 0.9, 4.2), (0, 0, 0.4), "#e8402c"), ((2.4, 0.1, 0.8), (0, 0.2, 2.3), "#ffd84a")]
    parts += [((6.4, 0.12, 1.2), (0, y, -0.5), "#ffd84a") for y in (-0.35, 1.0)]
    parts += [((0.1, 1.35, 0.3), (x, 0.32, -0.5), "#50382c") for x in (-2.4, -0.5, 0.5, 2.4)]
    parts += [((0.12, 1.1, 0.8), (0, 0.8, 2.3), "#e8402c"), ((0.45, 0.45, 0.45), (0, 0.62, 0.6), "#50382c")]
    return pygfx.Group().add(*(solid(pygfx.box_geometry(*size), color, place) for size, place, color in parts))


canvas = RenderCanvas(size=(960, 540), title="Cloud sweeper", update_mode="continuous", max_fps=60)
renderer, camera = pygfx.WgpuRenderer(canvas, pixel_scale=1), pygfx.PerspectiveCamera(55, depth_range=(0.5, 5000))
islands, plane, sun = make_islands(), make_plane(), pygfx.DirectionalLight("#fff2d8", 2.4)
sun.local.position = -SUN
sky = pygfx.Background.from_color("#e6f2f8", "#4c98e8")
scene = pygfx.Scene().add(sky, islands, plane, sun, pygfx.AmbientLight("#c0d4ff", 1.3))
label = pygfx.Text(text="", font_size=18, screen_space=True, anchor="bottom-left", material=pygfx.TextMaterial(aa=True))
label.material.outline_thickness, label.local.position = 0.2, (14, 12, 0)
hud = pygfx.Scene().add(label)

world = fb.World(level_from(islands))
world.sun, world.wind = fb.Sun(SUN, "#fff2d8", shadow_distance=150, cascades=2), (1.5, 0, 0)
world.add(fb.Skyful(26, position=(0, 110, 0), width=2600, size=170, variety=4, seed=2))
overlay = Overlay(world, renderer, quality=fb.Quality("auto", sky_occlusion=False, bounce=False), shadows=True)
overlay.add_caster(plane)

gloom = fb.CloudLook("round", ramp=["#2c2c4c", "#565a84", "#9098c0"])
place, heading, bank, held, storms, struck = np.array([0.0, 46, REACH]), 0.0, 0.0, set(), [], []


def say(news):
    print(news, flush=True)
    label.set_text(news)


def gather_storms():
    """The first lies straight ahead."""
    for index in range(STORMS):
        at = (0, 46, REACH - 70) if index == 0 else rng.uniform((-170, 44, -170), (170, 70, 170))
        settings = {"scale": 13, "drift": 0, "look": gloom, "dissolve_style": "point", "seed": index}
        storms.append(world.add(fb.Cloud(fb.Puff(index % 3), position=at, **settings)))


def pressed(*keys):
    return bool(held & set(keys))


def fly(dt):
    global heading, bank
    turn = pressed("a", "ArrowLeft") - pressed("d", "ArrowRight")
    climb = pressed("w", "ArrowUp") - pressed("s", "ArrowDown")
    bank += (1 if np.hypot(*place[::2]) > 1.2 * REACH and not turn else turn) * 4 * dt - bank * 4 * dt
    heading += 1.1 * bank * dt
    ahead = np.array([-np.sin(heading), 0, -np.cos(heading)])
    place[:] += (ahead + np.array([0, 0.6 * climb, 0])) * (44 if pressed(" ") else 22) * dt
    ground = 200 - world.raycast([(place[0], 200, place[2])], [(0, -1, 0)])[0]
    place[1] = np.clip(place[1], ground + 3, 100)
    plane.local.position = place
    plane.local.rotation = Rotation.from_euler("YXZ", (heading, 0.3 * climb, 0.7 * bank)).as_quat()
    camera.local.position = place - 17 * ahead + (0, 6, 0)
    camera.look_at(place + 14 * ahead)


def sweep(dt):
    for cloud in storms:
        if np.linalg.norm(place - cloud.position) < 17:
            storms.remove(cloud)
            struck.append(cloud)
            say(f"Swept! {len(storms)} storms to go" if storms else f"Clear skies after {world.time:.0f} seconds")
    for cloud in struck:
        cloud.dissolve = min(cloud.dissolve + dt / 1.6, 1)
        if cloud.dissolve == 1:
            struck.remove(cloud)
            world.remove(cloud)
    if not (storms or struck):
        gather_storms()


@canvas.add_event_handler("key_down", "key_up")
def on_key(event):
    (held.add if event["event_type"] == "key_down" else held.discard)(event["key"])
    if event["key"] == "Escape":
        canvas.close()


def draw():
    global last
    dt, last = min(time.perf_counter() - last, 0.2), time.perf_counter()
    world.step(dt)
    fly(dt)
    sweep(dt)
    overlay.render(scene, camera, flush=False)
    renderer.clear(depth=True)
    renderer.render(hud, pygfx.ScreenCoordsCamera())


last = time.perf_counter()
say("Fly through the dark clouds. WASD steers, and space speeds up")
canvas.request_draw(draw)
loop.run()
