"""From a glTF file to parts, lights and cameras."""

from pathlib import Path

from fogbank.formats.assemble import assemble
from fogbank.formats.gltf.accessors import Accessors
from fogbank.formats.gltf.container import Container
from fogbank.formats.gltf.fixtures import read_fixtures
from fogbank.formats.gltf.nodes import count_instances, place_instances, walk_scene
from fogbank.formats.gltf.primitives import Primitives
from fogbank.formats.gltf.schema import pick
from fogbank.formats.limits import Budget
from fogbank.formats.model import Model


def read_gltf(path: Path, budget: Budget) -> Model:
    container = Container(path, budget)
    document = container.document
    accessors = Accessors(container)
    primitives = Primitives(container, accessors)
    users, in_scene, world_from_node = walk_scene(document)

    # The whole scene is counted before any of it is read, so that one over a limit costs nothing.
    plan = []
    shown: list[int] = []
    instance_counts: list[int] = []
    copies = range(0)
    for mesh, nodes in users.items():
        counts = [count_instances(document.nodes[index], accessors) for index in nodes]
        copies = range(copies.stop, copies.stop + sum(counts))
        members = pick(document.meshes, mesh, "mesh").primitives
        for primitive in members:
            if copies and (triangles := primitives.count_triangles(primitive)):
                budget.triangles.spend(triangles * len(copies))
                plan.append((primitive, triangles, copies))
        budget.instances.spend(len(copies) * max(len(members), 1))
        shown += nodes
        instance_counts += counts
    if not plan:
        return Model([])

    pieces = [primitives.read(*entry) for entry in plan]
    shown_nodes = [document.nodes[index] for index in shown]
    parts = assemble(pieces, place_instances(shown_nodes, instance_counts, world_from_node[shown], accessors))
    return Model(parts, *read_fixtures(document, in_scene, world_from_node))
