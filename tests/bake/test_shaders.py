import subprocess

import pytest

from fogbank.bake import hlsl

each_shader = pytest.mark.parametrize("source", hlsl.SOURCES, ids=[path.name for path in hlsl.SOURCES])


def compiles(text, *options):
    done = subprocess.run(["glslangValidator", "--stdin", *options], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@each_shader
def test_the_hlsl_is_current_and_compiles(source, tmp_path):
    shipped = source.with_name(f"{source.name}.hlsl").read_text("utf-8")
    assert shipped == hlsl.translated(source), "run: python -m fogbank.bake.hlsl"
    compiles(shipped, "-D", "-V", "-e", "main", "-S", source.suffix[1:], "-o", tmp_path / "shader.spv")


@each_shader
def test_the_glsl_compiles_for_phones(source):
    compiles(source.read_text("utf-8").replace("#version 330 core", "#version 300 es", 1), "-S", source.suffix[1:])
