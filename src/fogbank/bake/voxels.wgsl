// Takes the mean of `sample_at`, which another file defines, over each voxel of a grid indexed [x, y, z].
#include "gpu/threads.wgsl"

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
            sum += sample_at(voxel_job.low + (voxel + within) * voxel_job.voxel);
        }
        sampled[thread_index(id)] = sum / f32(side * side * side);
    }
}
