// Sight from a unit to a point, for a list of such pairs. Each kernel marks the pairs that its occluder parts.
#include "vision/heights.wgsl"
#include "vision/tiles.wgsl"
#include "vision/walls.wgsl"

const PARTED = -1;
const UNITS_A_THREAD = 16u;

struct Listing {
    groups: array<atomic<u32>, 3>,
    count: atomic<u32>,
}

@bind var<storage, read_write> pairs: array<vec4i>; // the point, the unit, and its answer's number or PARTED
@bind var<storage> listed: vec4u; // the workgroups that the list needs, and its length
@bind var<storage, read_write> listing: Listing; // the same buffer
@bind var<storage> points: array<vec2i>;
@bind var<storage, read_write> answers: array<u32>; // the list's length, and then 1 for each that is seen

// Lists the pairs of `job.rows` units and `job.strips` points that are in range, as far as there is room.
@compute @workgroup_size(64)
fn pair_up(@builtin(global_invocation_id) id: vec3u) {
    let which = thread_index(id) % job.strips;
    let first = thread_index(id) / job.strips * UNITS_A_THREAD;
    let point = points[which];
    var near = 0u;
    for (var index = first; index < min(first + UNITS_A_THREAD, job.rows); index++) {
        near |= u32(all(abs(point - units[index].xy) <= vec2i(units[index].z))) << (index - first);
    }
    if near != 0u && atomicLoad(&listing.count) > job.count {
        return; // the host will see that the list is full
    }
    for (; near != 0u; near &= near - 1u) {
        let index = first + firstTrailingBit(near);
        if is_in_range(index, point) {
            list_pair(vec4i(point, i32(index), i32(which)));
        }
    }
}

fn is_in_range(index: u32, point: vec2i) -> bool {
    return in_range(index, units[index], point - units[index].xy, vec2i(0, 1)).x != 0u;
}

fn list_pair(pair: vec4i) {
    let place = atomicAdd(&listing.count, 1u);
    if place < job.count {
        pairs[place] = pair;
    }
    if (place < job.count) & (place % 64u == 0u) {
        atomicAdd(&listing.groups[0], 1u);
        atomicStore(&listing.groups[1], 1u);
        atomicStore(&listing.groups[2], 1u);
    }
}

fn pair_count() -> u32 {
    if PAIRED_HERE {
        return min(job.count, listed.w);
    }
    return job.count;
}

fn undecided(pair: u32) -> bool {
    return pair < pair_count() && pairs[pair].w != PARTED;
}

fn part_if(pair: u32, hidden: bool) {
    if hidden {
        pairs[pair].w = PARTED;
    }
}

@compute @workgroup_size(64)
fn part_by_range(@builtin(global_invocation_id) id: vec3u) {
    let pair = thread_index(id);
    if undecided(pair) {
        part_if(pair, !is_in_range(u32(pairs[pair].z), pairs[pair].xy));
    }
}

// Threads that there are to spare share the walls near a pair.
@compute @workgroup_size(64)
fn part_by_walls(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let threads = 64u * groups.x * groups.y;
    let count = pair_count();
    let slices = max(job.slices, min(threads / max(count, 1u), 64u));
    for (var thread = thread_index(id); thread < count * slices; thread += threads) {
        let pair = thread / slices;
        if undecided(pair) {
            let asked = pairs[pair];
            part_if(pair, (behind_walls(units[asked.z].xy, asked.xy, asked.xx, thread - pair * slices, slices).x & 1u) != 0u);
        }
    }
}

@compute @workgroup_size(64)
fn part_by_tiles(@builtin(global_invocation_id) id: vec3u) {
    let pair = thread_index(id);
    if undecided(pair) {
        part_if(pair, behind_tiles(units[pairs[pair].z].xy, pairs[pair].xy));
    }
}

@compute @workgroup_size(64)
fn part_by_ground(@builtin(global_invocation_id) id: vec3u) {
    let pair = thread_index(id);
    if undecided(pair) {
        let asked = pairs[pair];
        part_if(pair, behind_ground(u32(asked.z), units[asked.z].xy, asked.xy));
    }
}

@compute @workgroup_size(64)
fn answer(@builtin(global_invocation_id) id: vec3u) {
    let pair = thread_index(id);
    if undecided(pair) {
        answers[1 + pairs[pair].w] = 1u;
    }
    if PAIRED_HERE && pair == 0u {
        answers[0] = listed.w;
    }
}
