"""Plays bakes side by side through moderngl, from their files alone: it never imports fogbank.

    fogbank bake flipbook -o baked
    fogbank bake volume examples/dissolving_cloud.toml -o baked --name cloud
    python examples/play_baked.py baked/flipbook.json baked/cloud.json

This writes played.gif, in which the light circles a puff of smoke and a dissolving cloud.
"""

import json
import sys
from pathlib import Path

import moderngl
import numpy as np
from PIL import Image

SRGB8, SRGB8_ALPHA8 = 0x8C41, 0x8C43
CORNERS = np.array([(i & 1, i >> 1 & 1, i >> 2) for i in range(8)], "f4")
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 2, 6, 4), (1, 5, 7, 3), (0, 4, 5, 1), (2, 3, 7, 6)]  # these face inward
TRIANGLES = CORNERS[np.array(FACES)[:, (0, 1, 2, 0, 2, 3)].ravel()]


def read_pixels(path):
    if path.suffix == ".exr":
        import OpenEXR

        (channels,) = OpenEXR.File(str(path)).channels().values()
        return np.atleast_3d(channels.pixels).astype("f4")
    return np.atleast_3d(Image.open(path))


def load_texture(context, folder, about):
    pixels = read_pixels(folder / about["file"])
    channels = pixels.shape[2]
    dtype = {"uint8": "f1", "uint16": "nu2", "float32": "f4"}[pixels.dtype.name]
    if "slices" in about:
        (columns, rows), (width, height, depth) = about["slices"], about["voxels"]
        slices = pixels.reshape(rows, height, columns, width, channels).swapaxes(1, 2)
        texels = slices.reshape(-1, height, width, channels)[:depth]
        texture = context.texture3d((width, height, depth), channels, texels.tobytes(), dtype=dtype)
        texture.repeat_x = texture.repeat_y = texture.repeat_z = about.get("tiles", False)
    else:
        srgb = {"internal_format": SRGB8 if channels == 3 else SRGB8_ALPHA8} if about["color_space"] == "sRGB" else {}
        texture = context.texture(pixels.shape[1::-1], channels, pixels.tobytes(), dtype=dtype, **srgb)
    texture.filter = moderngl.LINEAR, moderngl.LINEAR
    return texture


class Player:
    """Any bake that has shaders. Its JSON file names them, its textures and the values of their uniforms."""

    def __init__(self, context, path):
        folder, self.context = Path(path).parent, context
        self.bake = json.loads(Path(path).read_text("utf-8"))
        sources = {stage: (folder / name).read_text("utf-8") for stage, name in self.bake["playback"]["glsl"].items()}
        self.program = context.program(vertex_shader=sources["vertex"], fragment_shader=sources["fragment"])
        maps = {f"{key}_map": about for key, about in self.bake["maps"].items()}
        self.textures = {name: load_texture(context, folder, it) for name, it in maps.items() if name in self.program}
        corners = TRIANGLES[:6] if self.bake["kind"] == "flipbook" else TRIANGLES
        self.geometry = context.vertex_array(self.program, context.buffer(corners.tobytes()), "corner")

    def draw(self, clip_from_box, **uniforms):
        """`clip_from_box` takes the unit square or cube to the screen."""
        for unit, (name, texture) in enumerate(self.textures.items()):
            texture.use(unit)
            self.program[name] = unit
        self.program["clip_from_box"].write(np.asarray(clip_from_box, "f4").tobytes("F"))
        for name, value in (self.bake["playback"]["uniforms"] | uniforms).items():
            self.program[name] = np.asarray(value).tolist()
        self.context.enable_only(moderngl.BLEND | moderngl.CULL_FACE)
        self.context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self.geometry.render()


def show(player, share):
    """Draw the moment that is this share of the way through, filling the viewport."""
    turn = 2 * np.pi * share
    to_light = np.array([np.cos(turn), 0.9, 0.3 + np.sin(turn)])
    uniforms = {"to_light": to_light / np.linalg.norm(to_light)}
    size = np.ones(3)
    if player.bake["kind"] == "flipbook":
        uniforms["frame"] = share * player.bake["layout"]["frames"]
    else:
        size = np.ptp(player.bake["bounds"], axis=0)
        uniforms["eye"] = (0, 0, 1, 0)
    if player.bake["kind"] == "volume":
        uniforms["relight"] = 1
    if "dissolve" in player.program:
        uniforms["dissolve"] = share
    clip_from_box = np.diag([*(2 * size[:2] / size[:2].max()), -1, 1])
    clip_from_box[:3, 3] = -np.diag(clip_from_box)[:3] / 2
    player.draw(clip_from_box, **uniforms)


def main(paths, side=320, count=80):
    context = moderngl.create_context(standalone=True, **({"backend": "egl"} if sys.platform == "linux" else {}))
    players = [Player(context, path) for path in paths]
    width = side * len(players)
    screen = context.framebuffer(context.texture((width, side), 4, dtype="f4"))
    screen.use()
    pictures = []
    for share in np.arange(count) / count:
        screen.clear(0.1, 0.22, 0.5, 1)
        for number, player in enumerate(players):
            screen.viewport = (number * side, 0, side, side)
            show(player, share)
        light = np.frombuffer(screen.read((0, 0, width, side), dtype="f4"), "f4").reshape(side, width, 3)[::-1]
        filmic = light**1.45 / (light**1.45 + 0.26)
        pictures.append(Image.fromarray(np.uint8(255 * filmic ** (1 / 2.2))))
    pictures[0].save("played.gif", save_all=True, append_images=pictures[1:], duration=40, loop=0)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
