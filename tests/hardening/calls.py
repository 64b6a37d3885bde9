"""Every public call that takes arguments, with good values for them all. Each number is exact in any type."""

from types import SimpleNamespace

import numpy as np
from helpers import ground, indexed, level, side_camera, wall
from PIL import Image
from pygame import Surface

import fogbank as fb
from fogbank import bake, hosts
from fogbank.formats.maps.reader import read_map
from fogbank.formats.models import read_model
from fogbank.formats.movies import write_movie
from fogbank.hosts import pygame

SIZE = (8, 6)
POINTS, ENDS = [[0, 1, 1], [1, 1, 0]], [[9, 1, 1], [1, 1, 9]]
FLAT, FLAT_ENDS = [[2, 2], [5, 3]], [[7, 2], [1, 1]]
CELLS = (np.arange(48).reshape(6, 8) % 7 == 0).astype(int).tolist()
SEGMENTS, POLYGON = [[4, 0, 4, 3], [1, 5, 3, 5]], [[0, 0], [4, 0], [0, 4]]
VERTICES, TRIANGLES = (it.astype(int).tolist() for it in indexed(ground()))
VIEW = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, -5], [0, 0, 0, 1]]
PROJECTION = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -1], [0, 0, -1, 0]]
_SIDE = {"team": 1, "layer": 1}
_PICTURE = {"size": SIZE, "view": [0, 0, 8, 6], "rotation": 30.0, **_SIDE}
_MAP = {"cell": 1.0, "origin": [0, 0]}

CALLS = {
    "World": {"level": None, "seed": 3},
    "world.step": {"dt": 1.0},
    "world.shoot": {"origin": [0, 1, 9], "direction": [0, 0, -1], "radius": 1.0},
    "world.explode": {"position": [0, 1, 0], "radius": 2.0},
    "world.density": {"points": POINTS},
    "world.transmittance": {"starts": POINTS, "ends": ENDS},
    "world.visibility": {"starts": POINTS, "ends": ENDS},
    "world.raycast": {"origins": POINTS, "directions": ENDS},
    "world.add": {"thing": fb.Mesh.box()},
    "world.remove": {"thing": fb.Mesh.box()},
    "world.cloud_position": {"cloud": lambda stage: next(it for it in stage.world.things if isinstance(it, fb.Cloud))},
    "world.restore": {"data": lambda stage: stage.start},
    "Renderer": {"world": lambda stage: stage.world, "size": SIZE, "quality": "low", "team": 1, "whole_smoke": True},
    "renderer.render": {"camera": side_camera(), "debug": None},
    "renderer.overlay": {"camera": side_camera(), "depth": np.full(SIZE[::-1], 20).tolist(), "debug": None},
    "Camera.orthographic": {"position": [0, 1, 9], "target": [0, 1, 0], "height": 4.0},
    "Camera.from_matrices": {"view": VIEW, "projection": PROJECTION, "clip_depth": "0..1"},
    "camera.ray": {"pixels": FLAT, "size": SIZE},
    "camera.project": {"points": POINTS, "size": SIZE},
    "Level": {"vertices": VERTICES, "triangles": TRIANGLES},
    "Level.load": {"path": lambda stage: stage.folder / "floor.obj"},
    "Level.from_tiles": {"solid": CELLS, **_MAP, "height": 3.0, "ceiling": True},
    "Level.from_walls": {"segments": SEGMENTS, "height": 3.0, "ceiling": True, "margin": 2.0},
    "level.slice": {"height": 1.0},
    "Mesh": {"vertices": VERTICES, "triangles": TRIANGLES},
    "Mesh.box": {"size": [1, 2, 3]},
    "Mesh.capsule": {"radius": 1.0, "height": 3.0},
    "Mesh.load": {"path": lambda stage: stage.folder / "floor.obj"},
    "PointLight.flash": {"position": [0, 1, 0]},
    "Sky.uniform": {"radiance": [1, 1, 2]},
    "shape.at": {"position": [0, 1, 0]},
    "shape.turned": {"rotation": [0, 90, 0]},
    "shape.scaled": {"scale": 2.0},
    **{f"shape.{name}": {"other": fb.Box(), "smoothing": 1.0} for name in ("blend", "intersect", "subtract")},
    "Volume.load": {
        "path": lambda stage: stage.folder / "slices.png",
        "slices": [2, 1],
        "bounds": [[0, 0, 0], [1, 1, 1]],
    },
    "sprites.draw": {"cloud": fb.Cloud(fb.Sphere()), "width": 16},
    "veil.surface": {"size": SIZE, "view": [0, 0, 8, 6], "rotation": 30.0, "time": 1.0},
    "veil.minimap": {"size": SIZE},
    "veil.draw": {"target": Surface(SIZE), "view": [0, 0, 8, 6], "rotation": 30.0, "time": 1.0},
    "pygame.Overlay": {"fog": lambda stage: stage.fog, **_SIDE},
    "quality.fog_size": {"size": SIZE},
    "hosts.Axes": {"order": "x z -y", "metres": 2.0},
    **{f"axes.{name}": {"points": POINTS} for name in ("to_world", "to_host")},
    "read_map": {"path": lambda stage: stage.folder / "slices.png", "kind": "mask", "invert": True, "layers": None},
    "read_model": {"path": lambda stage: stage.folder / "floor.obj"},
    "write_movie": {"path": lambda stage: stage.folder / "a.gif", "frames": np.ones((1, 2, 2, 3), "u1"), "fps": 2.0},
    "Scene.load": {"path": lambda stage: stage.folder / "floor.obj"},
    "Scene.parse": {"text": "version = 1", "folder": lambda stage: stage.folder, "level": None},
    "scene.seek": {"time": 1.0},
    "FogOfWar": {"size": SIZE, **_MAP, "teams": 2, "layers": 2},
    "FogOfWar.from_map": {
        "path": lambda stage: stage.folder / "room.map",
        "cell": 2.0,
        "subdivisions": 2,
        "height_scale": 1.0,
    },
    "FogOfWar.from_bytes": {"data": lambda stage: stage.fog.to_bytes()},
    "FogOfWar.load": {"path": lambda stage: stage.folder / "game.fog"},
    "fog.save": {"path": lambda stage: stage.folder / "saved.fog"},
    "fog.update": {"positions": FLAT, "radius": [3, 4], "facing": 90.0, "fov": [90, 120], "shape": 0, "time": 1.0}
    | {"eye_height": 2.0, "target_height": [0, 1], **_SIDE},
    "fog.centres": {"cells": FLAT},
    "fog.cells": {"points": FLAT},
    **{f"fog.{name}_walls": {"segments": SEGMENTS, "layer": 1} for name in ("set", "add")},
    **{f"fog.{name}_walls": {"ids": [0, 1], "layer": 0} for name in ("open", "close")},
    "fog.move_walls": {"ids": [0, 1], "segments": SEGMENTS[::-1], "layer": 0},
    "fog.add_polygons": {"polygons": [POLYGON], "closed": True, "layer": 1},
    "fog.add_shape": {"polygon": POLYGON},
    "fog.set_tiles": {"solid": CELLS, "layer": 1},
    "fog.change_tiles": {"cells": FLAT, "solid": [1, 0], "layer": 1},
    "fog.set_heights": {"heights": CELLS, "layer": 1},
    **{f"fog.{name}": {"layer": 1} for name in ("walls", "tiles", "heights")},
    **{f"fog.{name}": _SIDE for name in ("visible", "explored", "state", "counts")},
    **{f"fog.{name}": {"points": FLAT, **_SIDE} for name in ("can_see", "who_sees")},
    "fog.line_of_sight": {"starts": FLAT, "ends": FLAT_ENDS, "eye_height": 2.0, "target_height": [0, 1], "layer": 0},
    "fog.set_alliances": {"groups": [[0, 1]]},
    "fog.allies": {"team": 1},
    "fog.reveal": {"area": POLYGON, "team": 1, "visible": True},
    "fog.hide": {"area": [2, 2, 1], "team": 1, "forget": True},
    "fog.overlay": {**_PICTURE, "time": 1.0},
    "fog.minimap": {"size": SIZE, "time": 1.0, **_SIDE},
    "fog.debug_view": {**_PICTURE, "show": ("walls",)},
}
_BAKE = {"folder": lambda stage: stage.folder / "baked", "name": "a", "format": "png", "progress": None}
BAKES = {  # too slow to run with each argument in each form
    "bake.noise": {"blue_size": 16, "seed": 1, **_BAKE},
    "bake.volume": {"source": bake.puff(), "effect": None, "resolution": 8, "time": 1.0, **_BAKE},
    "bake.flipbook": {"source": bake.puff(), "frames": 4, "size": 32, "start": 1.0, "duration": 1.0, "loop": True}
    | {"view": [0, 0, -1], "padding": 1, "diagonals": True, "alpha": None, "quality": "low", **_BAKE},
}


class Stage(SimpleNamespace):
    """What the calls are made on."""

    def __init__(self, folder):
        (folder / "floor.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
        (folder / "room.map").write_text("type octile\nheight 2\nwidth 3\nmap\n@..\n...\n")
        Image.new("L", (4, 2), 99).save(folder / "slices.png")
        world = fb.World(level(ground(), wall(5)))
        world.add(fb.Smoke((0, 0.3, 0), volume=10))
        world.add(fb.Cloud(fb.Sphere(), (0, 40, 0), dissolve=1))
        world.add(fb.Cloud(fb.Sphere(), position=(0, 9, 0)))
        world.fog_of_war = fog = fb.FogOfWar(SIZE, teams=2, layers=2)
        fog.set_walls(SEGMENTS)
        world.step(3)
        fog.update(FLAT, radius=4, team=1, layer=1)
        fog.save(folder / "game.fog")
        super().__init__(folder=folder, world=world, level=world.level, start=world.snapshot(), shape=fb.Sphere())
        self.renderer, self.camera = fb.Renderer(world, SIZE, "low"), side_camera()
        self.scene, self.sprites, self.bake = fb.Scene.parse("version = 1"), fb.CloudSprites(), bake
        self.quality = fb.Quality("auto")
        self.pygame, self.hosts, self.axes = pygame, hosts, hosts.Axes("x z -y")
        self.read_map, self.read_model, self.write_movie = read_map, read_model, write_movie

    @property
    def fog(self):
        return self.world.fog_of_war

    @property
    def veil(self):
        return pygame.Overlay(self.fog, team=1)

    def function(self, name):
        owner, _, method = name.partition(".")
        found = getattr(fb if owner[0].isupper() else self, owner)
        return getattr(found, method) if method else found

    def arguments(self, name):
        return {key: value(self) if callable(value) else value for key, value in (CALLS | BAKES)[name].items()}
