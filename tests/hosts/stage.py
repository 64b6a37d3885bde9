"""One scene that every host draws: a box in front of smoke, one inside it and one behind it, on open ground.

A host draws each face in the flat colour that fogbank's own renderer gives it in full sun, so with the adapter's
shadows the two pictures should be the same.
"""

import sys

import numpy as np
from hardening.sweep import sweep
from helpers import box, ground, indexed

import fogbank as fb
from fogbank.hosts import Axes

SIZE = (320, 200)
SKY = (0.12, 0.17, 0.28)
FOV, NEAR, FAR = 50.0, 0.2, 200.0
EYE = np.array([1.0, 3.0, 12.0])
GROUND = ground(half=30)
CUBE = box((-0.6, 0, -0.6), (0.6, 2.2, 0.6))
PLACES = {"front": (-1.5, 0, 6.5), "inside": (1.3, 0, 1.9), "behind": (-1, 0, -6)}
COLORS = {"front": (0.7, 0.1, 0.1), "inside": (0.05, 0.6, 0.1), "behind": (0.1, 0.1, 0.8)}
SHOTS = ("bare", "smoke", "turned", "fogged")


def make_world(level):
    world = fb.World(level)
    world.sky, world.sun = SKY, fb.Sun((0.7, -0.7, 0.3), intensity=2.5)
    return world


def quality():
    plain = {"antialias": False, "bloom": 0, "ambient_occlusion": False, "sky_occlusion": False, "bounce": False}
    return fb.Quality(history=0, shadow_size=1024, **plain)


def set_up(shot, world):
    """Change the world for the next shot. Returns the point that the camera looks at, and where the boxes stand."""
    if shot == "smoke":
        world.add(fb.Smoke((0, 0.3, 0), density=1.0))
        world.step(4)
    if shot == "fogged":  # and all else at once
        world.add(fb.Cloud(fb.Sphere(1.2), position=(-4, 4.5, 1)))
        world.haze = fb.Haze(extinction=0.01)
        world.fog_of_war = fb.FogOfWar((64, 64), 0.5, (-16, -16), unknown_color=(0.02, 0.01, 0.05))
        world.fog_of_war.update([(6, 0)], radius=6)
        world.fog_of_war.update([(0, 7)], radius=6)
    if shot == "turned":
        return np.array([3.5, 0.5, 0]), PLACES | {"front": (4, 0, 5)}
    return np.array([0, 1.5, 0]), PLACES


def camera(target):
    return fb.Camera(EYE, target, FOV, near=NEAR, far=FAR)


def built_in():
    """A world that fogbank draws all of, and its boxes."""
    world = make_world(fb.Level(*indexed(GROUND)))
    return world, {it: world.add(fb.Mesh(*indexed(CUBE), color=COLORS[it], position=PLACES[it])) for it in PLACES}


def measure_colors():
    """sRGB from 0 to 1 for the sky, and for each corner of the ground and of each box."""
    world, _ = built_in()
    world.sun.shadows = False
    renderer = fb.Renderer(world, (1, 1), quality())

    def looking_at(point, normal):
        return renderer.render(fb.Camera(point + 0.01 * normal, point, near=0.001)).image()[0, 0] / 255

    colors = {"sky": looking_at(EYE, -EYE), "ground": np.tile(looking_at(np.zeros(3), np.array([0, 1, 0])), (6, 1))}
    for name, place in PLACES.items():
        centres = CUBE.reshape(6, 6, 3).mean(axis=1)
        colors[name] = np.repeat([looking_at(it + place, it - centres.mean(axis=0)) for it in centres], 6, axis=0)
    return colors


def view_matrix(target, eye=EYE):
    turn = fb.Camera(eye, target).axes() * [[1], [1], [-1]]
    return np.block([[turn, -turn @ eye[:, None]], [np.array([0, 0, 0, 1])]])


def perspective(size=SIZE):
    tall = 1 / np.tan(np.radians(FOV) / 2)
    depth = [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)]
    return np.array([[tall * size[1] / size[0], 0, 0, 0], [0, tall, 0, 0], depth, [0, 0, -1, 0]])


VERTEX_SHADER = """#version 330
in vec3 position; in vec3 color; out vec3 shown;
uniform mat4 clip_from_world; uniform vec3 place;
void main() { shown = color; gl_Position = clip_from_world * vec4(position + place, 1); }
"""
FRAGMENT_SHADER = """#version 330
in vec3 shown; out vec4 color;
void main() { color = vec4(shown, 1); }
"""


def soups(colors):
    """Positions and colours by name, as float32."""
    shapes = {"ground": GROUND} | dict.fromkeys(PLACES, CUBE)
    return {name: (soup.reshape(-1, 3).astype("f4"), colors[name].astype("f4")) for name, soup in shapes.items()}


def add_casters(overlay, places):
    """For the OpenGL adapter. The boxes follow `places`."""
    for name in PLACES:
        overlay.add_caster(*indexed(CUBE), lambda name=name: np.block([[np.eye(4, 3), np.c_[[*places[name], 1]]]]))


def sweep_settings(make, world, **own):
    """Of any 3D adapter, which `make` makes, and which takes these arguments of its `own` too."""

    def settings(overlay):
        found = overlay.exposure, overlay.shadows, overlay.renderer.team, overlay.renderer.whole_smoke
        getattr(overlay, "close", tuple)()
        return found

    def assigned(**given):
        for name, value in given.items():
            setattr(overlay, name, value)
        return overlay.exposure, overlay.shadows

    assignable = {"exposure": 2.0, "shadows": True}
    shared = {"world": world, "axes": Axes(), "quality": "low", "team": 1, "whole_smoke": True, **assignable}
    sweep(make, shared | own, world.snapshot, settings)
    overlay = make(world=world, **own)
    sweep(assigned, assignable, lambda: None, lambda it: it)
    settings(overlay)


class Director:
    """In a host's process. Each press of a key asks for the next shot, which the host draws exactly once."""

    def __init__(self):
        self.colors = dict(np.load(sys.argv[1]))
        self.presses = 0

    def press(self, *_, **__):
        self.presses += 1

    def shots(self, world, poll):
        print("ready", flush=True)
        for index, shot in enumerate(SHOTS):
            while self.presses <= index:
                poll()
            yield set_up(shot, world)
            print(shot, flush=True)
        while self.presses == len(SHOTS):
            poll()
