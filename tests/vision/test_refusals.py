"""A bad argument is named, and changes nothing."""

import numpy as np
import pytest

import fogbank as fb

NAN, HERE = float("nan"), [(3, 3)]
MANY = np.broadcast_to(1.0, (1_000_001, 4))


@pytest.mark.parametrize(
    "wrong",
    [
        *({"size": size} for size in ((0, 4), (4.5, 4), (8193, 1), 7)),
        {"size": (8192, 8192), "teams": 32},
        *({"cell": cell} for cell in (0, NAN, "1")),
        {"origin": (0, NAN)},
        {"teams": 33},
        {"layers": 0},
        {"rate": -1},
        {"rait": 1},
    ],
    ids=str,
)
def test_construction(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        fb.FogOfWar(**{"size": (8, 8), **wrong})


@pytest.fixture(scope="module")
def fog():
    fog = fb.FogOfWar((8, 6), teams=2)
    fog.set_walls([(5, 0, 5, 6), (0, 5, 8, 5)])
    fog.update(HERE, 3, time=1)
    return fog


CALLS = {
    "update": [
        *({"positions": it} for it in ([(1, NAN)], [(1, 2, 3)], [(1e5, 0)], [(1, 2), (3,)], None, MANY[:, :2])),
        *({"radius": it, "positions": HERE} for it in (-1, NAN, 1e300, [1, 2], "far", [[1], [2, 3]])),
        *({"team": it, "positions": HERE} for it in (2, -1, 0.5, [2], None)),
        *({name: it, "positions": HERE} for name, it in (("fov", 361), ("fov", [-1]), ("facing", NAN), ("shape", 1))),
        *({name: NAN, "positions": HERE} for name in ("eye_height", "target_height", "layer", "time")),
    ],
    "set_walls": [
        *({"segments": it} for it in ([(1, 2, 3)], [(0, 0, 0, NAN)], MANY, np.tile([-16e3, 0, 16e3, 0], (7000, 1)))),
        {"layer": 1, "segments": []},
    ],
    "add_polygons": [{"polygons": 3}, {"polygons": [[(0, 0), (1, 1)], [(0, NAN), (1, 1)]]}, {"polygons": [HERE]}],
    "open_walls": [{"ids": it} for it in (2, [0, -1], [0.5], [True, False])],
    "move_walls": [{"ids": [0, 0], "segments": np.ones((2, 4))}, {"segments": [(0, 0, 1e9, 0)], "ids": 0}],
    "set_tiles": [{"solid": np.ones((8, 6))}, {"solid": np.full((6, 8), NAN)}],
    "change_tiles": [{"cells": [(1, 6)], "solid": True}, {"solid": [True, True], "cells": HERE}],
    "set_heights": [{"heights": np.full((6, 8), NAN)}, {"heights": 3}],
    "add_shape": [{"polygon": it} for it in (HERE, np.ones((65, 2)), [(0, 0), (9e3, 0), (0, 1)])],
    "set_alliances": [{"groups": it} for it in ([(0, 1), (1, 2)], (0, 1), 5)],
    "reveal": [*({"area": it} for it in ((1, 1, -1), HERE, np.ones((2, 2), bool), "all")), {"team": 2}],
    "hide": [{"area": (NAN, 1, 1)}],
    "visible": [{"team": 2}, {"layer": 1}],
    "can_see": [{"points": (1, 2)}, {"points": MANY[:, :2]}, {"team": None, "points": HERE}],
    "line_of_sight": [{"ends": HERE * 2, "starts": HERE}],
    "overlay": [{"size": (0, 4)}, {"size": (8192, 8192)}, {"view": (0, 0, 0, 1)}, {"rotation": NAN}, {"time": "now"}],
    "debug_view": [{"show": ["wals"]}],
    "save": [{"path": 3}],
    "from_bytes": [{"data": "text"}],
}


@pytest.mark.parametrize(("call", "arguments"), [(call, it) for call, cases in CALLS.items() for it in cases])
def test_calls(fog, call, arguments):
    before = fog.to_bytes()
    with pytest.raises(ValueError, match=next(iter(arguments))):
        getattr(fog, call)(**arguments)
    assert fog.to_bytes() == before


def test_too_many_pairs():
    fog = fb.FogOfWar((8, 8), occlusion=False)
    fog.update(MANY[:15_000, :2], 1)
    with pytest.raises(ValueError, match=r"points .* pairs"):
        fog.who_sees(MANY[:15_000, :2])


def test_nothing_is_a_fine_input():
    fog = fb.FogOfWar((1, 1))
    assert fog.add_polygons([]) == []
    fog.open_walls(fog.add_walls([]))
    fog.change_tiles([], [])
    fog.update([], radius=[], team=[], facing=[], fov=[], eye_height=[], shape=[])
    assert fog.can_see([(0, 0)]).tolist() == [False]
    assert fog.can_see([]).shape == fog.line_of_sight([], []).shape == (0,)
    assert fog.who_sees([]).shape == (0, 2)
    assert fog.counts().tolist() == [[0]]
    assert fb.FogOfWar.from_bytes(fog.to_bytes()).debug_view().shape == (1, 1, 4)
