// Bakes a shape to a brick of distance, and a coarse one of its blurred slope. The middle of each block of 4 x 4 x 4
// voxels is done first: it finds which steps can matter in that block, and the blur is taken over those middles.
#include "clouds/bumps.wgsl"
#include "gpu/threads.wgsl"
#include "media/noise_bake.wgsl"
#include "scene/shapes.wgsl"

const ROW_PAIRS = 64;

struct BrickJob {
    low: vec3f, // the first voxel's centre
    steps: u32,
    voxel: vec3f,
    words: u32, // of each block's mask
    blocks: vec3i,
    corner: vec3i, // in the atlas of slopes
}

@bind var<uniform> brick_job: BrickJob;
@bind var<storage, read_write> step_masks: array<u32>;
@bind var<storage, read_write> block_distances: array<f32>;
// Pairs of 16-bit floats, to be copied to a texture of one channel. That is read twice as fast, but cannot be written.
@bind var<storage, read_write> voxel_pairs: array<u32>;

fn block_of(index: u32) -> vec3i {
    let n = brick_job.blocks;
    return vec3i(i32(index), i32(index) / n.x, i32(index) / (n.x * n.y)) % n;
}

fn is_block(index: u32) -> bool {
    return i32(index) < brick_job.blocks.x * brick_job.blocks.y * brick_job.blocks.z;
}

@compute @workgroup_size(64)
fn prune(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id);
    if !is_block(index) {
        return;
    }
    let p = brick_job.low + (4.0 * vec3f(block_of(index)) + 1.5) * brick_job.voxel;
    let leeway = 3.3 * length(brick_job.voxel); // each of two distances may change by 1.5 diagonals
    var stack = ShapeStack();
    for (var word = 0u; word < brick_job.words; word++) {
        var mask = 0u;
        for (var i = 32u * word; i < min(32u * word + 32u, brick_job.steps); i++) {
            let it = shape_steps[i];
            let lead = dot(join_signs(it), vec2f(-stack.top.x, step_distance(it, p)));
            // An ellipsoid's distance is not exact, so it may change faster.
            mask |= u32(lead < it.smoothing + leeway || it.join == 3u || it.primitive % 3u == 0u) << (i & 31u);
            stack = after_step(stack, it, p);
        }
        step_masks[index * brick_job.words + word] = mask;
    }
    block_distances[index] = stack.top.x;
}

@compute @workgroup_size(64)
fn blur(@builtin(global_invocation_id) id: vec3u) {
    if !is_block(thread_index(id)) {
        return;
    }
    let n = brick_job.blocks;
    let home = block_of(thread_index(id));
    var slope = vec3f(0.0);
    for (var k = 0; k < 27; k++) {
        let offset = vec3i(k % 3, k / 3 % 3, k / 9) - 1;
        let block = clamp(home + offset, vec3i(0), n - 1);
        let weights = 1.0 - 0.4 * vec3f(abs(offset));
        slope += vec3f(offset) * weights.yzx * weights.zxy * block_distances[block.x + n.x * (block.y + n.y * block.z)];
    }
    let run = 4.0 * brick_job.voxel * vec3f(min(home + 1, n - 1) - max(home - 1, vec3i(0)));
    textureStore(baked, brick_job.corner + home, vec4f(slope / (2.2 * 2.2 * run), 0.0));
}

// A thread does four voxels in a row, which share the reading of each step.
@compute @workgroup_size(64)
fn fill(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id) / 16u;
    if !is_block(index) {
        return;
    }
    let voxel = 4 * block_of(index) + vec3i(0, i32(id.x & 3u), i32((id.x >> 2u) & 3u));
    let p = brick_job.low + vec3f(voxel) * brick_job.voxel;
    let along = vec3f(brick_job.voxel.x, 0.0, 0.0);
    var stacks = array<ShapeStack, 4>();
    for (var word = 0u; word < brick_job.words; word++) {
        for (var left = step_masks[index * brick_job.words + word]; left != 0u; left &= left - 1u) {
            let it = shape_steps[32u * word + firstTrailingBit(left)];
            stacks[0] = after_step(stacks[0], it, p);
            stacks[1] = after_step(stacks[1], it, p + along);
            stacks[2] = after_step(stacks[2], it, p + 2.0 * along);
            stacks[3] = after_step(stacks[3], it, p + 3.0 * along);
        }
    }
    let found = clamp(vec4f(stacks[0].top.x, stacks[1].top.x, stacks[2].top.x, stacks[3].top.x), vec4f(-1e3), vec4f(1e3));
    let first = voxel.x / 2 + ROW_PAIRS * (voxel.y + 4 * brick_job.blocks.y * voxel.z);
    voxel_pairs[first] = pack2x16float(found.xy);
    voxel_pairs[first + 1] = pack2x16float(found.zw);
}

// The height of one octave of bumps.
@compute @workgroup_size(8, 8, 1)
fn bumps(@builtin(global_invocation_id) id: vec3u) {
    let voxel = id * vec3u(2u, 1u, 1u);
    let pair = vec2f(billows(tile_position(voxel), i32(BUMP_CELLS)), billows(tile_position(voxel + vec3u(1u, 0u, 0u)), i32(BUMP_CELLS)));
    voxel_pairs[id.x + u32(ROW_PAIRS) * (id.y + u32(NOISE_SIDE) * id.z)] = pack2x16float(pair);
}
