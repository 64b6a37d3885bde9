// The colour of a point on a cloud. All of it is artistic.
#include "clouds/look.wgsl"
#include "scene/tone.wgsl"

const WHITEST = 0.965;   // on the screen. Pure white would take infinite light
const TONE_SLOPE = 3.2;  // about how fast tone changes, for each radius
const NEAR_MIST = 0.25;  // radii from the eye within which bands melt together

struct Stroke {
    tone: f32, // from about 0 in shadow to 1
    rim: f32,
    glow: f32, // from 0, where the band ends, to 1 at the front
}

// How near the ray is to being let through by the front, and how near its point is to where front and surface meet.
fn glow_at(cloud: Cloud, ray: CloudRay, p: vec3f, shape: f32, past: f32, flat: bool) -> f32 {
    var depth = -past;
    if DISSOLVING && ray.front < FAR && !flat {
        var deepest = past;
        for (var i = 1.0; i <= 3.0; i += 1.0) {
            let further = p + ray.way * (i * i * 0.1 * sqrt(cloud.melt.glow_width) + 0.02 * i);
            let there = brick_at(cloud.brick, further).x;
            deepest = min(deepest, select(past, melt_at(cloud.melt, ray, further, there) - ray.front, there < 0.0));
        }
        depth = -deepest;
    }
    return 1.0 - depth / max(cloud.melt.glow_width, 1e-6);
}

fn stroke_at(cloud: Cloud, look: Look, light: CloudLight, ray: CloudRay, s: f32, flat: bool) -> Stroke {
    let p = ray.start + s * ray.way;
    let found = brick_at(cloud.brick, p);
    let past = past_front(cloud, ray, p, found.x);
    let here = melted(found.x, past);
    let bumps = bumps_at(cloud, ray, s) * saturate(cloud.noise_strength * 100.0);
    let towards = light.towards;
    var normal = found.yzw * inverseSqrt(dot(found.yzw, found.yzw) + 0.02);
    var lobe = 0.0;
    var open = 0.0;
    var overhung = 0.0;
    var inset = -here + cloud.noise_strength * bumps;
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
    tone = 0.43 + look.balance + tone * (1.0 - 0.3 * backlit) - 0.12 * backlit;
    // Light off the ground keeps the underside from being one flat band.
    tone = max(tone, 0.15 + 0.4 * tone);

    var rim = 0.0;
    let width = look.rim_width * smoothstep(0.05, 0.7, light.behind) * saturate(0.6 + 0.5 * dot(normal, towards)) * saturate(3.0 + 3.3 * normal.y);
    if !flat && look.rim > 0.0 && width > 0.0 {
        inset = -min(cloud_distance(cloud, ray, s + 0.07), cloud_distance(cloud, ray, s + 0.2));
    }
    let blur = ray.detail + 0.3 * look.band_softness * look.rim_width + 1e-5;
    rim = look.rim * saturate(0.5 + (width - inset) / blur) * saturate(width / blur);
    return Stroke(tone, rim, glow_at(cloud, ray, p, found.x, past, flat));
}

fn ramp_color(look: u32, band: f32) -> vec3f {
    return textureLoad(cloud_ramps, vec2u(look % 64u * MAX_BANDS + u32(band), look / 64u), 0).rgb;
}

// `s` is also the distance from the eye.
fn painted(cloud: Cloud, light: CloudLight, ray: CloudRay, s: f32, ink: f32, flat: bool) -> vec3f {
    let look = cloud_looks[cloud.look];
    let misty = saturate(1.0 - s / NEAR_MIST);
    let stroke = stroke_at(cloud, look, light, ray, s + 0.6 * NEAR_MIST * misty * misty, flat);

    // The bands' edges share out the tones from 0.1 to 0.75.
    let edges = max(look.bands - 1.0, 1.0);
    let at = (stroke.tone - 0.1) / 0.65 * edges;
    let edge = clamp(floor(at), 0.0, edges - 1.0);
    let width = clamp(length(vec3f(look.band_softness, TONE_SLOPE * ray.detail * edges / 0.65, 1.5 * misty)), 1e-4, 1.0);
    let over = saturate(0.5 + (at - edge - 0.5) / width);
    var color = mix(ramp_color(cloud.look, edge), ramp_color(cloud.look, edge + 1.0), over);
    // A slight gradient keeps the wide bands from looking cut out.
    color *= 1.0 + 0.5 * clamp(stroke.tone - 0.18, -0.2, 0.0);
    color = mix(color, ramp_color(cloud.look, edge), over * (1.0 - look.smoothing) * saturate(0.9 * (1.05 - stroke.tone)) * f32(edge == edges - 1.0));
    let lightness = (edge + over) / edges;
    var tint = mix(light.shaded, light.lit, lightness * lightness);
    color = mix(color, look.rim_color, stroke.rim);
    tint = mix(tint, light.lit * 1.5, stroke.rim);
    color = mix(color, look.outline_color, ink);
    let brightness = max(largest(tint), 1e-9);
    var radiance = light_shown_as(WHITEST * color * tint / brightness) * brightness;
    if DISSOLVING && ray.front < FAR && cloud.melt.glow_width > 0.0 {
        let blur = max(ray.detail / cloud.melt.glow_width, 0.05);
        let hottest = saturate(0.5 + (stroke.glow - 0.62) / max(blur, 0.4));
        let glow = mix(cloud.melt.glow, cloud.melt.glow + 0.22 * largest(cloud.melt.glow) * sqrt(cloud.melt.glow / max(largest(cloud.melt.glow), 1e-9)) * 2.0, hottest);
        radiance = mix(radiance, glow, saturate(0.5 + stroke.glow / max(blur, 0.25)) * (1.0 - ink));
    }
    return radiance;
}
