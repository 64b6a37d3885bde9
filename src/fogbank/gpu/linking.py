"""Makes the code of one program from shader files and constants, fits it to the driver, and finds what it binds."""

import functools
import itertools
import re
from dataclasses import dataclass
from typing import Any

from fogbank.gpu.device import Gpu
from fogbank.gpu.shaders import texts

Constants = tuple[tuple[str, bool | int | float | str], ...]
_MOST_UNIFORMS = 12  # WebGPU's default limit
_NAME = re.compile(r"\b(?:fn|struct|const|var(?:<.*?>)?) (\w+)")
_BLOCK = re.compile(r"^(?P<head>( +)if (?P<name>\w+)(?: && [^|\n]*)? {\n)(?P<rest>(?:\2 .*\n|\n)*\2}\n)", re.MULTILINE)


@dataclass(frozen=True)
class Slot:
    """One `@bind` declaration, and the layout entry that it implies."""

    name: str
    number: int
    layout: dict[str, Any]
    layered: bool


def _layout(space: str, kind: str, filtered: bool) -> dict[str, Any]:
    if space:
        kinds = {"uniform": "uniform", "storage": "read-only-storage", "storage, read_write": "storage"}
        return {"buffer": {"type": kinds[space]}}
    if kind.startswith("sampler"):
        return {"sampler": {"type": "comparison" if kind == "sampler_comparison" else "filtering"}}
    shape = {"view_dimension": re.findall(r"[23]d(?:_array)?", kind)[0].replace("_", "-")}
    if written := re.search(r"<(\w+), write>", kind):
        return {"storage_texture": {"access": "write-only", "format": written[1], **shape}}
    if "depth" in kind:
        return {"texture": {"sample_type": "depth", **shape}}
    sample_type = "uint" if "<u32>" in kind else "float" if filtered else "unfilterable-float"
    return {"texture": {"sample_type": sample_type, **shape}}


def _hoist_uniforms(code: str) -> str:
    """Rewrite a kernel for Mesa's software driver, so that it copies its uniforms from storage as it starts.

    That driver gathers a uniform lane by lane wherever it is read in a branch or a loop. Mesa 22.3 also corrupts its
    own memory when a branch depends on any uniform buffer after the third.
    """
    declaration = r"@bind var<uniform> (\w+): (\w+);"
    copies = "".join(f"\n    {name} = {name}_stored;" for name, _ in re.findall(declaration, code))
    code = re.sub(declaration, r"@bind var<storage> \1_stored: \2;\nvar<private> \1: \2;", code)
    tables = itertools.count()
    code = re.sub("var<uniform>", lambda found: found[0] if next(tables) < 3 else "var<storage>", code)
    return re.sub(r"@compute.*\nfn .*{", lambda found: found[0] + copies, code)


def _write_layers(code: str) -> str:
    """Rewrite a kernel to store to the 2D array that stands in for each 3D texture (see `Texture.layers`)."""
    for name, format in re.findall(r"(\w+): texture_storage_3d<(\w+)", code):
        value = "vec4u" if format.endswith("uint") else "vec4f"
        code = re.sub(rf"textureStore\({name}, ", f"store_{name}(", code)
        code += f"fn store_{name}(at: vec3i, value: {value}) {{ textureStore({name}, at.xy, at.z, value); }}\n"
    return code.replace("texture_storage_3d", "texture_storage_2d_array")


@functools.cache
def _mentions(declaration: str) -> set[str]:
    """The names that a declaration uses, other than those of its own fields, parameters and variables."""
    own = {a or b for a, b in re.findall(r"(?:let|var) (\w+)|(\w+):", declaration)}
    return set(re.findall(r"(?<![.\w])[A-Za-z_]\w*", declaration)) - own | set(re.findall(r"(\w+)\(", declaration))


@functools.cache
def _declarations(text: str) -> list[tuple[str, str]]:
    """Each starts in the first column; attributes may stand on the line before a function."""
    found = re.findall(r"^(?:@.*[^;{\n]\n)*[@a-z].*\n(?:[ })].*\n|\n)*", text + "\n", re.MULTILINE)
    return [(next(_NAME.finditer(declaration))[1], declaration) for declaration in found]


@functools.cache
def _without(declaration: str, off: frozenset[str]) -> str:
    """A block that cannot run goes, so that what it reads is not bound, and nothing waits for that to be written."""

    def trimmed(block: re.Match[str]) -> str:
        return "" if block["name"] in off else block["head"] + _BLOCK.sub(trimmed, block["rest"])

    return _BLOCK.sub(trimmed, declaration) if off else declaration


@functools.lru_cache(1)
def prepare(path: str, entries: tuple[str, ...], constants: Constants, device: Gpu) -> tuple[str, list[Slot]]:
    """The code that these entry points need, and the resources that it uses.

    Everything else is left out, so an included file's unused constants and callbacks need not be defined.
    """
    literals = {bool: lambda v: str(v).lower(), int: lambda v: f"{v}u", float: repr}
    files = [value for _, value in constants if isinstance(value, str)]
    constants = tuple(it for it in constants if not isinstance(it[1], str))
    constants += (("SOFTWARE", device.software),)
    defined = [(name, f"const {name} = {literals[type(value)](value)};\n") for name, value in constants]
    declared = [*defined, *(it for text in texts(path, *files) for it in _declarations(text))]
    if len(by_name := dict(declared)) < len(declared):
        raise SyntaxError(f"{path} declares a name twice")
    off = {name for name, value in constants if value is False}
    needed: dict[str, str] = {}
    pending = set(entries)
    while pending:
        needed |= {name: _without(by_name[name], frozenset(_mentions(by_name[name]) & off)) for name in pending}
        pending = {word for name in pending for word in _mentions(needed[name]) if word in by_name} - needed.keys()
    code = "".join(needed[name] for name in by_name if name in needed)
    excess = code.count("var<uniform>") - _MOST_UNIFORMS - device.software
    if excess > 0:  # a `Record` can be bound either way
        code = re.sub(r"var<uniform>(?= \w+: array)", "var<storage>", code, count=excess)
    if code.count("var<storage") > 8:
        raise SyntaxError(f"{path} uses more storage buffers than WebGPU's default limit")
    layered = [] if device.writes_3d else re.findall(r"(\w+): texture_storage_3d", code)
    if layered:
        code = _write_layers(code)
    if device.software and "@compute" in code:
        code = _hoist_uniforms(code)
    slots = [
        Slot(
            name.removesuffix("_stored"),
            number,
            _layout(space, kind, bool(re.search(rf"texture(Sample|Gather)\w*\((\d, )?{name},", code))),
            name in layered,
        )
        for number, (space, name, kind) in enumerate(re.findall(r"@bind var(?:<(.+?)>)? (\w+): (.+);", code))
    ]
    numbers = itertools.count()
    return re.sub(r"@bind\b", lambda _: f"@group(0) @binding({next(numbers)})", code), slots
