// Runs the steps of Shape.program, so that editing a shape compiles nothing.
#include "scene/boxes.wgsl"

// A primitive and how it joins the shape so far, or else a join of the last two shapes.
struct ShapeStep {
    own_from_shape: mat3x4f, // rows
    size: vec3f,
    scale: f32,
    primitive: u32, // ellipsoid, capsule, box, none
    join: u32,      // union, intersect, subtract, none
    smoothing: f32,
}

// The distances to the shapes that wait to be joined. It shifts, since the software driver indexes arrays slowly.
struct ShapeStack {
    top: vec4f,
    rest: vec4f,
}

@bind var<storage> shape_steps: array<ShapeStep>;

fn smooth_min(a: f32, b: f32, smoothing: f32) -> f32 {
    let overlap = max(smoothing - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / max(4.0 * smoothing, 1e-20);
}

fn primitive_distance(code: u32, size: vec3f, p: vec3f) -> f32 {
    if code == 0u {
        // The level set over its own gradient: right at the surface, and close to it elsewhere.
        let level = length(p / size);
        return select(level * (level - 1.0) / length(p / (size * size)), -smallest(size), level < 1e-6);
    }
    if code == 1u {
        return length(p - vec3f(0.0, clamp(p.y, -size.y, size.y), 0.0)) - size.x;
    }
    let outside = abs(p) - size;
    return length(max(outside, vec3f(0.0))) + min(largest(outside), 0.0);
}

fn step_distance(it: ShapeStep, p: vec3f) -> f32 {
    return it.scale * primitive_distance(it.primitive, it.size, vec4f(p, 1.0) * it.own_from_shape);
}

// The signs of the shape so far and of the one that joins it, which make every join a minimum.
fn join_signs(it: ShapeStep) -> vec2f {
    return vec2f(select(-1.0, 1.0, it.join == 0u), select(1.0, -1.0, it.join == 1u));
}

fn after_step(before: ShapeStack, it: ShapeStep, p: vec3f) -> ShapeStack {
    var stack = before;
    var other = step_distance(it, p);
    if it.primitive == 3u {
        other = stack.top.x;
        stack = ShapeStack(vec4f(stack.top.yzw, stack.rest.x), stack.rest.yzww);
    }
    let signs = join_signs(it);
    if it.join == 3u {
        return ShapeStack(vec4f(other, stack.top.xyz), vec4f(stack.top.w, stack.rest.xyz));
    }
    stack.top.x = signs.x * smooth_min(signs.x * stack.top.x, signs.y * other, it.smoothing);
    return stack;
}

fn shape_distance(p: vec3f, step_count: u32) -> f32 {
    var stack = ShapeStack();
    for (var i = 0u; i < step_count; i++) {
        stack = after_step(stack, shape_steps[i], p);
    }
    return stack.top.x;
}
