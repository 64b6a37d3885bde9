// The shadows of media. Each box has a tile that faces the sun, and each lamp near media has one that covers them.
// A texel holds the optical depth of its column as layers.
#include "media/boxes.wgsl"
#include "media/layers.wgsl"
#include "scene/lights.wgsl"

const SHADOW_EDGES = vec4f(0.0, 0.5, 2.0, 9.0);
const MAX_TILES = MAX_BOXES + MAX_LAMPS;
const MAX_CLOUD_TILES = 6u; // these come after, and a later package fills them

struct Tile {
    corner: vec2f,
    texel: vec2f,
    size: vec2u, // zero for a lamp that reaches no media
    first: u32,
    unit: f32,   // of the lengths that it stores, so that 16 bits serve a box of any size
}

struct TileCount {
    count: u32, // of the sun's, which come first
    columns: u32,
    lift: f32,
    of_clouds: u32,
}

// A frame may refresh only every `turns`th group of columns, page or slice, starting at `turn`.
struct LightJob {
    sides: mat4x4f, // planes, outside which billows need no light
    turn: u32,
    turns: u32,
    stale_volumes: u32, // one bit each
    sky_rays: u32,
    grid: u32,
}

@bind var<uniform> light_job: LightJob;
@bind var<uniform> tiles: array<Tile, MAX_TILES + MAX_CLOUD_TILES>;
@bind var<uniform> tile_count: TileCount;
@bind var columns: texture_2d<u32>;

fn column_texel(index: u32) -> vec2u {
    return vec2u(index & 1023u, index >> 10u);
}

// The sign of the total says whether any of the column's medium is out of the stage's shadow.
fn pack_column(layers: Layers, total: f32, unit: f32) -> vec4u {
    let later = pack2x16float((layers.starts.yz - layers.starts.x) / unit);
    let lengths = layers.lengths / unit;
    return vec4u(bitcast<u32>(layers.starts.x), later, pack2x16float(lengths.xy), pack2x16float(vec2f(lengths.z, total)));
}

// The root of the optical depth and 1, both times the column's weight. Roots blend into a round edge.
fn column_depth(index: u32, along: f32, unit: f32, weight_if_shaded: f32) -> vec2f {
    let column = textureLoad(columns, column_texel(index), 0);
    let rest = unpack2x16float(column.w);
    let amounts = layer_amounts(abs(rest.y), SHADOW_EDGES);
    let layers = Layers(vec3f(0.0, unpack2x16float(column.y)), vec3f(unpack2x16float(column.z), rest.x), amounts);
    let optical_depth = amount_before(layers, (along - bitcast<f32>(column.x)) / unit);
    return vec2f(sqrt(optical_depth), 1.0) * select(1.0, weight_if_shaded, rest.y < 0.0);
}

fn tile_holds(tile: Tile, seen: vec2f) -> bool {
    let at = (seen - tile.corner) / tile.texel;
    return all((at >= vec2f(0.0)) & (at < vec2f(tile.size) - 1.0));
}

// `seen` is across the tile and along its columns. For a point that is `lit`, columns in the stage's shadow hardly
// count, or they would blur out past its edge and give away smoke in a closed room.
fn tile_depth(tile: Tile, seen: vec3f, lit: bool) -> f32 {
    if !tile_holds(tile, seen.xy) {
        return 0.0;
    }
    let at = (seen.xy - tile.corner) / tile.texel;
    let near = tile.first + u32(at.x) + u32(at.y) * tile.size.x;
    let far = near + tile.size.x;
    let shaded = select(1.0, 1e-3, lit);
    let low = mix(column_depth(near, seen.z, tile.unit, shaded), column_depth(near + 1u, seen.z, tile.unit, shaded), fract(at.x));
    let high = mix(column_depth(far, seen.z, tile.unit, shaded), column_depth(far + 1u, seen.z, tile.unit, shaded), fract(at.x));
    let sum = mix(low, high, fract(at.y));
    return sum.x * sum.x / (sum.y * sum.y);
}

fn end_of_tiles() -> u32 {
    return MAX_TILES + select(0u, tile_count.of_clouds, CLOUD_SHADOWS);
}

// The first of the sun's tiles, from this one on, that lies over a point. Those of clouds follow those of boxes.
fn tile_over(first: u32, seen: vec2f) -> u32 {
    var index = select(first, MAX_TILES, first == tile_count.count);
    while index < end_of_tiles() && !tile_holds(tiles[index], seen) {
        index = select(index + 1u, MAX_TILES, index + 1u == tile_count.count);
    }
    return index;
}

fn depth_in_tiles(first: u32, p: vec3f, lit: bool) -> f32 {
    let seen = sun_from_world(p);
    var sum = 0.0;
    for (var i = tile_over(first, seen.xy); i < end_of_tiles(); i = tile_over(i + 1u, seen.xy)) {
        sum += tile_depth(tiles[i], seen, lit);
    }
    return sum;
}

fn clouds_depth(p: vec3f) -> f32 {
    var sum = 0.0;
    if CLOUD_SHADOWS {
        sum = depth_in_tiles(MAX_TILES, p, false);
    }
    return sum;
}

// The optical depth of billows, volumes and clouds between a point and the sun.
fn media_depth(p: vec3f, lit: bool) -> f32 {
    if HAS_BOXES {
        return depth_in_tiles(0u, p, lit);
    }
    return clouds_depth(p);
}

// The same towards a lamp. Its tile is a disc on which equal areas are equal solid angles.
fn media_depth_to_lamp(index: u32, lamp: Lamp, offset: vec3f, lit: bool) -> f32 {
    var found = 0.0;
    if HAS_BOXES {
        let distance = length(offset);
        let way = offset / max(distance, 1e-9);
        let disc = vec2f(dot(way, lamp.right), dot(way, lamp.up)) * inverseSqrt(max(2.0 + 2.0 * dot(way, lamp.axis), 1e-6));
        found = tile_depth(tiles[tile_count.count + index], vec3f(disc, distance), lit);
    }
    return found;
}

fn way_from_disc(lamp: Lamp, disc: vec2f) -> vec3f {
    let squared = min(dot(disc, disc), 1.0);
    return normalize((1.0 - 2.0 * squared) * lamp.axis + 2.0 * sqrt(1.0 - squared) * (disc.x * lamp.right + disc.y * lamp.up));
}
