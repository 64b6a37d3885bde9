"""A shooting range in Panda3D: hit all the targets while smoke rolls over the lanes.

The mouse aims, and a click shoots, which tears a hole to see through. The right button throws more smoke, and the space
bar sets off a blast that clears it for a moment.
"""

import sys

import numpy as np
from direct.gui.OnscreenText import OnscreenText
from direct.showbase.ShowBase import ShowBase
from panda3d import core

import fogbank as fb
from fogbank.hosts.panda3d import Overlay, level_from

SUN = core.Vec3(0.66, -0.25, -0.62)  # the way that light travels
SAND, CLAY, WOOD, STEEL = (0.88, 0.76, 0.56), (0.9, 0.68, 0.5), (0.55, 0.36, 0.22), (0.25, 0.27, 0.32)
LANES = (11, 15, 19, 23, 26)  # how far away each target's rail is


def prism(parent, position, size, color, sides=4):
    """A box or, with more sides, a disc or a drum that faces the firing line."""
    turns = (np.arange(sides + 1) + 0.5) * 2 * np.pi / sides
    ring = np.column_stack([np.cos(turns), 0 * turns, np.sin(turns)]) / (2 * np.cos(np.pi / sides))
    front, back = (ring - (0, 0.5, 0)) * size, (ring + np.array([0, 0.5, 0])) * size
    faces = [front[:-1], back[:0:-1], *([front[i], back[i], back[i + 1], front[i + 1]] for i in range(sides))]
    corners = np.array([(face[0], face[i], face[i + 1]) for face in faces for i in range(1, len(face) - 1)])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).repeat(3, axis=0)
    rows = np.hstack([corners.reshape(-1, 3), normals / np.linalg.norm(normals, axis=1, keepdims=True)])
    data = core.GeomVertexData("prism", core.GeomVertexFormat.get_v3n3(), core.Geom.UH_static)
    data.modify_array(0).modify_handle().set_data(rows.astype("f4").tobytes())
    (triangles := core.GeomTriangles(core.Geom.UH_static)).add_next_vertices(len(rows))
    (geom := core.Geom(data)).add_primitive(triangles)
    path = parent.attach_new_node(core.GeomNode("prism"))
    path.node().add_geom(geom)
    path.set_pos(*position)
    path.set_color(*color, 1)
    return path


def build_yard(yard):
    prism(yard, (0, 12, -0.5), (60, 70, 1), SAND)
    prism(yard, (0, 30, 2.5), (24, 1, 5), CLAY)
    prism(yard, (0, 2.2, 0.45), (20, 0.7, 0.9), WOOD)
    for x in range(-12, 13, 2):
        prism(yard, (x, 30, 5.3), (1.1, 1.1, 0.7), CLAY)
    for x in (-10, 10):  # colonnades, which the sun slants through
        prism(yard, (x, 15, 6), (1.2, 31, 2.2), CLAY)
        prism(yard, (x, 15, 0.5), (0.9, 31, 1), CLAY)
        for y in range(0, 31, 3):
            prism(yard, (x, y, 2.5), (1, 1.3, 5), CLAY)
    for y in range(3, 16, 3):
        prism(yard, (0, y, 6.6), (20, 0.5, 0.4), WOOD)
    for y in LANES:
        prism(yard, (0, y, 0.05), (17, 0.16, 0.1), STEEL)
    for x, y, side in ((-6.5, 8, 1.3), (-5.3, 8.6, 0.8), (6, 12.8, 1.5), (7.2, 8, 1), (-3.5, 21, 1.4), (3, 17, 0.9)):
        prism(yard, (x, y, side / 2), (side,) * 3, WOOD).set_h(17 * x)


def build_target(parent):
    target = parent.attach_new_node("target")
    prism(target, (0, 0.06, 0.6), (0.1, 0.06, 1.2), STEEL)
    for ring, color in enumerate([(0.9, 0.15, 0.1), (1, 1, 1), (0.9, 0.15, 0.1), (1, 0.85, 0.2)]):
        prism(target, (0, -0.01 * ring, 1.6), (1.1 - 0.28 * ring, 0.06, 1.1 - 0.28 * ring), color, 20)
    return target


class Range(ShowBase):
    def __init__(self):
        core.load_prc_file_data("", "win-size 960 540\nwindow-title Range\naudio-library-name null\ncursor-hidden 1")
        core.load_prc_file_data("", "framebuffer-multisample 1\nmultisamples 4")
        super().__init__()
        self.disable_mouse()
        self.set_background_color(0.36, 0.6, 0.9)
        self.camLens.set_min_fov(46)
        self.camLens.set_near_far(0.2, 200)
        self.camera.set_pos(0, 0, 1.7)
        sky, sun, bounce = core.AmbientLight("sky"), core.DirectionalLight("sun"), core.DirectionalLight("bounce")
        sky.color, sun.color, sun.direction = (0.46, 0.48, 0.58, 1), (0.8, 0.74, 0.58, 1), SUN
        bounce.color, bounce.direction = (0.42, 0.36, 0.26, 1), (-0.3, 1, 0.1)
        for light in (sky, sun, bounce):
            self.render.set_light(self.render.attach_new_node(light))
        self.render.set_antialias(core.AntialiasAttrib.M_multisample)
        build_yard(yard := self.render.attach_new_node("yard"))
        self.targets = [build_target(self.render) for _ in LANES]

        self.world = fb.World(level_from(yard))
        self.overlay = Overlay(self.world, self, quality=fb.Quality("auto", bounce=False), shadows=True)
        self.axes = self.overlay.axes
        self.world.sun = fb.Sun(self.axes.to_world(SUN), "#ffe6c0", 4.0, cascades=2)
        self.world.haze, self.world.wind = fb.Haze(extinction=0.006), (0.6, 0, 0)
        for target in self.targets:
            self.overlay.add_caster(target, solid=True)

        text = {"fg": (1, 1, 1, 1), "shadow": (0, 0, 0, 1), "mayChange": True}
        self.label, self.sight = OnscreenText(pos=(0, -0.93), scale=0.06, **text), OnscreenText("+", scale=0.12, **text)
        self.aim, self.standing, self.shots, self.rounds = core.Point2(0, 0), [], 0, 0
        keys = {"mouse1": self.shoot, "mouse3": self.throw, "space": self.blast, "escape": sys.exit}
        for key, action in keys.items():
            self.accept(key, action)
        self.taskMgr.add(self.update, "update")
        self.say("Click to shoot, right click for smoke, space for a blast")

    def say(self, news):
        self.label.text = f"{news}   |   round {self.rounds + 1}, {self.shots} shots"
        print(self.label.text)

    def ray(self):
        """From the eye through the sight, in fogbank's space."""
        if self.mouseWatcherNode.has_mouse():
            self.aim = core.Point2(self.mouseWatcherNode.get_mouse())
        self.camLens.extrude(self.aim, near := core.Point3(), far := core.Point3())
        start, end = (self.axes.to_world(self.render.get_relative_point(self.cam, it)) for it in (near, far))
        return start, (end - start) / np.linalg.norm(end - start)

    def aimed_at(self):
        start, way = self.ray()
        return (start + way * min(self.world.raycast([start], [way])[0] - 0.4, 20)) * (1, 0, 1) + (0, 0.3, 0)

    def shoot(self):
        start, way = self.ray()
        hit, self.shots = self.world.shoot(start, way, radius=0.7), self.shots + 1
        self.world.add(fb.PointLight.flash(start + 2 * way, shadows=False, intensity=15))
        for target in self.standing if hit is not None else ():
            if (target.get_relative_point(self.render, tuple(self.axes.to_host(hit))) - (0, 0, 1.6)).length() < 0.6:
                self.standing.remove(target)
                target.hprInterval(0.25, (0, -88, 0)).start()
                return self.say(f"Hit! {len(self.standing)} left")
        self.say("Miss")

    def throw(self):
        if sum(isinstance(thing, fb.Smoke) for thing in self.world.things) < 6:
            self.world.add(fb.Smoke(self.aimed_at(), volume=70, color="#e8a040"))
            self.say("Smoke")

    def blast(self):
        self.world.explode(self.aimed_at())
        self.say("Blast")

    def update(self, task):
        self.world.step(min(self.clock.dt, 0.2))
        if not self.standing:
            self.standing, self.rounds = list(self.targets), self.rounds + (self.shots > 0)
            for target in self.targets:
                target.hprInterval(0.6, (0, 0, 0)).start()
        if not any(isinstance(thing, fb.Smoke) and thing.volume > 70 for thing in self.world.things):
            self.world.add(fb.Smoke(self.axes.to_world((2 * np.cos(self.world.time), 13, 0.3)), volume=200))
        for lane, (target, y) in enumerate(zip(self.targets, LANES, strict=True)):
            if target in self.standing:
                pace = 0.1 * lane + 0.15 * self.rounds  # so the nearest stands still in the first round
                target.set_pos(7.5 * np.sin(pace * self.world.time + 2.3 * lane - 0.55), y, 0)
        self.ray()
        self.camera.set_hpr(-12 * self.aim.x, 3 + 5 * self.aim.y, 0)
        self.sight.set_pos(self.aim.x * self.get_aspect_ratio(), 0, self.aim.y - 0.025)
        return task.cont


if __name__ == "__main__":
    Range().run()
