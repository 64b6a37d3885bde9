// The layers for a host that draws its own shadows.
#include "hosts/layers.wgsl"

fn host_shade(pixel: vec2i) -> vec3f {
    return shade_at(pixel);
}
