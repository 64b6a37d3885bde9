// Finds how a stack's frames move, by Lucas and Kanade's method, from coarse to fine. Smoke grows, rolls and tears all
// at once and has no velocity of its own, so what is followed is the picture.
//
// `other` holds the motion so far, in cells a frame, right and up. A player uses a frame's motion both to leave it and
// to arrive at it, so it is fitted to the frames on both sides.
#include "bake/stacks.wgsl"

const STIFFNESS = 5e-3;   // where the picture has less squared slope than this, the coarser answer stands
const LEAST_MOTION = 1.5; // pixels a frame. Under this a cross-fade does as well, and does not blur by resampling

fn frame_at(uv: vec2f, frame: i32) -> vec4f {
    let count = i32(textureDimensions(stack).z);
    return textureSampleLevel(stack, clamping, vec3f(uv, (f32((frame + count) % count) + 0.5) / f32(count)), 0.0);
}

// What is left of the change in a frame's time, once `motion` is allowed for.
fn change_at(uv: vec2f, frame: i32, motion: vec2f) -> vec4f {
    let wraps = stack_job.overlap > 0u;
    let back = i32(wraps || frame > 0);
    let ahead = i32(wraps || frame + 1 < i32(textureDimensions(stack).z));
    return (frame_at(uv + f32(ahead) * motion, frame + ahead) - frame_at(uv - f32(back) * motion, frame - back)) / f32(max(back + ahead, 1));
}

// Smoothed, and with y down.
fn motion_at(centre: vec3f, texel: vec2f) -> vec2f {
    var sum = vec2f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let corner = (2.0 * vec2f(vec2u(i & 1u, i >> 1u)) - 1.0) * texel;
        sum += textureSampleLevel(other, clamping, centre + vec3f(corner, 0.0), 0.0).xy;
    }
    return sum * vec2f(0.25, -0.25);
}

fn in_window(i: u32) -> vec2f {
    return (vec2f(vec2u(i % 3u, i / 3u)) - 1.0) * 1.5;
}

@compute @workgroup_size(8, 8, 1)
fn refine(@builtin(global_invocation_id) id: vec3u) {
    if !is_wanted(id) {
        return;
    }
    let frame = i32(id.z);
    let texel = 1.0 / vec2f(textureDimensions(stack).xy);
    var motion = motion_at(centre_of(id), texel);
    var slopes = 9.0 * vec3f(STIFFNESS, 0.0, STIFFNESS);
    var pull = vec2f(0.0);
    for (var i = 0u; i < 9u; i++) {
        let uv = centre_of(id).xy + in_window(i) * texel;
        let across = 0.5 * (frame_at(uv + vec2f(texel.x, 0.0), frame) - frame_at(uv - vec2f(texel.x, 0.0), frame));
        let down = 0.5 * (frame_at(uv + vec2f(0.0, texel.y), frame) - frame_at(uv - vec2f(0.0, texel.y), frame));
        let change = change_at(uv, frame, motion);
        slopes += vec3f(dot(across, across), dot(across, down), dot(down, down));
        pull -= vec2f(dot(across, change), dot(down, change));
    }
    let shift = (pull * slopes.zx - pull.yx * slopes.y) / (slopes.x * slopes.z - slopes.y * slopes.y);
    motion += shift / max(length(shift), 1.0) * texel; // slopes say nothing of what lies further off
    textureStore(new_stack, vec3i(id), vec4f(motion.x, -motion.y, 0.0, 1.0));
}

// Keeps the motion that is large enough to matter and explains the change better than fading in place does.
@compute @workgroup_size(8, 8, 1)
fn prune(@builtin(global_invocation_id) id: vec3u) {
    if !is_wanted(id) {
        return;
    }
    let texel = 1.0 / vec2f(textureDimensions(stack).xy);
    let motion = motion_at(centre_of(id), texel);
    var left = vec2f(1e-9);
    var fading = vec2f(0.0, 1e-9);
    for (var i = 0u; i < 9u; i++) {
        let uv = centre_of(id).xy + 1.5 * in_window(i) * texel;
        let moving = change_at(uv, i32(id.z), motion);
        let still = change_at(uv, i32(id.z), vec2f(0.0));
        left += vec2f(dot(moving, moving), dot(still, still));
        let own = frame_at(uv, i32(id.z));
        fading += vec2f(dot(still, own), dot(own, own));
    }
    left.y = max(left.y - fading.x * fading.x / fading.y, 1e-9);
    let pixels = 2.0 * length(motion / texel); // this stack has half the resolution
    let kept = smoothstep(0.5 * LEAST_MOTION, 1.5 * LEAST_MOTION, pixels) * (1.0 - smoothstep(0.8, 2.0, left.x / left.y));
    textureStore(new_stack, vec3i(id), vec4f(kept * motion.x, -kept * motion.y, 0.0, 1.0));
}
