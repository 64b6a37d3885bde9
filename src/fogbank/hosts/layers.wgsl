// What a host blends: it shows `added + kept * its own colour`.
#include "render/finish.wgsl"

@bind var new_added: texture_storage_2d<rgba16float, write>;
@bind var new_kept: texture_storage_2d<rgba16float, write>;

// For a host that draws no shadows: what those of the level and the casters leave of a surface's light.
fn sun_shade_at(pixel: vec2i) -> vec3f {
    let depth = depth_at(pixel);
    if depth >= view.depth_range.y || !HAS_SUN {
        return vec3f(1.0);
    }
    let p = position_at(pixel, depth);
    let normal = guess_normal(pixel, p);
    let sunlight = lighting.sunlight * matte(normal, normal, lighting.to_sun);
    let around = ambient_on_surface(p, normal, normal) + 1e-6;
    return (around + sunlight * sun_on_surface(p, normal)) / (around + sunlight);
}

fn store_layers(pixel: vec2i, shade: vec3f) {
    let over = textureLoad(picture, pixel, 0);
    var kept = vec3f(select(over.w, 1.0, over.w > 0.9995));
    if over.w > 0.0 {
        kept *= shade * shade_at(pixel);
    }
    textureStore(new_added, pixel, vec4f(min(view.exposure * over.rgb, vec3f(6e4)), 0.0));
    textureStore(new_kept, pixel, vec4f(saturate(kept), 0.0));
}

@compute @workgroup_size(8, 8)
fn draw_layers(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2i(id.xy) < view.size) {
        store_layers(vec2i(id.xy), vec3f(1.0));
    }
}

@compute @workgroup_size(8, 8)
fn draw_shadowed_layers(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2i(id.xy) < view.size) {
        store_layers(vec2i(id.xy), sun_shade_at(vec2i(id.xy)));
    }
}
