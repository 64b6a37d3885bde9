"""The one world. Its state depends on the seed, the events and the time, and never on frame rate or camera."""

from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks, settings
from fogbank.clouds.cloud import Cloud
from fogbank.clouds.clouds import Clouds
from fogbank.clouds.skyful import Skyful
from fogbank.gpu import Commands, gpu
from fogbank.media.haze import Haze
from fogbank.media.media import Media
from fogbank.media.noise import Drift
from fogbank.media.volume import Volume
from fogbank.scene.fixtures import choose_lights
from fogbank.scene.level import Level
from fogbank.scene.lighting import MAX_LAMPS
from fogbank.scene.lights import PointLight, Sky, Sun
from fogbank.scene.mesh import Mesh
from fogbank.scene.obstacles import Obstacles
from fogbank.scene.stage import Stage
from fogbank.settings import Vector
from fogbank.smoke.smoke import Smoke
from fogbank.smoke.smokes import Smokes
from fogbank.turns import takes_turns
from fogbank.vision.fog import FogOfWar
from fogbank.world import snapshot
from fogbank.world.queries import Queries
from fogbank.world.weather import Weather

AnyThing = Smoke | Volume | Cloud | Skyful | Mesh | PointLight
Thing = TypeVar("Thing", bound=AnyThing)
_CARRIED = 0.6  # the share of the wind's speed at which detail moves
_FARTHEST = 200_000.0  # metres from the origin at which 32 bits still tell a wall's voxels apart


def _check_thing(thing: object) -> None:
    if not isinstance(thing, AnyThing):
        raise ValueError(
            f"thing must be a Smoke, Volume, Cloud, Skyful, Mesh, PointLight or SpotLight, not {thing!r:.60}"
        )


@takes_turns
class World:
    """A level and all that is in it. It needs no renderer, so a server can step it and ask it questions."""

    __slots__ = (
        "__weakref__",
        "_blown",
        "_fog_of_war",
        "_lamps",
        "_prepared",
        "_queries",
        "_seed",
        "_skies",
        "_state",
        "_time",
        "clouds",
        "media",
        "obstacles",
        "smokes",
        "stage",
        "weather",
    )

    def __init__(self, level: Level | None = None, seed: int = 0) -> None:
        if not isinstance(level, Level | None):
            raise ValueError(f"level must be a Level or None, not {level!r:.60}; Level.load reads a file")
        self._seed = checks.whole_number("seed", seed, 0, 2**64 - 1)
        self._time = 0.0
        self._fog_of_war: FogOfWar | None = None
        self._blown = Drift(np.zeros(3), np.random.default_rng(self._seed).uniform(0, 1000, 3))
        self._state: tuple[object, ...] = ()
        self._prepared: tuple[object, ...] = ()  # what `prepare` last went by. Each event empties it
        self._lamps: dict[PointLight, float] = {}  # and when each was lit
        self._skies: dict[Vector, Sky] = {}
        self.weather = Weather(sun=Sun(), sky=Sky())
        if level and level.lights:
            self.weather.sun, lamps = choose_lights(level.lights, MAX_LAMPS)
            self._lamps = dict.fromkeys(lamps, 0.0)
        self.stage = Stage(level)
        self.obstacles = Obstacles(self.stage)
        self.media = Media()
        self.smokes = Smokes(self.media, self.obstacles)
        self.clouds = Clouds(self.media)
        self._queries = Queries(self.media, self.obstacles)
        if not gpu().software:
            self.smokes.compile()

    @property
    def level(self) -> Level | None:
        return self.stage.level

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def time(self) -> float:
        """Seconds stepped so far."""
        return self._time

    @property
    def things(self) -> tuple[AnyThing, ...]:
        """All that has been added and is still there."""
        return (*self.smokes.grenades, *self.media.volumes.flows, *self.clouds.things, *self.stage.meshes, *self._lamps)

    @property
    def sun(self) -> Sun | None:
        return self.weather.sun

    @sun.setter
    def sun(self, sun: Sun | None) -> None:
        self.weather.sun = sun

    @property
    def sky(self) -> Sky | Vector:
        return self.weather.sky

    @sky.setter
    def sky(self, sky: Sky | Vector) -> None:
        self.weather.sky = sky

    @property
    def haze(self) -> Haze | None:
        return self.weather.haze

    @haze.setter
    def haze(self, haze: Haze | None) -> None:
        self.weather.haze = haze

    @property
    def wind(self) -> Vector:
        return self.weather.wind

    @wind.setter
    def wind(self, wind: Vector) -> None:
        self.weather.wind = wind

    @property
    def fog_of_war(self) -> FogOfWar | None:
        """The fog whose sight this world's media block. Its (x, y) is the world's (x, z)."""
        return self._fog_of_war

    @fog_of_war.setter
    def fog_of_war(self, fog: FogOfWar | None) -> None:
        if not isinstance(fog, FogOfWar | None):
            raise ValueError(f"fog_of_war must be a FogOfWar or None, not {fog!r:.60}")
        if self._fog_of_war is not None:
            self._fog_of_war.attach(None)
        if fog is not None:
            if isinstance(other := fog.world, World):  # a fog follows one world's smoke
                other.fog_of_war = None
            fog.attach(self)
        self._fog_of_war = fog

    def graded_sky(self) -> Sky:
        sky = self.weather.sky
        if not isinstance(sky, Sky) and sky not in self._skies:
            self._skies = {sky: Sky.uniform(sky)}
        return sky if isinstance(sky, Sky) else self._skies[sky]

    def lamps(self) -> dict[PointLight, float]:
        """Each lamp, and the share of its light that it has left."""
        ages = {lamp: self._time - lit for lamp, lit in self._lamps.items()}
        return {lamp: max(1 - age / (lamp.duration or np.inf), 0) ** 2 for lamp, age in ages.items()}

    def __contains__(self, thing: object) -> bool:
        holders = (self.smokes.grenades, self.media.volumes.flows, self.clouds, self._lamps)
        return isinstance(thing, AnyThing) and any(thing in holder for holder in (*holders, self.stage))

    def add(self, thing: Thing) -> Thing:
        """Put a smoke, volume, cloud, skyful, mesh or lamp in the world, and return it."""
        _check_thing(thing)
        if thing in self:
            raise ValueError("thing is already in this world; thing.replace() makes a copy")
        self._prepared = ()
        self._settle_origin(np.add(thing.position, np.mean(getattr(thing, "bounds", None) or [[0]], axis=0)))
        if isinstance(thing, Smoke):
            self._local("position", thing.position)
            self.smokes.add(thing, self.stage.origin, self._time)
        elif isinstance(thing, Volume):
            self.media.volumes.add(thing, self._time)
        elif isinstance(thing, Cloud | Skyful):
            self.clouds.add(thing)
        elif isinstance(thing, PointLight):
            if len(self._lamps) == MAX_LAMPS:
                raise ValueError(f"a world holds at most {MAX_LAMPS} lamps")
            self._lamps[thing] = self._time
        else:
            self.smokes.refill(self.stage.origin)
            self.stage.add(thing)
        return thing

    def _settle_origin(self, near: np.ndarray) -> None:
        """With no level to go by, the GPU's origin moves to the first thing that is added."""
        held = (self.smokes.grenades, self.smokes.blasts, self.media.volumes.flows, self.clouds.things, self._lamps)
        if self.stage.is_empty and not any(held):
            self.stage.origin = np.round(near / 1000) * 1000

    def _local(self, name: str, position: ArrayLike) -> np.ndarray:
        local = checks.point(name, position) - self.stage.origin
        if np.abs(local).max() > _FARTHEST:
            raise ValueError(f"{name} must be within {_FARTHEST / 1000:g} km of the rest of the world")
        return local

    def remove(self, thing: AnyThing) -> None:
        """Take a thing out. One that is already gone, such as a spent smoke, is no error."""
        _check_thing(thing)
        self._prepared = ()
        if isinstance(thing, Smoke):
            self.smokes.grenades.pop(thing, None)
        elif isinstance(thing, Volume):
            self.media.volumes.flows.pop(thing, None)
        elif isinstance(thing, Cloud | Skyful):
            self.clouds.remove(thing)
        elif isinstance(thing, PointLight):
            self._lamps.pop(thing, None)
        else:
            self.stage.remove(thing)

    def cloud_position(self, cloud: Cloud) -> np.ndarray:
        """Where the wind has carried a cloud's `position` by now."""
        if not (isinstance(cloud, Cloud) and cloud in self):
            raise ValueError(f"cloud must be a Cloud that is in this world, not {cloud!r:.60}")
        self.clouds.follow_settings(self.wind, self._time)
        return self.clouds.position(cloud, self._time)

    def shoot(self, origin: ArrayLike, direction: ArrayLike, radius: float = 0.44) -> np.ndarray | None:
        """Fire a bullet, which opens a tunnel of `radius` metres. Returns where it met something solid, or None."""
        start = self._local("origin", origin)
        along = checks.unit_vectors("direction", checks.point("direction", direction))
        radius = checks.number("radius", radius, 0.1, 3)
        length = float(self.obstacles.cast(np.zeros(3), start[None], along[None])[0])
        self.smokes.refill(self.stage.origin)
        self._prepared = ()
        # The tunnel ends just short of the wall, so that it is plainly on this side of it.
        self.smokes.shoot(start, along, max(length - 0.02, 0), radius, self._time)
        return start + along * length + self.stage.origin if np.isfinite(length) else None

    def explode(self, position: ArrayLike, radius: float = 9.5) -> None:
        """Set off a blast, which throws and thins smoke up to `radius` metres away."""
        radius = checks.number("radius", radius, 1, 20)
        self._settle_origin(checks.point("position", position))
        self._prepared = ()
        self.smokes.explode(self._local("position", position), radius, self._time)

    def step(self, dt: float) -> None:
        """Let `dt` seconds pass. A long step costs no more than a short one, and gives the same state."""
        dt = checks.number("dt", dt, 0, 1e9)
        self._follow_settings()
        # A fill must meet doors as they stand now.
        if self.smokes.are_edited and len(self.stage.solids()) > bool(self.level):
            self.smokes.refill(self.stage.origin)
        self._time += dt
        self._lamps = {lamp: self._lamps[lamp] for lamp, share in self.lamps().items() if share > 0}
        self.smokes.expire(self._time)

    def _follow_settings(self) -> None:
        self._blown.set_rate(_CARRIED * np.array(self.wind), self._time)
        self.smokes.follow_settings(self._time)
        self.media.volumes.follow_settings(self._time)
        self.clouds.follow_settings(self.wind, self._time)
        if self.haze:
            self.media.air.flow.set_rate(np.array(self.haze.flow), self._time)

    def prepare(self, commands: Commands) -> None:
        """Record whatever brings the GPU's media up to date. Queries and renderers call this."""
        asked = (settings.assignments, self._time, self.weather.revision, self.stage.solids())
        if asked != self._prepared:
            self._prepared = ()
            self._prepare(commands)
            self._prepared = asked

    def _prepare(self, commands: Commands) -> None:
        self._follow_settings()
        self.smokes.expire(self._time)
        self.smokes.refill(self.stage.origin)
        blown = self._blown.at(self._time)
        changed, upheaval = self.smokes.update(commands, self._time, float(np.linalg.norm(self.wind)), blown)
        self.clouds.update(commands, self.stage.origin, self._time)
        floor = self.level.bounds[0, 1] if self.level else 0.0
        if self.media.air.update(self.haze, floor, self.stage.origin, self._time, blown):
            changed = upheaval = True
        volumes = [volume.revision for volume in self.media.volumes.flows]
        state = (volumes, self._time if volumes else None)
        if state != self._state:
            self.media.volumes.update(self.stage.origin, self._time, blown)
        if changed or state != self._state:
            self.media.publish(self._time, upheaval or state[:1] != self._state[:1])
        self._state = state

    def density(self, points: ArrayLike) -> np.ndarray:
        """Extinction per metre at (N, 3) points."""
        return self._ask("density", points=points)

    def transmittance(self, starts: ArrayLike, ends: ArrayLike) -> np.ndarray:
        """The share of light that media let along each segment. Walls are not counted."""
        return self._ask("transmittance", starts=starts, ends=ends)

    def visibility(self, starts: ArrayLike, ends: ArrayLike) -> np.ndarray:
        """`transmittance`, but 0 where the level or a solid mesh is in the way."""
        return self._ask("visibility", starts=starts, ends=ends)

    def raycast(self, origins: ArrayLike, directions: ArrayLike) -> np.ndarray:
        """Metres along each ray to the level or a solid mesh; infinity for a miss."""
        return self.obstacles.cast(self.stage.origin, origins, directions)

    def _ask(self, question: str, **points: ArrayLike) -> np.ndarray:
        with Commands() as commands:
            self.prepare(commands)
            return self._queries.ask(commands, question, self.stage.origin, **points)

    def snapshot(self) -> bytes:
        """All but the level, as versioned bytes that hold no code."""
        self._follow_settings()
        self.smokes.refill(self.stage.origin)
        volumes = self.media.volumes.flows
        state = snapshot.State(
            self._seed,
            self._time,
            self.stage.origin,
            self.weather,
            self._blown,
            self.media.air.flow,
            list(self.smokes.grenades.values()),
            self.smokes.holes.rows,
            self.smokes.blasts,
            volumes,
            self.stage.meshes,
            self._lamps,
            self._fog_of_war,
            self.clouds.save(),
        )
        return snapshot.pack(state, self.level)

    def restore(self, data: bytes) -> None:
        """Become the world that took this snapshot, which had the same level. `things` then holds new objects."""
        state = snapshot.unpack(data, self.level)
        self.weather, self._prepared = state.weather, ()
        self._seed, self._time, self._blown, self._state = state.seed, state.time, state.blown, ()
        self.media.air.flow, self.fog_of_war = state.haze_flow, state.fog_of_war
        self.stage.origin, self.stage.meshes = state.origin, state.meshes
        self.smokes.grenades = {grenade.smoke: grenade for grenade in state.grenades}
        self.smokes.holes.rows, self.smokes.blasts = state.holes, state.blasts
        self.media.volumes.flows, self._lamps = state.volumes, state.lamps
        self.clouds.restore(state.clouds, self.wind, self._time)
