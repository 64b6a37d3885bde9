// The light of media, from the caches that media/light.py keeps.
#include "ambient/lookup.wgsl"
#include "media/haze.wgsl"
#include "media/lamps.wgsl"
#include "media/march.wgsl"
#include "media/phase.wgsl"
#include "media/shadow.wgsl"
#include "shadows/lookup.wgsl"

// All light but the sun's, and the share of the sun that arrives over 1 + the optical depth towards it.
@bind var billow_light: texture_3d<f32>;
// A volume's own optical depth towards the sun, and its share of the light from above and from below.
@bind var volume_light: texture_3d<f32>;

// Billows are shaded once for each ray, from sums of what it crossed, each step weighted by how much it shows.
struct Seen {
    cached: vec4f,
    pending: vec4f,  // added a step late, so that a GPU need not wait for it
    pending_weight: f32,
    relief: vec4f,   // the noise's slope and height
    color: vec4f,    // w is the sum of the weights
    response: vec4f, // anisotropy, multiple scattering, rim and the noise's frequency
}

var<private> seen_billows: Seen;

fn see_billow(billow: Billow, behind: vec3f, weight: f32) {
    let lookup = pool_coordinates(billow.texel + saturate(billow.centre - behind * (billow.open / CELL)));
    let style = style_of(billow);
    var color = style.color;
    if MIXED {
        let root = textureSampleLevel(tints, clamping, lookup, 0.0).xyz;
        color = root * root;
    }
    let relief = billow.bump * min(billow.field.w * style.layers.frequency * (NOISE_CELLS * 1.8), 1.5);
    // In the core, thick rolls are bright on top and the gaps between them dark, which is what gives it depth.
    let rolling = mix(1.0, 0.55 + billow.roll * saturate(0.4 - 0.35 * billow.bump.y) * 1.9, billow.core);
    seen_billows.cached += seen_billows.pending_weight * seen_billows.pending;
    seen_billows.pending = textureSampleLevel(billow_light, clamping, lookup, 0.0);
    seen_billows.pending_weight = weight;
    seen_billows.relief += weight * relief;
    seen_billows.color += weight * vec4f(color * rolling, 1.0);
    seen_billows.response += weight * vec4f(style.anisotropy, style.multiple_scattering, style.rim, style.layers.frequency);
}

// Artistic. The cache gives the light of whole lobes; the noise's height and slope add that of each small billow.
// That fades where rays lie `blur` metres apart, too far to follow it, or it would show as blotches.
fn billow_radiance(direction: vec3f, blur: f32) -> vec3f {
    let per_weight = 1.0 / max(seen_billows.color.w, 1e-12);
    let cached = (seen_billows.cached + seen_billows.pending_weight * seen_billows.pending) * per_weight;
    let response = seen_billows.response * per_weight;
    let skipped = 18.0 * blur * response.w;
    let relief = seen_billows.relief * per_weight * inverseSqrt(1.0 + skipped * skipped);
    let facing = -dot(relief.xyz, lighting.to_sun);
    let optical_depth = max(1.0 / max(cached.w, 1e-6) - 1.0, 0.0) * exp(-0.6 * facing - 1.1 * relief.w);
    let cosine = dot(direction, lighting.to_sun);
    let body = scattered(optical_depth, cosine, response.x, response.y) * clamp(0.95 + 0.3 * facing + 0.35 * relief.w, 0.35, 1.4);
    let rim = response.z * 0.8 * phase(cosine, 0.6) * exp(-0.55 * optical_depth);
    let around = cached.rgb * clamp(0.9 + 0.8 * relief.w - 0.2 * relief.y, 0.3, 1.6);
    return seen_billows.color.rgb * (lighting.sunlight * ((body + rim) / (4.0 * PI)) + around);
}

struct VolumeLight {
    sunlight: vec3f,
    around: vec3f,
    beyond: f32, // optical depth towards the sun of the media that do not hold this point
    own: f32,    // and of those that do
    radiance: vec3f,
}

fn volume_light_at(index: u32, p: vec3f) -> vec3f {
    let texels = vec3f(textureDimensions(volume_light));
    let nodes = light_nodes(volumes[index], texels.x);
    let node = saturate((p - volumes[index].low) / volumes[index].size) * (nodes - 1.0) + 0.5;
    return textureSampleLevel(volume_light, clamping, (node + vec3f(0.0, 0.0, f32(index) * texels.x)) / texels, 0.0).xyz;
}

fn begin_volume_light(span: Span, p: vec3f) -> VolumeLight {
    var sunlight = lighting.sunlight * sun_reaches(p) * haze_passes(p, lighting.to_sun, FAR);
    if HAS_GLASS {
        sunlight *= sun_tint(p);
    }
    let around = ambient_roughly(p);
    var light = VolumeLight(sunlight, around.rgb / around.w, clouds_depth(p), 0.0, vec3f(0.0));
    let seen = sun_from_world(p);
    for (var i = 0u; i < media.boxes; i++) {
        let index = (i - media.bodies) & 31u;
        if i >= media.bodies && ((span.volumes >> index) & 1u) != 0u {
            light.own += volume_light_at(index, p).x;
        } else {
            light.beyond += tile_depth(tiles[i], seen, false);
        }
    }
    return light;
}

fn add_volume_light(light: ptr<function, VolumeLight>, index: u32, found: VolumeSample, p: vec3f, direction: vec3f) {
    let it = volumes[index];
    // The cache is too coarse for small billows. Their shading stands for multiple scattering, so it goes with that.
    let relief = it.multiple_scattering * min(it.amplitude * it.layers.frequency * NOISE_CELLS, 1.0);
    let own = (*light).own * exp(relief * (dot(found.bump.xyz, lighting.to_sun) - found.bump.w));
    let sun = scattered(own + (*light).beyond, dot(direction, lighting.to_sun), it.anisotropy, it.multiple_scattering);
    let open = volume_light_at(index, p).yz;
    // What is above is taken to be brighter than what is below as it is in the open.
    let sky = (*light).around * (open.x * ambient(1.0) + open.y * lighting.ground + 1e-6 * (open.x + open.y)) / (0.5 * (ambient(1.0) + lighting.ground) + 1e-6);
    var radiance = (*light).sunlight * sun / (4.0 * PI) + sky;
    if HAS_LAMPS && found.extinction > 0.0 {
        radiance += lamps_scattered(p, direction, 0.0, vec3f(it.anisotropy, it.multiple_scattering, 1.0));
    }
    (*light).radiance += found.extinction * it.albedo * radiance;
}

fn volumes_radiance(light: VolumeLight) -> vec3f {
    return light.radiance;
}
