"""Every reader takes files as people save them, refuses damaged ones, and never runs code or connects."""

import json
import pickle
import re
import socket
import struct
import tracemalloc
import zlib

import numpy as np
import pytest
from hardening import samples
from hardening.samples import FILES, read, write
from helpers import around_grenade, ground, level

import fogbank as fb
from fogbank import bake

each_file = pytest.mark.parametrize(("suffix", "content"), FILES, ids=[suffix for suffix, _ in FILES])
ODD_VALUES = [None, True, -1, 0, 0.5, 2**31, 1e30, -1e30, float("nan"), "", "x", [], [1], [[0, 0]], {}]
SAVINGS = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "both, and blank lines at the end": lambda text: (text + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "no last line end": lambda text: text.rstrip().encode(),
}


@each_file
def test_files_as_people_save_them_read_the_same(tmp_path, suffix, content):
    clean = read(write(tmp_path / "clean", f"file{suffix}", content))
    for name, encode in SAVINGS.items():
        path = write(tmp_path / f"Été 2 ({name}) 100% #1", f"Уровень 1.final{suffix.upper()}", content, encode)
        assert read(path) == clean, name


def mutated(data, rng):
    """Bytes changed, cut, dropped or repeated, or a number swapped for an awkward one."""
    start, length = int(rng.integers(len(data))), int(rng.integers(1, 9))
    numbers = [found.span() for found in re.finditer(rb"\d+(\.\d+)?", data)]
    if numbers and rng.random() < 0.5:
        start, end = numbers[rng.integers(len(numbers))]
        return data[:start] + rng.choice([b"0", b"-1", b"7", b"1e30", b"nan", b"inf", b"9" * 30, b"1e-40"]) + data[end:]
    middle = [rng.bytes(length), b"", data[start : start + length] * 9, None][rng.integers(4)]
    return data[:start] if middle is None else data[:start] + middle + data[start + length :]


@pytest.mark.filterwarnings("ignore::UserWarning")
@each_file
def test_a_mutated_file_is_used_or_refused_by_name(tmp_path, rng, suffix, content):
    path, refused = write(tmp_path, f"file{suffix}", content), 0
    named = [file for file in tmp_path.iterdir() if isinstance(content, str) and file.name in content]
    for _ in range(60):
        victim = rng.choice([path, path, *named])
        whole = victim.read_bytes()
        victim.write_bytes(mutated(whole, rng))
        try:
            read(path)
        except fb.FileError as error:
            assert str(error).startswith(str(path))
            refused += 1
        victim.write_bytes(whole)
    assert refused > 5


@pytest.mark.parametrize("format", ["png", "exr", "dds", "npy"])
def test_a_baked_volume_is_read_as_people_save_it_and_survives_mutation(tmp_path, rng, format):
    source = fb.Volume(np.arange(64.0).reshape(4, 4, 4), ((0, 0, 0), (1, 1, 1)))
    manifest = bake.volume(source, tmp_path / "Été 2", name="дым 1", resolution=4, format=format)
    clean, text, refused = fb.Volume.load(manifest).grid, manifest.read_text("utf-8"), 0
    for encode in SAVINGS.values():
        manifest.with_suffix(".JSON").write_bytes(encode(text))
        assert np.array_equal(fb.Volume.load(manifest.with_suffix(".JSON")).grid, clean)
    for victim in [manifest, manifest.with_suffix(f".{format}")] * 60:
        whole = victim.read_bytes()
        victim.write_bytes(mutated(whole, rng))
        try:
            assert np.isfinite(fb.Volume.load(manifest).grid).all()
        except fb.FileError:
            refused += 1
        victim.write_bytes(whole)
    assert refused > 20


def with_an_odd_value(text, rng):
    document = holder = json.loads(text)
    while True:
        key = list(holder)[rng.integers(len(holder))] if isinstance(holder, dict) else rng.integers(len(holder))
        if not (isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9):
            holder[key] = ODD_VALUES[rng.integers(len(ODD_VALUES))]
            return json.dumps(document).encode()
        holder = holder[key]


def repacked(body, length_format, rng):
    """A change inside the compressed stream, where no checksum sees it."""
    raw, start = zlib.decompress(body), struct.calcsize(length_format)
    end = start + struct.unpack_from(length_format, raw)[0]
    text, arrays = raw[start:end], bytearray(raw[end:])
    if rng.random() < 0.7:
        text = with_an_odd_value(text, rng)
    else:
        arrays[rng.integers(len(arrays))] = rng.integers(256)
    return zlib.compress(struct.pack(length_format, len(text)) + text + arrays, 1)


def test_a_mutated_snapshot_is_used_or_refused_and_changes_nothing(rng):
    world = fb.World(level(ground()))
    world.haze = fb.Haze(noise=0.5)
    things = fb.Smoke((0, 0.3, 0), volume=5), fb.Volume(fb.Sphere()), fb.Mesh.box(solid=True, position=(3, 0, 0))
    for thing in (*things, fb.SpotLight(), fb.Cloud(fb.Sphere(), position=(0, 4, 0))):
        world.add(thing)
    world.step(2)
    world.shoot((0, 0.5, 9), (0, 0, -1))
    world.explode((0, 0.5, 0), 2)
    world.step(0.1)
    good, points, refused = world.snapshot(), around_grenade(200), 0
    for _ in range(200):
        before = world.snapshot()
        try:
            world.restore(good[:12] + repacked(good[12:], "<Q", rng))
        except ValueError as error:
            assert str(error).startswith("data is") and world.snapshot() == before
            refused += 1
        else:
            world.step(0.1)
            assert np.isfinite(world.density(points)).all()
    assert 50 < refused < 190


def test_a_mutated_fog_is_used_or_refused(rng):
    fog, refused = fb.FogOfWar((12, 9), layers=2), 0
    fog.set_walls([(3, 0, 3, 4)])
    fog.set_tiles(np.eye(9, 12))
    fog.set_heights(np.eye(9, 12), layer=1)
    fog.reveal((9, 2, 1))
    fog.update([(1, 5), (8, 8)], 6, fov=[90, 360], shape=fog.add_shape([(0, 0), (5, 0), (0, 5)]), layer=[0, 1])
    good = fog.to_bytes()
    for _ in range(200):
        body = repacked(good[16:], "<I", rng)
        try:
            loaded = fb.FogOfWar.from_bytes(good[:12] + struct.pack("<I", zlib.crc32(body)) + body)
        except ValueError as error:
            assert str(error).startswith("data is")
            refused += 1
        else:
            assert len(loaded.can_see([(2, 6), (7, 8)])) == 2 and loaded.state().max() <= 2
    assert 50 < refused < 190


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_no_file_makes_a_connection(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        here = f"http://127.0.0.1:{server.getsockname()[1]}/side"
        doctype = f'<!DOCTYPE map SYSTEM "{here}.dtd" [<!ENTITY far SYSTEM "{here}.txt">]><map'
        files = [(".gltf", samples.gltf(buffer=f"{here}.bin")), (".gltf", samples.gltf(image=f"{here}.png"))]
        files += [(".tmx", samples.tmx(f"{here}.tsx")), (".tmx", samples.tmx().replace("<map", doctype))]
        files += [(".toml", samples.toml(**{key: here + end})) for key, end in (("level", ".obj"), ("grid", ".npy"))]
        for suffix, content in [*files, (".toml", samples.toml(plan=f"{here}.map"))]:
            with pytest.raises(fb.FileError):
                read(write(tmp_path, f"file{suffix}", content))
        assert read(write(tmp_path, "file.obj", samples.obj(f"{here}.mtl")))  # as with any library that is missing
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_no_file_is_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    path = write(tmp_path, "file.toml", samples.toml(grid="trap.npy"))
    np.save(tmp_path / "trap.npy", np.array([[[Trap()]]]), allow_pickle=True)
    with pytest.raises(fb.FileError, match=r"not a whole \.npy array of numbers"):
        read(path)
    for load in (fb.World().restore, fb.FogOfWar.from_bytes):
        with pytest.raises(ValueError, match="data"):
            load(pickle.dumps(Trap()))
    assert not (tmp_path / "sprung").exists()


def endless(start, megabytes=3000):
    """A zlib stream of `start` and then zeros, made of one block over and over."""
    packer = zlib.compressobj()
    head = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    return head + (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)) * megabytes


def endless_snapshot(_):
    good = fb.World().snapshot()
    bad = good[:12] + endless(zlib.decompress(good[12:]))
    return lambda: fb.World().restore(bad)


def endless_fog(_):
    good = fb.FogOfWar((4, 4)).to_bytes()
    body = endless(zlib.decompress(good[16:]))
    return lambda: fb.FogOfWar.from_bytes(good[:12] + struct.pack("<I", zlib.crc32(body)) + body)


def huge_texture(folder):
    png = bytearray(samples.SIDE_FILES[".png"])
    png[16:24] = struct.pack(">II", 16_385, 9000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    write(folder, "huge.png", bytes(png))
    return file(".gltf", samples.gltf(image="huge.png"))(folder)


def file(suffix, content):
    def prepare(folder):
        path = write(folder, f"file{suffix}", content)
        return lambda: read(path)

    return prepare


def nested_shapes(depth):
    opening = "".join(f"[[effects.v.shape{'.parts' * level}]]\nkind = 'compound'\n" for level in range(1, depth))
    return f"version = 1\n[effects.v]\nkind = 'volume'\nshape.kind = 'compound'\n{opening}"


def vast(*shape):
    return np.broadcast_to(np.uint8(0), shape)


TOO_MUCH = {
    "snapshot": endless_snapshot,
    "saved fog": endless_fog,
    "texture": huge_texture,
    "glTF triangles": file(".gltf", samples.gltf().replace('"count": 3', '"count": 36000003')),
    "glTF nesting": file(".gltf", "[" * 100_000),
    "JSON nesting": file(".tmj", '{"layers":[' * 100_000),
    "XML nesting": file(".tmx", "<map>" + "<group>" * 50_000 + "</group>" * 50_000 + "</map>"),
    "TOML nesting": file(".toml", "version = 1\nwind = " + "[" * 100_000),
    "shape nesting": file(".toml", nested_shapes(60)),
    "level": lambda _: lambda: fb.Level(vast(10**10, 3), vast(10**10, 3)),
    "tiles": lambda _: lambda: fb.Level.from_tiles(vast(10**5, 10**5)),
    "level's walls": lambda _: lambda: fb.Level.from_walls(vast(10**10, 4)),
    "volume": lambda _: lambda: fb.Volume(vast(2048, 2048, 2048), ((0, 0, 0), (1, 1, 1))),
    "fog": lambda _: lambda: fb.FogOfWar((8192, 8192), teams=32),
    "fog's walls": lambda _: lambda: fb.FogOfWar((4, 4)).set_walls(vast(10**10, 4)),
    "units": lambda _: lambda: fb.FogOfWar((4, 4)).update(vast(10**10, 2)),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_refused_in_little_memory(tmp_path, name):
    call = TOO_MUCH[name](tmp_path)
    tracemalloc.start()
    try:
        with pytest.raises(ValueError) as refusal:
            call()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 50 << 20 and len(str(refusal.value)) < 1000
