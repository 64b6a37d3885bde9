// What every shader that a Painter uses has in common.
#include "scene/bayer.wgsl"
#include "scene/glass.wgsl"

struct Instance {
    world_from_own: mat3x4f, // rows
    color: vec4f,
    presence: f32,
}

struct Material {
    color: vec4f,
    cutoff: f32,
    opaque: u32, // its own alpha means nothing
}

@bind var<storage> instances: array<Instance>;
@bind var<uniform> material: Material;
@bind var base_color: texture_2d<f32>;
@bind var base_sampler: sampler;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) opacity: f32,
    @location(5) presence: f32,
}

fn place_vertex(given: Vertex, clip_from_world: mat4x4f) -> Fragment {
    let instance = instances[given.instance];
    let m = instance.world_from_own;
    let position = vec4f(given.position, 1.0) * m;
    // Cofactors carry normals through an uneven scale.
    let normal = given.normal * mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    let color = given.color * material.color * instance.color;
    return Fragment(clip_from_world * vec4f(position, 1.0), position, normal, given.uv, color, instance.color.a, instance.presence);
}

// Whether a pixel is cut out of a masked material, or of a unit that dissolves. That goes by Bayer's pattern of 4 x 4,
// which stays put as a shadow map slides.
fn is_cut_out(at: Fragment, alpha: f32) -> bool {
    let pixel = vec2u(at.clip.xy);
    return alpha < material.cutoff || f32(4u * bayer(pixel) + bayer(pixel / 2u)) + 0.5 > 16.0 * at.presence;
}

fn surface_color(at: Fragment) -> vec4f {
    let color = at.color * textureSample(base_color, base_sampler, at.uv);
    return vec4f(color.rgb, select(color.a, at.opacity, material.opaque != 0u));
}
