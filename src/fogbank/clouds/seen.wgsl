// All that one view's rays need of a plain cloud, in a few texels. Without a GPU, reading the tables in storage costs
// more than the march does. A cloud is plain if it is whole, has a sharp edge, no cutoff, and one octave of its own bumps.
// If UNUSUAL, some are not, and the rest is read from the tables.
#include "clouds/bins.wgsl"
#include "scene/view.wgsl"

const SEEN_TEXELS = 11u;
const SEEN_ROW = 64u; // clouds

@bind var seen_clouds: texture_2d<u32>;
@bind var new_seen_clouds: texture_storage_2d<rgba32uint, write>;

// One light serves all of a cloud.
struct CloudLight {
    towards: vec3f, // in its own frame
    behind: f32,    // how squarely the light is behind it
    lit: vec4f,     // a tint, and a gain for `brightened`. All are 1 under the default sun and sky
    shaded: vec4f,
}

struct Seen {
    cloud: Cloud,
    ray: CloudRay,
    pixel: vec2f, // its height in radii is x + y * s
    look: Look,
    light: CloudLight,
}

fn seen_texel(index: u32, part: u32) -> vec2u {
    return vec2u(index % SEEN_ROW * SEEN_TEXELS + part, index / SEEN_ROW);
}

fn keep(index: u32, part: u32, values: vec4f) {
    textureStore(new_seen_clouds, seen_texel(index, part), bitcast<vec4u>(values));
}

fn keep_halves(index: u32, part: u32, a: vec4f, b: vec4f) {
    let words = vec4u(pack2x16float(a.xy), pack2x16float(a.zw), pack2x16float(b.xy), pack2x16float(b.zw));
    textureStore(new_seen_clouds, seen_texel(index, part), words);
}

fn kept(index: u32, part: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(seen_clouds, seen_texel(index, part), 0));
}

fn kept_halves(index: u32, part: u32) -> mat2x4f {
    let words = textureLoad(seen_clouds, seen_texel(index, part), 0);
    return mat2x4f(vec4f(unpack2x16float(words.x), unpack2x16float(words.y)), vec4f(unpack2x16float(words.z), unpack2x16float(words.w)));
}

fn keep_seen(index: u32, light: CloudLight) {
    let cloud = clouds[index];
    let place = cloud_places[index];
    let look = cloud_looks[cloud.look];
    let per_radius = 1.0 / place.radius;
    let own_from_view = transpose(mat4x3f(
        own_direction(cloud, place, vec3f(per_radius, 0.0, 0.0)),
        own_direction(cloud, place, vec3f(0.0, per_radius, 0.0)),
        own_direction(cloud, place, vec3f(0.0, 0.0, per_radius)),
        own_direction(cloud, place, (view.start_from_pixel[2].xyz - place.centre) * per_radius),
    ));
    keep(index, 0u, own_from_view[0]);
    keep(index, 1u, own_from_view[1]);
    keep(index, 2u, own_from_view[2]);
    keep(index, 3u, vec4f(cloud.brick.middle, per_radius));
    keep(index, 4u, vec4f(cloud.brick.scale, cloud.density));
    keep(index, 5u, vec4f(cloud.brick.half, cloud.noise_strength));
    keep(index, 6u, vec4f(place.noise_offset, cloud.noise_frequency));
    // It thins as the cloud goes, or the last scraps would be blots of ink that vanish all at once.
    keep(index, 7u, vec4f(look.outline * (1.0 - place.dissolve), look.fade, f32(cloud.look), look.bands));
    keep_halves(index, 8u, vec4f(light.towards, light.behind), vec4f(look.band_softness, look.balance, look.smoothing, look.mottle));
    keep_halves(index, 9u, light.lit, light.shaded);
    keep_halves(index, 10u, vec4f(look.rim_color, look.rim), vec4f(look.outline_color, look.rim_width));
}

// The compiler leaves out whatever a caller does not use.
fn seen_along(index: u32, ray: ViewRay) -> Seen {
    let own_from_view = mat3x4f(kept(index, 0u), kept(index, 1u), kept(index, 2u));
    let brick = mat3x4f(kept(index, 3u), kept(index, 4u), kept(index, 5u));
    let noise = kept(index, 6u);
    let counts = kept(index, 7u);
    let shading = kept_halves(index, 8u);
    let tints = kept_halves(index, 9u);
    let lines = kept_halves(index, 10u);

    var it = Seen();
    it.cloud.octaves = 1u;
    it.cloud.noise_total = brick[2].w;
    if UNUSUAL {
        it.cloud = clouds[index];
    }
    it.cloud.brick = Brick(brick[2].xyz, brick[1].xyz, brick[0].xyz);
    it.cloud.density = brick[1].w;
    it.cloud.noise_strength = brick[2].w;
    it.cloud.noise_frequency = noise.w;
    it.cloud.look = u32(counts.z);

    let own_start = vec4f(ray.start - view.start_from_pixel[2].xyz, 1.0) * own_from_view;
    it.ray = own_ray(it.cloud, own_start, vec4f(ray.run, 0.0) * own_from_view, ray.start * brick[0].w, ray.run * brick[0].w);
    it.ray.noise_offset = noise.xyz;
    if DISSOLVING {
        it.ray.stream = cloud_places[index].stream * f32(any(it.cloud.melt.sweep != vec3f(0.0)));
        it.ray.front = front_of(index);
    }
    it.pixel = cloud_job.pixel * brick[0].w * vec2f(1.0, 1.0 / it.ray.speed);
    it.look = Look(lines[0].rgb, lines[0].w, lines[1].rgb, counts.x, counts.w, shading[1].x, shading[1].y, shading[1].z, shading[1].w, lines[1].w, counts.y, 0.0, 0.0);
    it.light = CloudLight(shading[0].xyz, shading[0].w, tints[0], tints[1]);
    return it;
}

// The size of a pixel at `s` along the ray, in the cloud's radii.
fn pixel_at(seen: Seen, s: f32) -> f32 {
    return seen.pixel.x + seen.pixel.y * max(s, 0.0);
}
