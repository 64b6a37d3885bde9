"""Each engine, in a real window, shows what fogbank's own renderer shows."""

import time
from pathlib import Path

import numpy as np
import pytest
from helpers import difference
from hosts import stage
from PIL import Image
from scipy.ndimage import binary_erosion

import fogbank as fb

ENGINES = Path(__file__).parent / "engines"


@pytest.fixture(scope="module")
def expected():
    """For each shot, fogbank's own picture, and the pixels that lie well inside each box."""
    world, boxes = stage.built_in()
    renderer, shots = fb.Renderer(world, stage.SIZE, stage.quality()), {}
    for shot in stage.SHOTS:
        target, places = stage.set_up(shot, world)
        camera, masks = stage.camera(target), {}
        for name, place in places.items():
            boxes[name].position = place
            x, y, _ = camera.project(stage.CUBE.reshape(-1, 3) + place, stage.SIZE).T.astype(int)
            masks[name] = np.zeros(stage.SIZE[::-1], bool)
            masks[name][y.min() : y.max(), x.min() : x.max()] = True
            masks[name] = binary_erosion(masks[name], iterations=3)
        shots[shot] = renderer.render(camera).image(), masks
    return shots


def test_the_stage_tells_the_three_boxes_and_the_shots_apart(expected):
    (bare, masks), (smoke, _) = expected["bare"], expected["smoke"]
    tint = {
        name: np.ptp(smoke[mask], axis=1).mean() / np.ptp(bare[mask], axis=1).mean() for name, mask in masks.items()
    }
    assert tint["front"] > 0.9
    assert 0.2 < tint["inside"] < 0.8
    assert tint["behind"] < 0.2
    assert min(difference(smoke, expected[shot][0]).mean() for shot in stage.SHOTS if shot != "smoke") > 5


@pytest.mark.parametrize("engine", ["moderngl", "pyglet", "arcade", "panda3d", "ursina", "pygfx"])
def test_a_host_is_veiled_as_the_built_in_renderer_is(engine, start, colors, expected, tmp_path):
    """The camera and a caster jump between shots, and a host draws each once, so a frame of lag would fail."""
    np.savez(tmp_path / "colors.npz", **colors)
    program = start(stage.SIZE, ENGINES / f"in_{engine}.py", tmp_path / "colors.npz")
    program.wait_for("ready")
    program.focus()
    for shot in stage.SHOTS:
        program.screen.xdotool("key", "n")
        program.wait_for(shot)
        picture, masks = expected[shot]
        for _ in range(50):  # the X server shows a frame a moment after it is handed over
            errors = difference(shown := program.screen.shot(), picture).max(axis=2)
            if errors.mean() < 1.5:
                break
            time.sleep(0.05)
        Image.fromarray(np.hstack([shown, picture])).save(tmp_path / f"{shot}.png")
        assert errors.mean() < 1.5, f"see {tmp_path / shot}.png"
        assert np.quantile(errors, 0.97) <= 4, shot
        for name, mask in masks.items():
            assert np.median(errors[mask]) <= 2, (shot, name)
    program.screen.xdotool("key", "n")
    program.ends_well()


@pytest.mark.parametrize("engine", ["panda3d", "pygfx"])
def test_details(engine, start, colors, tmp_path):
    """These programs hold their own assertions, since each engine needs a process to itself."""
    np.savez(tmp_path / "colors.npz", **colors)
    start(stage.SIZE, ENGINES / f"{engine}_details.py", tmp_path / "colors.npz").ends_well()


def test_pygfx_that_comes_too_late_is_told_so(start):
    program = (
        "import fogbank as fb; world = fb.World(); import pygfx; from fogbank.hosts.pygfx import Overlay;"
        "Overlay(world, pygfx.WgpuRenderer(pygfx.Texture(dim=2, size=(8, 8, 1), format='rgba8unorm')))"
    )
    assert "Import pygfx before" in start(stage.SIZE, "-c", program).wait_for("fogbank.gpu.device.GpuError")
