// The colour of a point on a cloud. All of it is artistic.
#include "clouds/seen.wgsl"
#include "scene/tone.wgsl"

const WHITEST = 0.96;    // on the screen. Pure white would take infinite light
const TONE_SLOPE = 3.6;  // about how fast tone changes for each radius, on a surface that faces the eye
const NEAR_MIST = 0.25;  // radii from the eye within which bands melt together

struct Stroke {
    tone: f32,  // from about 0 in shadow to 1
    slope: f32, // of the tone
    rim: f32,
    shape: f32, // the brick's distance
}

// From 0, where the band ends, to 1 where the front is about to let the ray through.
fn glow_at(cloud: Cloud, ray: CloudRay, p: vec3f, shape: f32, flat: bool) -> f32 {
    let past = melt_at(cloud.melt, ray, p, shape);
    var deepest = past;
    for (var i = 1.0; i <= 2.0 && !flat; i += 1.0) {
        let further = p + ray.way * (i * i * 0.17 * sqrt(cloud.melt.glow_width) + 0.025 * i);
        let there = brick_distance(cloud.brick, further);
        deepest = min(deepest, melt_at(cloud.melt, ray, further, there) + 4.0 * max(there, 0.0));
    }
    return 1.0 + (deepest - ray.front) / cloud.melt.glow_width;
}

fn stroke_at(cloud: Cloud, look: Look, light: CloudLight, ray: CloudRay, s: f32, flat: bool) -> Stroke {
    let p = ray.start + s * ray.way;
    let found = brick_at(cloud.brick, p);
    let here = melted(cloud, ray, p, found.x, found.x);
    let bumps = bumps_at(cloud, ray, s) * saturate(cloud.noise_strength * 100.0);
    let towards = light.towards;
    var normal = found.yzw * inverseSqrt(dot(found.yzw, found.yzw) + 0.02);
    var lobe = 0.0;
    var open = 0.0;
    var overhung = 0.0;
    var inset = cloud.noise_strength * bumps - here; // from the outline
    if flat {
        // The card is blown up like a pillow.
        let lean = saturate(1.0 + 2.2 * here);
        normal = lean * normal - ray.way * sqrt(1.0 - lean * lean);
        lobe = dot(normal, towards);
        open = lobe;
    } else {
        lobe = (smooth_distance(cloud, ray, p + 0.035 * towards) - here) / 0.035;
        open = clamp((smooth_distance(cloud, ray, p + 0.2 * towards) - here) / 0.2, -1.0, 1.0);
        // A lobe that stands in front of this point, and a little to one side, is set off by a shadow behind it.
        overhung = saturate(1.0 - (smooth_distance(cloud, ray, p - 0.18 * ray.way) - here) / 0.11);
    }
    let facing = mix(lobe, dot(normal, towards), look.smoothing);
    let height = p.y / max(cloud.brick.half.y, 0.25);
    var tone = 0.36 * facing + 0.2 * open + 0.13 * height + 0.16 * dot(p, towards) + 0.08 * normal.y;
    tone += 0.3 * look.mottle * bumps - 0.5 * look.smoothing * overhung * saturate(0.6 + normal.y);
    let backlit = smoothstep(0.35, 0.95, light.behind);
    tone = 0.43 + look.balance + tone * (1.0 - 0.3 * backlit) - 0.05 * backlit;
    // Light off the ground keeps the underside from being one flat band.
    let slope = TONE_SLOPE * select(1.0, 0.4, tone < 0.25);
    tone = max(tone, 0.15 + 0.4 * tone);

    let sunward = saturate(0.6 + 0.5 * dot(normal, towards)) * saturate(3.0 + 3.3 * normal.y);
    let width = look.rim_width * smoothstep(0.05, 0.7, light.behind) * sunward;
    if !flat && look.rim * width > 0.0 {
        inset = here - smooth_distance(cloud, ray, p + 0.16 * ray.way);
    }
    let blur = ray.detail + 0.3 * look.band_softness * look.rim_width + 1e-5;
    let strength = look.rim * saturate(width / (0.15 * look.rim_width + 1e-5));
    return Stroke(tone, slope, strength * saturate(0.5 + (width - inset) / blur), found.x);
}

fn ramp_color(look: u32, band: f32) -> vec3f {
    return textureLoad(cloud_ramps, vec2u(look % 64u * MAX_BANDS + u32(band), look / 64u), 0).rgb;
}

// The linear colour that it should have on the screen. The view begins at `eye` along the ray.
fn painted(seen: Seen, s: f32, eye: f32, ink: f32, flat: bool) -> vec3f {
    let cloud = seen.cloud;
    let look = seen.look;
    let light = seen.light;
    let ray = seen.ray;
    let misty = saturate(1.0 - (s - eye) / NEAR_MIST);
    var stroke = stroke_at(cloud, look, light, ray, s + 0.6 * NEAR_MIST * misty * misty, flat);
    stroke.rim *= saturate(1.0 - 2.0 * misty);
    stroke.tone = mix(stroke.tone, 0.55, 0.55 * misty);

    // The bands' edges share out the tones from 0.1 to 0.75.
    let edges = max(look.bands - 1.0, 1.0);
    let at = (stroke.tone - 0.1) / 0.65 * edges;
    let edge = clamp(floor(at), 0.0, edges - 1.0);
    let width = clamp(length(vec3f(look.band_softness, stroke.slope * ray.detail * edges / 0.65, 1.5 * misty)), 1e-4, 1.0);
    var over = saturate(0.5 + (at - edge - 0.5) / width);
    // Slight gradients keep the lightest band and the darkest from looking cut out.
    over *= 1.0 - (1.0 - look.smoothing) * saturate(0.9 * (1.05 - stroke.tone)) * f32(edge == edges - 1.0);
    let pair = mat2x3f(ramp_color(cloud.look, edge), ramp_color(cloud.look, edge + 1.0));
    var color = mix(pair[0], pair[1], over);
    color *= 1.0 + 0.5 * clamp(stroke.tone - 0.18, -0.2, 0.0);
    let lightness = (edge + over) / edges;
    // Red comes in first and blue goes last, so at sunset the middle bands are pink and not grey.
    let shares = vec4f(sqrt(lightness), lightness, lightness * lightness * lightness, lightness * lightness);
    let tint = mix(mix(light.shaded, light.lit, shares), light.lit * vec4f(1.0, 1.0, 1.0, 1.8), stroke.rim);
    color = brightened(WHITEST * mix(color, look.rim_color, stroke.rim) * tint.rgb, tint.w);
    if DISSOLVING && ray.front < FAR && cloud.melt.glow_width > 0.0 {
        let glow = glow_at(cloud, ray, ray.start + s * ray.way, stroke.shape, flat);
        let blur = 0.8 * ray.detail / cloud.melt.glow_width;
        let radiance = cloud.melt.glow * view.exposure;
        let paler = 0.44 * sqrt(radiance * largest(radiance)) * saturate(0.5 + (glow - 0.85) / max(blur, 0.4));
        color = mix(color, tone_mapped(radiance + paler), saturate(0.5 + glow / max(blur, 0.25)));
    }
    return mix(color, brightened(WHITEST * look.outline_color, light.shaded.w), ink);
}
