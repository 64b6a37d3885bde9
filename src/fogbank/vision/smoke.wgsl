// Sight through the world's media, by the march that the picture and the world's own queries use.
#include "media/queries.wgsl"
#include "vision/cells.wgsl"
#include "vision/pairs.wgsl"

fn at_eye_height(index: u32, point: vec2i) -> vec3f {
    var height = traits[index * job.traits_stride].eye_height;
    if HEIGHTS {
        height += ground_at(point);
    }
    let flat = vec2f(point) * (job.cell / 1024.0);
    return job.corner + vec3f(flat.x, height, flat.y);
}

fn behind_smoke(index: u32, eye: vec2i, point: vec2i) -> bool {
    let origin = at_eye_height(index, eye);
    return media_between(origin, at_eye_height(index, point) - origin) > job.opaque;
}

@compute @workgroup_size(64)
fn strike_smoke(@builtin(global_invocation_id) id: vec3u) {
    let it = candidate_for(thread_index(id));
    var wanted = it.bit != 0u;
    let cell = it.point >> vec2u(10u);
    let word = word_of(units[min(it.index, job.count - 1u)], cell);
    let bit = other_bit_order(vec4u(1u << u32(cell.x & 31))).x;
    // Where it does not matter who sees a cell, one clear march spares all later units of the team theirs.
    if ANY_SEER && wanted {
        wanted = (atomicLoad(&canvas[word]) & bit) == 0u;
    }
    if wanted {
        let hidden = behind_smoke(it.index, it.eye, it.point);
        if hidden {
            atomicAnd(&striking[it.word], ~it.bit);
        }
        if ANY_SEER && !hidden {
            atomicOr(&canvas[word], bit);
        }
    }
}

@compute @workgroup_size(64)
fn part_by_smoke(@builtin(global_invocation_id) id: vec3u) {
    let pair = thread_index(id);
    if undecided(pair) {
        let asked = pairs[pair];
        parted[pair] = u32(behind_smoke(u32(asked.z), units[asked.z].xy, asked.xy));
    }
}
