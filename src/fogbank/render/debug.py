"""The debug views."""

import math
import re

from fogbank.gpu import Bindings, Commands, Record, kernel, struct
from fogbank.media.features import Features
from fogbank.render.effects import EFFECT_VIEWS

_SHADER = "render/debug.wgsl"
DEBUG_VIEWS = (*EFFECT_VIEWS, "shadow", "cascades", "shadow_maps")
TONE_MAPPED = (None, "light", "shafts")


def check_view(debug: str | None) -> None:
    if not (
        debug is None
        or (isinstance(debug, str) and (debug in DEBUG_VIEWS or re.fullmatch(r"shadow_map:\d{1,4}", debug)))
    ):
        raise ValueError(
            f"debug must be None, 'shadow_map:N' or one of {', '.join(map(repr, DEBUG_VIEWS))}, not {debug!r}"
        )


def draw_shadow_view(
    commands: Commands, debug: str, bindings: Bindings, size: tuple[int, int], map_count: int, features: Features
) -> None:
    if not debug.startswith("shadow_map"):
        commands.run("debug", kernel(_SHADER, "surfaces", CASCADES=debug == "cascades", **features), bindings, size)
        return
    first, count = (0, map_count) if debug == "shadow_maps" else (int(debug.partition(":")[2]), 1)
    if first + count > map_count:
        raise ValueError(f"debug: there is no shadow map {first}; this frame has {map_count}, numbered from 0")
    view = Record("map view", struct(_SHADER, "MapView"))
    view.set(first=first, count=count, columns=max(min(math.ceil(math.sqrt(count * size[0] / size[1])), count), 1))
    commands.run("debug", kernel(_SHADER, "maps", **features), Bindings(bindings, map_view=view), size)
