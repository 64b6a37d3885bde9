"""The exposure that the command line chooses."""

import re

import numpy as np
import pytest
from helpers import box, ground, level, partition
from PIL import Image

import fogbank as fb
from fogbank.app.job import Job
from fogbank.app.options import Options
from fogbank.app.rendering import run

LOW, HIGH = (-4, 0, -3), (4, 3, 3)
DIM_ROOM = level(ground(), box(LOW, HIGH)[2:], partition(-4, (-0.6, 0.6), LOW, HIGH))
CAMERA = "[camera]\nposition = [-2, 1.5, 0]\ntarget = [4, 1, 1]\n"


def draw(path, where, top="", camera="", frames=None):
    scene = fb.Scene.parse(f"version = 1\nduration = 1\nfps = 4\n{top}\n{CAMERA}{camera}", level=where)
    return run(scene, Job.checked(path, Options("48x32", frames=frames)))


def pixels(path):
    return np.asarray(Image.open(path))


def test_a_dark_room_can_be_seen_and_the_message_gives_its_exposure(tmp_path):
    (factor,) = re.findall(r"exposure ([\d.]+)", draw(tmp_path / "auto.png", DIM_ROOM))
    assert 55 < pixels(tmp_path / "auto.png").mean() < 110
    assert "exposure" not in draw(tmp_path / "a.png", DIM_ROOM, camera=f"exposure = {factor}").partition(".png")[2]
    assert np.array_equal(pixels(tmp_path / "auto.png"), pixels(tmp_path / "a.png"))
    draw(tmp_path / "one.png", DIM_ROOM, camera="exposure = 1")
    assert pixels(tmp_path / "one.png").mean() < 40


def test_daylight_is_left_alone_and_glare_is_brought_down(tmp_path):
    assert "exposure" not in draw(tmp_path / "day.png", level(ground())).partition(".png")[2]
    draw(tmp_path / "glare.png", level(ground()), "sky = 500")
    assert 200 < pixels(tmp_path / "glare.png").mean() < 240


def test_a_level_with_no_way_in_for_light_is_shown_without_its_roof(tmp_path):
    assert "sky_occlusion off" in draw(tmp_path / "shut.png", level(box(LOW, HIGH)))
    assert pixels(tmp_path / "shut.png").mean() > 55
    draw(tmp_path / "set.png", level(box(LOW, HIGH)), camera="exposure = 1")
    assert pixels(tmp_path / "set.png").mean() < 1


def test_every_part_of_a_movie_has_the_same_steady_exposure(tmp_path):
    dawn = "[keyframes]\nsky = [{ time = 0, value = 0.002 }, { time = 1, value = 0.05 }]"
    for name, frames in (("whole", ":"), ("part", "2:3")):
        draw(tmp_path / f"{name}##.png", level(ground()), "sun = false\nsky = 0", dawn, frames)
    assert np.array_equal(pixels(tmp_path / "whole02.png"), pixels(tmp_path / "part02.png"))
    means = [pixels(tmp_path / f"whole0{number}.png").mean() for number in range(4)]
    assert np.all(np.diff(means) > 5)
    assert np.mean(means) == pytest.approx(75, abs=25)
