// One beam for each tile and cloud finds the stretch of the cloud that the tile's pixels must look at.
// BEAM_LANES threads share the clouds of a tile.
#include "clouds/crossing.wgsl"
#include "clouds/seen.wgsl"

const BUSY_ROW = 32u;  // tiles to a row of the dispatch that traces them
const LISTED = 16u;    // clouds for a tile. Its pixels find any more in the bins

// The tiles that have any cloud.
struct NewBusyTiles {
    groups: array<atomic<u32>, 3>, // of the dispatch that traces them
    count: atomic<u32>,
    tiles: array<u32>,
}

@bind var<storage, read_write> new_plain_tiles: NewBusyTiles;
@bind var<storage, read_write> new_unusual_tiles: NewBusyTiles; // those with any cloud that is not plain
@bind var new_stretches: texture_storage_2d<rgba32uint, write>; // a cloud, and its first and last depth
// For each busy tile, a bit for each of its entries that holds a stretch, and the rank at which to go on after them.
@bind var new_tile_clouds: texture_storage_2d<rgba32uint, write>;

var<workgroup> listed_by_lane: array<u32, 64>;

fn packed_pair(pair: vec2u) -> u32 {
    return pair.x | pair.y << 16u;
}

fn unpacked_pair(word: u32) -> vec2u {
    return vec2u(word & 0xffffu, word >> 16u);
}

fn stretch_texel(tile: vec2u, entry: u32) -> vec2u {
    return tile * 4u + vec2u(entry & 3u, entry >> 2u);
}

// The depths from where the beam first comes near the cloud, to where it last does or is stopped.
fn beam_through(index: u32, beam: ViewRay) -> vec2f {
    let seen = seen_along(index, beam);
    let cloud = seen.cloud;
    let ray = seen.ray;
    let pixels = 0.69 * f32(TILE) + seen.look.outline;
    let widest = pixels * pixel_at(seen, 2.0 + abeam(ray));
    let limits = view.depth_range * ray.speed;
    let span = clamp(cloud_span(cloud, ray, widest), limits.xx, limits.yy);
    let caution = select(1.0, 1.25, ray.front < FAR); // a front is not quite a distance
    let pit = cloud.noise_total * BUMP_PIT + 0.5 * cloud.softness + CLOUD_OPAQUE / max(cloud.density, 1e-6);
    var found = vec2f(FAR, -FAR);
    var s = select(span.x, card_at(cloud, ray, span), FLAT);
    var going = span.x < span.y;
    while going {
        let radius = pixels * caution * pixel_at(seen, s);
        let distance = smooth_distance(cloud, ray, ray.start + s * ray.way);
        let clear = (distance - radius - cloud_reach(cloud)) / caution;
        let least = max(0.7 * radius, 0.04);
        let stride = max(abs(clear), least);
        let stopped = distance + radius + pit < 0.0;
        // Between samples the distance may dip, but along a beam that passes by, it does so gently.
        if clear < 0.2 * least {
            found = vec2f(min(found.x, s + min(clear, 0.0) / 0.8), s + select(stride, pit, stopped));
        }
        going = !FLAT && s < span.y && !stopped;
        s = min(s + max(stride, 3e-7 * abs(s)), span.y);
    }
    found = select(found, span, (FLAT && found.x < FAR) || (WHOLE_BOXES && span.x < span.y));
    return select(found / ray.speed, found, found.x == FAR);
}

// Gives bit 0 if the beam comes near the cloud, and bit LISTED too if that is not plain.
fn list_cloud(index: u32, beam: ViewRay, texel: vec2u) -> u32 {
    let found = beam_through(index, beam);
    var bits = 0u;
    if found.x < found.y {
        textureStore(new_stretches, texel, vec4u(index, bitcast<vec2u>(found), 0u));
        bits = 1u;
        if UNUSUAL {
            bits |= u32(clouds[index].unusual != 0u || cloud_places[index].dissolve > 0.0) << LISTED;
        }
    }
    return bits;
}

@compute @workgroup_size(64, 1)
fn beams(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let lens = lenses[0];
    let tile = vec2u(id.x / BEAM_LANES, id.y);
    let lane = id.x % BEAM_LANES;
    let beam = ray_through(vec2f(tile * TILE) + 0.5 * f32(TILE));
    var listed = 0u;
    var rank = select(NONE, nth_in_tile(lens, tile, lane), tile.x < lens.tiles.x);
    for (var entry = lane; ; entry += BEAM_LANES) { // this tests last, as in clouds/ray.wgsl
        if rank != NONE {
            listed |= list_cloud(ranks[rank].index, beam, stretch_texel(tile, entry)) << entry;
            rank = nth_in_tile(lens, tile, entry + BEAM_LANES);
        }
        if rank == NONE || entry + BEAM_LANES >= LISTED {
            break;
        }
    }
    listed_by_lane[thread] = listed;
    workgroupBarrier();
    for (var other = 1u; other < BEAM_LANES && lane == 0u; other++) {
        listed |= listed_by_lane[thread + other];
    }
    if lane != 0u || (listed == 0u && rank == NONE) {
        return;
    }
    textureStore(new_tile_clouds, tile, vec4u(listed % (1u << LISTED), rank, 0u, 0u));
    if UNUSUAL && (listed >= 1u << LISTED || rank != NONE) {
        let place = atomicAdd(&new_unusual_tiles.count, 1u);
        new_unusual_tiles.tiles[place] = packed_pair(tile);
        if place % BUSY_ROW == 0u {
            atomicMax(&new_unusual_tiles.groups[1], place / BUSY_ROW + 1u);
        }
        return;
    }
    let place = atomicAdd(&new_plain_tiles.count, 1u);
    new_plain_tiles.tiles[place] = packed_pair(tile);
    if place % BUSY_ROW == 0u {
        atomicMax(&new_plain_tiles.groups[1], place / BUSY_ROW + 1u);
    }
}
