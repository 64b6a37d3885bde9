// The density of billows. Noise displaces a depth, and does not multiply a density, so a march can step by distance.
#include "media/noise.wgsl"
#include "media/pages.wgsl"

const DEEPEST = 2.0; // metres; depth is not told apart past this

struct Style {
    layers: NoiseLayers,
    color: vec3f,
    anisotropy: f32,
    multiple_scattering: f32,
    self_shadow: f32,
    ambient: f32,
    rim: f32,
}

// Metres inside the surface, extinction just under it, the width of its ramp, and how far noise moves it.
@bind var field: texture_3d<f32>;
// The root of the colour, and the number of the style over 255.
@bind var tints: texture_3d<f32>;
@bind var<uniform> styles: array<Style, MAX_BODIES>;
@bind var<uniform> first_style: Style; // the same buffer

// MIXED says that billows differ in colour or style. STYLED says that styles may differ, or have more than the usual
// octaves, and `media.styled` that they do.
// The software driver reads a lone struct for free, and an array's element slowly.
fn only_style() -> Style {
    if SOFTWARE {
        return first_style;
    }
    return styles[0];
}

fn style_of(billow: Billow) -> Style {
    if STYLED {
        return styles[billow.style];
    }
    return only_style();
}

fn pool_coordinates(texel: vec3f) -> vec3f {
    return (texel + 0.5) * media.per_pool;
}

fn field_face(texel: vec3i, w: vec4f) -> vec4f {
    return w.x * textureLoad(field, texel, 0) + w.y * textureLoad(field, texel + vec3i(1, 0, 0), 0)
        + w.z * textureLoad(field, texel + vec3i(0, 1, 0), 0) + w.w * textureLoad(field, texel + vec3i(1, 1, 0), 0);
}

struct Billow {
    live: bool,
    in_wall: bool,
    field: vec4f,
    texel: vec3f,
    centre: vec3f, // where in the cell to read other pool textures: among the corners on this side of any wall
    open: f32,     // 1 where all its corners are
    style: u32,
    bump: vec4f,   // the noise
    depth: f32,    // with the noise
    core: f32,     // 0 in the skin, 1 under it
    roll: f32,
    peak: f32,     // extinction at the top of the ramp
}

// Trilinear weights, shared among the corners that count. The floor keeps their sum from vanishing.
fn corner_weights(place: Place) -> mat2x4f {
    let high = max(place.fraction, vec3f(1e-3));
    let low = max(1.0 - place.fraction, vec3f(1e-3));
    let face = vec4f(low.x, high.x, low.x, high.x) * vec4f(low.yy, high.yy);
    let near = face * low.z * vec4f((vec4u(place.corners) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u));
    let far = face * high.z * vec4f((vec4u(place.corners) >> vec4u(4u, 5u, 6u, 7u)) & vec4u(1u));
    return mat2x4f(near, far) * (1.0 / max(dot(near + far, vec4f(1.0)), 1e-20));
}

// For a first guess. Given a constant one, the software driver compiles the kernel anew whenever that style changes.
fn any_style(body: u32) -> u32 {
    return body % MAX_BODIES;
}

fn style_at(texel: vec3i) -> u32 {
    return u32(textureLoad(tints, texel, 0).w * 255.0 + 0.5);
}

// A GPU spends most of a step waiting for textures, so all that is likely to be needed is read at once, before it is
// known whether there is a wall or a change from `likely_style`. `roughly` counts all of a cell that a wall crosses
// as wall, and leaves out the finer noise.
fn billow_at(body: Box, p: vec3f, likely_style: u32, roughly: bool) -> Billow {
    var it: Billow;
    it.style = likely_style;
    let octaves = select(select(2u, 4u, STYLED), 1u, roughly);
    it.bump = layered_noise(style_of(it).layers, p, octaves);
    let cells = p * (1.0 / CELL);
    var place = place_in_cell(body, vec3i(floor(cells)), cells - floor(cells));
    it.centre = place.fraction;
    if roughly || !SOFTWARE {
        // A GPU filters in 256ths of a texel. Left to round, it would answer by where in the pool the page lies.
        let snapped = (floor(256.0 * it.centre) + 0.25) / 256.0;
        it.field = textureSampleLevel(field, clamping, pool_coordinates(vec3f(place.texel) + snapped), 0.0);
    }
    if !roughly && (SOFTWARE || place.brick != 0u) {
        if place.brick != 0u {
            place = place_among_walls(body, vec3i(floor(cells)), place);
        }
        let weights = corner_weights(place);
        it.field = field_face(place.texel, weights[0]) + field_face(place.texel + vec3i(0, 0, 1), weights[1]);
        let both = weights[0] + weights[1];
        it.centre = vec3f(both.y + both.w, both.z + both.w, dot(weights[1], vec4f(1.0)));
    }
    it.live = place.live;
    it.in_wall = place.live && place.corners == 0u;
    it.field = select(it.field, vec4f(-1e-3, 0.0, 1.0, 0.0), place.corners == 0u);
    it.texel = vec3f(place.texel);
    it.open = f32(place.corners == ALL_CORNERS);
    if STYLED && media.styled != 0u && place.corners != 0u {
        it.style = style_at(place.texel + vec3i(round(it.centre)));
        if it.style != likely_style {
            it.bump = layered_noise(style_of(it).layers, p, octaves);
        }
    }
    it.depth = it.field.x + it.field.w * it.bump.w;
    // A dense skin makes crisp billows. Under it the smoke is thin enough to see a metre into, between thicker rolls.
    it.core = smoothstep(0.45, 0.9, it.depth);
    it.roll = smoothstep(0.05, 0.3, it.bump.w + 0.12 * (it.bump.x - it.bump.z));
    it.peak = it.field.y * mix(1.0, 0.066 + 0.3 * it.roll, it.core);
    return it;
}

fn ramp(widths: f32) -> f32 {
    let x = saturate(widths);
    return x * x;
}

fn ramp_integral(widths: f32) -> f32 {
    let x = saturate(widths);
    return x * x * x / 3.0 + max(widths - 1.0, 0.0);
}

// The ramp's mean between two depths. A march that sampled it instead would need far shorter steps.
fn mean_ramp(a: f32, b: f32) -> f32 {
    return select((ramp_integral(b) - ramp_integral(a)) / (b - a), ramp(0.5 * (a + b)), abs(b - a) < 1e-2);
}
