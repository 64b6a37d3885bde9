"""A small strategy game in pygame: 500 soldiers fight for five flags, under fog of war.

Drag to select, and right click to march. WASD or the arrows scroll, and so does a click on the minimap.
"""

import functools

import numpy as np
import pygame
from scipy import ndimage, sparse, spatial
from scipy.sparse.csgraph import dijkstra

import fogbank as fb
from fogbank.hosts.pygame import Clouds, Overlay

SIZE, CELL, SIDE, UNITS = np.array([1280, 720]), 16, 128, 500  # pixels, pixels to a cell, cells, soldiers
MINIMAP = pygame.Rect(12, 516, 192, 192)
FLAGS = np.array([(22, 22), (106, 106), (64, 64), (30, 96), (98, 32)]) + 0.5
COLORS = ("#2f7bff", "#f0402c", "#f4f0e0")  # ours, theirs, nobody's
KEYS = {(-1, 0): ("a", "left"), (1, 0): ("d", "right"), (0, -1): ("w", "up"), (0, 1): ("s", "down")}
rng = np.random.default_rng(5)


def make_land():
    """Which cells are forest, and a picture of the map. Arrays are [row, column]."""
    centres = np.dstack(np.meshgrid(np.arange(SIDE), np.arange(SIDE))) + 0.5
    clearing = spatial.KDTree(FLAGS).query(centres)[0]
    forest = (ndimage.gaussian_filter(rng.normal(size=(SIDE, SIDE)), 2.6) > 0.11) & (clearing > 9)
    forest |= np.pad(np.zeros((SIDE - 4, SIDE - 4), bool), 2, constant_values=True)
    lush = ndimage.gaussian_filter(rng.normal(size=(SIDE, SIDE)), 3)[..., None] + rng.normal(0, 0.02, (SIDE, SIDE, 1))
    bare = np.clip(2.2 - clearing / 2.5, 0, 1)[..., None]
    colors = (1 - bare) * (lush * (90, 50, 20) + (132, 176, 92)) + bare * (208, 186, 134)
    land = pygame.surfarray.make_surface(colors.swapaxes(0, 1).astype(np.uint8)).convert()
    land = pygame.transform.smoothscale_by(land, CELL)
    trees = (centres[forest] + rng.uniform(-0.25, 0.25, (forest.sum(), 2))) * CELL
    for tree in trees:
        pygame.draw.circle(land, (78, 120, 72), tree + np.array([5, 6]), 12)
    for tree, tint in zip(trees, rng.integers(0, 26, len(trees)), strict=True):
        for lift, radius, green in ((0, 12, (26, 78, 56)), (2, 9, (42, 108, 62)), (4, 5, (78, 144, 74))):
            pygame.draw.circle(land, np.add(green, (tint, tint, 0)), tree - lift, radius)
    return forest, land


@functools.lru_cache(32)
def ways_to(column, row):
    """For each cell, the direction of the shortest way to this one."""
    line = sparse.diags([1.0, 1.0, 1.0], [-1, 0, 1], (SIDE, SIDE))
    steps = sparse.kron(line, line).tocoo()
    steps.data = np.hypot(*np.subtract(np.divmod(steps.row, SIDE), np.divmod(steps.col, SIDE)))
    steps.data *= 1 + 9 * forest.ravel()[steps.col]
    far = dijkstra(steps.tocsr(), indices=row * SIDE + column).reshape(SIDE, SIDE)
    downhill = -np.dstack(np.gradient(far)[::-1])
    return downhill / (np.linalg.norm(downhill, axis=2, keepdims=True) + 1e-9) * np.minimum(far / 8, 1)[..., None]


def soldier(color, chosen=False):
    sprite = pygame.Surface((64, 64), pygame.SRCALPHA)
    pygame.draw.circle(sprite, (0, 0, 0, 70), (37, 39), 22)
    for shade, centre, radius in (("white" if chosen else "#1c2030", 30, 24), (color, 30, 18), ("#ffe9c8", 27, 8)):
        pygame.draw.circle(sprite, shade, (centre, centre), radius)
    return pygame.transform.smoothscale(sprite, (16, 16))


def march(dt):
    """Each soldier follows the way to its goal, and keeps clear of the others and of trees."""
    columns, rows = places.astype(int).T
    ways = np.zeros_like(places)
    for goal in np.unique(goals[goals[:, 0] >= 0], axis=0):
        going = (goals == goal).all(axis=1)
        ways[going] = ways_to(*goal)[rows[going], columns[going]]
    a, b = spatial.KDTree(places).query_pairs(0.95, output_type="ndarray").T
    apart = places[a] - places[b]
    push = 5 * apart * (0.95 / (np.hypot(*apart.T) + 1e-6) - 1)[:, None]
    np.add.at(ways, np.r_[a, b], np.r_[push, -push])
    for axis in np.eye(2):
        moved = places + 5 * dt * ways.clip(-1.5, 1.5) * axis
        free = ~forest[tuple(moved.astype(int).T[::-1])]
        places[free] = moved[free]


def in_sight(team):
    """By cell, which for a crowd is far less work than `fog.can_see`."""
    columns, rows = places.astype(int).T
    return fog.visible(team)[rows, columns]


def fight(dt):
    """Returns who shoots whom. Nobody shoots what their team cannot see, and the fallen start again from home."""
    shots = []
    for team in (0, 1):
        ours, theirs = np.flatnonzero(teams == team), np.flatnonzero((teams != team) & in_sight(team))
        gap, nearest = spatial.KDTree(places[theirs]).query(places[ours], distance_upper_bound=5)
        firing = np.isfinite(gap) & (rng.random(len(ours)) < 2 * dt)
        shots += zip(ours[firing], theirs[nearest[firing]], strict=True)
    for _, victim in shots:
        if rng.random() < 0.25:
            places[victim], goals[victim], chosen[victim] = FLAGS[teams[victim]] + rng.uniform(-5, 5, 2), -1, False
    for flag, place in enumerate(FLAGS):
        near = np.bincount(teams[np.hypot(*(places - place).T) < 5], minlength=2)
        if near.max() > 3 * near.min() + 4:
            owners[flag] = near.argmax()
    return shots


def say(news):
    print(news, flush=True)
    return font.render(f"  {news}  ", True, "white", "#1c2030")


pygame.init()
screen = pygame.display.set_mode(SIZE)
pygame.display.set_caption("Five flags")
clock, font = pygame.time.Clock(), pygame.Font(None, 26)
forest, land = make_land()
small_land = pygame.transform.smoothscale(land, MINIMAP.size)
sprites = [soldier(COLORS[0]), soldier(COLORS[1]), soldier(COLORS[0], chosen=True)]
teams, owners = np.arange(UNITS) % 2, np.array([0, 1, 2, 2, 2])
places = FLAGS[teams] + rng.uniform(-6, 6, (UNITS, 2))
goals, chosen = np.full((UNITS, 2), -1), np.zeros(UNITS, bool)
corner, drag, held = np.zeros(2), None, 1

fog = fb.FogOfWar((SIDE, SIDE), unknown_color="#161c2e", unknown_opacity=0.8, explored_color="#161c2e")
fog.set_tiles(forest)
fog.reveal(forest, visible=False)
overlay = Overlay(fog, team=0)
painter = Clouds(flat=False)
clouds = [painter.surface(fb.Cloud(fb.Cumulus(seed, tower=0.25)), 220 + 30 * seed) for seed in range(4)]
shadows = [pygame.mask.from_surface(it).to_surface(setcolor=(10, 30, 50, 50), unsetcolor=(0,) * 4) for it in clouds]
cloud_starts = rng.uniform(0, SIDE + 30, (12, 2))

label = say("Hold four of the five flags. Drag to select, right click to march, WASD to scroll")
while True:
    dt, mouse = min(clock.tick(60) / 1000, 0.05), np.array(pygame.mouse.get_pos())
    for event in pygame.event.get():
        if event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
            raise SystemExit
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            on_map, down = MINIMAP.collidepoint(event.pos), event.type == pygame.MOUSEBUTTONDOWN
            at = (
                np.subtract(event.pos, MINIMAP.topleft) * SIDE / MINIMAP.w
                if on_map
                else corner + np.divide(event.pos, CELL)
            )
            if down and event.button == 3:
                goals[chosen] = at
                label = say(f"{chosen.sum()} soldiers march")
            elif down and event.button == 1:
                corner, drag = (at - SIZE / CELL / 2, None) if on_map else (corner, at)
            elif event.button == 1 and drag is not None:
                chosen, drag = (
                    (teams == 0) & (np.abs(2 * places - at - drag) <= np.abs(at - drag) + 1).all(axis=1),
                    None,
                )
                label = say(f"{chosen.sum()} soldiers selected")
    for way, names in KEYS.items():
        corner += 60 * dt * np.array(way) * any(pygame.key.get_pressed()[pygame.key.key_code(it)] for it in names)
    corner = np.round(corner.clip(0, SIDE - SIZE / CELL) * CELL) / CELL
    if rng.random() < dt / 3 and (wanted := FLAGS[owners != 1]).size:  # the enemy sends out a squad
        goals[rng.choice(np.flatnonzero(teams == 1), 35)] = rng.choice(wanted)
    march(dt)
    fog.update(places, radius=13, team=teams)
    shots = fight(dt)
    if held != (held := np.count_nonzero(owners == 0)):
        label = say(
            {0: "You have lost every flag", 4: "Victory!", 5: "A rout!"}.get(held, f"You hold {held} flags of 5")
        )

    seen, pixels = in_sight(0), (places - corner) * CELL
    screen.blit(land, -corner * CELL)
    looks = np.where(chosen, 2, teams)
    screen.fblits([(sprites[look], at) for look, at in zip(looks[seen], (pixels[seen] - 8).tolist(), strict=True)])
    for shooter, victim in shots:
        pygame.draw.aaline(screen, "#fff2a0", pixels[shooter], pixels[victim])
    overlay.draw(screen, view=(*corner, *(corner + SIZE / CELL)))

    drifted = ((cloud_starts + np.array([8e-4 * pygame.time.get_ticks(), 0])) % (SIDE + 30) - 30 - corner) * CELL
    screen.blits([(shadows[index % 4], np.add(at, (50, 90))) for index, at in enumerate(drifted)])
    screen.blits([(clouds[index % 4], at) for index, at in enumerate(drifted)])
    for (x, y), owner in zip((FLAGS - corner) * CELL, owners, strict=True):
        pygame.draw.polygon(screen, COLORS[owner], [(x, y - 46), (x + 30, y - 36), (x, y - 24)])
        pygame.draw.line(screen, "#c8b888", (x, y), (x, y - 48), 4)
    if drag is not None:
        start = (drag - corner) * CELL
        pygame.draw.rect(screen, "white", (np.minimum(start, mouse), np.abs(mouse - start)), 1)
    screen.blits([(small_land, MINIMAP), (overlay.minimap(MINIMAP.size), MINIMAP), (label, (12, 12))])
    scale = MINIMAP.w / SIDE
    for at, team in zip((places[seen] * scale + MINIMAP.topleft).tolist(), teams[seen], strict=True):
        screen.fill(COLORS[team], (at, (2, 2)))
    for at, owner in zip(FLAGS * scale + MINIMAP.topleft, owners, strict=True):
        pygame.draw.aacircle(screen, COLORS[owner], at, 5, 2)
    pygame.draw.rect(screen, "white", (corner * scale + MINIMAP.topleft, SIZE / CELL * scale), 1)
    pygame.draw.rect(screen, "#c8b888", MINIMAP.inflate(6, 6), 3)
    pygame.display.set_caption(f"Five flags, {clock.get_fps():.0f} frames a second")
    pygame.display.flip()
