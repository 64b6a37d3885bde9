// The layers for a host that draws no shadows: the sun's, of the level and the casters, darken its surfaces too.
#include "hosts/layers.wgsl"

fn host_shade(pixel: vec2i) -> vec3f {
    var shade = shade_at(pixel);
    let depth = depth_at(pixel);
    if HAS_SUN && depth < view.depth_range.y {
        let p = position_at(pixel, depth);
        let normal = guess_normal(pixel, p);
        let sunlight = lighting.sunlight * matte(normal, normal, lighting.to_sun);
        let around = ambient_on_surface(p, normal, normal) + 1e-6;
        shade *= (around + sunlight * sun_on_surface(p, normal)) / (around + sunlight);
    }
    return shade;
}
