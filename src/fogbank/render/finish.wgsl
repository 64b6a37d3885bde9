// Reads a frame out: smooths edges, tone maps, and packs the result as NumPy lays it out.
#include "gpu/threads.wgsl"
#include "render/bloom.wgsl"
#include "render/surfaces.wgsl"
#include "scene/bayer.wgsl"
#include "scene/srgb.wgsl"
#include "scene/tone.wgsl"

const EDGE_SEARCH = 12; // pixels

struct FinishJob {
    first: u32, // pixel
    count: u32,
    tone_map: u32,
    bloom: f32,
}

@bind var<uniform> finish_job: FinishJob;
@bind var<storage, read_write> words: array<u32>;

fn brightness(light: vec3f) -> f32 {
    let y = view.exposure * dot(light, vec3f(0.3, 0.55, 0.15));
    return sqrt(y / (y + 0.6));
}

fn light_at(pixel: vec2i) -> vec3f {
    return textureLoad(picture, on_screen(pixel), 0).rgb;
}

// How many pixels an edge runs on, and how far it then turns across this pixel's own line. `edge` is the brightness
// of the pixel and of the one across, and how far apart their colours are.
fn follow_edge(pixel: vec2i, along: vec2i, across: vec2i, edge: vec3f) -> vec2f {
    let per_step = 1.0 / (vec2f(abs(edge.y - edge.x), edge.z) + 1e-12);
    var last = edge.xy;
    var found = vec2f(0.5, 0.0);
    var running = 1.0;
    for (var i = 1; i <= EDGE_SEARCH && running > 0.0; i++) {
        let near = light_at(pixel + along * i);
        let far = light_at(pixel + along * i + across);
        let sides = vec2f(brightness(near), brightness(far));
        let jump = abs(sides - last) * per_step.x;
        let ending = running * leaning(max(jump.x, jump.y) - 0.5);
        running -= ending;
        found += vec2f(running, ending * leaning(jump.x - jump.y) * leaning(0.6 - distance(near, far) * per_step.y));
        last = sides;
    }
    return found;
}

// Whether `margin` is over zero, in a ramp. Any sharp choice would sparkle where smoke or haze changes a little.
fn leaning(margin: f32) -> f32 {
    return saturate(0.5 + 2.5 * margin);
}

fn smoothed(pixel: vec2i) -> vec3f {
    if ANTIALIAS {
        return antialiased(pixel);
    }
    return light_at(pixel);
}

// A stair step is taken for the sloping line that made it. This sees only the finished picture, so it cannot bring out
// what smoke hides, and it leaves alone what is straight or soft. It fades out wherever a choice is close.
fn antialiased(pixel: vec2i) -> vec3f {
    let light = light_at(pixel);
    let own = brightness(light);
    let around = vec4f(
        brightness(light_at(pixel + vec2i(1, 0))), brightness(light_at(pixel - vec2i(1, 0))),
        brightness(light_at(pixel + vec2i(0, 1))), brightness(light_at(pixel - vec2i(0, 1))),
    );
    let contrast = abs(around - own);
    let sharpest = max(max(contrast.x, contrast.y), max(contrast.z, contrast.w));
    if sharpest < 0.04 {
        return light;
    }
    let corners = vec4f(
        brightness(light_at(pixel + vec2i(1, 1))), brightness(light_at(pixel + vec2i(-1, 1))),
        brightness(light_at(pixel + vec2i(1, -1))), brightness(light_at(pixel - vec2i(1, 1))),
    );
    let sideways = contrast.x + contrast.y + 0.5 * (abs(corners.x - around.z) + abs(corners.y - around.z) + abs(corners.z - around.w) + abs(corners.w - around.w));
    let upright = contrast.z + contrast.w + 0.5 * (abs(corners.x - around.x) + abs(corners.z - around.x) + abs(corners.y - around.y) + abs(corners.w - around.y));
    let steepness = sideways / (upright + 1e-6) - 1.2; // a corner is a tie, and counts as level
    let pair = select(around.zw, around.xy, steepness > 0.0);
    let axis = select(vec2i(0, 1), vec2i(1, 0), steepness > 0.0);
    let forwardness = (abs(pair.x - own) - abs(pair.y - own)) / sharpest + 0.2; // and a thin line as forward
    let across = select(-axis, axis, forwardness > 0.0);
    let other = select(pair.y, pair.x, forwardness > 0.0);
    let beside = light_at(pixel + across);
    let edge = vec3f(own, other, distance(light, beside));
    let a = follow_edge(pixel, axis.yx, across, edge);
    let b = follow_edge(pixel, -axis.yx, across, edge);
    let nearer = 0.5 - a.x / (a.x + b.x);
    let sure = saturate(5.0 * min(abs(steepness), abs(forwardness))) * smoothstep(0.04, 0.07, sharpest);
    let covered = sure * (a.y * max(nearer, 0.0) + b.y * (max(-nearer, 0.0) + 0.125 * saturate(2.0 - a.x - b.x)));
    // Blending by brightness keeps the step from showing beside something very bright.
    let weights = vec2f(1.0 - covered, covered) * (1.01 - vec2f(own * own, other * other));
    return (weights.x * light + weights.y * beside) / (weights.x + weights.y);
}

fn pixel_of(index: u32) -> vec2i {
    let flat = i32(finish_job.first + index);
    return vec2i(flat % view.size.x, flat / view.size.x);
}

// Under half of an 8-bit level, in a pattern of 2 x 2 pixels, so that a sky shows no bands and black stays black.
fn dither(pixel: vec2i) -> f32 {
    return (f32(bayer(vec2u(pixel))) - 1.5) / (4.0 * 255.0);
}

fn display_color(index: u32) -> u32 {
    let light = smoothed(pixel_of(index));
    var exposed = view.exposure * light;
    if BLOOM {
        exposed += finish_job.bloom * glow_at(pixel_of(index));
    }
    let shown = select(saturate(light), tone_mapped(exposed), finish_job.tone_map != 0u);
    return pack4x8unorm(vec4f(srgb_from_linear(shown) + select(0.0, dither(pixel_of(index)), ANTIALIAS && finish_job.tone_map != 0u), 0.0));
}

// Four pixels fill three words.
@compute @workgroup_size(64)
fn image(@builtin(global_invocation_id) id: vec3u) {
    let group = thread_index(id);
    if 4u * group < finish_job.count {
        var colors = vec4u(0u);
        for (var i = 0u; i < 4u; i++) {
            colors = vec4u(colors.yzw, display_color(4u * group + i));
        }
        words[3u * group] = colors.x | colors.y << 24u;
        words[3u * group + 1u] = colors.y >> 8u | colors.z << 16u;
        words[3u * group + 2u] = colors.z >> 16u | colors.w << 8u;
    }
}

fn put_color(index: u32, color: vec3f) {
    if index < finish_job.count {
        words[3u * index] = bitcast<u32>(color.x);
        words[3u * index + 1u] = bitcast<u32>(color.y);
        words[3u * index + 2u] = bitcast<u32>(color.z);
    }
}

@compute @workgroup_size(64)
fn linear(@builtin(global_invocation_id) id: vec3u) {
    put_color(thread_index(id), smoothed(pixel_of(thread_index(id))));
}

@compute @workgroup_size(64)
fn shade(@builtin(global_invocation_id) id: vec3u) {
    put_color(thread_index(id), shade_at(pixel_of(thread_index(id))));
}

@compute @workgroup_size(64)
fn transmittance(@builtin(global_invocation_id) id: vec3u) {
    if thread_index(id) < finish_job.count {
        words[thread_index(id)] = bitcast<u32>(textureLoad(picture, pixel_of(thread_index(id)), 0).w);
    }
}
