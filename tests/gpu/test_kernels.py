import gc

import numpy as np
import pytest
from helpers import GRENADE, SIZE, side_camera, smoky_world

import fogbank as fb
from fogbank.gpu import Bindings, Buffer, Commands, Record, kernel, memory_in_use, struct

COUNTING = """
#include "gpu/threads.wgsl"
@bind var<storage, read_write> numbers: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if thread_index(id) < COUNT {
        numbers[thread_index(id)] = thread_index(id) + 1u;
    }
}
"""
PADDED = """
struct Inner {
    flag: u32,
    pair: vec2f,
}

struct Job {
    first: f32,
    triple: vec3f,
    tucked: i32,
    rows: mat3x4f,
    inner: Inner,
    last: f32,
}

@bind var<uniform> job: Job;
@bind var<storage, read_write> seen: array<f32, 7>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    seen = array(job.first, job.triple.z, f32(job.tucked), job.rows[2].y, f32(job.inner.flag), job.inner.pair.y, job.last);
}
"""  # noqa: E501


@pytest.fixture
def shader(tmp_path):
    def write(text):
        (path := tmp_path / "test.wgsl").write_text(text)
        return str(path)

    return write


@pytest.mark.parametrize("count", [1, 65, 32768 * 64 + 5])
def test_every_thread_of_a_dispatch_runs(shader, count):
    numbers, commands = Buffer("numbers", nbytes=4 * count), Commands()
    commands.run("count", kernel(shader(COUNTING), COUNT=count), Bindings(numbers=numbers), count)
    assert np.array_equal(commands.read(numbers, np.uint32, (count,)), np.arange(count) + 1)


def test_numpy_and_wgsl_agree_on_a_padded_struct(shader):
    path = shader(PADDED)
    job, seen, commands = Record("job", struct(path, "Job")), Buffer("seen"), Commands()
    job.set(first=1, triple=(0, 0, 2), tucked=-3, rows=np.arange(12).reshape(3, 4), inner=(5, (0, 6)), last=7)
    commands.run("read", kernel(path), Bindings(job=job, seen=seen), 1)
    assert commands.read(seen, np.float32, (7,)).tolist() == [1, 2, -3, 9, 5, 6, 7]


def test_a_missing_resource_is_named(shader):
    with pytest.raises(KeyError, match="numbers"):
        Commands().run("count", kernel(shader(COUNTING), COUNT=1), Bindings(), 1)


def test_a_long_match_does_not_grow_in_memory():
    world = smoky_world(age=30)
    renderer = fb.Renderer(world, SIZE, "low")
    used = []
    for _ in range(12):
        world.add(fb.Smoke(GRENADE))
        world.step(3)
        world.shoot((-9, 1, 0), (1, 0, 0))
        world.explode((2, 0.3, 0))
        renderer.render(side_camera()).image()
        world.step(30)
        gc.collect()
        used.append(memory_in_use())
    assert used[-1] == used[3]


def test_a_dropped_world_gives_its_memory_back():
    def play():
        fb.Renderer(smoky_world(), SIZE).render(side_camera()).image()
        gc.collect()
        return memory_in_use()

    assert play() == play()


def test_types_that_are_looked_up_are_those_that_cffi_would_parse():
    from fogbank.gpu.native import ffi

    parser = ffi._parser
    for text in ("WGPUBufferDescriptor *", "WGPUBindGroupEntry[]", "WGPUFeatureName[]", "WGPUBuffer", "uint32_t *"):
        assert parser.parse_type(text) == type(parser).parse_type(parser, text)


APPENDING = """
@bind var<storage, read_write> digits: u32;

@compute @workgroup_size(1)
fn main() {
    digits = 10u * digits + DIGIT;
}
"""


def test_work_that_is_put_off_keeps_its_order_and_is_never_lost(shader):
    path, digits, commands = shader(APPENDING), Buffer("digits"), Commands()
    bindings = Bindings(digits=digits)

    def append(digit, **room):
        commands.run("digits", kernel(path, DIGIT=digit), bindings, 1, **room)

    with commands.putting_off():
        for digit in (3, 5, 6):
            append(digit)
    append(1)
    append(2, room=True)
    append(4)
    commands.catch_up()
    with commands.putting_off():
        append(8)
    append(7)
    assert commands.read(digits, np.uint32, (1,)) == 12345678
