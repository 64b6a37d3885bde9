"""Panda3D's axes, matrices and triangles."""

from collections.abc import Iterator

import numpy as np
from panda3d import core

from fogbank.hosts.axes import Axes, checked_axes
from fogbank.hosts.casters import Piece, parts_of
from fogbank.scene.level import Level

_ORDERS = {
    core.CS_zup_right: "x z -y",
    core.CS_yup_right: "x y z",
    core.CS_zup_left: "x z y",
    core.CS_yup_left: "x y -z",
}
_POSITIONS = core.GeomVertexFormat.get_v3()


def default_axes(metres: float = 1.0) -> Axes:
    """Those of Panda3D's coordinate system, which `Ursina()` changes."""
    return Axes(_ORDERS[core.get_default_coordinate_system()], metres)


def array(matrix: core.LMatrix4f) -> np.ndarray:
    """Panda3D's matrices act on row vectors."""
    return np.array([tuple(matrix.get_col(index)) for index in range(4)])


def checked(name: str, node: object) -> core.NodePath:
    if not isinstance(node, core.NodePath) or node.is_empty():
        raise ValueError(f"{name} must be a NodePath that is not empty, not {node!r:.60}")
    return node


def pieces(path: core.NodePath, placed: np.ndarray) -> Iterator[Piece]:
    """The triangles of a node and of its descendants that are shown. `placed` is the node's own matrix."""
    node = path.node()
    for geom in node.get_geoms() if isinstance(node, core.GeomNode) else ():
        if geom.get_primitive_type() == core.Geom.PT_polygons:
            positions = geom.get_animated_vertex_data(True).convert_to(_POSITIONS).get_array(0)
            vertices = np.frombuffer(positions.get_handle().get_data(), np.float32).reshape(-1, 3)
            for primitive in geom.get_primitives():
                triangles = primitive.decompose().make_copy()
                triangles.set_index_type(core.Geom.NT_uint32)
                triangles.make_indexed()
                indices = np.frombuffer(triangles.get_vertices().get_handle().get_data(), np.uint32)
                yield vertices, indices.reshape(-1, 3), placed
    children = list(path.get_children())
    if isinstance(node, core.LODNode) and node.get_num_switches():
        children = children[node.get_highest_switch() :][:1]
    elif isinstance(node, core.SelectiveChildNode):
        children = children[node.get_visible_child() :][:1]
    for child in children:
        if not child.node().is_overall_hidden():
            yield from pieces(child, placed @ array(child.get_mat()))


def level_from(node: core.NodePath, axes: Axes | None = None) -> Level:
    """The triangles under a node or an Ursina entity, where they stand now."""
    placed = array(checked("node", node).get_net_transform().get_mat())
    return Level.from_parts(parts_of(pieces(node, placed), checked_axes(axes) or default_axes()))
