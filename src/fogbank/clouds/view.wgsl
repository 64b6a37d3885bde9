// Clouds as the camera sees them, in the tiles that clouds/beams.wgsl has found busy.
#include "clouds/edges.wgsl"

struct Tally {
    groups: vec3u,
    count: u32,
}

struct BusyTiles {
    tally: Tally,
    tiles: array<u32>,
}

@bind var<storage> busy_tiles: BusyTiles; // the plain, or if UNUSUAL the others
@bind var<storage, read_write> plain_tally: Tally;
@bind var<storage, read_write> unusual_tally: Tally;
// Light and transmittance. Only the light of the clouds that are behind all media and glass is in it.
@bind var new_far_clouds: texture_storage_2d<rgba16float, write>;
// The light and the opacity of the rest, and their depth.
@bind var new_near_clouds: texture_storage_2d<rgba16float, write>;
@bind var new_cloud_depth: texture_storage_2d<r32uint, write>;

var<workgroup> shared_rays: array<Traced, 64>;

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
        list_if_edge(pixel, it, thread);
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
