"""Makes each change twice: to the scene that is playing, and to the outline that is saved. A refused one makes none."""

import dataclasses
import tomllib
from typing import Any, cast

from fogbank.app.exposure import Exposure, choose_exposure
from fogbank.app.studio.sources import Source
from fogbank.clouds.cloud import Cloud
from fogbank.clouds.skyful import Skyful
from fogbank.gpu import Commands
from fogbank.scene.camera import Camera
from fogbank.scene.level import Level
from fogbank.scene.mesh import Mesh
from fogbank.scene.shapes import Shape
from fogbank.settings import Settings
from fogbank.world.divergence import sight_agrees_until
from fogbank.world.events import Add, Event
from fogbank.world.live import LiveScene
from fogbank.world.outline import ABSENT, Outline, find, put, put_setting, rounded, track_path, without_effect, written
from fogbank.world.saving import plain_text
from fogbank.world.script import AFTERMATH, MAX_TIME, Output, Script
from fogbank.world.tables import Builder
from fogbank.world.timeline_file import read_events, read_tracks
from fogbank.world.tracks import Route, Track, changes

PATIENCE = 0.3  # seconds that a frame may spend on a long seek, which then goes on in the next
_MOST_UNDONE = 200
_STEERING = ("wind", "drift", "turbulence", "roam")


class Editor:
    """A setting is named by its full key in the file, as a route: ("effects", "grenade", "density")."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.scene = LiveScene(source.read())
        self.outline: Outline = tomllib.loads(source.text)
        self.revision = 0  # counts changes
        self.past: list[Outline] = []
        self.future: list[Outline] = []
        self._gesture: object = None
        self._keyed: tuple[int, dict[Route, Track]] = (-1, {})
        self.exposure: Exposure = choose_exposure(self.scene, [self.scene.output.still])
        self._expose(self.scene.script)
        self.scene.seek(0)

    def _expose(self, script: Script) -> None:
        if not script.sets_exposure:
            script.camera.exposure *= self.exposure.factor

    @property
    def tracks(self) -> dict[Route, Track]:
        if self._keyed[0] != self.revision:
            tracks = (*self.scene.timeline.tracks, *self.scene.script.camera_tracks)
            self._keyed = self.revision, {tuple(track.name.split(".")[1:]): track for track in tracks}
        return self._keyed[1]

    def owner(self, key: Route) -> tuple[Settings, Route]:
        """The object that holds a setting, and the path of that object's table."""
        scene = self.scene
        if key[0] == "effects":
            return scene.effects[key[1]], key[:2]
        if key[0] == "camera":
            return scene.script.camera, key[:1]
        if key[0] == "fog_of_war" and scene.script.watch and scene.world.fog_of_war:
            if key[1:2] == ("eyes",):
                return scene.script.watch.eyes[cast(Mesh, scene.effects[key[2]])], key[:3]
            return scene.world.fog_of_war.settings, key[:1]
        return scene.output if key[0] in Output.model_fields else scene.world.weather, ()

    def assign(self, key: Route, value: Any) -> None:
        """Change a setting or, if it has keys, give it one at the present time. A drag is undone as one change."""
        if key in self.tracks:
            self.set_key(key, value)
        elif keyed := next((it for it in self.tracks if it[: len(key)] == key or key[: len(it)] == it), None):
            raise ValueError(f"{'.'.join(keyed)} has keyframes, which would overrule this; change those in the file")
        elif key in (("camera", "position"), ("camera", "target")) and not self.camera_is_placed:
            self.keep_view(self.scene.camera.replace(**{key[1]: value}))
        elif key == ("fog_of_war", "rate") or (key[:2] == ("fog_of_war", "eyes") and key[-1] == "team"):
            self.rebuild(put(self.outline, key, written(value)), gesture=key)  # the file has rules of its own for these
        else:
            self._assign_live(key, value)

    def _assign_live(self, key: Route, value: Any) -> None:
        owner, path = self.owner(key)
        route = key[len(path) :]
        holder, rest = owner, route
        while rest[1:] and isinstance(inner := vars(holder)[rest[0]], Settings) and not isinstance(inner, Shape):
            holder, rest = inner, rest[1:]  # in place, since keyframes and other clouds may share a look
        before = getattr(holder, rest[0])
        setattr(holder, rest[0], changes(holder, {rest: value})[rest[0]])
        try:
            with Commands() as commands:  # a world's own limits show only here
                self.scene.world.prepare(commands)
            if key[:2] == ("fog_of_war", "eyes") and self.scene.world.fog_of_war:
                self.source.read(plain_text(put(self.outline, key, written(value))), self.scene.world.level)
        except ValueError:
            setattr(holder, rest[0], before)
            raise
        self._commit(put_setting(self.outline, path, owner, route), key)
        steered = isinstance(holder, Cloud) and (rest[0] in _STEERING or (rest[0] == "position" and holder.drift > 0))
        if steered or key == ("wind",) or isinstance(holder, Skyful):
            self._steer_clouds()

    def _steer_clouds(self) -> None:
        """A cloud is where the wind has carried it since the start, so that is played again."""
        scene, time = self.scene, self.scene.time
        if time and scene.world.clouds.things:
            scene.restart()
            scene.seek(time, PATIENCE)

    def set_key(self, key: Route, value: Any) -> None:
        """Give a setting a keyframe at the present time."""
        if key[0] == "camera" and not self.camera_is_placed:
            self.keep_view(self.scene.camera)
        self.set_keys({key: self._with_key(key, written(value))}, gesture=key)

    def clear_keys(self, key: Route, value: Any) -> None:
        """Take a setting's keyframes away, and leave it at `value`."""
        self.rebuild(put(self.outline, track_path(self.outline, key), ABSENT), gesture=key)
        self.assign(key, value)

    def _with_key(self, key: Route, value: Any) -> list[Outline]:
        keys, now = {each["time"]: each for each in self.keys(key)}, written(self.scene.time)
        keys[now] = keys.get(now, {}) | {"time": now, "value": value}
        return [keys[time] for time in sorted(keys)]

    def keys(self, key: Route) -> list[Outline]:
        """A setting's keyframes, as the file has them."""
        return find(self.outline, track_path(self.outline, key), [])

    def set_keys(self, tracks: dict[Route, list[Outline]], gesture: object = None) -> None:
        """Replace the keyframes of some settings."""
        scene, outline = self.scene, self.outline
        owners = {"camera": scene.script.camera, "effects": scene.effects}
        table = {".".join(key): keys for key, keys in tracks.items()}
        made = read_tracks(table, scene.world.weather, owners, Builder(self.source.folder))
        try:
            for track in made:
                scene.set_track(track)
            _ = scene.camera
        except ValueError:
            self._become(self.outline)
            raise
        for key, keys in tracks.items():
            outline = put(outline, track_path(outline, key), keys)
        self._commit(self._lasting(outline, max(keys[-1]["time"] for keys in tracks.values())), gesture)

    def add(self, stem: str, table: Outline, now: bool = False) -> str:
        """Add an effect, from the start or else `now`, and return its name."""
        name = self.unused_name(stem)
        effect = Builder(self.source.folder).effect(table)
        self.scene.happen(Event(f"effects.{name}", self.scene.world.time if now else 0.0, Add(effect)))
        self.scene.effects[name] = effect
        outline = put(self.outline, ("effects", name), table)
        self._commit(self.with_event(outline, {"add": name}) if now else outline)
        if isinstance(effect, Cloud):
            self._steer_clouds()
        return name

    def unused_name(self, stem: str) -> str:
        names = (f"{stem}_{number}" for number in range(1, len(self.scene.effects) + 2))
        return next(name for name in names if name not in self.scene.effects)

    def act(self, action: Outline) -> None:
        """Make a shot or a blast happen now."""
        (event,) = read_events([{"time": self.scene.time, **action}], {}, Builder(self.source.folder))
        self.scene.happen(dataclasses.replace(event, name=f"events[{len(self.outline.get('events', []))}]"))
        self._commit(self.with_event(self.outline, action))

    def with_event(self, outline: Outline, action: Outline) -> Outline:
        events = [*outline.get("events", []), {"time": written(self.scene.time), **action}]
        return self._lasting(put(outline, ("events",), events), self.scene.time + AFTERMATH)

    def _lasting(self, outline: Outline, until: float) -> Outline:
        output = self.scene.output
        if until <= output.duration:
            return outline
        output.duration = min(round(until, 3), MAX_TIME)
        return put(outline, ("duration",), written(output.duration)) if "duration" in outline else outline

    def remove(self, name: str) -> None:
        self.rebuild(without_effect(self.outline, name))

    def remove_event(self, number: int) -> None:
        """A smoke goes with its only event, since it would otherwise go off at the start."""
        events = list(self.outline["events"])
        name = events.pop(number).get("add")
        if name is not None and not any(event.get("add") == name for event in events):
            self.remove(name)
        else:
            self.rebuild(put(self.outline, ("events",), events or ABSENT))

    @property
    def camera_is_placed(self) -> bool:
        """Whether the file says where the camera is. If not, that follows from the level and the effects."""
        keys = (("camera", "position"), ("camera", "target"))
        return all(key in self.tracks or find(self.outline, key) is not ABSENT for key in keys)

    def keep_view(self, camera: Camera) -> None:
        """Make this the scene's camera: at the present time, if that moves."""
        placed = camera.replace(position=rounded(camera.position), target=rounded(camera.target))
        view = {key: value for key, value in written(placed).items() if key != "exposure"}
        keyed = {key: view.pop(key) for key in list(view) if ("camera", key) in self.tracks}
        outline = put(self.outline, ("camera",), self.outline.get("camera", {}) | view)
        for key in keyed.keys() & {"position", "target"}:
            outline = put(outline, track_path(outline, ("camera", key)), self._with_key(("camera", key), keyed[key]))
        self.rebuild(outline)

    def rebuild(self, outline: Outline, gesture: object = None, level: Level | None = None) -> None:
        """Become any outline, by reading it afresh and playing it up to the present time."""
        self._become(outline, level)
        self._commit(outline, gesture)

    def _become(self, outline: Outline, level: Level | None = None) -> None:
        """Under fog of war, the scene may be left short of the present time, for the caller to seek on to."""
        scene, time = self.scene, self.scene.time
        same_level = outline.get("level") == self.outline.get("level")
        script = self._read(outline, level or (scene.script.level if same_level else None))
        self.revision += 1
        try:
            if scene.can_adopt(script):
                scene.adopt(script)
            else:
                scene = LiveScene(script)
            scene.rehearse(time)
        except ValueError:
            self.scene.adopt(self._read(self.outline, self.scene.script.level))
            self.scene.seek(time, PATIENCE)
            raise
        self.scene = scene
        scene.checkpoints.forget(sight_agrees_until(self.outline, outline))
        scene.seek(time, PATIENCE)

    def _read(self, outline: Outline, level: Level | None) -> Script:
        script = self.source.read(plain_text(outline), level)
        self._expose(script)
        return script

    def _commit(self, outline: Outline, gesture: object = None) -> None:
        if outline != self.outline and (gesture is None or gesture != self._gesture):
            self.past, self.future, self._gesture = [*self.past[1 - _MOST_UNDONE :], self.outline], [], gesture
        if self.scene.script.watch:
            self.scene.checkpoints.forget(sight_agrees_until(self.outline, outline))
        self.outline = outline
        self.revision += 1

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, ahead: list[Outline], behind: list[Outline]) -> None:
        if ahead:
            self._become(ahead[-1])
            behind.append(self.outline)
            self.outline, self._gesture = ahead.pop(), None
