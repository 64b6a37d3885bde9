// Clouds as the camera sees them, in the tiles that clouds/beams.wgsl has found busy.
#include "clouds/ray.wgsl"

struct Tally {
    groups: vec3u,
    count: u32,
}

struct BusyTiles {
    tally: Tally,
    tiles: array<u32>,
}

const USUAL_PIXEL = 0.022; // in radii

// A pixel that is to be traced again.
struct Edge {
    pixel: u32,
    start: f32, // the depth
}

struct Edges {
    count: u32,
    pixels: array<Edge>,
}

struct NewEdges {
    count: atomic<u32>,
    pixels: array<Edge>,
}

@bind var<storage> busy_tiles: BusyTiles; // the plain, or if UNUSUAL the others
@bind var<storage, read_write> plain_tally: Tally;
@bind var<storage, read_write> unusual_tally: Tally;
// Light and transmittance. Only the light of the clouds that are behind all media and glass is in it.
@bind var new_far_clouds: texture_storage_2d<rgba16float, write>;
// The light and the opacity of the rest, and their depth.
@bind var new_near_clouds: texture_storage_2d<rgba16float, write>;
@bind var new_cloud_depth: texture_storage_2d<r32uint, write>;

@bind var<storage> edges: Edges;
@bind var<storage, read_write> new_edges: NewEdges;

var<workgroup> shared_rays: array<Traced, 64>;
var<workgroup> shown: array<vec4f, 64>; // how each pixel of the tile looks against the sky

// The light to add for a colour that is premultiplied by `cover`. White is so much light that a plain share of it would
// leave its edges jagged, so this is what looks like that share over a backdrop of middle grey.
fn light_over(color: vec3f, cover: f32) -> vec3f {
    let backdrop = min(color / max(cover, 1e-9), vec3f(cloud_job.backdrop));
    let light = light_shown_as(min(color + (1.0 - cover) * backdrop, vec3f(0.9999))) - (1.0 - cover) * light_shown_as(backdrop);
    return select(clamp(light / view.exposure, vec3f(0.0), vec3f(6e4)) * f32(cover > 0.0), color, CLOUD_DEBUG != 0u);
}

fn store(pixel: vec2i, far: vec4f, near: vec4f, near_depth: f32) {
    if all(pixel < view.size) {
        textureStore(new_far_clouds, pixel, far);
        if AMONG_MEDIA {
            textureStore(new_near_clouds, pixel, near);
            textureStore(new_cloud_depth, pixel, vec4u(bitcast<u32>(near_depth)));
        }
    }
}

@compute @workgroup_size(16, 8)
fn clear(@builtin(global_invocation_id) id: vec3u) {
    store(vec2i(id.xy), vec4f(0.0, 0.0, 0.0, 1.0), vec4f(0.0), 0.0);
    if all(id.xy == vec2u(0u)) {
        let none = vec3u(BUSY_ROW * SAMPLES * SAMPLES, 0u, 1u);
        plain_tally = Tally(none, 0u);
        unusual_tally = Tally(none, 0u);
        atomicStore(&new_edges.count, 0u);
    }
}

// The mean over each run of `count` threads, for the first of it.
fn mean_of_run(own: Traced, thread: u32, count: u32) -> Traced {
    shared_rays[thread] = own;
    workgroupBarrier();
    var sum = own;
    for (var i = 1u; i < count && thread % count == 0u; i++) {
        let other = shared_rays[thread + i];
        sum = Traced(sum.far + other.far, sum.near + other.near, sum.near_depth + other.near_depth);
    }
    return Traced(sum.far / f32(count), sum.near / f32(count), sum.near_depth / f32(count));
}

fn store_traced(pixel: vec2u, it: Traced) {
    let left = 1.0 - it.far.w - it.near.w;
    let clear = max(1.0 - it.near.w, 1e-6);
    let far = vec4f(light_over(it.far.rgb / clear, it.far.w / clear) * clear, select(left, 0.0, left < 1e-5));
    let depth = select(0.0, max(it.near_depth / it.near.w, 1e-9), it.near.w > 0.0);
    store(vec2i(pixel), far, vec4f(light_over(it.near.rgb, it.near.w), it.near.w), depth);
}

// One of the `side` x `side` rays of a pixel.
fn trace_part(pixel: vec2u, start: f32, thread: u32, side: u32) -> Traced {
    fineness = 1.0 / f32(side);
    return trace_ray(vec2f(pixel) + (vec2f(vec2u(thread, thread / side) % side) + 0.5) * fineness, start);
}

// How far one ray may have left a pixel out: much if it is unlike its neighbours on both sides, or breaks their run.
fn contrast_at(pixel: vec2u, it: Traced, thread: u32) -> f32 {
    let both = it.far + it.near;
    // The eye sees about the root of a colour. Cover counts too, since what is behind may not be sky.
    let own = vec4f(sqrt(both.rgb + max(1.0 - both.w, 0.0) * sky_along(view_ray(vec2i(pixel)))), 0.2 * both.w) * 0.577;
    shown[thread] = own;
    workgroupBarrier();
    let at = vec2u(thread % TILE, thread / TILE);
    let before = max(at, vec2u(1u)) - 1u;
    let after = min(at + 1u, vec2u(TILE - 1u));
    let row = mat2x4f(shown[before.x + TILE * at.y] - own, shown[after.x + TILE * at.y] - own);
    let column = mat2x4f(shown[at.x + TILE * before.y] - own, shown[at.x + TILE * after.y] - own);
    let unlike = sqrt(length(row[0]) * length(row[1]) + length(column[0]) * length(column[1]));
    let bend = length(vec2f(length(row[0] + row[1]), length(column[0] + column[1])));
    // A small cloud is mostly edges, so each must be nearer right for the whole to be as good.
    return (unlike + 0.35 * bend) * select(0.4, 1.0, both.w > 0.0) * clamp(neared.pixel / USUAL_PIXEL, 0.5, 1.8);
}

// SAMPLES x SAMPLES threads do each pixel, and as many workgroups each tile.
@compute @workgroup_size(64)
fn trace(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group.y * BUSY_ROW + group.x / (SAMPLES * SAMPLES);
    if place >= busy_tiles.tally.count {
        return;
    }
    let which = (group.x % (SAMPLES * SAMPLES) * 64u + thread) / (SAMPLES * SAMPLES);
    let pixel = unpacked_pair(busy_tiles.tiles[place]) * TILE + vec2u(which % TILE, which / TILE);
    neared = Neared(FAR, 0.0);
    var it = trace_part(pixel, view.depth_range.x, thread, SAMPLES);
    if SUPERSAMPLED {
        it = mean_of_run(it, thread, SAMPLES * SAMPLES);
    }
    if thread % (SAMPLES * SAMPLES) == 0u {
        store_traced(pixel, it);
    }
    if RETRACE {
        if contrast_at(pixel, it, thread) > cloud_job.most_contrast && neared.depth < FAR {
            let listed = atomicAdd(&new_edges.count, 1u);
            if listed < arrayLength(&new_edges.pixels) {
                new_edges.pixels[listed] = Edge(packed_pair(pixel), neared.depth);
            }
        }
    }
}

// Four threads do each edge.
@compute @workgroup_size(32, 1)
fn retrace(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32) {
    let count = min(edges.count, arrayLength(&edges.pixels));
    for (var first = 8u * (group.y * groups.x + group.x); first < count; first += 8u * groups.x * groups.y) {
        let edge = edges.pixels[min(first + thread / 4u, count - 1u)];
        let pixel = unpacked_pair(edge.pixel);
        cloud_work = 0.0;
        let it = mean_of_run(trace_part(pixel, edge.start, thread, 2u), thread, 4u);
        if thread % 4u == 0u {
            store_traced(pixel, it);
        }
        workgroupBarrier();
    }
}
