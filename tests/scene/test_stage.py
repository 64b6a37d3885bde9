"""A stage keeps its meshes in arrays and hears of edits, which must come to the same as reading every mesh."""

import numpy as np
from helpers import ground, level

import fogbank as fb
from fogbank.scene.poses import place, rows_of
from fogbank.scene.stage import Stage


def test_poses_follow_any_edits_on_every_stage_that_holds_a_mesh(rng):
    shapes = [fb.Mesh.box().geometry, fb.Mesh.capsule().geometry]
    values = {
        "position": lambda: rng.uniform(-9, 9, 3).tolist(),
        "rotation": lambda: rng.uniform(-180, 180, 3),
        "scale": lambda: rng.uniform(0.5, 2, 3),
        "color": lambda: rng.random(3),
        "opacity": rng.random,
        "solid": lambda: bool(rng.integers(2)),
        "geometry": lambda: shapes[rng.integers(2)],
    }
    stages, meshes = [Stage(None), Stage(None)], [fb.Mesh.box() for _ in range(8)]
    for _ in range(300):
        stage = stages[rng.integers(2)]
        for _ in range(rng.integers(5)):
            mesh, name = meshes[rng.integers(8)], rng.choice([*values, "presence", "presence"])
            if name == "presence":
                stage.remove(mesh) if mesh in stage else stage.add(mesh)
            else:
                setattr(mesh, name, values[name]())
        solids = [mesh for mesh in stage.meshes if mesh.solid]
        for kept, held in (stage.poses(), stage.meshes), (stage.solids(), solids):
            read = place(rows_of(held), stage.origin)
            assert kept.geometries.tolist() == read.geometries.tolist()
            assert all(np.allclose(getattr(kept, it), getattr(read, it)) for it in ("matrices", "boxes", "colors"))


def test_the_same_poses_mean_that_nothing_has_changed():
    world = fb.World(level(ground()))
    mesh = world.add(fb.Mesh.box())
    poses, solids = world.stage.poses(), world.stage.solids()
    assert world.stage.poses() is poses
    mesh.position = (1, 2, 3)
    assert world.stage.poses() is not poses and world.stage.solids() is solids
    assert poses.matrices[1, :, 3].tolist() != world.stage.poses().matrices[1, :, 3].tolist()
