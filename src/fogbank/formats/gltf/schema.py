"""The members of glTF's JSON that are read, with their types and defaults. All others are ignored."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AliasChoices, AliasPath, ConfigDict, Field, FiniteFloat, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from fogbank.formats.schemas import misfit

Index = Annotated[int, Field(ge=0, lt=2**40)]
Vec2 = tuple[FiniteFloat, FiniteFloat]
Vec3 = tuple[FiniteFloat, FiniteFloat, FiniteFloat]
Vec4 = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
Matrix = Annotated[tuple[FiniteFloat, ...], Field(min_length=16, max_length=16)]
WrapCode = Literal[10497, 33071, 33648]
T = TypeVar("T")

# Required extensions that are implemented, or that touch only lights and shine. Each is matched as a prefix.
EXTENSIONS = (
    "EXT_lights_",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
)


def _at(*paths: str) -> Any:
    """Takes a field from the first of these dotted paths that the object has."""
    return Field(validation_alias=AliasChoices(*(AliasPath(*path.split(".")) for path in paths)))


@dataclass(slots=True)
class Buffer:
    uri: str | None = None


@dataclass(slots=True)
class Meshopt:
    buffer: Index
    byte_length: Index
    byte_stride: Annotated[int, Field(ge=2, le=256)]
    count: Index
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    byte_offset: Index = 0
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


@dataclass(slots=True)
class BufferView:
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Index = 0
    meshopt: Annotated[
        Meshopt | None, _at("extensions.KHR_meshopt_compression", "extensions.EXT_meshopt_compression")
    ] = None


@dataclass(slots=True)
class SparseIndices:
    buffer_view: Index
    component_type: Literal[5121, 5123, 5125]
    byte_offset: Index = 0


@dataclass(slots=True)
class SparseValues:
    buffer_view: Index
    byte_offset: Index = 0


@dataclass(slots=True)
class Sparse:
    count: Index
    indices: SparseIndices
    values: SparseValues


@dataclass(slots=True)
class Accessor:
    component_type: int
    count: Index
    type: str
    buffer_view: Index | None = None
    byte_offset: Index = 0
    normalized: bool = False
    sparse: Sparse | None = None


@dataclass(slots=True)
class Draco:
    buffer_view: Index
    attributes: dict[str, Annotated[int, Field(ge=0, lt=2**31)]]


@dataclass(slots=True)
class Primitive:
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: Annotated[int, Field(ge=0, le=6)] = 4
    draco: Annotated[Draco | None, _at("extensions.KHR_draco_mesh_compression")] = None


@dataclass(slots=True)
class Mesh:
    primitives: tuple[Primitive, ...] = ()


@dataclass(slots=True)
class Node:
    children: tuple[Index, ...] = ()
    mesh: Index | None = None
    matrix: Matrix | None = None
    translation: Vec3 = (0.0, 0.0, 0.0)
    rotation: Vec4 = (0.0, 0.0, 0.0, 1.0)
    scale: Vec3 = (1.0, 1.0, 1.0)
    instances: Annotated[dict[str, Index] | None, _at("extensions.EXT_mesh_gpu_instancing.attributes")] = None
    camera: Index | None = None
    light: Annotated[Index | None, _at("extensions.KHR_lights_punctual.light")] = None


@dataclass(slots=True)
class Light:
    type: Literal["directional", "point", "spot"]
    color: Vec3 = (1.0, 1.0, 1.0)
    intensity: FiniteFloat = 1.0
    range: FiniteFloat = 0.0
    inner: Annotated[FiniteFloat, _at("spot.innerConeAngle")] = 0.0
    outer: Annotated[FiniteFloat, _at("spot.outerConeAngle")] = math.pi / 4


@dataclass(slots=True)
class Camera:
    type: str = "perspective"
    yfov: Annotated[FiniteFloat, _at("perspective.yfov")] = 0.0
    ymag: Annotated[FiniteFloat, _at("orthographic.ymag")] = 0.0
    near: Annotated[FiniteFloat, _at("perspective.znear", "orthographic.znear")] = 0.05
    far: Annotated[FiniteFloat | None, _at("perspective.zfar", "orthographic.zfar")] = None


@dataclass(slots=True)
class Scene:
    nodes: tuple[Index, ...] = ()


@dataclass(slots=True)
class TextureTransform:
    offset: Vec2 = (0.0, 0.0)
    rotation: FiniteFloat = 0.0
    scale: Vec2 = (1.0, 1.0)


@dataclass(slots=True)
class TextureInfo:
    index: Index
    tex_coord: Annotated[Index, _at("extensions.KHR_texture_transform.texCoord", "texCoord")] = 0
    transform: Annotated[TextureTransform | None, _at("extensions.KHR_texture_transform")] = None


_GLOSSY = "extensions.KHR_materials_pbrSpecularGlossiness"


@dataclass(slots=True)
class Material:
    color: Annotated[Vec4, _at(f"{_GLOSSY}.diffuseFactor", "pbrMetallicRoughness.baseColorFactor")] = (1, 1, 1, 1)
    texture: Annotated[
        TextureInfo | None, _at(f"{_GLOSSY}.diffuseTexture", "pbrMetallicRoughness.baseColorTexture")
    ] = None
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: FiniteFloat = 0.5
    transmission: Annotated[FiniteFloat, _at("extensions.KHR_materials_transmission.transmissionFactor")] = 0.0


@dataclass(slots=True)
class Texture:
    source: Annotated[Index | None, _at("source", "extensions.EXT_texture_webp.source")] = None
    sampler: Index | None = None


@dataclass(slots=True)
class Sampler:
    wrap_s: WrapCode = 10497
    wrap_t: WrapCode = 10497


@dataclass(slots=True)
class Image:
    uri: str | None = None
    buffer_view: Index | None = None


@dataclass(slots=True)
class Document:
    __pydantic_config__ = ConfigDict(alias_generator=to_camel)

    version: Annotated[str, _at("asset.version"), Field(pattern=r"^2(\.|$)")]
    extensions_required: tuple[str, ...] = ()
    scene: Index = 0
    scenes: tuple[Scene, ...] = ()
    nodes: tuple[Node, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    accessors: tuple[Accessor, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    materials: tuple[Material, ...] = ()
    textures: tuple[Texture, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    images: tuple[Image, ...] = ()
    cameras: tuple[Camera, ...] = ()
    lights: Annotated[tuple[Light, ...], _at("extensions.KHR_lights_punctual.lights")] = ()


_ADAPTER = TypeAdapter(Document)


def parse_document(text: str) -> Document:
    try:
        document = _ADAPTER.validate_json(text)
    except ValidationError as error:
        raise misfit(error, "valid glTF 2.0") from None
    if unknown := [name for name in document.extensions_required if not name.startswith(EXTENSIONS)]:
        raise ValueError(f"it requires {', '.join(unknown)}, which is not supported; export it without that")
    return document


def pick(items: tuple[T, ...], index: int, kind: str) -> T:
    """Follows a reference from one object to another."""
    if index >= len(items):
        raise ValueError(f"it refers to {kind} {index}, but has only {len(items)}")
    return items[index]
