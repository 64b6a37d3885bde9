// Works on stacks of frames, one to a slice. Unless a kernel says otherwise, values are premultiplied by alpha in w.
#include "scene/tone.wgsl"

const FAINTEST = 0.002; // alpha. Under this, a picture's 16 bits of transmittance are mostly rounding

struct StackJob {
    slice: u32,
    frames: u32,
    overlap: u32, // frames past a loop's end, which fade into its first ones
    exposure: f32,
    premultiply: f32,
}

@bind var<uniform> stack_job: StackJob;
@bind var clamping: sampler;
@bind var stack: texture_3d<f32>;
@bind var other: texture_3d<f32>;
@bind var new_stack: texture_storage_3d<rgba16float, write>;
@bind var first: texture_2d<f32>;
@bind var second: texture_2d<f32>;
@bind var third: texture_2d<f32>;
@bind var unlit: texture_2d<f32>; // what glows of itself, which is taken out of the other pictures

fn is_wanted(id: vec3u) -> bool {
    return all(id.xy < textureDimensions(new_stack).xy);
}

// A texel's centre, in coordinates that hold for a stack of any resolution.
fn centre_of(id: vec3u) -> vec3f {
    return (vec3f(id) + 0.5) / vec3f(vec3u(textureDimensions(new_stack).xy, stack_job.frames));
}

fn keep(pixel: vec2u, value: vec4f) {
    let at = vec3u(pixel, stack_job.slice);
    if is_wanted(at) {
        textureStore(new_stack, vec3i(at), value * step(FAINTEST, value.w));
    }
}

fn less_glow(picture: vec4f, pixel: vec2u) -> vec3f {
    return max(picture.rgb - textureLoad(unlit, pixel, 0).rgb, vec3f(0.0));
}

@compute @workgroup_size(8, 8)
fn keep_survey(@builtin(global_invocation_id) id: vec3u) {
    keep(id.xy, textureLoad(first, id.xy, 0));
}

// A picture has transmittance in w.
@compute @workgroup_size(8, 8)
fn keep_picture(@builtin(global_invocation_id) id: vec3u) {
    let picture = textureLoad(first, id.xy, 0);
    keep(id.xy, vec4f(less_glow(picture, id.xy), 1.0 - picture.w));
}

// The brightest channel of each.
@compute @workgroup_size(8, 8)
fn keep_three(@builtin(global_invocation_id) id: vec3u) {
    let picture = textureLoad(first, id.xy, 0);
    let lights = transpose(mat3x3f(less_glow(picture, id.xy), less_glow(textureLoad(second, id.xy, 0), id.xy), less_glow(textureLoad(third, id.xy, 0), id.xy)));
    keep(id.xy, vec4f(max(lights[0], max(lights[1], lights[2])), 1.0 - picture.w));
}

// The first frames start as those that would follow the last, and turn into their own.
@compute @workgroup_size(8, 8, 1)
fn close_loop(@builtin(global_invocation_id) id: vec3u) {
    if is_wanted(id) {
        let later = min(id.z + stack_job.frames, textureDimensions(stack).z - 1u);
        let own = smoothstep(0.0, f32(stack_job.overlap + 1u), f32(id.z + 1u));
        textureStore(new_stack, vec3i(id), mix(textureLoad(stack, vec3u(id.xy, later), 0), textureLoad(stack, id, 0), own));
    }
}

// From the positive and the negative light maps. For a matte surface this is its normal exactly.
@compute @workgroup_size(8, 8, 1)
fn find_normals(@builtin(global_invocation_id) id: vec3u) {
    if is_wanted(id) {
        let positive = textureLoad(stack, id, 0);
        let negative = textureLoad(other, id, 0);
        let normal = normalize(vec3f(positive.xy - negative.xy, negative.z + 1e-9));
        textureStore(new_stack, vec3i(id), vec4f(normal, 1.0) * positive.w);
    }
}

// Bands of paint say little of a cloud's shape, so its own normals, in `other`, take their place.
@compute @workgroup_size(8, 8, 1)
fn add_cloud_normals(@builtin(global_invocation_id) id: vec3u) {
    if is_wanted(id) {
        let whole = textureLoad(stack, id, 0);
        let clouds = textureLoad(other, id, 0);
        let share = smoothstep(0.0, 0.5, clouds.w / max(whole.w, 1e-6));
        textureStore(new_stack, vec3i(id), vec4f(mix(whole.xyz, clouds.xyz * (whole.w / max(clouds.w, 1e-6)), share), whole.w));
    }
}

@compute @workgroup_size(8, 8, 1)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    if is_wanted(id) {
        textureStore(new_stack, vec3i(id), textureSampleLevel(stack, clamping, centre_of(id), 0.0));
    }
}

// Divides by alpha. Clear pixels take the value of `other`, the same at half the size, so filtering finds no fringe.
@compute @workgroup_size(8, 8, 1)
fn straighten(@builtin(global_invocation_id) id: vec3u) {
    if is_wanted(id) {
        let own = textureLoad(stack, id, 0);
        let borrowed = select(max(1e-3 - own.w, 0.0), 1e-9, all(textureDimensions(stack).xy == vec2u(1u)));
        let around = textureSampleLevel(other, clamping, centre_of(id), 0.0).rgb;
        textureStore(new_stack, vec3i(id), vec4f((own.rgb + borrowed * around) / (own.w + borrowed), own.w));
    }
}

// From straight light to the colour that fogbank shows for it.
@compute @workgroup_size(8, 8, 1)
fn tone_map(@builtin(global_invocation_id) id: vec3u) {
    if is_wanted(id) {
        let own = textureLoad(stack, id, 0);
        textureStore(new_stack, vec3i(id), vec4f(tone_mapped(stack_job.exposure * own.rgb) * mix(1.0, own.w, stack_job.premultiply), own.w));
    }
}
