"""Runs clouds/fronts.wgsl, for a world or for a view."""

from fogbank.gpu import Bindings, Buffer, Commands, kernel
from fogbank.gpu.shaders import constant
from fogbank.media.features import Features

_SHADER = "clouds/fronts.wgsl"
_RAYS, _SEGMENTS = (int(constant(_SHADER, name)) for name in ("RAYS", "SEGMENTS"))


class Fronts:
    def __init__(self, bindings: Bindings, for_view: bool) -> None:
        self.found = Buffer("cloud fronts")
        self._terms, self._for_view = Buffer("dissolve terms"), for_view
        self._bindings = Bindings(bindings, bundle_terms=self._terms, new_fronts=self.found)

    def cast(self, commands: Commands, name: str, melting: int, features: Features) -> None:
        self._terms.reserve(16 * _RAYS * melting)
        program = kernel(_SHADER, "cast_for_view" if self._for_view else "cast_for_world", **features)
        commands.run(name, program, self._bindings, (_RAYS * _SEGMENTS, melting))

    def find(self, commands: Commands, melting: int, slots: int) -> None:
        self.found.reserve(4 * slots)
        program = kernel(_SHADER, "find_front", FOR_WORLD=not self._for_view, FOR_VIEW=self._for_view)
        commands.run("cloud fronts", program, self._bindings, (_RAYS, melting))
