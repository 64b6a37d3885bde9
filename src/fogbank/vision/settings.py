"""What a game or an artist tunes about fog of war."""

from fogbank.checks import MAX_COORDINATE
from fogbank.settings import Color, Settings, setting


class FogSettings(Settings):
    """The rules and the look of a `FogOfWar`, which takes them by name and keeps them as `fog.settings`."""

    rate: float = setting(0.0, "The most updates in a second of the caller's time. 0 is no limit.", 0, 1000, "Hz")
    occlusion: bool = setting(True, "False lets units see through everything, which is the least work.")
    smoke_threshold: float = setting(0.1, "Smoke and haze block sight where they let less than this through.", 1e-4, 1)
    ground: float = setting(
        0.0,
        "The world's y at height zero, which places eyes in smoke.",
        -MAX_COORDINATE,
        MAX_COORDINATE,
        "m",
        group="extent",
    )
    fade: float = setting(1.0, "The part of the time between updates over which the picture fades.", 0, 1)
    softness: float = setting(2.5, "The width of the picture's edges, which lie on the lit side.", 0, 3, "cells")
    top_height: float = setting(1.5, "In 3D, what faces up above this height is a wall's top.", 0, 1e4, "m")
    top_reach: float = setting(0.0, "A wall's top shows as the ground this near to it does.", 0, 10, "m")
    unknown_color: Color = setting((0.0, 0.0, 0.0), "Covers what was never seen.", 0, 1)
    unknown_opacity: float = setting(1.0, "1 hides what was never seen completely.", 0, 1)
    explored_color: Color = setting((0.02, 0.02, 0.02), "Veils what was seen before.", 0, 1)
    explored_opacity: float = setting(0.6, "How strongly that is veiled.", 0, 1)
    timed: bool = setting(False, "Whether updates are timed, for `timings`.")
