"""The stage, drawn with pygfx."""

import numpy as np
import pygfx
from hosts import stage

from fogbank.color import linear_from_srgb


def make_scene(colors):
    """The scene, and its meshes by name."""
    scene, meshes = pygfx.Scene(), {}
    for name, (points, shown) in stage.soups(colors).items():
        geometry = pygfx.Geometry(
            positions=points, colors=linear_from_srgb(shown), indices=np.arange(len(points), dtype="i4").reshape(-1, 3)
        )
        meshes[name] = pygfx.Mesh(geometry, pygfx.MeshBasicMaterial(color_mode="vertex"))
    return scene.add(pygfx.Background.from_color(tuple(colors["sky"])), *meshes.values()), meshes
