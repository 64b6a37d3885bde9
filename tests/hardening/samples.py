"""One small file for each reader, with its side files, and a way to read each to something that can be compared."""

import base64
import io
import json
import zlib

import numpy as np
from PIL import Image

import fogbank as fb

SIDE = "side é 地図"  # the stem of every side file
_CORNERS = np.float32([(0, 0, 0), (4, 0, 0), (0, 3, 0)]).tobytes()


def _saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def _json(**members):
    return json.dumps(members, indent=1, ensure_ascii=False)


def _picture(kind, pixels=((0, 255, 0), (255, 255, 0))):
    return _saved(lambda file: Image.fromarray(np.uint8(pixels)).save(file, kind))


def gltf(buffer=f"{SIDE}.bin", image=f"{SIDE}.png"):
    return _json(
        asset={"version": "2.0"},
        nodes=[{"mesh": 0, "translation": [1, 0, 2]}],
        meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        textures=[{"source": 0}],
        images=[{"uri": image}],
        accessors=[{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        bufferViews=[{"buffer": 0, "byteLength": 36}],
        buffers=[{"uri": buffer, "byteLength": 36}],
    )


def obj(library=f"{SIDE}.mtl"):
    return f"mtllib {library}\nv 0 0 0\nv 4 0 0\nv 4 3 0\nv 0 3 0\nvt 0 1\nusemtl brick\nf 1/1 2/1 3/1 4/1\n"


def tmx(tileset=f"{SIDE}.tsx"):
    tiles = base64.b64encode(zlib.compress(np.uint32([1, 0, 2, 0, 0, 1]).tobytes())).decode()
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map width="3" height="2" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="{tileset}"/>
<layer name="Walls" width="3" height="2"><data encoding="base64" compression="zlib">
{tiles}
</data></layer>
<objectgroup name="Doors"><object x="16" y="4" width="16" height="2"/></objectgroup>
</map>
"""


def toml(level=f"{SIDE}.obj", grid=f"{SIDE}.npy", plan=f"{SIDE}.map"):
    return f"""version = 1
level = "{level}"
camera = {{ position = [1, 2, 9], target = [1, 1, 0] }}
fog_of_war = {{ map = "{plan}" }}
keyframes.effects.puff.dissolve = [{{ time = 0, value = 0.1 }}, {{ time = 2, value = 0.9 }}]

[effects]
grenade = {{ kind = "smoke", position = [1, 0.3, 2], volume = 5 }}
puff = {{ kind = "cloud", shape = {{ kind = "sphere", radius = 0.5 }}, position = [0, 3, 1] }}
steam = {{ kind = "volume", grid = "{grid}", bounds = [[0, 0, 1], [1, 1, 2]] }}

[[events]]
time = 0.5
shoot = {{ origin = [1, 0.5, 9], target = [1, 0.5, 0] }}
"""


_MOVING_AI = "type octile\nheight 2\nwidth 3\nmap\n@.T\n.W.\n"
_LINE = [{"x": 1, "y": 2}, {"x": 3.5, "y": 2}]
SIDE_FILES = {
    ".bin": _CORNERS,
    ".png": _picture("PNG"),
    ".mtl": f"newmtl brick\nKd 1 0.5 0.25\nmap_Kd {SIDE}.png\n",
    ".tsx": '<tileset tilewidth="16" tileheight="16">\n<tile id="1" type="glass"/>\n</tileset>\n',
    ".obj": obj(),
    ".npy": _saved(lambda file: np.save(file, np.arange(8.0).reshape(2, 2, 2))),
    ".map": _MOVING_AI,
}
MODELS = {".gltf": gltf(), ".obj": obj()}
MAPS = {
    ".tmx": tmx(),
    ".tmj": _json(
        width=2,
        height=1,
        tilewidth=8,
        tileheight=8,
        layers=[{"name": "walls", "width": 2, "height": 1, "data": [1, 0]}],
    ),
    ".dd2vtt": _json(resolution={"map_size": {"x": 4, "y": 3}}, line_of_sight=[_LINE], portals=[{"bounds": _LINE}]),
    ".map": _MOVING_AI,
    **{
        suffix: _picture(kind) for suffix, kind in {".png": "PNG", ".tif": "TIFF", ".gif": "GIF", ".tga": "TGA"}.items()
    },
}
FILES = [*MODELS.items(), *MAPS.items(), (".toml", toml())]


def write(folder, name, content, encode=str.encode):
    """The file and all side files. `encode` turns text into bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    for each, data in [*((SIDE + suffix, data) for suffix, data in SIDE_FILES.items()), (name, content)]:
        (folder / each).write_bytes(encode(data) if isinstance(data, str) else data)
    return folder / name


def read(path):
    """It also puts the result to use, since a reader may let through what fails only later."""
    if path.suffix.lower() in MODELS:
        level = fb.Level.load(path)
        looks = [(part.material.color, np.asarray(part.material.texture).tolist()) for part in level.parts]
        return level.fingerprint, level.bvh.tobytes(), looks
    if path.suffix.lower() in MAPS:
        fog = fb.FogOfWar.from_map(path)
        fog.update([fog.origin], 3)
        return fog.to_bytes()
    scene = fb.Scene.load(path)
    scene.seek(1)
    return scene.world.snapshot()
