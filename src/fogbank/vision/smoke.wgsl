// Sight through the world's media, in two rounds. A survey settles the rays that are plainly clear or plainly blocked.
// Those that it leaves in doubt are listed, and get the march that the picture and the world's own queries use.
#include "media/queries.wgsl"
#include "vision/cells.wgsl"
#include "vision/pairs.wgsl"
#include "vision/slabs.wgsl"

const DENSEST_DRIFT = 4.0; // more than the most that a haze's noise adds, in parts of its extinction
const SURVEYED_CLOUDS = 64u; // a ray with more under it is left in doubt

struct Doubts {
    groups: vec3u,
    count: u32,
    list: array<vec2u>, // a cell of a staged strip or a pair, and what its survey found
}

struct Doubting {
    groups: array<atomic<u32>, 3>,
    count: atomic<u32>,
    list: array<vec2u>,
}

@bind var<storage> doubts: Doubts;
@bind var<storage, read_write> doubting: Doubting; // the same buffer

var<workgroup> shared_depths: array<f32, 64>;

struct Gaze {
    origin: vec3f,
    run: vec3f,
    eye_height: f32,
}

fn gaze_of(index: u32, eye: vec2i, point: vec2i) -> Gaze {
    let eye_height = traits[index * job.traits_stride].eye_height;
    var heights = vec2f(eye_height);
    if HEIGHTS {
        heights += vec2f(ground_at(eye), ground_at(point));
    }
    let flat = vec4f(vec4i(eye, point)) * (job.cell / 1024.0);
    let origin = job.corner + vec3f(flat.x, heights.x, flat.y);
    return Gaze(origin, job.corner + vec3f(flat.z, heights.y, flat.w) - origin, eye_height);
}

fn may_meet_clouds(gaze: Gaze) -> bool {
    let per_run = reciprocal(gaze.run);
    var met = false;
    var under = true;
    for (var i = 0u; (i < cloud_census.left) & under & !met; i++) {
        let index = cloud_places[i].by_height;
        let low = cloud_places[index].centre - cloud_places[index].extent;
        let inside = box_span(low, low + 2.0 * cloud_places[index].extent, gaze.origin, per_run);
        under = low.y <= gaze.origin.y + max(gaze.run.y, 0.0);
        met = (max(inside.x, 0.0) <= min(inside.y, 1.0)) | (i == SURVEYED_CLOUDS);
    }
    return met;
}

// Noise may take all of a haze away, or add to it: see `haze_unevenness`.
fn haze_depth_bounds(origin: vec3f, direction: vec3f, reach: f32) -> vec2f {
    let span = haze_span(origin, direction, 0.0, reach);
    let even = even_haze_depth(origin + span.x * direction, direction, span.y - span.x);
    return even * max(1.0 + vec2f(-DENSEST_DRIFT, DENSEST_DRIFT) * haze.noise, vec2f(0.0));
}

fn survey(gaze: Gaze) -> Survey {
    let reach = length(gaze.run);
    let direction = gaze.run / max(reach, 1e-20);
    let per_run = reciprocal(direction);
    var it = Survey(vec2f(0.0), vec2f(FAR, -FAR), 0u, false);
    if HAS_HAZE {
        it.depths = haze_depth_bounds(gaze.origin, direction, reach);
    }
    // Boxes are sought apart from what is done with one, which a CPU would do for each that it looked at.
    for (var i = 0u; (i < media.boxes) & (it.depths.x <= job.opaque);) {
        var span = vec2f(0.0);
        for (; (i < media.boxes) & (span.x >= span.y); i++) {
            span = clamp(box_span(boxes[i].low, boxes[i].high, gaze.origin, per_run), vec2f(0.0), vec2f(reach));
        }
        var start = NONE;
        if SLABS {
            let levels = select(vec4u(NONE), slab_starts[min(i, MAX_BODIES) - 1u], slab_job.eye_heights == vec4f(gaze.eye_height));
            start = select(NONE, min(min(levels.x, levels.y), min(levels.z, levels.w)), i <= media.bodies);
            cross_slab(&it, boxes[i - 1u], start, gaze.origin, direction, select(span, span.xx, start == NONE), job.opaque);
        }
        if (start == NONE) & (span.x < span.y) {
            it.depths.y = FAR;
            it.touched = vec2f(min(it.touched.x, span.x), max(it.touched.y, span.y));
        }
    }
    if HAS_CLOUDS {
        it.clouded = may_meet_clouds(gaze);
    }
    it.touched = (it.touched + vec2f(-TEXEL, TEXEL)) / max(reach, 1e-6);
    return it;
}

fn is_clear(it: Survey) -> bool {
    return (it.depths.y <= job.opaque) & !it.clouded;
}

fn is_doubtful(it: Survey) -> bool {
    return (it.depths.x <= job.opaque) & !is_clear(it);
}

fn list_doubt(which: u32, it: Survey) {
    let place = atomicAdd(&doubting.count, 1u);
    let found = vec4f(it.touched, it.depths.y / max(2.0 * job.opaque, 1e-9), 0.0);
    doubting.list[place] = vec2u(which, pack4x8unorm(found + vec4f(-0.002, 0.002, 0.002, 0.0))); // rounded outwards
    if (place * LANES) % 64u == 0u {
        atomicMax(&doubting.groups[0], min(place * LANES / 64u + 1u, 32768u));
        atomicStore(&doubting.groups[1], 1u);
        atomicStore(&doubting.groups[2], 1u);
    }
}

// A GPU takes about a microsecond over each step, so LANES threads share a ray. All of a workgroup call this together.
fn is_blocked(gaze: Gaze, surveyed: u32, thread: u32, wanted: bool) -> bool {
    let found = unpack4x8unorm(surveyed);
    var left = job.opaque;
    if HAS_CLOUDS {
        left -= clouds_between(gaze.origin, gaze.run, select(-1.0, job.opaque + 1e-6, wanted));
    }
    let is_open = wanted & (left >= 0.0) & (found.z * 2.0 * job.opaque >= left);
    let reach = select(0.0, length(gaze.run), is_open);
    let direction = gaze.run / max(length(gaze.run), 1e-20);
    let part = (f32(thread % LANES) + vec2f(0.0, 1.0)) / f32(LANES);
    var depth = boxes_between(gaze.origin, direction, reach * (found.x + part * max(found.y - found.x, 0.0)), left);
    if HAS_HAZE {
        depth += haze_between(gaze.origin + part.x * reach * direction, direction, reach / f32(LANES));
    }
    if SHARED {
        shared_depths[thread] = depth;
        workgroupBarrier();
        for (var other = 1u; other < LANES; other++) {
            depth += shared_depths[(thread + other) % 64u];
        }
        workgroupBarrier();
    }
    return depth > left;
}

@compute @workgroup_size(64)
fn survey_cells(@builtin(global_invocation_id) id: vec3u) {
    let run = run_for(job.first + thread_index(id));
    var clear = 0u;
    var blocked = 0u;
    for (var left = unsettled(run); left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let it = survey(gaze_of(run.index, run.eye, point_in(run, bit)));
        clear |= u32(is_clear(it)) << bit;
        blocked |= u32(it.depths.x > job.opaque) << bit;
        if is_doubtful(it) {
            list_doubt(32u * run.staged + bit, it);
        }
    }
    settle(run, clear, blocked);
}

@compute @workgroup_size(64)
fn march_cells(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var first = group.x * (64u / LANES); first < doubts.count; first += groups.x * (64u / LANES)) {
        let place = first + thread / LANES;
        let doubt = doubts.list[min(place, doubts.count - 1u)];
        let run = run_at(doubt.x >> 5u, 1u << (doubt.x & 31u));
        var wanted = place < doubts.count;
        if ANY_SEER {
            wanted &= unpainted(run) != 0u;
        }
        let blocked = is_blocked(gaze_of(run.index, run.eye, point_in(run, doubt.x & 31u)), doubt.y, thread, wanted);
        // A lane that left off early had seen the cell painted, so what it adds no longer matters.
        if wanted & (thread % LANES == 0u) {
            settle(run, select(run.bits, 0u, blocked), select(0u, run.bits, blocked));
        }
    }
}

fn gaze_along(pair: u32) -> Gaze {
    let asked = pairs[pair];
    return gaze_of(u32(asked.z), units[asked.z].xy, asked.xy);
}

@compute @workgroup_size(64)
fn survey_pairs(@builtin(global_invocation_id) id: vec3u) {
    let pair = thread_index(id);
    if undecided(pair) {
        let it = survey(gaze_along(pair));
        part_if(pair, it.depths.x > job.opaque);
        if is_doubtful(it) {
            list_doubt(pair, it);
        }
    }
}

@compute @workgroup_size(64)
fn march_pairs(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var first = group.x * (64u / LANES); first < doubts.count; first += groups.x * (64u / LANES)) {
        let place = first + thread / LANES;
        let doubt = doubts.list[min(place, doubts.count - 1u)];
        let blocked = is_blocked(gaze_along(doubt.x), doubt.y, thread, place < doubts.count);
        part_if(doubt.x, blocked & (place < doubts.count) & (thread % LANES == 0u));
    }
}
