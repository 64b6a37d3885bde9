"""Reads a model file of any supported kind."""

import os
from pathlib import Path

import numpy as np

from fogbank import checks
from fogbank.formats.errors import FileError, reading
from fogbank.formats.limits import Allowance, Budget
from fogbank.formats.model import Model, Part


def _read_gltf(path: Path, budget: Budget) -> Model:
    from fogbank.formats.gltf.reader import read_gltf  # its schema is slow to build, and many programs read no file

    return read_gltf(path, budget)


def _read_obj(path: Path, budget: Budget) -> Model:
    from fogbank.formats.obj.reader import read_obj

    return Model(read_obj(path, budget))


READERS = {".glb": _read_gltf, ".gltf": _read_gltf, ".obj": _read_obj}


def read_model(path: str | os.PathLike[str]) -> list[Part]:
    """The triangles of a .glb, .gltf or .obj file in world space, as one part for each material.

    Raises `FileError` if the file is missing, damaged, over a limit or without triangles.
    """
    return read_whole_model(path).parts


def read_whole_model(path: str | os.PathLike[str], most_triangles: int | None = None) -> Model:
    """As `read_model`, with the file's lights and cameras. `most_triangles` takes the place of that limit."""
    file = checks.path("path", path)
    reader = READERS.get(file.suffix.lower())
    if reader is None:
        raise FileError(path, f"a model's name must end in one of {', '.join(READERS)}")
    budget = Budget() if most_triangles is None else Budget(triangles=Allowance(most_triangles, "triangles"))
    with reading(path), np.errstate(all="ignore"):  # readers check their results, whatever the arithmetic met
        model = reader(file, budget)
    if not model.parts:
        raise FileError(path, "it holds no triangles")
    return model
