"""The fog demo and the showcase tell their stories, and the armies example runs."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fogbank as fb
from fogbank.app import demos
from fogbank.app.demos import armies


def test_the_gate_the_smoke_and_the_blast_each_change_who_is_seen():
    scene = demos.load("fog")

    def seen(time, name):
        scene.seek(time)
        return scene.world.fog_of_war.can_see([scene.effects[name].position[::2]])[0]

    assert seen(0.3, "patrol")
    assert not seen(0.3, "lookout")
    assert seen(2.1, "lookout")
    assert not seen(3.4, "patrol")
    fog = scene.world.fog_of_war
    assert not fog.explored()[:, fog.cells([(-5.5, 0)])[0, 0] :].any()
    assert [seen(time, "gunner") for time in (5.5, 8.4)] == [True, False]
    assert not seen(8.4, "runner")
    assert seen(9.5, "runner")
    assert scene.viewer == {"team": 0, "whole_smoke": True}


def test_the_showcase_holds_its_workload_and_its_smoke_hides_red_until_the_blast():
    scene = demos.load("showcase")
    world, units = scene.world, list(armies.units())
    world.fog_of_war.settings.rate = 1  # sight is the slow part

    def seen(time, in_squad):
        scene.seek(time)
        places = [scene.effects[unit.name].position[::2] for unit in units if unit.team and unit.in_squad == in_squad]
        return world.fog_of_war.can_see(places).sum()

    assert (seen(2, True), seen(2, False)) == (5, 0)
    assert (seen(7, True), seen(7, False)) == (0, 0)
    assert sum(isinstance(thing, fb.Smoke) for thing in world.things) == 8
    assert (
        sum(thing.count if isinstance(thing, fb.Skyful) else isinstance(thing, fb.Cloud) for thing in world.things)
        == 50
    )
    assert len(world.lamps()) == 4
    assert len(world.fog_of_war.muster.units) == len(units) == 500
    assert seen(scene.output.still, True) == 5
    assert seen(scene.output.still, False) > 50


def test_units_stride_while_they_move_and_stand_when_they_halt():
    scene = demos.load("fog")
    scene.world.fog_of_war.settings.rate = 0.1

    def pose(time):
        scene.seek(time)
        return scene.effects["leader"].geometry

    running = [pose(time) for time in (1, 1.1, 1.2)]
    standing = pose(3.5)
    assert len({it.fingerprint for it in (*running, standing)}) == 4
    assert pose(4.1) is standing
    assert pose(1.1) is running[1]


def test_the_showcase_s_squads_face_their_way_and_its_hosts_keep_step():
    scene = demos.load("showcase")
    scene.world.fog_of_war.settings.rate = 0.1
    scene.seek(0.5)
    for unit in (unit for unit in armies.units() if unit.in_squad):
        way, heading = np.subtract(unit.at(0.6), unit.at(0.5)), np.radians(scene.effects[unit.name].rotation[1])
        assert way / np.linalg.norm(way) == pytest.approx((np.sin(heading), np.cos(heading)), abs=0.01)
    scene.seek(6.6)
    assert len({scene.effects[unit.name].geometry for unit in armies.units()}) == 4


def test_armies_explore_a_map(tmp_path, monkeypatch, capsys):
    rows = ["." * 20 + ("@" if row < 28 else ".") + "." * 19 for row in range(40)]
    (tmp_path / "field.map").write_text("type octile\nheight 40\nwidth 40\nmap\n" + "\n".join(rows))
    monkeypatch.chdir(tmp_path)
    options = ["--units=20", "--teams=2", "--radius=5", "--seconds=1", "--width=160"]
    monkeypatch.setattr(sys, "argv", ["armies.py", "field.map", *options])
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "armies.py"), run_name="__main__")
    assert "An update of 20 units took" in capsys.readouterr().out
    picture = np.array(Image.open("armies.png"))
    assert 0.02 < (picture == (176, 190, 134)).all(axis=-1).mean() < 0.5
    assert (picture == (31, 107, 255)).all(axis=-1).any()
    assert picture[:20, -20:].max() < 30
