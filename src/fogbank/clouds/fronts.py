"""Runs clouds/fronts.wgsl, for a world or for a view."""

from fogbank.gpu import Bindings, Buffer, Commands, Kernel, kernel
from fogbank.gpu.shaders import constant
from fogbank.media.features import Features

_SHADER = "clouds/fronts.wgsl"
_RAYS, _SEGMENTS = (int(constant(_SHADER, name)) for name in ("RAYS", "SEGMENTS"))


def _casting(for_view: bool, features: Features) -> Kernel:
    flat = {"FLAT": for_view and features["FLAT"]}
    return kernel(_SHADER, "cast_for_view" if for_view else "cast_for_world", **features | flat)


def _finding(for_view: bool) -> Kernel:
    return kernel(_SHADER, "find_front", FOR_WORLD=not for_view, FOR_VIEW=for_view)


def compile_fronts(features: Features) -> None:
    for for_view in (False, True):
        _casting(for_view, features | {"DISSOLVING": True})
        _finding(for_view)


class Fronts:
    def __init__(self, bindings: Bindings, for_view: bool) -> None:
        self.found = Buffer("cloud fronts")
        self._terms, self._for_view = Buffer("dissolve terms"), for_view
        self._bindings = Bindings(bindings, bundle_terms=self._terms, new_fronts=self.found)

    def cast(self, commands: Commands, name: str, melting: int, features: Features) -> None:
        self._terms.reserve(16 * _RAYS * melting)
        commands.run(name, _casting(self._for_view, features), self._bindings, (_RAYS * _SEGMENTS, melting))

    def find(self, commands: Commands, melting: int, slots: int) -> None:
        self.found.reserve(4 * slots)
        commands.run("cloud fronts", _finding(self._for_view), self._bindings, (_RAYS, melting))
