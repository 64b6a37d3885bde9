"""All that a scene file says, checked and ready to play."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from fogbank.checks import MAX_PICTURE_SIDE
from fogbank.formats.movies import MAX_FPS, MIN_FPS
from fogbank.media.quality import NAMES, Quality
from fogbank.scene.camera import Camera
from fogbank.scene.level import Level
from fogbank.settings import Settings, setting
from fogbank.world.timeline import Timeline
from fogbank.world.tracks import Track
from fogbank.world.watch import Watch
from fogbank.world.weather import Weather

MAX_TIME = 3600  # seconds
AFTERMATH = 5  # seconds that a scene runs on after its last event


def _read_preset(value: Any) -> Any:
    return Quality(value) if isinstance(value, str) else value


class Output(Settings):
    """How a scene is rendered. These are keys at the top of a scene file, and `scene.output` in Python."""

    size: tuple[int, int] = setting((1280, 720), "Width and height.", 1, MAX_PICTURE_SIDE, "pixels", form="two numbers")
    quality: Annotated[Quality, BeforeValidator(_read_preset), Field(validate_default=True)] = setting(
        "high",
        "A preset, or a table of Quality's settings that may start from a `preset`.",
        form=f"one of {', '.join(map(repr, NAMES))}, or a Quality",
    )
    fps: float = setting(30.0, "Frames in each second of a movie.", MIN_FPS, MAX_FPS)
    duration: float = setting(
        5.0, "The length of a movie. Left out, it is 5 s past the last event, or to the last key.", 0.001, MAX_TIME, "s"
    )
    still: float = setting(0.0, "The time of a picture. Left out, it is chosen from the events.", 0, MAX_TIME, "s")


@dataclass(frozen=True)
class Script:
    name: str  # for messages
    level: Level | None
    seed: int
    weather: Weather
    level_lights: bool  # whether the level's own lamps shine
    effects: dict[str, Settings]
    camera: Camera
    unplaced: frozenset[str]  # which of the camera's position and target the file leaves to framing
    camera_tracks: tuple[Track, ...]
    timeline: Timeline
    output: Output
    sets_exposure: bool
    watch: Watch | None = None
    animate: Callable[[float], None] | None = None  # gives meshes their looks at a time, after each seek
