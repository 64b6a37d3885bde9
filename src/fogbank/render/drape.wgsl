// Fog of war in three dimensions: a point is as visible as the ground under it. Shaders call these if FOGGED.
#include "vision/shown.wgsl"

const THICKEST_WALL = 1.6; // metres; a wider gap between two walls is taken for a passage

struct WholeSmokes {
    count: u32,
    top_y: f32, // these two are `FogSettings.top_height` and `top_reach`
    top_reach: f32,
    boxes: array<vec4f>, // the low and high (x, z) of each smoke that is drawn whole
}

@bind var<storage> whole_smokes: WholeSmokes;

fn in_sight(p: vec3f) -> f32 {
    return fog_state(p.xz).x;
}

var<private> last_whole_smoke: vec4f; // a ray's next step is most likely in the same one

fn is_in_whole_smoke(p: vec3f) -> bool {
    return all(vec4f(p.xz, last_whole_smoke.zw) > vec4f(last_whole_smoke.xy, p.xz));
}

// The share of the smoke at a point that is drawn.
fn smoke_shown(p: vec3f) -> f32 {
    for (var i = 0u; i < whole_smokes.count && !is_in_whole_smoke(p); i++) {
        last_whole_smoke = whole_smokes.boxes[i];
    }
    if is_in_whole_smoke(p) {
        return 1.0;
    }
    return in_sight(p);
}

// The 2D overlay is blended in sRGB. This is the veil that looks the same in linear light.
fn linear_veil(state: vec2f) -> vec4f {
    let veil = fog_veil(state);
    let opacity = 1.0 - (1.0 - veil.a) * (1.0 - veil.a);
    return vec4f(veil.rgb * (2.0 - veil.a), opacity);
}

// The share of what lies at a point that the veil leaves.
fn unveiled(p: vec3f) -> f32 {
    return 1.0 - linear_veil(fog_state(p.xz)).a;
}

// A wall's face belongs to the side that it faces, and not to the line or the tile that blocks sight. Its top lies
// inside its own outline, where nobody sees, and so do the sides of its merlons and windows. Those take the state of the
// ground around.
fn fog_on_surface(p: vec3f, normal: vec3f) -> Fogged {
    let place = p.xz + normal.xz * (0.3 / fog_view.per_metre);
    var state = fog_state(place);
    if whole_smokes.top_reach > 0.0 && p.y > whole_smokes.top_y && state.x < 1.0 {
        let around = fog_state_around(p.xz);
        let is_top = normal.y > 0.05;
        let may_be_within = !is_top & (state.y == 0.0) & (around.y > 0.0) & (fog_view.walled != 0u);
        let facing = normalize(normal.xz + vec2f(1e-4, 0.0));
        let is_within = fog_is_walled_in(place, facing, min(whole_smokes.top_reach, THICKEST_WALL), may_be_within);
        state = select(state, max(state, around), is_top | is_within);
    }
    return Fogged(state.x, linear_veil(state));
}
