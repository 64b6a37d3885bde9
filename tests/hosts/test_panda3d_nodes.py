import numpy as np
import pytest
from helpers import unit
from panda3d import core

import fogbank as fb
from fogbank.hosts.panda3d import default_axes, level_from


def card(parent, y):
    """A strip of two triangles, 2 wide and 1 tall, that faces -y."""
    maker = core.CardMaker("card")
    maker.set_frame(-1, 1, 0, 1)
    path = parent.attach_new_node(maker.generate())
    path.set_y(y)
    return path


def test_a_level_is_what_is_shown_under_a_node_where_it_stands():
    root = core.NodePath("root")
    root.set_pos_hpr_scale((10, 0, 2), (90, 0, 0), (2, 2, 2))
    yard = root.attach_new_node("yard")
    card(root, 1)  # not under the node
    card(yard, 2).hide()
    card(yard, 3).stash()
    lod = yard.attach_new_node(core.LODNode("lod"))
    for y, distances in ((4, (900, 50)), (5, (50, 0))):
        card(lod, y)
        lod.node().add_switch(*distances)
    lines = core.LineSegs()
    lines.move_to(0, 0, 0)
    lines.draw_to(99, 99, 99)
    yard.attach_new_node(lines.create())
    card(yard, 6).instance_to(yard.attach_new_node("again")).parent.set_y(1)

    level = level_from(yard, default_axes(metres=0.5))
    assert level.triangle_count == 6
    assert np.allclose(level.bounds, [(-2, 1, -1), (0, 2, 1)], atol=1e-5)
    assert np.allclose(fb.World(level).raycast([(5, 1.5, 0.3)], unit([(-1, 0, 0)])), 5)


def test_a_node_with_no_triangles_is_refused():
    for node in (core.NodePath("bare"), core.NodePath(), "level.bam"):
        with pytest.raises(ValueError, match="node must"):
            level_from(node)
