"""The stage, drawn with moderngl."""

import moderngl
from hosts import stage


class Scene:
    def __init__(self, context, colors):
        self.context, self.sky = context, colors["sky"]
        self.program = context.program(stage.VERTEX_SHADER, stage.FRAGMENT_SHADER)
        self.arrays = {
            name: context.vertex_array(
                self.program, [(context.buffer(positions), "3f", "position"), (context.buffer(shown), "3f", "color")]
            )
            for name, (positions, shown) in stage.soups(colors).items()
        }
        context.enable(moderngl.DEPTH_TEST)

    def draw(self, clip_from_world, places, cleared=1.0):
        self.context.clear(*self.sky, 1, depth=cleared)
        self.program["clip_from_world"] = clip_from_world.T.ravel()
        for name, array in self.arrays.items():
            self.program["place"] = places.get(name, (0, 0, 0))
            array.render()
