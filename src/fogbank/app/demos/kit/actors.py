"""Models that walk. fogbank does not animate a model, so each pose is a geometry of its own, as in a flip book."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable

from fogbank.app.demos.kit.builder import Builder, Span
from fogbank.scene.level import Geometry
from fogbank.scene.mesh import Mesh
from fogbank.world.tracks import Track

_POSES = 12  # in two steps

Sculptor = Callable[[Builder, float | None], None]  # builds a figure at a stride


class Actor(Geometry):
    """The standing pose. The others are built when they are first needed."""

    def __init__(self, sculpt: Sculptor, cadence: float) -> None:
        """`cadence` is in pairs of steps a second."""
        self._sculpt, self._cadence = sculpt, cadence
        self._pose = functools.cache(lambda number: self._built(number / _POSES))
        self._hold(self._built(None).parts)

    def _built(self, stride: float | None) -> Geometry:
        self._sculpt(b := Builder(), stride)
        return b.geometry()

    def after(self, seconds: float) -> Geometry:
        """The pose this long into a walk."""
        return self._pose(round(seconds * self._cadence * _POSES) % _POSES)


class Troupe:
    """The meshes that are actors. Each walks whenever its keyframes move it."""

    def __init__(self, tracks: Iterable[Track]) -> None:
        # Those that set off and halt together share a pose, and so one draw.
        self._in_step: dict[tuple[Actor, tuple[Span, ...]], list[Mesh]] = defaultdict(list)
        for track in tracks:
            if isinstance(mesh := track.owner, Mesh) and isinstance(mesh.geometry, Actor) and "position" in track.route:
                self._in_step[mesh.geometry, _walks(track)].append(mesh)

    def pose(self, time: float) -> None:
        for (actor, walks), meshes in self._in_step.items():
            geometry = next((actor.after(time - start) for start, end in walks if start <= time < end), actor)
            if meshes[0].geometry is not geometry:
                for mesh in meshes:
                    mesh.geometry = geometry


def _walks(track: Track) -> tuple[Span, ...]:
    """When each run of moves starts and ends."""
    runs = itertools.groupby(itertools.pairwise(track.keys), lambda pair: pair[0].value != pair[1].value)
    return tuple((legs[0][0].time, legs[-1][1].time) for moving, run in runs if moving and (legs := list(run)))
