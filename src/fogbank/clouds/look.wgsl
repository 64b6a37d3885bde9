#include "clouds/field.wgsl"

const MAX_BANDS = 64u;

struct Look {
    rim_color: vec3f,
    rim: f32,
    outline_color: vec3f,
    outline: f32,
    bands: f32,
    band_softness: f32,
    balance: f32,
    smoothing: f32,
    mottle: f32,
    rim_width: f32,
    fade: f32,
    bend: f32,
    tint: f32,
}

@bind var<storage> cloud_looks: array<Look>;
@bind var cloud_ramps: texture_2d<f32>; // each look's MAX_BANDS colours, 64 looks to a row
