"""The two textures that a host blends with its picture."""

from typing import Any

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, Texture, gpu
from fogbank.gpu.shaders import constant
from fogbank.render.frame import Frame

_SPACING = int(constant("hosts/layers.wgsl", "SHADE_SPACING"))


class Layers:
    def __init__(self) -> None:
        self.added, self.kept = (Texture("host layers", "rgba16float", (1, 1), "write") for _ in range(2))
        self._taps, self._pixels = Texture("shade taps", "rgba32float", (1, 1), "write"), Buffer("unshaded pixels")
        self._groups = Buffer.holding("unshaded groups", np.array([0, 1, 1], np.uint32), "STORAGE|INDIRECT")
        self._bindings = Bindings(new_added=self.added, new_kept=self.kept, unshaded=self._pixels)
        self._bindings.update(new_shade_taps=self._taps, shade_taps=self._taps, unshaded_groups=self._groups)

    def draw(self, commands: Commands, frame: Frame, shadows: bool, exact: bool) -> None:
        """With no GPU, shade is found at every pixel only if it must be `exact`."""
        self.added.resize(frame.size)
        self.kept.resize(frame.size)
        steps: dict[str, Any] = {"draw_layers": frame.size}
        if gpu().software and not exact:
            columns, rows = (-(-side // _SPACING) for side in frame.size)
            self._taps.resize(taps := (columns + 1, rows + 1))
            self._pixels.reserve(4 + 4 * frame.size[0] * frame.size[1])
            steps = {"shade_lattice": taps, "spread_shade": (columns, rows), "shade_edges": self._groups}
        shader = "hosts/sun_shade.wgsl" if shadows else "hosts/shade.wgsl"
        for entry, threads in steps.items():
            frame.run(commands, shader, entry, self._bindings, threads)
