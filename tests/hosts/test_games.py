"""The examples are played with real keys and clicks, and the manual's programs are run."""

import re
import time
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
WINDOW = (960, 540)
PROGRAMS = re.findall(r"```python needs-files\n(.*?)```", (ROOT / "docs/hosts.md").read_text("utf-8"), re.DOTALL)


def until(program, holds):
    """The first screenshot of which that holds."""
    for _ in range(400):
        if holds(shot := program.screen.shot().astype(int)):
            return shot
        assert program.process.poll() is None, program.ends_well()
        time.sleep(0.15)
    raise AssertionError("the screen never showed it")


def begin(start, name, size, greeting):
    game = start(size, ROOT / "examples" / name)
    game.wait_for(greeting)
    game.focus()
    return game


def leave(game):
    game.screen.xdotool("key", "Escape")
    game.ends_well()


def greyish(pixels):
    return (np.ptp(pixels, axis=-1) < 30) & (pixels.min(axis=-1) > 60)


def test_strategy(start):
    game = begin(start, "pygame_strategy.py", (1280, 720), "Hold four")
    ground, on_minimap = np.s_[380:460, 620:700], np.s_[550:575, 72:95]
    first = until(game, lambda shot: shot[300:400, 300:400].mean() > 100)
    assert first[ground][..., 1].min() < 80  # a cloud may cover some of it
    game.screen.xdotool("mousemove", 100, 100, "mousedown", 1, "mousemove", 600, 500, "mouseup", 1)
    game.wait_for("250 soldiers selected")
    game.screen.xdotool("mousemove", 640, 480, "click", 3)
    game.wait_for("250 soldiers march")
    until(game, lambda shot: np.quantile(shot[ground][..., 1], 0.3) > 120)
    until(game, lambda shot: shot[on_minimap].mean() > first[on_minimap].mean() + 20)
    leave(game)


def test_stealth(start):
    game = begin(start, "arcade_stealth.py", WINDOW, "Take the gems")

    def thief(shot):
        return np.nonzero((shot == (40, 120, 255)).all(axis=2))[1]

    first = until(game, lambda shot: len(thief(shot)))
    red, green, blue = np.moveaxis(first, -1, 0)
    assert ((red > 100) & (red > 2 * green) & (red > 2 * blue)).mean() > 0.02  # the guards' cones
    beyond = np.s_[465:490, 270:295]
    assert first[beyond].mean() > 130
    game.screen.xdotool("keydown", "d")
    until(game, lambda shot: thief(shot).mean() > 85)
    game.screen.xdotool("keyup", "d", "mousemove", 190, 470, "click", 1)
    assert "4 grenades" in game.wait_for("Smoke!")
    # The smoke shows, and cuts off the thief's own sight.
    until(game, lambda shot: greyish(shot[450:490, 170:210]).mean() > 0.8 and shot[beyond].mean() < 100)
    leave(game)


def test_shooting_range(start):
    game = begin(start, "panda3d_range.py", WINDOW, "Click to shoot")
    around = np.s_[260:280, 490:496]
    until(game, lambda shot: greyish(shot[240:300, 450:510]).mean() > 0.9)
    game.screen.xdotool("click", 1)
    game.wait_for("Miss")
    until(game, lambda shot: greyish(shot[around]).mean() < 0.2)  # the far wall, through the hole
    game.screen.xdotool(
        "mousemove", 306, 303
    )  # the nearest target's yellow middle, once the view has followed the mouse
    until(game, lambda shot: (shot[297:309, 300:312] @ (1, 1, -3) > 100).mean() > 0.3)
    game.screen.xdotool("click", 1)
    assert game.wait_for(("Hit", "Miss")).startswith("Hit! 4 left")
    game.screen.xdotool("click", 3, "key", "space")
    game.wait_for("Smoke")
    game.wait_for("Blast")
    leave(game)


def test_cloud_sweeper(start):
    game = begin(start, "pygfx_sweeper.py", WINDOW, "Fly through")

    def gloom(shot):
        ahead = shot[150:260, 430:530]
        return ((np.ptp(ahead, axis=-1) < 50) & (ahead[..., 2] > ahead[..., 1])).mean()

    until(game, lambda shot: gloom(shot) > 0.3)
    game.screen.xdotool("keydown", "space")
    game.wait_for("Swept! 7 storms to go")
    until(game, lambda shot: gloom(shot) < 0.05)
    leave(game)


@pytest.mark.parametrize("text", PROGRAMS, ids=[re.findall(r"(?:import|from) (\w+)", it)[0] for it in PROGRAMS])
def test_a_program_in_the_manual_shows_its_effect(start, text, tmp_path):
    """Each draws on plain green, so anything grey is smoke or fog."""
    (script := tmp_path / "program.py").write_text(text, "utf-8")
    program = start((640, 360), script)

    def shows(shot):
        green = shot[..., 1] > shot[..., [0, 2]].max(axis=-1) + 30
        return green.mean() > 0.05 and greyish(shot).mean() > 0.02

    until(program, shows)
