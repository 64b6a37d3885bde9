"""Writes parts as a GLB file, which `read_model` reads back."""

import json
import os
import struct
from collections.abc import Iterable
from typing import Any

import numpy as np

from fogbank.formats.atomic import replacing
from fogbank.formats.gltf.materials import WRAPS
from fogbank.formats.model import Material, Part
from fogbank.formats.pictures import png_bytes

_FLOAT, _UNSIGNED = 5126, 5125
_WRAP_CODES = {name: code for code, name in WRAPS.items()}


def write_glb(path: str | os.PathLike[str], parts: Iterable[Part]) -> None:
    """Positions are rounded to 32 bits, as glTF holds them."""
    document = _Document()
    document.add("meshes", {"primitives": [document.primitive(part) for part in parts]})
    document.add("scenes", {"nodes": [document.add("nodes", {"mesh": 0})]})
    document.add("buffers", {"byteLength": len(document.data)})
    text = json.dumps({"asset": {"version": "2.0", "generator": "fogbank"}, "scene": 0, **document.lists}).encode()
    chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(document.data)))
    body = b"".join(struct.pack("<I", len(chunk)) + kind + chunk for kind, chunk in chunks)
    with replacing(path) as temporary:
        temporary.write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body)


class _Document:
    def __init__(self) -> None:
        self.lists: dict[str, list[dict[str, Any]]] = {}
        self.data = bytearray()
        self._images: dict[int, int] = {}  # by the id of the texture

    def add(self, name: str, entry: dict[str, Any]) -> int:
        self.lists.setdefault(name, []).append(entry)
        return len(self.lists[name]) - 1

    def primitive(self, part: Part) -> dict[str, Any]:
        arrays = {"POSITION": part.vertices, "NORMAL": part.normals, "TEXCOORD_0": part.uvs, "COLOR_0": part.colors}
        return {
            "attributes": {name: self._accessor(it.astype("<f4")) for name, it in arrays.items() if it is not None},
            "indices": self._accessor(part.triangles.astype("<u4").reshape(-1, 1)),
            "material": self._material(part.material),
        }

    def _view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def _accessor(self, array: np.ndarray) -> int:
        count, width = array.shape
        entry = {"bufferView": self._view(array.tobytes()), "count": count}
        kinds = {"componentType": _FLOAT, "type": f"VEC{width}"}
        if width == 1:
            kinds = {"componentType": _UNSIGNED, "type": "SCALAR"}
        return self.add("accessors", entry | kinds | {"min": array.min(0).tolist(), "max": array.max(0).tolist()})

    def _material(self, material: Material) -> int:
        surface: dict[str, Any] = {"baseColorFactor": list(map(float, material.color)), "metallicFactor": 0}
        if (texture := material.texture) is not None:
            if id(texture) not in self._images:
                image = {"bufferView": self._view(png_bytes(texture)), "mimeType": "image/png"}
                self._images[id(texture)] = self.add("images", image)
            across, down = (_WRAP_CODES[wrap] for wrap in material.wrap)
            sampler = self.add("samplers", {"wrapS": across, "wrapT": down})
            index = self.add("textures", {"source": self._images[id(texture)], "sampler": sampler})
            surface["baseColorTexture"] = {"index": index}
        entry = {"pbrMetallicRoughness": surface, "alphaMode": material.alpha_mode.upper(), "doubleSided": True}
        cutoff = {"alphaCutoff": material.alpha_cutoff} if material.alpha_mode == "mask" else {}
        return self.add("materials", entry | cutoff)
