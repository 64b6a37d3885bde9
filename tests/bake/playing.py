"""Plays a bake through the example's moderngl player, and compares it with fogbank's own picture."""

import json

import moderngl
import numpy as np

import fogbank as fb
from examples.play_baked import Player, read_pixels

FILL = np.array([[2, 0, 0, -1], [0, 2, 0, -1], [0, 0, 1, 0], [0, 0, 0, 1]])
# Ways to the light. None is one that a flipbook bakes: each lies over 20 degrees from the nearest that is.
NEW_LIGHTS = np.array([(0.55, 0.8, 0.25), (-0.85, 0.35, 0.4), (0.3, 0.55, -0.8)])
NEW_LIGHTS /= np.linalg.norm(NEW_LIGHTS, axis=1, keepdims=True)


def manifest(path):
    return json.loads(path.read_text("utf-8"))


def values(path, key):
    """A map's pixels, decoded as its JSON file says."""
    about = manifest(path)["maps"][key]
    pixels = read_pixels(path.parent / about["file"])
    shares = pixels / (1.0 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max)
    rgb = shares[..., :3]
    if about["color_space"] == "sRGB":
        rgb[:] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    low, high = np.asarray(about["range"][0]), np.asarray(about["range"][1])
    scaled = rgb if about.get("channels", [""])[-1] == "alpha" else shares
    scaled[:] = low + (high - low) * scaled
    return shares


def cells(path, key):
    """[frame, row, column, channel]"""
    layout, atlas = manifest(path)["layout"], values(path, key)
    split = atlas.reshape(layout["rows"], layout["cell"], layout["columns"], layout["cell"], -1).swapaxes(1, 2)
    return split.reshape(-1, *split.shape[2:])[: layout["frames"]]


class Screen:
    def __init__(self):
        self.context = moderngl.create_context(standalone=True, backend="egl")

    def player(self, path):
        return Player(self.context, path)

    def draw(self, player, size, clip_from_box, **uniforms):
        target = self.context.framebuffer(self.context.texture(size, 4, dtype="f4"))
        target.use()
        target.clear()
        player.draw(clip_from_box, **uniforms)
        return np.frombuffer(target.read(components=4, dtype="f4"), "f4").reshape(*size[::-1], 4)[::-1]

    def flipbook(self, player, **uniforms):
        return self.draw(player, (player.bake["layout"]["cell"],) * 2, FILL, **uniforms)

    def box(self, player, camera, size, **uniforms):
        low, high = np.array(player.bake["bounds"])
        clip_from_box = camera.clip_from_world(size, low) @ np.diag([*(high - low), 1])
        eye = (*(camera.position - low), 1) if camera.height is None else (*-camera.axes()[2], 0)
        return self.draw(player, size, clip_from_box, eye=eye, **uniforms)


def quad_camera(path):
    quad = manifest(path)["quad"]
    back = np.cross(quad["right"], quad["up"])
    return fb.Camera.orthographic(quad["center"] + 50 * back, quad["center"], quad["size"], up=quad["up"])


def own_render(world, camera, size, quality="reference"):
    """Premultiplied light and alpha, as the playback shaders give them."""
    frame = fb.Renderer(world, size, quality).overlay(camera, np.full(size[::-1], np.inf))
    return np.dstack([frame.linear(), 1 - frame.transmittance()])


def shown(picture):
    """Over a blue sky, through fogbank's tone curve, in sRGB from 0 to 1."""
    light = picture[..., :3] + (1 - picture[..., 3:]) * np.array([0.3, 0.42, 0.6])
    x = (0.97 * light + 0.03 * light.mean(axis=-1, keepdims=True)).clip(0) ** 1.45
    x = x / (x + 0.26)
    return np.where(x <= 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)


def psnr(played, truth):
    """Over the pixels that the effect covers in either."""
    covered = np.maximum(played[..., 3], truth[..., 3]) > 0.01
    assert covered.mean() > 0.02
    return -10 * np.log10(np.mean((shown(played) - shown(truth))[covered] ** 2))
