"""Scenes that need no files. Their levels are generated when they are loaded, so listing them costs nothing."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fogbank.scene.level import Geometry
    from fogbank.world.scene import Scene
    from fogbank.world.script import Script

DEMOS: dict[str, str] = {
    "smoke": "A grenade's smoke pours into a sunlit courtyard, is shot through, is blown open and closes again",
    "shafts": "Sun falls through stained glass into a dusty hall, where smoke cuts the shafts and a torch searches it",
    "shadows": "The six shadow filters side by side, each under its own spot light",
    "fog": "A squad explores a ruined village under fog of war, opens its gate, and blasts through a smoke screen",
    "clouds": "Toon clouds drift over a valley from noon to sunset, and four puffs dissolve, each in its own style",
    "showcase": "Two squads fight by a ruined abbey under toon clouds; smoke cuts their sight until a blast opens it",
}
_ARENAS = {"smoke": "courtyard", "fog": "village", "clouds": "downs"}  # the others have their demo's name


def arena(name: str) -> ModuleType:
    """The module behind the demo with this name, which is a key of `DEMOS`.

    Its `build` gives the level, and its `cast` the geometry of the scene's meshes by name. If it has `tables`, that
    gives the part of the scene file which is too repetitive to write out.
    """
    if name not in DEMOS:
        raise ValueError(f"name must be one of {', '.join(map(repr, DEMOS))}, not {name!r:.60}")
    return import_module(f"{__name__}.{_ARENAS.get(name, name)}")


def text(name: str) -> str:
    """That demo's scene file."""
    from importlib import resources

    generated = getattr(arena(name), "tables", str)()
    return (resources.files(__name__) / f"{name}.toml").read_text("utf-8") + generated


def with_cast(script: "Script", cast: dict[str, "Geometry"]) -> "Script":
    """Gives the script's meshes of these names their geometry, and has those that are actors walk."""
    from dataclasses import replace

    from fogbank.app.demos.kit.actors import Troupe
    from fogbank.scene.mesh import Mesh

    for name, geometry in cast.items():
        if isinstance(mesh := script.effects.get(name), Mesh):
            mesh.geometry = geometry
    troupe = Troupe(script.timeline.tracks)
    troupe.pose(0)
    return replace(script, animate=troupe.pose)


def load(name: str) -> "Scene":
    """A new scene of that demo."""
    from pathlib import Path

    from fogbank.world.scene import Scene
    from fogbank.world.scene_file import read_script

    script = read_script(text(name), Path(), arena(name).build(), f"{name}.toml")
    return Scene(with_cast(script, arena(name).cast()))
