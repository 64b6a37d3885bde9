import numpy as np
from panda3d import core


def soup_node(points, colors):
    """Triangles with no indices, and colours in the same array as their positions."""
    data = core.GeomVertexData("soup", core.GeomVertexFormat.get_v3c4(), core.Geom.UH_static)
    rows = np.zeros(len(points), [("position", "3f4"), ("color", "4u1")])
    rows["position"], rows["color"][:, :3], rows["color"][:, 3] = points, np.round(255 * colors), 255
    data.modify_array(0).modify_handle().set_data(rows.tobytes())
    triangles = core.GeomTriangles(core.Geom.UH_static)
    triangles.add_next_vertices(len(points))
    geom = core.Geom(data)
    geom.add_primitive(triangles)
    path = core.NodePath(core.GeomNode("soup"))
    path.node().add_geom(geom)
    path.set_two_sided(True)
    path.set_attrib(core.ColorAttrib.make_vertex())
    return path
