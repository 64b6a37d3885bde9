"""What a click in the picture does."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from fogbank.app.studio import orders
from fogbank.app.studio.editor import Editor
from fogbank.app.studio.picking import distance_to_mesh, ground_point
from fogbank.scene.mesh import Mesh
from fogbank.world.outline import rounded


@dataclass(frozen=True)
class Trail:
    """A line in the world that shows what a click did, and fades."""

    points: np.ndarray  # (N, 3)
    seconds: float
    start: float = field(default_factory=time.monotonic)


@dataclass
class Click:
    """A ray from the pointer, and what the tool made of it."""

    editor: Editor
    origin: np.ndarray
    direction: np.ndarray
    hand: np.ndarray  # beside the eye, where things are thrown from
    distance: float  # to what the camera looks at
    shift: bool
    selected: str | None
    trails: list[Trail] = field(default_factory=list)

    def point(self, back: float = 0.0) -> np.ndarray:
        """Where it lands, drawn `back` metres towards the eye."""
        hit = ground_point(self.editor.scene.world, self.origin, self.direction, self.distance)
        return hit - self.direction * min(back, np.linalg.norm(hit - self.origin) / 2)

    def mesh(self, names: list[str], slack: float = 0.0) -> str | None:
        """The nearest of these meshes that the ray meets before it lands."""
        scene, limit = self.editor.scene, np.linalg.norm(self.point() - self.origin) + 0.05
        present = set(scene.world.stage.meshes)
        meshes = {name: mesh for name in names if isinstance(mesh := scene.effects[name], Mesh) and mesh in present}
        distances = {name: distance_to_mesh(mesh, self.origin, self.direction, slack) for name, mesh in meshes.items()}
        return min((name for name in meshes if distances[name] < limit), key=distances.__getitem__, default=None)


def _select(click: Click) -> None:
    click.selected = click.mesh(list(click.editor.scene.effects))


def _throw(click: Click) -> None:
    point = click.point(back=0.2)
    click.selected = click.editor.add("grenade", {"kind": "smoke", "position": rounded(point)}, now=True)
    shares = np.linspace(0, 1, 24)[:, None]
    lob = shares * (1 - shares) * (0, 0.6 * np.linalg.norm(point - click.hand), 0)
    click.trails.append(Trail(click.hand + shares * (point - click.hand) + lob, 0.8))


def _shoot(click: Click) -> None:
    start, end = (click.origin + click.direction * metres for metres in (0.5, 20))
    shot = {"origin": rounded(start), "target": rounded(end)}
    click.editor.act({"shoot": shot | ({"flash": True} if click.shift else {})})
    click.trails.append(Trail(np.array([click.hand, click.point()]), 0.3))


def _explode(click: Click) -> None:
    point = click.point(back=0.4)
    click.editor.act({"explode": {"position": rounded(point)}})
    click.trails.append(Trail(point[None], 0.6))


def _cloud(click: Click) -> None:
    """It is as large on screen wherever it is put. It is moored, or the wind would have carried it off by now."""
    point = click.point()
    scale = float(f"{min(max(np.linalg.norm(point - click.origin) / 7, 0.05), 5e3):.2g}")
    landed = not np.isclose(np.linalg.norm(point - click.origin), click.distance)
    shape = {"kind": "puff" if click.shift else "cumulus", "seed": len(click.editor.scene.effects)}
    position = rounded(point + np.array([0, scale * (landed - 0.4 * (not click.shift)), 0]))
    table = {"kind": "cloud", "shape": shape, "position": position, "scale": scale, "drift": 0}
    click.selected = click.editor.add("cloud", table)


def _light(click: Click) -> None:
    """It hangs over the place that was clicked, or under the ceiling there."""
    point = click.point(back=0.4)
    headroom = float(click.editor.scene.world.raycast([point], [(0, 1, 0)])[0])
    lift = min(4.0 if click.shift else 1.5, 0.7 * headroom)
    kind = {"kind": "spot_light", "intensity": 120} if click.shift else {"kind": "point_light", "intensity": 20}
    look = {"position": rounded(point + np.array([0, lift, 0])), "color": "#ffd9a8"}
    click.selected = click.editor.add("spot" if click.shift else "lamp", kind | look)


def _enlist(click: Click) -> None:
    click.selected = orders.enlist(click.editor, click.point(back=0.02), friendly=not click.shift)


def _order(click: Click) -> None:
    editor, units = click.editor, orders.units(click.editor)
    doors = orders.doors(editor)
    picked = click.mesh(units + doors, slack=0.01 * click.distance)
    if picked in doors:
        orders.swing(editor, picked)
    elif picked:
        click.selected = None if picked == click.selected else picked
    elif names := [click.selected] if click.selected in units and not click.shift else orders.squad(editor):
        click.trails += [Trail(way, 2.0) for way in orders.march(editor, names, click.point())]
    else:
        raise ValueError("There are no units to order about. Place one with the Unit tool")


@dataclass(frozen=True)
class Tool:
    name: str
    icon: str
    does: str
    with_shift: str
    use: Callable[[Click], None]


TOOLS = (
    Tool("Select", "arrow_pointer", "select; drag a handle to move it", "drag a handle up or down", _select),
    Tool("Grenade", "smog", "throw a smoke grenade", "", _throw),
    Tool("Shoot", "crosshairs", "shoot; hold for a burst", "with a muzzle flash", _shoot),
    Tool("Blast", "explosion", "set off a blast", "", _explode),
    Tool("Cloud", "cloud", "place a cloud", "place a round puff", _cloud),
    Tool("Light", "lightbulb", "place a lamp", "place a spot light", _light),
    Tool("Unit", "person", "place a scout, which sees", "place an enemy", _enlist),
    Tool("Order", "flag", "pick a unit, send it, or swing a door", "send the whole squad", _order),
)
SELECT, GRENADE, SHOOT, *_, ORDER = TOOLS
