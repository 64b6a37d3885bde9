"""Loads WGSL files, and reads their structs and constants so that Python never repeats a declaration.

Two things are added to WGSL. `#include "package/file.wgsl"` brings a file in once, and `@bind` before a resource
stands for the next binding number; Python supplies resources by name.
"""

import functools
import re
from importlib import resources
from pathlib import Path

import numpy as np

_SCALARS = {"f": "<f4", "u": "<u4", "i": "<i4"}


@functools.cache
def _read(name: str) -> tuple[str, list[str]]:
    """A file's own text, without comments, and the files that it includes."""
    file = Path(name) if Path(name).is_absolute() else resources.files("fogbank").joinpath(name)
    text = "\n".join(line.partition("//")[0].rstrip(" ") for line in file.read_text(encoding="utf-8").split("\n"))
    return re.sub(r"#include .*", "", text), re.findall(r'#include "(.+)"', text)


def texts(*paths: str) -> list[str]:
    """Some shaders and all that they include, each once. A path is within the package, or absolute."""
    pieces: dict[str, str] = {}

    def include(name: str) -> None:
        if name not in pieces:
            pieces[name], others = _read(name)
            for other in others:
                include(other)

    for path in paths:
        include(path)
    return list(pieces.values())


@functools.cache
def source(path: str) -> str:
    return "\n".join(texts(path))


@functools.cache
def constant(path: str, name: str) -> float:
    """The value of a shader's `const name = number;`."""
    (value,) = re.findall(rf"\bconst {name} = (-?[\d.e]+)u?;", source(path))
    return float(value)


def _field(text: str, kind: str) -> tuple[np.dtype, int]:
    """A WGSL type's NumPy layout and alignment. A matrix is indexed [column, row]."""
    if kind in ("f32", "u32", "i32"):
        return np.dtype(_SCALARS[kind[0]]), 4
    if vector := re.fullmatch(r"vec(\d)([fui])", kind):
        return np.dtype((_SCALARS[vector[2]], (int(vector[1]),))), 8 if vector[1] == "2" else 16
    if matrix := re.fullmatch(r"mat(\d)x4f", kind):
        return np.dtype(("<f4", (int(matrix[1]), 4))), 16
    (body,) = re.findall(rf"struct {kind} *{{(.*?)}}", text, re.DOTALL)
    names, formats, offsets, end, alignment = [], [], [], 0, 4
    for name, member in re.findall(r"(\w+): (\w+)", body):
        layout, align = _field(text, member)
        names.append(name)
        formats.append(layout)
        offsets.append(-(-end // align) * align)
        end, alignment = offsets[-1] + layout.itemsize, max(alignment, align)
    size = -(-end // alignment) * alignment
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size}), alignment


@functools.cache
def struct(path: str, name: str) -> np.dtype:
    """The NumPy layout of a shader's struct."""
    return _field(source(path), name)[0]
