// The light that haze scatters along a view ray. Other media have been marched already, and are given as layers of
// opacity, so all are put together in depth order.
#include "ambient/lookup.wgsl"
#include "media/haze.wgsl"
#include "media/phase.wgsl"
#include "media/shadow.wgsl"
#include "scene/view.wgsl"
#include "shadows/lookup.wgsl"

const OPACITY_EDGES = vec4f(0.0, 0.35, 0.75, 1.0);
const FAR_STEPS = 6.0;     // past the sun's shadow distance
const SCREEN_SAMPLES = 24.0;

struct HazeRay {
    origin: vec3f,
    direction: vec3f,
    span: vec2f,
    media: Layers,
}

fn media_pass(ray: HazeRay, t: f32) -> f32 {
    return select(1.0, 1.0 - amount_before(ray.media, t), HAS_BOXES);
}

fn artistic(distance: f32) -> vec3f {
    var tint = vec3f(1.0);
    if SHAFT_RAMP {
        let at = 12.0 * saturate(distance / haze.shaft_length) - vec4f(0.0, 1.0, 2.0, 3.0);
        let first = haze.ramp_a * saturate(1.0 - abs(at)) + haze.ramp_b * saturate(1.0 - abs(at - 4.0));
        tint = (first + haze.ramp_c * saturate(1.0 - abs(at - 8.0)) + haze.ramp_end * saturate(at.x - 11.0)).rgb;
    }
    return tint;
}

struct SunShafts {
    sunlit: vec3f, // the mean share of the sun that arrives, weighted by how much each point shows
    shown: f32,    // the sum of those weights
    through: f32,
}

// Even steps as far as shadows reach, each with four shadow comparisons, and a few growing ones from there.
fn sun_shafts(ray: HazeRay, reach: f32, steps: f32, jitter: f32) -> SunShafts {
    let span = ray.span;
    let whole = span.y - span.x;
    let near = clamp(reach, 0.02 * whole, whole);
    let stride = near / ceil(steps);
    let far_steps = select(FAR_STEPS, max(ceil(steps), FAR_STEPS), CLOUD_SHADOWS); // clouds' shadows reach further
    let growth = pow(whole / near, 1.0 / far_steps);
    // The last comparisons keep clear of the surface, whose other side may be lit.
    let last = span.y - 2.0 * sun_texel(ray.origin + span.y * ray.direction);
    var found = SunShafts(vec3f(0.0), 0.0, 1.0);
    var done = 0.0;
    for (var i = 0.0; i < ceil(steps) + far_steps && done < 0.9999 * whole; i += 1.0) {
        let length = select(done * (growth - 1.0), min(stride, near - done), done < 0.9999 * near);
        let t = span.x + done;
        done += length;
        let first = ray.origin + max(min(t + 0.25 * jitter * length, last - 0.75 * length), span.x) * ray.direction;
        let run = 0.25 * length * ray.direction;
        var reached = vec4f(1.0);
        if SHAFTS == 1u && HAS_SUN {
            reached = sun_reaches_along(first, run);
        }
        // Noise is read once for two comparisons, nearer the one that is lit, where it shows.
        let pull = reached + 0.01;
        let places = pull.yw / (pull.xz + pull.yw) + vec2f(0.0, 2.0);
        let uneven = vec2f(haze_unevenness(first + places.x * run), haze_unevenness(first + places.y * run)).xxyy;
        let mean = dot(uneven, vec4f(0.25)) + 1e-4;
        let optical_depth = even_haze_depth(ray.origin + t * ray.direction, ray.direction, length) * mean;
        let stopped = found.through * saturate(1.0 - exp(-optical_depth));
        // The thicker a step is, the nearer to its start its light comes from.
        let centre = t + length / (2.0 + optical_depth * (0.33 + 0.07 * optical_depth));
        let shown = stopped * media_pass(ray, centre);
        found.through -= stopped;
        found.shown += shown;
        if SHAFTS == 1u && HAS_SUN {
            let lit = reached * uneven;
            let sums = vec4f(lit.x, lit.x + lit.y, lit.x + lit.y + lit.z, dot(lit, vec4f(1.0)));
            var light = vec3f(sums.w * 0.25 / mean);
            // Glass and media are looked up once, at one of the four, chosen by its light.
            let jittered = first + run * dot(vec3f(sums.xyz < vec3f(jitter * sums.w)), vec3f(1.0));
            if HAS_GLASS {
                light *= sun_tint(jittered);
            }
            if (HAS_BOXES || CLOUD_SHADOWS) && light.g + light.r + light.b > 0.0 {
                var in_the_way = media_depth(jittered, true);
                if FOGGED && in_the_way > 0.0 {
                    in_the_way *= in_sight(jittered);
                }
                light *= exp(-in_the_way);
            }
            found.sunlit += light * artistic(centre) * (shown * haze_passes(ray.origin + centre * ray.direction, lighting.to_sun, FAR));
        }
    }
    found.sunlit /= max(found.shown, 1e-12);
    return found;
}

// Artistic, for the weakest machines: how much sky lies between a pixel and the sun.
fn screen_shafts(pixel: vec2i, jitter: f32) -> f32 {
    let clip = view.clip_from_world * vec4f(lighting.to_sun, 0.0);
    let sun = (clip.xy / max(clip.w, 0.05) * vec2f(0.5, -0.5) + 0.5) * vec2f(view.size);
    let run = (sun - vec2f(pixel)) * min(0.9, f32(view.size.y) / (distance(sun, vec2f(pixel)) + 1.0));
    var sky = 0.0;
    for (var i = jitter; i < SCREEN_SAMPLES; i += 1.0) {
        let at = vec2i(vec2f(pixel) + run * i / SCREEN_SAMPLES);
        sky += f32(depth_at(at) >= view.depth_range.y) * 2.0 * (1.0 - i / SCREEN_SAMPLES);
    }
    return sqrt(sky / SCREEN_SAMPLES) * smoothstep(0.0, 0.3, clip.w);
}

fn sun_scattering(direction: vec3f) -> vec3f {
    return haze.albedo * lighting.sunlight * (lighting.sun_shafts * phase(dot(direction, lighting.to_sun), haze.anisotropy) / (4.0 * PI));
}

// The mean ambient radiance, at points that share the haze's opacity evenly.
fn haze_ambient(ray: HazeRay, through: f32, count: f32, jitter: f32) -> vec3f {
    let optical_depth = clamp(-log(through + 1e-9), 1e-3, 20.0);
    var sum = vec4f(0.0);
    for (var i = jitter; i < count; i += 1.0) {
        let share = -log(1.0 - i / count * (1.0 - exp(-optical_depth))) / optical_depth;
        let t = mix(ray.span.x, ray.span.y, share);
        sum += ambient_roughly(ray.origin + t * ray.direction) * (media_pass(ray, t) + 1e-3);
    }
    return haze.albedo * sum.rgb / sum.w;
}

// The part of a span, measured from the point nearest the lamp, that lies in its cone. `miss` runs from the lamp to
// that point.
fn within_cone(lamp: Lamp, miss: vec3f, direction: vec3f, span: vec2f) -> vec2f {
    // Inside, (along + rate * x)^2 >= cos^2 * (miss^2 + x^2), on the side that the lamp faces.
    let along = dot(miss, lamp.axis);
    let rate = dot(direction, lamp.axis);
    let cos2 = lamp.cos_edge * lamp.cos_edge;
    let a = rate * rate - cos2;
    let discriminant = cos2 * (along * along + a * dot(miss, miss));
    // This form does not cancel for a ray that runs along the cone's side.
    let b = along * rate;
    let q = -b - select(-1.0, 1.0, b >= 0.0) * (sqrt(max(discriminant, 0.0)) + 1e-12);
    let pair = vec2f(q / select(a, 1e-12, abs(a) < 1e-12), (along * along - cos2 * dot(miss, miss)) / q);
    let roots = select(pair.yx, pair, b >= 0.0);
    var inside = select(vec2f(FAR, -FAR), roots.yx, discriminant > 0.0 && along > 0.0);
    if a > -1e-12 {
        inside = select(vec2f(-FAR, roots.x), vec2f(roots.y, FAR), rate > 0.0);
    }
    return select(span, vec2f(max(span.x, inside.x), min(span.y, inside.y)), lamp.cos_edge > 1e-3);
}

struct LampMet {
    index: u32,
    span: vec2f, // measured from the point nearest the lamp
}

// The first lamp, from this one on, that lights some of a ray.
fn lamp_met(first: u32, ray: HazeRay) -> LampMet {
    var met = LampMet(first - 1u, vec2f(0.0));
    while met.span.x >= met.span.y && met.index != lighting.lamp_count {
        met.index++;
        let lamp = lamps[met.index];
        let closest = dot(lamp.position - ray.origin, ray.direction);
        let miss = ray.origin + closest * ray.direction - lamp.position;
        let half_chord = sqrt(max(lamp.range * lamp.range - dot(miss, miss), 0.0)) * f32(lamp.shafts > 0.0);
        met.span = within_cone(lamp, miss, ray.direction, clamp(ray.span - closest, vec2f(-half_chord), vec2f(half_chord)));
    }
    return met;
}

fn between(ends: vec2f, weights: vec2f) -> f32 {
    return dot(ends, weights) / (weights.x + weights.y);
}

// The light of all lamps, and what it would be with nothing in the way. Steps are even in the angle that a lamp sees,
// which cancels its inverse square. Each of `lanes` threads takes its turn of them, and their mean is the answer.
fn lamp_shafts(ray: HazeRay, steps: f32, jitter: f32, lane: f32, lanes: f32) -> mat2x3f {
    var sum = mat2x3f();
    let entry = ray.origin + ray.span.x * ray.direction;
    for (var met = lamp_met(0u, ray); met.index < lighting.lamp_count; met = lamp_met(met.index + 1u, ray)) {
        let index = met.index;
        let lamp = lamps[index];
        let closest = dot(lamp.position - ray.origin, ray.direction);
        let miss = ray.origin + closest * ray.direction - lamp.position;
        let span = met.span;
        let passing = max(length(miss), lamp.radius);
        // A lamp that falls off more slowly has a wider peak.
        let gap = clamp(0.2 * (2.0 - lamp.falloff) * (span.y - span.x), passing, 3.0 * passing);
        let angles = atan(span / gap);
        let turn = (angles.y - angles.x) / steps;
        var light = mat2x3f();
        // Shadows are compared clear of the surface, whose other side may be lit.
        let last = max(ray.span.y - closest - 3.0 * lamp_texel(index, length(miss + span.y * ray.direction)), span.x);
        for (var i = lane; i < steps; i += lanes) {
            let ends = gap * tan(angles.x + vec2f(i, i + 1.0) * turn);
            let pulls = inverseSqrt(ends * ends + gap * gap);
            // What is smooth is taken near the step's centre of weight. Only the rest, which is blurred later, is jittered.
            let x = between(ends, pow(pulls, vec2f(0.75)));
            let offset = miss + x * ray.direction;
            let middle = lamp.position + offset;
            let distance = max(length(offset), 1e-6);
            var share = lamp_spread(lamp, offset) * (gap * gap + x * x) * even_haze(middle) * phase(-x / distance, haze.anisotropy);
            share *= exp(-even_haze_depth(entry, ray.direction, closest + x - ray.span.x)) * haze_passes(middle, -offset / distance, distance);
            let jittered = min(between(ends, pulls * vec2f(1.0 - jitter, jitter)), last);
            let p = lamp.position + miss + jittered * ray.direction;
            if FOGGED && lamp.fleeting != 0u {
                share *= in_sight(p);
            }
            var tint = vec3f(lamp_reaches(index, p) * haze_unevenness(p) * media_pass(ray, closest + jittered));
            tint *= exp(-media_depth_to_lamp(index, lamp, p - lamp.position, true));
            if HAS_GLASS {
                tint *= lamp_tint(index, p);
            }
            let clear = artistic(distance) * share;
            light += mat2x3f(clear * tint, clear);
        }
        let scale = lamp.light * haze.albedo * (lamp.shafts * turn * lanes / (4.0 * PI * gap));
        sum += mat2x3f(light[0] * scale, light[1] * scale);
    }
    return sum;
}
