"""`fogbank bake`. Each command imports what it needs when it runs."""

from pathlib import Path
from typing import Annotated, Any

import typer

from fogbank.app.reporting import progress_bar, reporting
from fogbank.app.starting import starting

app = typer.Typer(
    help="Bake effects into textures and shaders for other engines.", no_args_is_help=True, rich_markup_mode=None
)

_SCENE = typer.Argument(metavar="[SCENE]", help="A .toml scene, or the name of a demo. Default: a puff of smoke.")
Scene = Annotated[str | None, _SCENE]
Out = Annotated[Path, typer.Option("-o", "--out", metavar="DIR", help="The folder to write in.")]
Name = Annotated[str | None, typer.Option(metavar="TEXT", help="Starts each file's name. Default: SCENE_KIND.")]
GridFormat = Annotated[str, typer.Option(metavar="png|exr|dds|npy", help="The first two are atlases of slices.")]


@app.command()
def flipbook(
    out: Out,
    scene: Scene = None,
    name: Name = None,
    frames: Annotated[int, typer.Option(metavar="COUNT", help="Cells in the atlas.")] = 64,
    size: Annotated[str, typer.Option(metavar="PIXELS", help="The atlas's width.")] = "2048",
    start: Annotated[float | None, typer.Option(metavar="SECONDS", help="Default: 0, or a loop's still.")] = None,
    duration: Annotated[float | None, typer.Option(metavar="SECONDS", help="Default: the rest, or 4.")] = None,
    loop: Annotated[bool, typer.Option("--loop", help="Fade the end into the start.")] = False,
    view: Annotated[str, typer.Option(metavar="X,Y,Z", help="The way that the camera looks.")] = "0,0,-1",
    padding: Annotated[int | None, typer.Option(metavar="PIXELS", help="Default: a 32nd of a cell.")] = None,
    diagonals: Annotated[bool, typer.Option(help="Bake eight more lights, for closer relighting.")] = True,
    alpha: Annotated[
        str | None, typer.Option(metavar="straight|premultiplied", help="Default: the first for PNG, else the second.")
    ] = None,
    format: Annotated[str, typer.Option(metavar="png|exr")] = "png",
    quality: Annotated[str, typer.Option(metavar="PRESET", help="low, medium, high or reference.")] = "high",
) -> None:
    """Bake frames into atlases: colour, six-way light, normals, depth and motion."""
    with reporting():
        times = {"frames": frames, "start": start, "duration": duration, "loop": loop}
        picture = {"size": _read_width(size), "view": _read_view(view), "padding": padding, "quality": quality}
        _run("flipbook", scene, out, name, diagonals=diagonals, alpha=alpha, format=format, **times, **picture)


@app.command()
def volume(
    out: Out,
    scene: Scene = None,
    name: Name = None,
    effect: Annotated[str | None, typer.Option(metavar="NAME", help="Bake only this effect of the scene.")] = None,
    resolution: Annotated[
        int | None, typer.Option(metavar="VOXELS", help="Along the longest side. Default: 128, or a lone grid's own.")
    ] = None,
    time: Annotated[float | None, typer.Option(metavar="SECONDS", help="Default: the scene's still.")] = None,
    format: GridFormat = "png",
) -> None:
    """Bake one moment's density, or a cloud's distance field, into a 3D texture."""
    with reporting():
        _run("volume", scene, out, name, effect=effect, resolution=resolution, time=time, format=format)


@app.command()
def noise(
    out: Out,
    name: Annotated[str, typer.Option(metavar="TEXT", help="Starts each file's name.")] = "noise",
    blue_size: Annotated[int, typer.Option(metavar="PIXELS", help="The side of the blue noise.")] = 128,
    seed: Annotated[int, typer.Option(metavar="NUMBER", help="Chooses the blue noise.")] = 0,
    format: GridFormat = "png",
) -> None:
    """Write fogbank's tiling 3D noise, and blue noise."""
    with reporting():
        _run("noise", None, out, name, blue_size=blue_size, seed=seed, format=format)


def _read_width(text: str) -> int:
    sides = set(text.lower().split("x", 1))
    if len(sides) > 1 or not (side := sides.pop().strip()).isdecimal():
        raise ValueError(f"--size must be the atlas's width, such as 2048, not {text!r}")
    return int(side)


def _read_view(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise ValueError(f"--view must be X,Y,Z, such as 0,-1,-2, not {text!r}") from None


def _run(kind: str, scene: str | None, out: Path, name: str | None, **options: Any) -> None:
    with starting():
        from fogbank import bake
        from fogbank.app.job import load_scene

    sources = [] if kind == "noise" else [bake.puff() if scene is None else load_scene(scene)]
    if name is None:
        name = kind if scene is None else f"{Path(scene).stem}_{kind}"
    with progress_bar(name) as progress:
        manifest = getattr(bake, kind)(*sources, out, name=name, progress=progress, **options)
    typer.echo(f"Wrote {manifest} and the files that it names")
