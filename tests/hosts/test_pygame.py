import numpy as np
import pygame
import pytest
from helpers import difference

import fogbank as fb
from fogbank.hosts.pygame import Clouds, Overlay

SIZE = (317, 203)


def rgba(surface):
    return np.dstack([pygame.surfarray.array3d(surface), pygame.surfarray.array_alpha(surface)]).swapaxes(0, 1)


def over(pixels, ground=(90, 200, 140)):
    share = pixels[..., 3:] / 255
    return pixels[..., :3] * share + np.multiply(ground, 1 - share)


@pytest.fixture(scope="module")
def fog():
    rng = np.random.default_rng(0)
    fog = fb.FogOfWar((64, 48), 0.5, (10, -5), unknown_color=(0.3, 0.25, 0.2), explored_color=(0.1, 0.1, 0.3), rate=10)
    fog.set_tiles(rng.random((48, 64)) < 0.02)
    fog.set_walls([(20, -5, 25, 10), (25, 10, 35, 8)])
    fog.update([(34, 4), (14, 2)], radius=7, time=0)
    fog.update([(21, 6), (36, 14)], radius=8, team=[0, 1], time=1)
    return fog


@pytest.mark.parametrize("width", [3, 10, 18, 32, 60, 300])
@pytest.mark.parametrize("options", [{"time": 2}, {"time": 1.04, "rotation": 25}])
def test_the_surface_is_the_fogs_own_overlay_at_any_zoom(fog, width, options):
    view = np.array([23, 5, 23, 5]) + np.array([-1, -0.64, 1, 0.64]) * width / 2
    wanted, shown = fog.overlay(SIZE, view, **options), rgba(Overlay(fog).surface(SIZE, view, **options))
    errors = difference(over(shown), over(wanted))
    assert np.ptp(wanted[..., 3]) > 100
    assert errors.max() <= 12
    assert errors.mean() < 0.6


def test_nothing_shows_behind_a_wall():
    fog = fb.FogOfWar((20, 12))
    fog.set_walls([(8.3, -1, 11.1, 13)])
    fog.update([(5, 6)], radius=30)
    shown = []
    for ground in ("black", "white"):
        (screen := pygame.Surface((640, 384), 0, 32)).fill(ground)
        Overlay(fog).draw(screen)
        shown.append(rgba(screen)[..., :3])
    hidden = fog.overlay((640, 384))[..., 3] == 255
    assert 0.4 < hidden.mean() < 0.6
    assert difference(*shown)[hidden].max() == 0
    assert np.all(difference(*shown)[:, :200] == 255)


def test_surfaces_belong_to_the_caller_and_the_team_can_change(fog):
    overlay = Overlay(fog)
    first = overlay.surface(SIZE, time=2)
    kept, overlay.team = rgba(first), 1
    assert difference(over(rgba(overlay.surface(SIZE, time=2))), over(fog.overlay(SIZE, team=1, time=2))).max() <= 12
    assert np.array_equal(rgba(first), kept)


@pytest.mark.parametrize("scale", [0.25, 1, 3])
def test_the_minimap_shows_each_cells_state(fog, scale):
    shown = rgba(Overlay(fog).minimap((int(64 * scale), int(48 * scale))))
    wanted = np.array([255.0, 153, 0])[fog.state()].repeat(3, 0).repeat(3, 1)
    wanted = wanted.reshape(len(shown), round(3 / scale), -1, round(3 / scale)).mean(axis=(1, 3))
    assert difference(shown[..., 3], wanted).max() <= 3
    assert difference(shown[-1, 0], fog.overlay()[-1, 0]).max() <= 3


def test_a_cloud_is_a_surface_with_its_sprites_pixels():
    clouds, cloud = Clouds(), fb.Cloud(fb.Cumulus(1))
    shown = rgba(clouds.surface(cloud, 90))
    assert np.array_equal(shown, clouds.draw(cloud, 90))
    assert shown[0, 0, 3] == 0
    assert 0.2 < (shown[..., 3] == 255).mean() < 0.9


def test_bad_arguments_are_refused(fog):
    calls = {
        "fog": lambda: Overlay(fb.World()),
        "team": lambda: Overlay(fog, 2),
        "target": lambda: Overlay(fog).draw(SIZE),
        "view": lambda: Overlay(fog).surface(SIZE, (0, 0, 0, 0)),
        "size": lambda: Overlay(fog).minimap((0, 5)),
    }
    for name, call in calls.items():
        with pytest.raises(ValueError, match=name):
            call()
