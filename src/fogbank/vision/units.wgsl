// A batch of units on one layer, the window of cells around each, and what each would see on open ground.
#include "gpu/threads.wgsl"
#include "vision/strips.wgsl"

const MAX_CORNERS = 64u;
const STRIP_STRIDE = 96; // strips overlap, so that any two neighbouring cells share one

struct SightJob {
    size: vec2i, // of the map, in cells
    words: u32,  // in a row of a plane
    count: u32,  // of units, or of pairs
    first: u32,  // thread, where a dispatch is made in parts
    side: i32,   // of the squares that wide windows are cut into
    rows: u32,   // in the tallest window
    strips: u32, // across the widest
    runs: u32,   // threads that share a strip, for occluders that are asked about each cell
    band: u32,   // rows that one thread merges
    wedges: u32, // threads that share half of a unit's sweep over tiles
    slices: u32, // threads that share the walls near a strip
    traits_stride: u32, // 0 where all units have the same traits
    corner: vec3f, // of the map at height zero, in the media's space
    cell: f32,     // metres
    opaque: f32,   // the optical depth past which smoke blocks
}

struct Traits {
    edges: vec4i,  // the directions in which the sector begins and ends
    facing: vec2i, // 2^24 long
    eye_height: f32,
    target_height: f32,
}

@bind var<uniform> job: SightJob;
@bind var<storage> units: array<vec4i>; // x, y, radius, and plane | sector << 8 | shape << 16 | square << 24
@bind var<storage> traits: array<Traits>;
@bind var<storage> outlines: array<vec2i>; // for each shape, the number of its corners and then MAX_CORNERS of them

const CIRCLE = 0;
const NARROW = 1; // up to a right angle
const REFLEX = 3;

// The first and last cells on the map whose centres the radius may reach, or one square of those.
fn window_of(unit: vec4i) -> vec4i {
    let square = (vec2i(unit.w) >> vec2u(24u, 28u)) & vec2i(15);
    let first = max((unit.xy - unit.z + 511) >> vec2u(10u), vec2i(0)) + job.side * square;
    let last = (unit.xy + unit.z - 512) >> vec2u(10u);
    return vec4i(first, min(last, min(first + job.side, job.size) - 1));
}

// The first cell of a strip. Strips begin on the words of a plane.
fn strip_cell(window: vec4i, strip: u32, row: u32) -> vec2i {
    return vec2i((window.x & ~31) + STRIP_STRIDE * i32(strip), window.y + i32(row));
}

fn centre_of(cell: vec2i) -> vec2i {
    return cell * TICKS + 512;
}

fn sector_bits(index: u32, sector: i32, start: vec2i) -> vec4u {
    let edges = traits[index * job.traits_stride].edges;
    let after = bits_in(half_plane(edges.xy, start));
    let before = bits_in(half_plane(-edges.zw, start));
    // The half-planes of a sector with no width meet behind the eye too.
    let ahead = bits_in(half_plane(vec2i(edges.y, -edges.x), start));
    let convex = select(after & before, after & before & ahead, sector == NARROW);
    return select(select(convex, after | before, sector == REFLEX), vec4u(0xffffffffu), sector == CIRCLE);
}

// (a * b - c * d) / 2^24, to the nearest. The wrapped remainder corrects the float.
fn scaled_down(a: i32, b: i32, c: i32, d: i32) -> i32 {
    let rough = i32((f32(a) * f32(b) - f32(c) * f32(d)) * (1.0 / 16777216.0));
    return rough + ((a * b - c * d - rough * 16777216 + 8388608) >> 24u);
}

fn turned(v: vec2i, facing: vec2i) -> vec2i {
    return vec2i(scaled_down(v.x, facing.x, v.y, facing.y), scaled_down(v.x, facing.y, -v.y, facing.x));
}

// Inside by the even-odd rule, or on the outline.
fn shape_bits(index: u32, shape: u32, start: vec2i) -> vec4u {
    let facing = traits[index * job.traits_stride].facing;
    let table = shape * (MAX_CORNERS + 1u);
    let corners = min(u32(outlines[table].x), MAX_CORNERS);
    var a = turned(outlines[table + corners], facing);
    var inside = vec4u(0u);
    var outline = vec4u(0u);
    for (var i = 1u; i <= corners; i++) {
        let b = turned(outlines[table + i], facing);
        let low = select(a, b, b.y < a.y);
        let high = select(b, a, b.y < a.y);
        let on = vec2i(first_past(high - low, start - low, 1, 128), first_past(high - low, start - low, 0, 128));
        let across = (vec2i(min(a.x, b.x) + 1023, max(a.x, b.x) + 1024) - start.x) >> vec2u(10u);
        inside ^= select(vec4u(0u), bits_below(on.x), (low.y <= start.y) & (start.y < high.y));
        outline |= select(vec4u(0u), bits_in(overlap(on, across)), (low.y <= start.y) & (start.y <= high.y));
        a = b;
    }
    return select(inside | outline, vec4u(0xffffffffu), shape == 0u);
}

// `within` limits the answer to some points of the strip.
fn in_range(index: u32, unit: vec4i, start: vec2i, within: vec2i) -> vec4u {
    var bits = bits_in(overlap(chord(unit.z, start), within));
    if SECTORS {
        bits &= sector_bits(index, (unit.w >> 8u) & 3, start);
    }
    if SHAPES {
        bits &= shape_bits(index, (u32(unit.w) >> 16u) & 255u, start);
    }
    return bits;
}
