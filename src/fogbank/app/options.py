"""The options that say how a scene is rendered. Nothing heavy is imported, so that `--help` is instant."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

_VIEWS = "density, transmittance, light, steps, shafts, cloud_distance, cloud_normal, cloud_noise, cloud_dissolve, "
_VIEWS += "shadow, cascades, shadow_maps or shadow_map:N"

Size = Annotated[str | None, typer.Option(metavar="WxH", help="In pixels, such as 1920x1080.")]
Quality = Annotated[str | None, typer.Option(metavar="PRESET", help="low, medium, high, reference or auto.")]
Time = Annotated[float | None, typer.Option(metavar="SECONDS", help="The moment of a picture, or a movie's start.")]
Fps = Annotated[float | None, typer.Option(metavar="RATE", help="Frames in each second of a movie.")]
Duration = Annotated[float | None, typer.Option(metavar="SECONDS", help="The length of a movie.")]
Debug = Annotated[str | None, typer.Option(metavar="VIEW", help=f"Show {_VIEWS}.")]
Frames = Annotated[
    str | None, typer.Option(metavar="A:B", help="Write numbered frames from A up to, but not including, B.")
]


@dataclasses.dataclass(frozen=True)
class Options:
    """As they were typed. job.py checks them."""

    size: Size = None
    quality: Quality = None
    time: Time = None
    fps: Fps = None
    duration: Duration = None
    debug: Debug = None
    frames: Frames = None


def takes_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer each of them in place of a command's first parameter, which then gets them all."""
    shared, own = inspect.signature(Options).parameters, list(inspect.signature(command).parameters.values())[1:]

    def gathering(**given: Any) -> None:
        options = Options(**{name: given.pop(name) for name in shared})
        command(options, **given)

    functools.update_wrapper(gathering, command, ("__name__", "__doc__"))
    gathering.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    gathering.__annotations__ = {it.name: it.annotation for it in (*own, *shared.values())}
    return gathering
