"""The glow round bright light. It sees only the composited picture, so it cannot bring out what smoke hides."""

from fogbank.gpu import Bindings, Commands, Texture, kernel, sampler
from fogbank.gpu.shaders import constant

_SHADER = "render/bloom.wgsl"
_BLOCK = int(constant(_SHADER, "GLOW_BLOCK"))
_COARSEST = constant(_SHADER, "COARSEST_GLOW")


class Bloom:
    """Adds what `glow_at` reads to `bindings`, which must hold the view and the picture."""

    def __init__(self, bindings: Bindings) -> None:
        self._bindings = bindings
        self._size = (0, 0)
        self._steps: list[tuple[str, Bindings, tuple[int, ...]]] = []
        bindings.update(glow=_level((1, 1)), glow_sampler=sampler())

    def draw(self, commands: Commands, size: tuple[int, int]) -> None:
        if size != self._size:
            self._plan(size)
            self._size = size
        for entry, bindings, texels in self._steps:
            commands.run("bloom", kernel(_SHADER, entry), bindings, texels)

    def _plan(self, size: tuple[int, int]) -> None:
        levels = [_level(tuple(-(-side // _BLOCK) for side in size))]
        self._steps = [("extract", Bindings(self._bindings, new_glow=levels[0]), levels[0].size)]
        while len(levels) < 2 or min(levels[-1].size) > _COARSEST:
            smaller = _level(tuple(-(-side // 2) for side in levels[-1].size))
            self._steps.append(("shrink", Bindings(self._bindings, glow=levels[-1], new_glow=smaller), smaller.size))
            levels.append(smaller)
        summed = levels.pop()
        for level in reversed(levels):
            coarser, summed = summed, _level(level.size)
            bindings = Bindings(self._bindings, glow=level, coarser_glow=coarser, new_glow=summed)
            self._steps.append(("grow", bindings, level.size))
        self._bindings["glow"] = summed


def _level(size: tuple[int, ...]) -> Texture:
    return Texture("glow", "rgba16float", size, "write")
