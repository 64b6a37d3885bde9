"""docs/limits.md gives every limit, as the code has it."""

import importlib
import re
from pathlib import Path

import pytest
from PIL import Image

import fogbank
from fogbank.gpu.shaders import constant

PAGE = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8").partition("## Threads")[0]
ROWS = dict(re.findall(r"^\| (?!What)(.+?) \| (.+) \|$", PAGE, re.MULTILINE))
UNITS = {"": 1, " MiB": 2**20, " GiB": 2**30}
# For each row, the constants behind its first numbers. A name alone is in the module before it.
LIMITS = {
    "Distance from zero": "checks.MAX_COORDINATE",
    "Distance of smoke and shots from the level": "world.world._FARTHEST",
    "Triangles in a level or mesh": "scene.level.MAX_TRIANGLES MAX_VERTICES",
    "`Level.from_tiles`, `Level.from_walls`": "scene.floor_plans.MAX_TILES MAX_WALLS",
    "Meshes": "scene.stage.MAX_MESHES",
    "Lamps": "scene.lighting.MAX_LAMPS",
    "Smokes": "smoke.smokes.MAX_SMOKES MAX_TOTAL_VOLUME",
    "Path from a grenade": "smoke.fill.LONGEST_PATH",
    "Bullet holes": "smoke.holes.FULLY_OPEN MAX_HOLES",
    "Blasts": "smoke.holes.MAX_BLASTS",
    "Volumes": "media.volumes.MAX_VOLUMES",
    "A volume's grid": "media.volume.MAX_SIDE MAX_VOXELS",
    "Clouds": "clouds.skyful.MAX_CLOUDS clouds.bricks.MAX_SHAPES",
    "Bands of a cloud's look": "clouds.look.MAX_BANDS",
    "A shape": "scene.shapes.MAX_PRIMITIVES _MAX_DEPTH",
    "A snapshot, unpacked": "world.snapshot._LARGEST",
    "A picture": "checks.MAX_PICTURE_SIDE",
    "A picture with glass in it": "render.glass._MAX_PIXELS",
    "An OpenGL host's viewport": "hosts.opengl.packing.MAX_PIXELS",
    "A model's texture, as drawn": "scene.drawing._LARGEST_TEXTURE",
    "All shadow maps together": "shadows.maps.ATLAS_SIDE",
    "Probes of ambient light": "ambient.placing.MAX_PROBES",
    "A movie's frame rate": "formats.movies.MAX_FPS",
    "Pixels in all of a GIF's frames": "formats.movies.MAX_GIF_PIXELS",
    "A flipbook": "bake.flipbooks.MAX_FRAMES MAX_SIZE",
    "A baked volume": "bake.volumes.MAX_RESOLUTION",
    "Baked blue noise": "bake.noises.MAX_BLUE_SIZE",
    "A fog's map": "vision.grid.MAX_SIDE vision.map.MAX_TEAMS MAX_LAYERS",
    "Cells x teams x layers": "vision.planes.MAX_BITS",
    "Cells, for `counts`": "vision.questions.MAX_COUNTED",
    "Coordinates and radii": "vision.grid.MAX_REACH",
    "Heights": "vision.units.MAX_HEIGHT",
    "Units, or points in a query": "vision.grid.MAX_ROWS",
    "Pairs of a unit and a point in its range": "vision.pairs.MAX_PAIRS",
    "Walls on a layer": "vision.walls.MAX_WALLS MAX_PIECES",
    "Shapes of sight": "vision.units.MAX_SHAPES MAX_CORNERS",
    "An overlay": "vision.picture.MAX_PIXELS",
    "Triangles that `read_model` gives, after instancing": "formats.limits.MAX_TRIANGLES",
    "Instances, counting each primitive of a mesh": "formats.limits.MAX_INSTANCES",
    "Lights and cameras": "formats.limits.MAX_FIXTURES",
    "Depth of nodes": "formats.limits.MAX_NODE_DEPTH",
    "Corners of an OBJ face": "formats.limits.MAX_FACE_CORNERS",
    "An image": "formats.limits.MAX_IMAGE_SIDE",
    "Files, unpacked buffers and decoded images together": "formats.limits.MAX_BYTES",
    "Cells on a side": "formats.maps.limits.MAX_SIDE",
    "Wall segments": "formats.maps.limits.MAX_WALLS MAX_COORDINATE",
    "Files and decoded pictures together": "formats.maps.limits.MAX_BYTES",
    "XML or JSON elements and members": "formats.maps.limits.MAX_MEMBERS",
    "Values in CSV and JSON lists": "formats.maps.limits.MAX_LISTED",
    "Tiles in all the layers that are read": "formats.maps.limits.MAX_TILES",
    "Layers": "formats.maps.limits.MAX_LAYERS",
    "Tileset and template files": "formats.maps.limits.MAX_SIDE_FILES",
    "Depth of groups": "formats.maps.limits.MAX_GROUP_DEPTH",
    "A scene file": "world.scene_file.MAX_BYTES",
    "Effects": "world.scene_file.MAX_EFFECTS",
    "Events": "world.timeline_file.MAX_EVENTS",
    "Keys, in all tracks": "world.timeline_file.MAX_KEYS",
    "The time of an event or key, and `duration`": "world.script.MAX_TIME",
    "The time of a `seek`": "world.scene._LATEST",
    "Voxels, in all grids": "world.tables.MAX_GRID_VOXELS",
    "Parts of a dotted key": "world.scene_file.MAX_KEY_PARTS",
    "A bake's JSON file": "formats.volumes._MAX_MANIFEST",
}
# These follow from the others, and no input can meet them.
INTERNAL = {"media.pages.MAX_BODIES", "media.pages.MAX_PAGES", "media.media.MAX_BOXES", "vision.grid.MAX_TICKS"}
INTERNAL |= {"clouds.shadow.MAX_TILES"}


def constants(row):
    for name in LIMITS[row].split():
        if "." in name:
            module, _, name = name.rpartition(".")
        yield module, name


def stated(row):
    return [
        int(digits.replace(",", "")) * UNITS[unit] for digits, unit in re.findall(r"(\d[\d,]*)( [MG]iB)?", ROWS[row])
    ]


@pytest.mark.parametrize("row", LIMITS)
def test_a_row_agrees_with_the_code(row):
    values = [getattr(importlib.import_module(f"fogbank.{module}"), name) for module, name in constants(row)]
    assert stated(row)[: len(values)] == values


def test_the_other_rows_do_too():
    from fogbank.formats.movies import GIF_MAX_DELAY

    assert ROWS.keys() - LIMITS == {"A GIF", "Walls round one point of an overlay"}
    assert stated("A GIF") == [GIF_MAX_DELAY // 100]
    assert stated("Walls round one point of an overlay") == [constant("vision/shown.wgsl", "FOG_MOST_WALLS")]
    assert stated("An image")[1] == 2 * Image.MAX_IMAGE_PIXELS


def test_every_limit_in_the_code_has_a_row():
    root, found = Path(fogbank.__file__).parent, set()
    for path in root.rglob("*.py"):
        module = ".".join(path.relative_to(root).with_suffix("").parts)
        names = " ".join(re.findall(r"^([A-Z_, ]+) = ", path.read_text("utf-8"), re.MULTILINE))
        found |= {f"{module}.{name}" for name in re.findall(r"\bMAX_\w+", names)}
    listed = {".".join(each) for row in LIMITS for each in constants(row)}
    assert not found - listed - INTERNAL, "give each a row in docs/limits.md, and a line here"
