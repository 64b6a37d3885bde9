import time

from direct.showbase.ShowBase import ShowBase
from hosts import stage
from hosts.panda3d_scene import soup_node
from panda3d import core

from fogbank.hosts.panda3d import Overlay, default_axes, level_from

director, to_host = stage.Director(), default_axes().to_host
core.load_prc_file_data("", "win-size {} {}\naudio-library-name null\nauto-flip true".format(*stage.SIZE))
base = ShowBase()
base.disable_mouse()
base.accept("n", director.press)
base.set_background_color(*director.colors["sky"])
base.camLens.set_min_fov(stage.FOV)
base.camLens.set_near_far(stage.NEAR, stage.FAR)
nodes = {name: soup_node(to_host(points), shown) for name, (points, shown) in stage.soups(director.colors).items()}
for node in nodes.values():
    node.reparent_to(base.render)

world = stage.make_world(level_from(nodes["ground"]))
overlay = Overlay(world, base, quality=stage.quality(), shadows=True)
for name in stage.PLACES:
    overlay.add_caster(nodes[name])
base.win.set_active(False)
for target, places in director.shots(world, lambda: (base.taskMgr.step(), time.sleep(0.01))):
    for name, place in places.items():
        nodes[name].set_pos(*to_host(place))
    base.camera.set_pos(*to_host(stage.EYE))
    base.camera.look_at(*to_host(target))
    base.win.set_active(True)
    base.taskMgr.step()
    base.win.set_active(False)
overlay.close()
