"""Rewrites the playback shaders' HLSL from their GLSL: `python -m fogbank.bake.hlsl`.

It needs glslangValidator and spirv-cross. Baking does not, since the result is shipped.
"""

import subprocess
import tempfile
from pathlib import Path

PLAYBACK = Path(__file__).parent / "playback"
SOURCES = sorted([*PLAYBACK.glob("*.vert"), *PLAYBACK.glob("*.frag")])


def translated(source: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder) / "shader.spv"
        automatic = ["--auto-map-locations", "--auto-map-bindings"]
        subprocess.run(["glslangValidator", "--quiet", "-G", *automatic, source, "-o", binary], check=True)
        code = subprocess.check_output(["spirv-cross", binary, "--hlsl", "--shader-model", "40"], text=True)
    return f"// Generated from the GLSL shader beside it, whose comments explain the uniforms.\n\n{code.strip()}\n"


if __name__ == "__main__":
    for path in SOURCES:
        path.with_name(f"{path.name}.hlsl").write_text(translated(path), "utf-8", newline="\n")
