// The shadow on a surface, for any kind of light. Lengths are in texels, so no bias depends on the scene's scale.
//
// Casters are split by how far they stand from the surface. The chosen filter sees only distant ones, so it cannot
// shadow the surface with itself or darken a crease. Close ones get a sharp test against depth interpolated between
// texels, which is exact for planes, so shadows meet their casters and no light comes under a wall.
#include "shadows/maps.wgsl"

const LIFT = 1.4; // along the normal, for the sharp test
const STEEPEST = 10.0; // four depths that differ by more than this are an edge and not a plane
const SEARCH_TAPS = 16;
const DISC_TAPS = 32;

@bind var<storage> shadow_moments: array<vec4f>;

struct Receiver {
    at: vec2f, // in the atlas
    depth: f32,
    per_texel: f32, // the depth that one texel's width is worth
    normal: vec3f, // across, down, and towards the light
    tangent: vec2f, // of the light's ray to the map's axis
    spread: f32, // a penumbra's radius for each texel to its caster
}

// How the depth of the surface's plane changes from texel to texel.
fn receiver_slope(on: Receiver) -> vec2f {
    return -on.normal.xy / max(on.normal.z - dot(on.normal.xy, on.tangent), 0.02);
}

fn bilinear_weights(part: vec2f) -> vec4f {
    return vec4f(1.0 - part.x, part.x, 1.0 - part.x, part.x) * vec4f(vec2f(1.0 - part.y), vec2f(part.y));
}

// What close casters let through. They fade out from `close` to twice that, where the filter has taken them over.
fn past_close_casters(on: Receiver, bias: f32, radius: f32, close: f32) -> f32 {
    let lift = min(LIFT * bias, 2.0);
    let at = on.at + lift * (on.normal.xy + on.normal.z * on.tangent) - 0.5;
    let part = fract(at);
    let ahead = (four_depths(vec2i(floor(at))) - on.depth) / on.per_texel - (lift * on.normal.z + LIFT * bias - lift);
    let weights = bilinear_weights(part);
    let least = min(min(ahead.x, ahead.y), min(ahead.z, ahead.w));
    let range = max(max(ahead.x, ahead.y), max(ahead.z, ahead.w)) - least;
    let slope = receiver_slope(on);
    let each = ahead - slope.x * (vec4f(0.0, 1.0, 0.0, 1.0) - part.x) - slope.y * (vec4f(0.0, 0.0, 1.0, 1.0) - part.y);
    let blocked = saturate(64.0 * select(each, vec4f(dot(weights, ahead)), range < STEEPEST));
    // A wall that the light grazes stands farther along the ray, and is still too close for the filter.
    let limit = close + (radius + 1.5) * select(0.0, range, least > 0.0);
    let fades = saturate(2.0 - each / limit);
    // A point that is half covered counts as covered, since an edge may lie anywhere between two texels.
    return 1.0 - dot(weights, blocked * fades) / max(dot(weights, blocked), 0.5);
}

// A tent. Each comparison weighs two texels by two.
fn tent_filter(at: vec2f, depth: f32, radius: f32) -> f32 {
    let reach = radius + 0.5;
    let first = floor(at - reach + 0.5) + 0.5;
    let pairs = i32(ceil(reach));
    var sum = vec2f(0.0);
    for (var y = 0; y < pairs; y++) {
        for (var x = 0; x < pairs; x++) {
            let texel = first + 2.0 * vec2f(f32(x), f32(y));
            let other = max(reach - abs(texel + 1.0 - at), vec2f(0.0));
            let both = max(reach - abs(texel - at), vec2f(1e-6)) + other;
            sum += both.x * both.y * vec2f(shadow_compare((texel + other / both) * shadow_fit.per_atlas, depth), 1.0);
        }
    }
    return sum.x / sum.y;
}

// Points that fill the unit disc evenly.
fn sunflower(index: i32, count: i32) -> vec2f {
    let angle = 2.39996323 * f32(index);
    return sqrt((f32(index) + 0.5) / f32(count)) * vec2f(cos(angle), sin(angle));
}

// From the mean distance of the casters that hide part of the light.
fn penumbra_radius(on: Receiver, style: ShadowStyle, clearance: f32) -> f32 {
    let search = clamp(on.spread * (1.0 - on.depth) / on.per_texel, 1.0, style.widest);
    var found = vec2f(0.0);
    for (var tap = 0; tap < SEARCH_TAPS; tap++) {
        // Denser in the middle, where the casters of narrow penumbras are.
        let point = sunflower(tap, SEARCH_TAPS);
        let off = search * point * length(point);
        let ahead = (textureLoad(shadow_depths, vec2i(on.at + off), 0).x - on.depth) / on.per_texel;
        let hides = ahead > (length(off) + 1.5) * clearance && 2.0 * ahead * on.spread + 2.0 > length(off);
        found += select(vec2f(0.0), vec2f(ahead, 1.0), hides);
    }
    return clamp(on.spread * found.x / max(found.y, 1.0), 0.5 * style.radius, style.widest);
}

// Its taps follow the surface's plane. To leave out all close casters would put holes in their shadows, wherever a
// distant one has made the disc wide.
fn disc_filter(on: Receiver, radius: f32, clearance: f32) -> f32 {
    var sum = 0.0;
    for (var tap = 0; tap < DISC_TAPS; tap++) {
        let off = radius * sunflower(tap, DISC_TAPS);
        let height = dot(receiver_slope(on), off) + 2.5 * clearance + 0.5 * length(off);
        sum += shadow_compare((on.at + off) * shadow_fit.per_atlas, on.depth + height * on.per_texel);
    }
    return sum / f32(DISC_TAPS);
}

// Four cells, as moments of how far casters lie behind the receiver.
struct Cells {
    behind: vec4f, // the mean of each
    weights: vec4f,
    central: vec4f, // of all together: the mean, then three central moments
}

fn moment_cells(on: Receiver) -> Cells {
    let at = on.at / f32(shadow_fit.moment_shrink) - 0.5;
    let row = shadow_fit.moment_stride;
    let first = i32(floor(at.y)) * row + i32(floor(at.x));
    let unit = -1.0 / (on.per_texel * MOMENT_SCALE);
    let units = vec4f(0.0, unit * unit, unit * unit * unit, unit * unit * unit * unit);
    let cells = mat4x4f(shadow_moments[first], shadow_moments[first + 1], shadow_moments[first + row], shadow_moments[first + row + 1]);
    let behind = (vec4f(cells[0].x, cells[1].x, cells[2].x, cells[3].x) - on.depth * MOMENT_SCALE) * unit;
    let weights = bilinear_weights(fract(at));
    let mean = dot(weights, behind);
    let top = mat2x4f(shifted_moments(cells[0] * units, behind.x - mean), shifted_moments(cells[1] * units, behind.y - mean));
    let bottom = mat2x4f(shifted_moments(cells[2] * units, behind.z - mean), shifted_moments(cells[3] * units, behind.w - mean));
    return Cells(behind, weights, vec4f(mean, (top * weights.xy + bottom * weights.zw).yzw));
}

// Chebyshev's bound, with its faint tail cut off.
fn variance_filter(cells: Cells, close: f32) -> f32 {
    let variance = max(cells.central.y, 0.0) + 0.25;
    let past = min(cells.central.x + close, 0.0);
    return saturate((variance / (variance + past * past) - 0.15) / 0.85);
}

fn exponential_filter(cells: Cells, radius: f32, bias: f32) -> f32 {
    return saturate(dot(cells.weights, exp(min(cells.behind / esm_fade(radius) + 0.3 * bias, vec4f(3.0)))));
}

// The least shadow that four moments allow (Peters and Klein's Hamburger 4MSM), with depth in standard deviations.
fn moment_filter(cells: Cells, close: f32) -> f32 {
    let m = cells.central;
    let blur = 0.25 + 1e-5 * abs(m.y); // as if depths were a little noisy, which keeps the system solvable
    let variance = max(m.y, 0.0) + blur;
    let deviation = sqrt(variance);
    let skew = m.z / (variance * deviation);
    let kurtosis = (m.w + blur * (6.0 * m.y + 3.0 * blur)) / (variance * variance);
    let z = clamp((-close - m.x) / deviation, -1e3, 1e3);
    let solved = (z * z - 1.0 - skew * z) / max(kurtosis - 1.0 - skew * skew, 1e-5 * (1.0 + skew * skew));
    let c = select(solved, 1e-3, abs(solved) < 1e-3);
    let half = -0.5 * (z / c - skew);
    let product = 1.0 / c - 1.0;
    let large = half + select(-1.0, 1.0, half >= 0.0) * sqrt(max(half * half - product, 1e-12));
    let low = min(large, product / large);
    let high = max(large, product / large);
    let one = (z * high + 1.0) / ((high - low) * (z - low));
    let two = 1.0 + (low * high + 1.0) / ((high - z) * (z - low));
    return saturate(1.02 * (1.0 - select(select(0.0, one, low < z), two, high < z)) - 0.02);
}

fn filtered_shadow(on: Receiver, kind: u32, style: ShadowStyle) -> f32 {
    let slope = receiver_slope(on);
    // Depth for each texel of radius: the surface's own slope, and that of a wall that rises from it.
    let clearance = style.bias * (3.0 + abs(slope.x) + abs(slope.y));
    var radius = style.radius + select(0.0, 0.5 * f32(shadow_fit.moment_shrink), kind >= VSM);
    if WITH_PCSS && kind == PCSS {
        radius = penumbra_radius(on, style, clearance);
    }
    let close = max((max(radius, 1.5) + 1.0) * clearance, 1e-3);
    var lit = 1.0;
    if WITH_PCF && kind < PCSS {
        lit = tent_filter(on.at, on.depth + close * on.per_texel, radius);
    }
    if WITH_PCSS && kind == PCSS {
        lit = disc_filter(on, radius, clearance);
    }
    if WITH_VSM && kind == VSM {
        lit = variance_filter(moment_cells(on), close);
    }
    if WITH_ESM && kind == ESM {
        lit = exponential_filter(moment_cells(on), style.radius, style.bias);
    }
    if WITH_MSM && kind == MSM {
        lit = moment_filter(moment_cells(on), close);
    }
    // Moments let light bleed just behind a caster, so the sharp test reaches farther for them.
    return lit * past_close_casters(on, style.bias, radius, close * select(1.0, 1.5, kind >= VSM));
}

// A surface is moved towards the light by this many texels, so that glass does not tint itself.
fn tint_clearance(on: Receiver) -> f32 {
    let slope = receiver_slope(on);
    return f32(TINT_SHRINK) * (0.5 + abs(slope.x) + abs(slope.y));
}
