// Samples media over each voxel of a grid, in NumPy's order for one indexed [x, y, z]. It gives their light times
// their extinction, and their extinction.
#include "gpu/threads.wgsl"
#include "media/lit.wgsl"

const SOFT = false;

struct VoxelJob {
    low: vec3f,
    first: u32,
    voxel: vec3f,
    count: u32,
    voxels: vec3u,
    samples: u32,     // along each side of a voxel
    direction: vec3f, // in which the light is seen
}

@bind var<uniform> voxel_job: VoxelJob;
@bind var<storage, read_write> sampled: array<vec4f>;

fn media_at(p: vec3f) -> vec4f {
    var span = Span(0.0, 0.0, NONE, 0u);
    for (var i = 0u; i < media.boxes; i++) {
        if all(p >= boxes[i].low) && all(p <= boxes[i].high) {
            hold_in_span(&span, i);
        }
    }
    let found = take_sample(body_of(span), span, p, voxel_job.direction, 0.0, 0u);
    let billows = found.billow.peak * ramp(found.widths);
    var light = found.volume_light;
    if HAS_BILLOWS && billows > 0.0 {
        seen_billows = Seen();
        see_billow(found.billow, vec3f(0.0), 1.0);
        light += billows * billow_radiance(voxel_job.direction);
    }
    return vec4f(light, billows + found.volumes);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if thread_index(id) < voxel_job.count {
        let i = voxel_job.first + thread_index(id);
        let n = voxel_job.voxels;
        let voxel = vec3f(vec3u(i / (n.y * n.z), i / n.z % n.y, i % n.z));
        let side = voxel_job.samples;
        var sum = vec4f(0.0);
        for (var k = 0u; k < side * side * side; k++) {
            let within = (vec3f(vec3u(k % side, k / side % side, k / (side * side))) + 0.5) / f32(side);
            sum += media_at(voxel_job.low + (voxel + within) * voxel_job.voxel);
        }
        sampled[thread_index(id)] = sum / f32(side * side * side);
    }
}
