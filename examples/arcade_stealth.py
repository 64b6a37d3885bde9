"""A stealth game in Arcade: take the three gems and get back to the door unseen.

WASD or the arrows move, and a click throws smoke, which the guards cannot see through.
"""

import arcade
import numpy as np
from PIL import Image

import fogbank as fb
from fogbank.hosts import Axes
from fogbank.hosts.opengl import Overlay

PLAN = """
################################
#.........#..........#.........#
#..*......#..#....#..#......*..#
#......#..............#........#
#......#...............###..####
####..##.....#....#............#
#..............................#
#...........##....##.....#..#..#
#..#..#.....#......#...........#
#...........#..*...#...........#
#...........###..###.....#..#..#
#..#..#........................#
#..............................#
#####..####...#..#...####..#####
#.........#..........#.........#
#.D.......#....................#
#..............#..#..#.........#
################################
"""
CELLS = np.array([list(row) for row in PLAN.split()[::-1]])  # a cell is a metre, and y runs up the screen
SOLID, SCALE = CELLS == "#", 30
DOOR = np.argwhere(CELLS == "D")[0, ::-1] + 0.5
BEATS = np.array([[(8.5, 5.5), (23, 5.5)], [(9, 7), (9, 13)], [(29, 11.5), (10, 11.5)], [(22.5, 6), (22.5, 11)]])
MOVES = {(-1, 0): ("A", "LEFT"), (1, 0): ("D", "RIGHT"), (0, -1): ("S", "DOWN"), (0, 1): ("W", "UP")}


class Heist(arcade.Window):
    def __init__(self):
        super().__init__(*(SCALE * side for side in SOLID.shape[::-1]), "Heist")
        self.world = fb.World(fb.Level.from_tiles(SOLID, height=2.2))
        self.world.sun = fb.Sun((0.5, -1, -0.4), "#ffe2b8", 3.0, cascades=1)
        self.world.sky = (0.4, 0.46, 0.72)
        self.fog = self.world.fog_of_war = fb.FogOfWar((160, 90), 0.2, explored_color="#141a38", softness=1.5)
        self.fog.set_tiles(SOLID.repeat(5, 0).repeat(5, 1))
        self.fog.reveal(visible=False)  # the thief has a floor plan
        quality = fb.Quality("auto", sky_occlusion=False, bounce=False)
        axes = Axes("x z y", metres=1 / SCALE)
        self.overlay = Overlay(self.world, axes=axes, quality=quality, shadows=True, whole_smoke=True)

        self.floor, self.walls = arcade.SpriteList(), arcade.SpriteList()
        for (row, column), wall in np.ndenumerate(SOLID):
            shade = (row * 7 + column * 13) % 5 * 3 + (row + column) % 2 * 8
            x, y = (column + 0.5) * SCALE, (row + 0.5) * SCALE
            self.floor.append(arcade.SpriteSolidColor(29, 29, x, y, (196 + shade, 172 + shade, 140 + shade)))
            if wall:
                self.walls.append(arcade.SpriteSolidColor(30, 30, x, y, (30, 33, 52)))
                self.walls.append(arcade.SpriteSolidColor(26, 26, x, y, (58 + shade, 62 + shade, 92 + shade)))
        self.cones = arcade.Texture(Image.new("RGBA", (480, 270), (255, 70, 30, 0)))
        self.label, self.held = arcade.Text("", 36, 9, font_size=12, bold=True), set()
        self.begin("Take the gems and get back to the door. WASD moves, and a click throws smoke")

    def begin(self, news):
        self.thief, self.gems = DOOR.copy(), np.argwhere(CELLS == "*")[:, ::-1] + 0.5
        self.grenades, self.alarm, self.heading = 5, 0.0, 0.0
        self.say(news)
        self.on_update(0)

    def say(self, news):
        self.label.text = f"{news}   |   {len(self.gems)} gems to go, {self.grenades} grenades"
        print(self.label.text)

    def on_key_press(self, key, _):
        self.held.add(key)
        if key == arcade.key.ESCAPE:
            self.close()

    def on_key_release(self, key, _):
        self.held.discard(key)

    def on_mouse_press(self, x, y, *_):
        way = np.array([x, y]) / SCALE - self.thief
        if self.grenades and (length := np.hypot(*way)):
            clear = self.world.raycast([(self.thief[0], 1, self.thief[1])], [(way[0], 0, way[1])])[0] - 0.3
            x, z = self.thief + way * min(1, max(clear, 0) / length)
            self.world.add(fb.Smoke((x, 0.3, z), volume=32, bloom=1, duration=8, fade=3, color=0.6, noise_scale=0.7))
            self.grenades -= 1
            self.say("Smoke!")

    def on_update(self, dt):
        self.world.step(dt := min(dt, 0.2))
        for way, keys in MOVES.items():
            if self.held & {getattr(arcade.key, key) for key in keys}:
                moved = self.thief + 3.6 * dt * np.array(way)
                columns, rows = np.add(moved, [(-0.3, -0.3), (-0.3, 0.3), (0.3, -0.3), (0.3, 0.3)]).astype(int).T
                self.thief = self.thief if SOLID[rows, columns].any() else moved
                self.heading = np.degrees(np.arctan2(*way[::-1]))
        runs = BEATS[:, 1] - BEATS[:, 0]
        phases = 3 * self.world.time / np.hypot(*runs.T) + np.arange(len(BEATS))
        self.guards = BEATS[:, 0] + runs * (0.5 - 0.5 * np.cos(phases))[:, None]
        legs, part = np.divmod(phases / np.pi - 0.5, 1)  # a guard turns round at each end of the beat
        self.facing = np.degrees(np.arctan2(*runs.T[::-1])) + 180 * (legs + np.clip(5 * part - 2, 0, 1))
        count = len(BEATS)
        self.fog.update(
            [self.thief, *self.guards],
            radius=[30] + [7.5] * count,
            team=[0] + [1] * count,
            facing=[0, *self.facing],
            fov=[360] + [64] * count,
            eye_height=1,
        )
        self.alarm = max(self.alarm + dt * (1.6 if self.fog.can_see([self.thief], team=1)[0] else -0.6), 0)
        if (taken := np.hypot(*(self.gems - self.thief).T) < 0.7).any():
            self.gems = self.gems[~taken]
            self.say("Got one")
        if self.alarm > 1:
            self.begin("Caught! Try again")
        elif not len(self.gems) and np.hypot(*(self.thief - DOOR)) < 0.8:
            self.begin("You got away with it! Once more?")

    def draw_person(self, place, facing, color):
        x, y = place * SCALE
        way = np.array([np.cos(np.radians(facing)), np.sin(np.radians(facing))])
        arcade.draw_ellipse_filled(x, y, 17, 27, (20, 20, 30), -facing)
        arcade.draw_ellipse_filled(x, y, 13, 23, color, -facing)
        arcade.draw_circle_filled(*(x, y) + 2 * way, 6, (250, 222, 190))

    def on_draw(self):
        self.clear((150, 128, 104))
        self.floor.draw()
        arcade.draw_rect_filled(arcade.XYWH(*DOOR * SCALE, 44, 44), (60, 170, 110))
        veil = self.fog.overlay(self.cones.size, team=1)[::-1, :, 3]
        self.cones.image.putalpha(Image.fromarray((140 - np.minimum(veil, 140)).astype(np.uint8)))
        self.ctx.default_atlas.add(self.cones)
        self.ctx.default_atlas.update_texture_image(self.cones)
        arcade.draw_texture_rect(self.cones, self.rect)
        seen = self.fog.can_see(self.guards)
        for place, facing in zip(self.guards[seen], self.facing[seen], strict=True):
            self.draw_person(place, facing, (214, 48, 40))

        self.overlay.draw(self.view, self.projection, ground=0)

        self.walls.draw()
        for x, y in self.gems * SCALE:
            for size, color in ((12 + 2 * np.sin(4 * self.world.time), (60, 220, 255)), (6, (235, 255, 255))):
                arcade.draw_polygon_filled(
                    [(x - 0.7 * size, y), (x, y + size), (x + 0.7 * size, y), (x, y - size)], color
                )
        self.draw_person(self.thief, self.heading, (40, 120, 255))
        if self.alarm:
            arcade.draw_arc_outline(*self.thief * SCALE, 46, 46, (255, 230, 60), 0, 360 * self.alarm, 8)
        self.label.draw()


if __name__ == "__main__":
    Heist().run()
