"""The overlay, the minimap and the debug views."""

import numpy as np
import pytest
import shapely
from scipy import ndimage
from vision.test_exact import SIZE, places, some_walls

import fogbank as fb
from fogbank.gpu import Bindings, Buffer, Commands, kernel
from fogbank.vision import picture


@pytest.fixture
def fog():
    """Explored around (10, 10), and visible around (30, 10)."""
    fog = fb.FogOfWar((60, 20), teams=2)
    fog.update([(10, 10)], 6)
    fog.update([(30, 10)], 6)
    return fog


def test_the_three_states_have_their_colours(fog):
    assert fog.overlay()[10, [30, 10, 50]].tolist() == [[0, 0, 0, 0], [39, 39, 39, 153], [0, 0, 0, 255]]
    fog.settings.unknown_color, fog.settings.explored_color, fog.settings.explored_opacity = "#102030", "#8040c0", 0.2
    assert fog.overlay()[10, [10, 50]].tolist() == [[128, 64, 192, 51], [16, 32, 48, 255]]
    assert (fog.overlay(team=1)[..., 3] == 255).all()


def test_any_view(fog):
    def same(a, b):
        return np.abs(a[..., 3].astype(int) - b[..., 3]).max() <= 1

    whole = fog.overlay((240, 80))
    assert same(fog.overlay((80, 40), (15, 5, 35, 15)), whole[20:60, 60:140])
    assert same(fog.overlay((80, 40), (15, 12, 35, 2)), whole[8:48, 60:140][::-1])
    assert same(fog.overlay((80, 80), (10, 0, 30, 20), rotation=90), np.rot90(whole[:, 40:120]))
    assert (fog.overlay((9, 9), (-90, 0, -70, 20)) == (0, 0, 0, 255)).all()


def test_a_view_after_an_update_is_whole_wherever_it_lies(fog):
    for view, rotation in (((22, 3, 36, 9), 30), ((4, 12, 16, 2), 0), ((50, 0, 90, 40), 200)):
        fog.update([(30, 10), (58, 14)], 5 + rotation / 100)
        alone = fog.overlay((70, 30), view, rotation=rotation)
        fog.overlay()
        assert np.array_equal(alone, fog.overlay((70, 30), view, rotation=rotation))
        assert len(np.unique(alone[..., 3])) > 20


def test_edges_are_soft_on_the_lit_side_only(rng):
    fog = fb.FogOfWar(SIZE)
    fog.set_tiles(rng.random(SIZE[::-1]) < 0.1)
    fog.update(places(rng, 5), 12)
    lit, size = np.kron(fog.visible(), np.ones((7, 7), bool)), (7 * SIZE[0], 7 * SIZE[1])
    alpha = fog.overlay(size)[..., 3]
    assert (alpha[~lit] == 255).all()
    assert len(np.unique(alpha)) > 30
    fog.settings.softness = 1
    alpha = fog.overlay(size)[..., 3]
    assert (alpha[~lit] == 255).all()
    assert (alpha[3::7, 3::7][fog.visible()] < 170).all()
    assert len(np.unique(alpha)) > 30
    fog.settings.softness = 0
    assert np.array_equal(fog.overlay(size)[..., 3], 255 * ~lit)


def test_a_circle_is_drawn_round_with_a_wide_band():
    fog = fb.FogOfWar((50, 50), softness=3)
    fog.update([(25.2, 24.9)], 18)
    alpha = fog.overlay((500, 500))[..., 3]
    y, x = (np.indices(alpha.shape) + 0.5) / 10
    radii = np.hypot(x - 25.2, y - 24.9)
    outer, middle, inner = (radii[np.abs(alpha - float(level)) < 4] for level in (230, 128, 25))
    assert max(outer.std(), middle.std()) < 0.11  # cells; steps of one cell would give 0.29
    assert 1.6 < outer.mean() - inner.mean() < 2.4


def test_a_lone_cell_and_a_corridor_of_one_cell_show():
    fog, area = fb.FogOfWar((40, 20)), np.zeros((20, 40), bool)
    area[3, 3] = area[10, 4:30] = area[2:18, 25:38] = True
    fog.reveal(area)
    alpha = fog.overlay()[..., 3]
    assert alpha[3, 3] < 170
    assert alpha[10, 4:30].max() < 200
    assert alpha[10, 8:22].max() < 80


def test_a_room_of_tiles_is_lit_up_to_its_walls():
    fog, solid = fb.FogOfWar((45, 20)), np.zeros((20, 45), bool)
    solid[4:15, 26:37] = True
    solid[5:14, 27:36] = False
    fog.set_tiles(solid)
    fog.update([(30, 9)])
    alpha = fog.overlay()[..., 3]
    assert not alpha[5:14, 27:36].any()
    assert alpha[4:15, 26:37].max() < 100


def test_nothing_shows_outside_a_closed_room(rng):
    corners = np.exp(1j * np.sort(rng.uniform(0, 2 * np.pi, 14))) * rng.uniform(4, 12, 14) + (18 + 13j)
    corners = np.stack([corners.real, corners.imag], axis=1)
    fog = fb.FogOfWar(SIZE)
    fog.set_walls(some_walls(rng, 3))
    fog.add_polygons([corners])
    fog.update([(18, 13)])
    y, x = (np.indices((260, 370)) + 0.5) / 10
    alpha = fog.overlay((370, 260))[..., 3]
    assert (alpha[~shapely.contains_xy(shapely.Polygon(corners).buffer(0.01), x, y)] == 255).all()
    assert (alpha == 0).sum() > 5000


def test_threads_that_share_a_texel_draw_the_same(rng, monkeypatch):
    fog, drawn = fb.FogOfWar(SIZE), []
    fog.set_walls(some_walls(rng, 20))
    fog.update([(9, 9), (30, 20), (35, 1), (2, 24)], [9, 6, 40, 40], facing=[0, 0, 170, 352], fov=[360, 360, 2, 1])
    for lanes in (1, 8, 32):
        monkeypatch.setattr(picture, "_lanes", lambda texels, lanes=lanes: lanes)
        drawn.append(fb.FogOfWar.from_bytes(fog.to_bytes()).overlay((185, 130)))
    assert all(np.array_equal(it, drawn[0]) for it in drawn) and len(np.unique(drawn[0][..., 3])) > 30


def test_the_picture_fades_by_the_callers_time():
    fog = fb.FogOfWar((60, 20), rate=2)
    assert fog.update([(10, 10)], 6, time=0)
    assert not fog.update([(30, 10)], 6, time=0.49)
    assert fog.update([(30, 10)], 6, time=0.5)
    alphas = [fog.overlay(time=time)[10, [10, 30], 3].tolist() for time in (0.5, 0.625, 1, 9)]
    assert alphas == [[0, 255], [38, 191], [153, 0], [153, 0]]
    assert not fog.update([], time=0.625)
    assert fog.overlay()[10, 30, 3] == 191
    assert fog.visible()[10, 30]
    assert fog.update([(30, 10)], 6, time=1)
    assert fog.overlay()[10, [10, 30], 3].tolist() == [153, 0]


def test_a_minimap_keeps_small_patches():
    fog = fb.FogOfWar((1024, 512))
    fog.update([(601, 301)], 1.5)
    assert fog.minimap().shape == (128, 256, 4)
    assert np.argwhere(fog.minimap()[..., 3] < 255).tolist() == [[75, 150]]


def test_another_shader_can_ask_for_the_state(fog, tmp_path):
    shader = tmp_path / "ask.wgsl"
    shader.write_text(
        '#include "vision/shown.wgsl"\n@bind var<storage, read_write> asked: array<vec2f>;\n'
        "@compute @workgroup_size(3)\nfn main(@builtin(global_invocation_id) id: vec3u) {\n"
        "    asked[id.x] = fog_state(asked[id.x]);\n}\n"
    )
    asked, commands = Buffer.holding("asked", np.array([(-70, 5), (-90, 5), (-50, 5)], "f4")), Commands()
    commands.run("ask", kernel(str(shader)), Bindings(fog.shown(commands, origin=(100, 5)), asked=asked), (3,))
    assert commands.read(asked, np.float32, (3, 2)).tolist() == [[1, 1], [0, 1], [0, 0]]


def test_debug_views(fog):
    def drawn(part):
        return fog.debug_view((240, 80), show=[part])

    fog.set_walls([(50, 2, 50, 18)])
    fog.settings.timed = True
    fog.update([(30, 10)], 6, facing=90, fov=60)
    assert len({tuple(color) for color in drawn("states")[52, [120, 40, 220]]}) == 3
    for part, box in (("walls", (8, 200, 72, 200)), ("units", (38, 108, 64, 132))):
        marks = np.argwhere(drawn(part)[..., 3])
        assert (*marks.min(axis=0), *marks.max(axis=0)) == pytest.approx(box, abs=1.5)
    assert drawn("index")[..., 3].argmax() == 192
    assert drawn("counts")[2, 2].tolist() == [0, 0, 0, 255]
    assert fog.stats() == {"units": 1, "drawn": 1, "standing": 0, "walls": 1}
    assert set(fog.timings()) <= {"sight"}


def test_nothing_shows_between_a_wall_and_the_edge_of_the_map():
    fog = fb.FogOfWar((6, 6))
    fog.add_polygons([[(0.3, 0.3), (5.7, 0.3), (5.7, 5.7), (0.3, 5.7)]])
    fog.update([(3, 3)])
    assert np.array_equal(fog.overlay((60, 60))[..., 3], np.pad(np.zeros((54, 54)), 3, constant_values=255))


@pytest.mark.parametrize("degrees", [14, 29, 45, 53, 110, 200])
def test_a_beam_fades_in_as_it_widens(degrees):
    fog = fb.FogOfWar((240, 240))
    fog.update([(120.3, 120.1)], 110, facing=degrees, fov=2.2)
    light, (y, x) = 255 - fog.overlay()[..., 3], np.indices((240, 240)) - 120
    thin, wide = (light[np.abs(np.hypot(x, y) - out) < 6].max() for out in (30, 95))  # 1.2 and 3.6 cells thick
    assert thin < 30 and wide > 130


def test_a_narrow_path_shows_round_its_bends():
    fog, path = fb.FogOfWar((40, 40)), np.zeros((40, 40), bool)
    path[5, 5:20] = path[5:25, 19] = path[24, 19:35] = path[33:35, 3:20] = True
    fog.reveal(path)
    assert fog.overlay()[..., 3][path].max() < 200


@pytest.mark.parametrize("degrees", [7, 21, 38, 65, 99, 160, 204, 283, 322])
def test_a_ray_thinner_than_a_cell_is_not_drawn_as_dots(degrees):
    fog = fb.FogOfWar((100, 100))
    fog.update([(50.3, 50.1)], 45, facing=degrees, fov=0.8)
    assert ndimage.label(fog.visible(), np.ones((3, 3)))[1] >= 3
    assert ndimage.label(fog.overlay()[..., 3] < 240, np.ones((3, 3)))[1] <= 1
    fog.settings.softness = 1
    assert (fog.overlay()[..., 3][fog.visible()] < 170).all()
