"""Smoke far enough away to have detail in every pixel, in a strip of a tall picture."""

import numpy as np
import pytest
from helpers import difference, render, smoky_world

import fogbank as fb
from fogbank.gpu import Commands
from fogbank.media import view as media_view

SIZE = (322, 721)


def far_camera():
    return fb.Camera((0, 8, 22), (0, 1.5, 0), fov=36)


@pytest.mark.parametrize("hazy", [False, True])
@pytest.mark.parametrize("like_a_gpu", [False, True])
def test_squares_of_half_the_rays_look_like_a_ray_for_each_pixel(monkeypatch, hazy, like_a_gpu):
    monkeypatch.setattr(media_view, "_block", lambda scale: 1 if like_a_gpu else scale)
    monkeypatch.setattr(media_view, "_lanes", lambda features: (1, 8 if like_a_gpu and hazy else 1))
    world = smoky_world(volume=40, noise_scale=1.8)
    world.haze = fb.Haze(extinction=0.002) if hazy else None
    renderer = fb.Renderer(world, SIZE)
    drawn = renderer.render(far_camera()).image()
    edges, in_squares, _ = Commands().read(renderer._effects._media._leftovers, np.uint32, (3,))
    truth = render(world, far_camera(), fb.Quality(downscale=1), SIZE)
    errors = difference(drawn, truth.image())[truth.transmittance() < 0.5]
    assert in_squares > edges > 0
    assert np.sqrt(np.mean(errors**2)) < 2


def step_errors(world):
    """In transmittance, with a ray for each pixel."""
    qualities = fb.Quality(downscale=1), "reference"
    return np.subtract(*(render(world, far_camera(), it, SIZE).transmittance() for it in qualities))


def test_rays_do_not_step_over_the_wisps_that_a_blast_leaves():
    world = smoky_world(volume=130, noise_scale=1.8)
    world.explode((4.5, 0.6, 0), 5.5)
    world.step(0.3)
    assert (step_errors(world) > 0.05).sum() < 30


def test_its_foot_is_not_grainy():
    foot = step_errors(smoky_world(volume=130, noise_scale=1.8))[SIZE[1] // 2 :]
    assert (np.abs(np.diff(foot)) > 0.05).sum() < 20
