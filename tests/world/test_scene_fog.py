"""Fog of war in scene files. A wall at x = 0 has a doorway from z = -1 to 1."""

import numpy as np
import pytest
from PIL import Image

import fogbank as fb
from fogbank.app import rendering
from fogbank.app.job import Job
from fogbank.app.options import Options

SCENE = """
version = 1
duration = 2
sky = 0
camera = { position = [0, 30, 1], target = [0, 0, 0], exposure = 1 }
[effects]
scout = { kind = "mesh", geometry.kind = "capsule", rotation = [0, 90, 0] }
rival = { kind = "mesh", geometry.kind = "capsule", position = [6, 0, 6] }
door = { kind = "mesh", geometry = { kind = "box", size = [0.1, 2, 2] } }
[keyframes]
effects.scout.position = [{ time = 0, value = [-9, 0, -8] }, { time = 1, value = [-3, 0, 0] }]
effects.door.position = [{ time = 1.2, value = [0, 1, 0] }, { time = 1.5, value = [0, 1, 3] }]
[fog_of_war]
cell = 0.5
slice = 1.5
doors = ["door"]
eyes.scout = { radius = 8, fov = 90 }
eyes.rival = { team = 1, radius = 3 }
"""
LEVEL = fb.Level.from_walls([(0, -6, 0, -1), (0, 1, 0, 6)], height=3, margin=12)


def scene(extra=""):
    return fb.Scene.parse(SCENE + extra, level=LEVEL)


def test_meshes_see_ahead_and_a_door_opens():
    played, points = scene(), [(-1, 0), (3, 0), (-5, 0), (6, 7)]
    played.seek(1.1)
    assert played.world.fog_of_war.can_see(points).tolist() == [True, False, False, False]
    played.seek(1.6)
    assert played.world.fog_of_war.can_see(points).tolist() == [True, True, False, False]
    assert played.world.fog_of_war.can_see(points, team=1).tolist() == [False, False, False, True]


def test_a_removed_mesh_neither_sees_nor_blocks():
    played = scene('[[events]]\ntime = 0.5\nremove = "door"\n[[events]]\ntime = 0.5\nremove = "rival"')
    played.seek(1.1)
    assert played.world.fog_of_war.can_see([(3, 0)])[0]
    assert not played.world.fog_of_war.visible(1).any()


@pytest.mark.parametrize("times", [np.arange(0, 1.4, 1 / 7), np.arange(0, 1.4, 1 / 60), [2, 0.3]])
def test_the_fog_does_not_depend_on_the_way_to_a_time(times):
    direct, other = scene(), scene()
    direct.seek(1.43)
    for time in (*times, 1.43):
        other.seek(time)
    fog = direct.world.fog_of_war
    assert fog.explored().sum() > 2 * fog.visible().sum() > 0
    assert np.array_equal(other.world.fog_of_war.state(), fog.state())
    assert np.array_equal(other.world.fog_of_war.overlay(), fog.overlay())


def test_split_frames_match_and_show_the_viewers_team(tmp_path):
    def last_frame(name, frames, extra=""):
        job = Job.checked(tmp_path / f"{name}##.png", Options("48x36", "low", fps=2.2, frames=frames))
        rendering.run(scene(extra), job)
        return np.array(Image.open(tmp_path / f"{name}03.png"))

    whole = last_frame("whole", "0:4")
    assert np.array_equal(last_frame("part", "3:4"), whole)
    rivals = last_frame("rival", "3:4", "team = 1")
    assert whole[:, :22].max() > 50
    assert rivals[:, :22].max() < 10 < rivals[:, 26:].max()


def test_a_map_gives_the_grid_and_its_tiles(tmp_path):
    (tmp_path / "room.map").write_text("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")
    text = 'version = 1\nfog_of_war = { map = "room.map", cell = 2, subdivisions = 2, softness = 1, teams = 3 }'
    fog = fb.Scene.parse(text, tmp_path).world.fog_of_war
    assert (fog.size, fog.cell, fog.teams, fog.settings.softness, fog.tiles().sum()) == ((6, 4), 1, 3, 1, 4)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("3", "fog_of_war: must be a table"),
        ("{}", "fog_of_war.size: is required"),
        ("{ size = [0, 4] }", "fog_of_war.size: must be two whole numbers"),
        ("{ size = [4, 4], sofness = 1 }", "fog_of_war.sofness: .*Did you mean 'softness'"),
        ("{ size = [4, 4], rate = 0 }", "fog_of_war.rate: must be over 0"),
        ("{ size = [4, 4], team = 2 }", "fog_of_war.team: must be from 0 to 1"),
        ("{ size = [4, 4], slice = 1 }", "fog_of_war.slice: needs a level"),
        ("{ size = [4, 4], eyes.b = {} }", "fog_of_war.eyes.b: there is no mesh name 'b'"),
        ("{ size = [4, 4], eyes.a.team = 5 }", "fog_of_war.eyes.a.team: must be from 0 to 1"),
        ("{ size = [4, 4], eyes.a.radius = 1e5 }", "fog_of_war.eyes.a.radius: must be at most"),
        ("{ size = [4, 4], doors = 'a' }", "fog_of_war.doors: must be a list"),
        ("{ map = 'none.map' }", "fog_of_war.map: .*none.map"),
        ("{ map = 'none.map', size = [4, 4] }", "fog_of_war.size: comes from the map"),
    ],
)
def test_mistakes_name_their_key(table, message):
    with pytest.raises(fb.FileError, match=f"^scene: {message}"):
        fb.Scene.parse(f"version = 1\nfog_of_war = {table}\neffects.a = {{ kind = 'mesh', geometry.kind = 'box' }}")
