// Turns path distance, age, blasts and bullet holes into the field of billows, once for each moment.
#include "gpu/threads.wgsl"
#include "media/billows.wgsl"
#include "scene/obstacles.wgsl"
#include "media/surroundings.wgsl"

const MAX_BLASTS = 32u;
const MAX_HOLES = 384u;
const HOLE_REACH = 0.85; // how far past its radius a hole bends the field
const MERGE = 0.25;      // metres over which two smokes' surfaces run together

struct Grenade {
    lobe_offset: vec3f,
    lobe_frequency: f32,
    color: vec3f,
    front: f32,
    reach: f32, // its pages end at this path distance
    lobes: f32,
    amplitude: f32,
    density: f32,
    softness: f32,
    skirt: f32,
    threshold: f32,
    noise_group: u32, // smokes with the same number have the same billows
}

struct Blast {
    centre: vec3f,
    radius: f32,
    push: f32,     // metres that smoke is thrown
    cavity: f32,   // the radius that is emptied
    tearing: f32,  // as a grenade's threshold
    thinning: f32, // the logarithm of what density is divided by
    retreat: f32,  // metres that smoke has yet to pour back
}

struct Hole {
    start: vec3f,
    radius: f32,
    run: vec3f,
    per_length_squared: f32,
}

struct FieldJob {
    holes: u32,
    mixed: u32, // with smokes that are all alike there is no texture of tints
}

@bind var<uniform> field_job: FieldJob;
@bind var<uniform> grenades: array<Grenade, MAX_BODIES>;
@bind var<uniform> blasts: array<Blast, MAX_BLASTS>;
@bind var<uniform> holes: array<Hole, MAX_HOLES>;
// A block of distances and whose it is: a grenade's number, or MAX_BODIES plus a blast's. Blasts come first.
@bind var<storage> tenants: array<vec2u>;
@bind var<storage, read_write> page_holes: array<u32>; // for each page, a bit for each hole near it
@bind var distances: texture_3d<f32>;
@bind var new_field: texture_storage_3d<rgba16float, write>;
@bind var new_tints: texture_storage_3d<rgba8unorm, write>;

fn path_to(node: Node, tenant: vec2u) -> f32 {
    return textureLoad(distances, unpack_texel(tenant.x) + node.local, 0).x;
}

fn hole_words() -> u32 {
    return (field_job.holes + 31u) / 32u;
}

fn to_hole(hole: Hole, p: vec3f) -> vec3f {
    return hole.start + hole.run * saturate(dot(p - hole.start, hole.run) * hole.per_length_squared) - p;
}

@compute @workgroup_size(64)
fn bin_holes(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id);
    if index >= page_job.count * hole_words() {
        return;
    }
    let low = vec3f(pages[index / hole_words()].first_cell) * CELL;
    let first = index % hole_words() * 32u;
    var bits = 0u;
    for (var i = first; i < min(first + 32u, field_job.holes); i++) {
        let hole = holes[i];
        let reach = hole.radius + HOLE_REACH;
        let span = box_span(low - reach, low + 8.0 * CELL + reach, hole.start, reciprocal(hole.run));
        bits |= u32(max(span.x, 0.0) <= min(span.y, 1.0)) << (i - first);
    }
    page_holes[index] = bits;
}

// The depth that the nearest bullet's tunnel leaves here. One on the other side of a wall does not count.
fn depth_among_holes(node: Node, walls: u32) -> f32 {
    var nearest = -FAR;
    var hidden = true;
    while hidden {
        let passed = nearest;
        var run = vec3f(0.0);
        nearest = HOLE_REACH;
        for (var word = 0u; word < hole_words(); word++) {
            for (var left = page_holes[node.page_index * hole_words() + word]; left != 0u; left &= left - 1u) {
                let hole = holes[32u * word + firstTrailingBit(left)];
                let towards = to_hole(hole, node.position);
                let depth = length(towards) - hole.radius;
                if depth < nearest && depth > passed {
                    nearest = depth;
                    run = towards;
                }
            }
        }
        // The guess will do at a tunnel's edge. Near its middle, a wrong one would close it.
        hidden = may_be_blocked(walls, run);
        if hidden && dot(run, run) < 4.0 * CELL * CELL {
            walk_cost += field_job.holes;
            hidden = first_hit(node.position, run, 0.0) <= 1.0;
            nearest = select(nearest, HOLE_REACH, walk_exhausted());
        }
    }
    let rise = max(nearest - 0.35, 0.0) / (HOLE_REACH - 0.35);
    return nearest + (DEEPEST + 0.5 - HOLE_REACH) * rise * rise;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id);
    if index >= page_job.count * PAGE_NODES {
        return;
    }
    let node = node_of(index);
    let walls = textureLoad(surroundings, node.texel, 0).x;
    let low = 1.0 - free_distances(walls >> 15u).y / AXIS_RANGE;
    let beside = saturate(1.0 - smallest(min(free_distances(walls), free_distances(walls >> 15u))) / 0.7);

    var blown = Blast(vec3f(0.0), 0.0, 0.0, -FAR, 0.0, 0.0, 0.0); // all blasts together; `cavity` is the depth in it
    var source = node.position; // where the smoke here was thrown from
    var deepest = -FAR;
    var rival = -FAR; // the deepest smoke with other billows than the deepest's
    var group = NONE;
    var style = 0u;
    var room = -FAR;
    var merged = 0.0;
    var weights = 0.0;
    var sums = vec3f(0.0);
    var color = vec4f(0.0);
    let end = node.page.first_tenant + node.page.tenants;
    var next = node.page.first_tenant;
    if WITH_BLASTS {
        while next < end && tenants[next].y >= MAX_BODIES {
            let tenant = tenants[next];
            let path = path_to(node, tenant);
            let blast = blasts[tenant.y - MAX_BODIES];
            let strength = smoothstep(0.0, 0.25 * blast.radius, blast.radius - path);
            let outward = node.position - blast.centre;
            source -= outward * (blast.push * strength / max(length(outward), 3.0));
            blown.push = max(blown.push, blast.push * strength);
            blown.cavity = max(blown.cavity, blast.cavity - path);
            blown.tearing = max(blown.tearing, blast.tearing * strength);
            blown.thinning = max(blown.thinning, blast.thinning * strength);
            blown.retreat = max(blown.retreat, blast.retreat * saturate((blast.radius - path) / (0.45 * blast.radius)));
            next++;
        }
    }
    for (var i = next; i < end; i++) {
        let tenant = tenants[i];
        let it = grenades[tenant.y];
        let distance = min(path_to(node, tenant), it.reach + 0.45);
        let lobe = min(noise_at(source * it.lobe_frequency + it.lobe_offset).w, NOISE_PEAK);
        let threshold = max(it.threshold, blown.tearing);
        let patches = DEEPEST * (1.0 - 2.0 * threshold) + lobe * min(5.0 * threshold, 2.5);
        let skirt = it.skirt * max(low * low, 0.4 * beside * beside);
        let body = min(min(it.front - distance, 4.0) + blown.push - blown.retreat, -blown.cavity);
        let depth = min(body + it.lobes * lobe + 0.3 * skirt, patches);
        let spare = it.reach - distance - it.amplitude * NOISE_PEAK;
        room = max(room, spare);
        let inside = saturate(2.0 * (it.reach - distance)); // nothing jumps where its pages end
        merged += inside * exp(max(depth, -15.0) / MERGE);
        let weight = (it.density + 1e-4) * (inside * exp(4.0 * min(depth, 0.0)) * (0.4 + saturate(depth)) + 1e-12);
        weights += weight;
        sums += weight * vec3f(it.density, it.softness + skirt, it.amplitude);
        // Colours mix over a wider band than the rest.
        color += vec4f(it.color, 1.0) * (it.density + 1e-4) * (inside * exp(1.2 * clamp(depth, -9.0, 1.0)) + 1e-12);
        if it.noise_group != group {
            rival = max(rival, min(depth, deepest));
        }
        if depth > deepest {
            deepest = depth;
            group = it.noise_group;
            style = tenant.y;
        }
    }
    let mean = sums / weights;
    var depth = min(min(max(deepest, MERGE * log(merged + 1e-30)), room), DEEPEST);
    // Unlike billows cannot be blended, so they flatten out where they meet.
    var amplitude = mean.z * saturate((deepest - rival) / 0.5);
    if WITH_HOLES && field_job.holes > 0u && depth > -1.0 && room > -0.4 - amplitude * NOISE_PEAK {
        // Noise tears a tunnel wider in places, more so at its mouths.
        let torn = saturate(0.35 + 1.6 * noise_at(node.position * 0.43).w);
        var tunnel = depth_among_holes(node, walls);
        tunnel -= torn * mix(0.3, 0.14, saturate(depth)) * saturate(DEEPEST - tunnel);
        // Noise may fray a tunnel, but not close it.
        amplitude = mix(min(amplitude, 0.6), amplitude, saturate(tunnel));
        let overlap = max(0.4 - abs(depth - tunnel), 0.0);
        depth = min(depth, tunnel) - overlap * overlap / 1.6;
    }
    textureStore(new_field, node.texel, vec4f(depth, mean.x * exp(-blown.thinning), mean.y + 0.04 * blown.thinning, amplitude));
    if WITH_TINTS && field_job.mixed != 0u {
        textureStore(new_tints, node.texel, vec4f(sqrt(color.rgb / color.w), f32(style) / 255.0));
    }
}
