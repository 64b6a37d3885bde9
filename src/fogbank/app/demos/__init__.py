"""Scenes that need no files. Their levels are generated when they are loaded, so listing them costs nothing."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fogbank.world.scene import Scene

DEMOS: dict[str, str] = {
    "smoke": "A grenade's smoke pours into a sunlit courtyard, is shot through, is blown open and closes again",
    "shafts": "Sun falls through stained glass into a dusty hall, where smoke cuts the shafts and a torch searches it",
    "shadows": "The six shadow filters side by side, each under its own spot light",
    "fog": "A squad explores a ruined village under fog of war, opens its gate, and blasts through a smoke screen",
    "clouds": "Toon clouds drift over a valley from noon to sunset, and four puffs dissolve, each in its own style",
    "showcase": "Two squads fight by a ruined abbey under toon clouds; smoke cuts their sight until a blast opens it",
}
# Each module has `build`, which gives the level, and `cast`, which gives the geometry of the scene's meshes by name.
_ARENAS = {
    "smoke": "courtyard",
    "shafts": "shafts",
    "shadows": "shadows",
    "fog": "village",
    "clouds": "downs",
    "showcase": "showcase",
}


def text(name: str) -> str:
    """The scene file of the demo with this name, which is a key of `DEMOS`."""
    from importlib import import_module, resources

    if name not in DEMOS:
        raise ValueError(f"name must be one of {', '.join(map(repr, DEMOS))}, not {name!r:.60}")
    written = (resources.files(__name__) / f"{name}.toml").read_text("utf-8")
    return written + (import_module(f"{__name__}.armies").tables() if name == "showcase" else "")


def load(name: str) -> "Scene":
    """A new scene of that demo."""
    from importlib import import_module

    from fogbank.world.scene import Scene

    script, arena = text(name), import_module(f"{__name__}.{_ARENAS[name]}")
    scene = Scene.parse(script, level=arena.build(), name=f"{name}.toml")
    for mesh, geometry in arena.cast().items():
        scene.effects[mesh].geometry = geometry
    return scene
