// Clouds as the camera sees them, in the tiles that clouds/beams.wgsl has found busy.
#include "clouds/ray.wgsl"

struct BusyTiles {
    groups: vec3u,
    count: u32,
    tiles: array<BusyTile>,
}

@bind var<storage> busy_tiles: BusyTiles;
// Light and transmittance. Only the light of the clouds that are behind all media and glass is in it.
@bind var new_far_clouds: texture_storage_2d<rgba16float, write>;
// The light and the opacity of the rest, and their depth.
@bind var new_near_clouds: texture_storage_2d<rgba16float, write>;
@bind var new_cloud_depth: texture_storage_2d<r32uint, write>;

var<workgroup> shared_rays: array<Traced, 64>;
var<workgroup> doubtful: array<u32, 64>; // pixels of the tile
var<workgroup> doubtful_count: atomic<u32>;
var<workgroup> settled_count: u32;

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
        atomicStore(&new_busy.groups[0], BUSY_ROW * SAMPLES * SAMPLES);
        atomicStore(&new_busy.groups[1], 0u);
        atomicStore(&new_busy.groups[2], 1u);
        atomicStore(&new_busy.count, 0u);
    }
}

// The mean over each run of `count` threads, for the first of it.
fn mean_of_run(own: Traced, thread: u32, count: u32) -> Traced {
    workgroupBarrier();
    shared_rays[thread] = own;
    workgroupBarrier();
    var sum = own;
    for (var i = 1u; i < count && thread % count == 0u; i++) {
        let other = shared_rays[thread + i];
        sum = Traced(sum.far + other.far, sum.near + other.near, sum.near_depth + other.near_depth, 0.0);
    }
    return Traced(sum.far / f32(count), sum.near / f32(count), sum.near_depth / f32(count), own.doubt);
}

fn store_traced(pixel: vec2u, it: Traced) {
    let left = 1.0 - it.far.w - it.near.w;
    let clear = max(1.0 - it.near.w, 1e-6);
    let far = vec4f(light_over(it.far.rgb / clear, it.far.w / clear) * clear, select(left, 0.0, left < 1e-5));
    let depth = select(0.0, max(it.near_depth / it.near.w, 1e-9), it.near.w > 0.0);
    store(vec2i(pixel), far, vec4f(light_over(it.near.rgb, it.near.w), it.near.w), depth);
}

// SAMPLES x SAMPLES threads do each pixel, and as many workgroups each tile. With RETRACE, the pixels that one ray
// leaves in doubt are then done again with four.
@compute @workgroup_size(64)
fn trace(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group.y * BUSY_ROW + group.x / (SAMPLES * SAMPLES);
    let is_busy = place < busy_tiles.count;
    var busy = BusyTile(0u, 0u, NONE);
    if is_busy {
        busy = busy_tiles.tiles[place];
    }
    let corner = vec2u(busy.tile & 0xffffu, busy.tile >> 16u) * TILE;
    var side = SAMPLES;
    var which = (group.x % (SAMPLES * SAMPLES) * 64u + thread) / (SAMPLES * SAMPLES);
    var wanted = is_busy;
    for (var done = 0u; ; done += 16u) {
        let pixel = corner + vec2u(which % TILE, which / TILE);
        fineness = 1.0 / f32(side);
        var it = Traced();
        if wanted {
            it = trace_ray(vec2f(pixel) + (vec2f(vec2u(thread, thread / side) % side) + 0.5) * fineness, busy);
        }
        if SUPERSAMPLED && side > 1u {
            it = mean_of_run(it, thread, side * side);
        }
        let again = RETRACE && done == 0u && it.doubt > cloud_job.most_doubt;
        if wanted && !again && thread % (side * side) == 0u {
            store_traced(pixel, it);
        }
        var count = 0u;
        if RETRACE {
            if done == 0u {
                if thread == 0u {
                    atomicStore(&doubtful_count, 0u);
                }
                workgroupBarrier();
                if again {
                    doubtful[atomicAdd(&doubtful_count, 1u)] = which;
                }
                workgroupBarrier();
                settled_count = atomicLoad(&doubtful_count);
            }
            count = workgroupUniformLoad(&settled_count);
            which = doubtful[(done + thread / 4u) % 64u] % 64u;
        }
        if done >= count {
            break;
        }
        side = 2u;
        wanted = done + thread / 4u < count;
    }
}
