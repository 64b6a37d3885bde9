const PI = 3.14159265;
const MAX_LAMPS = 128u;

struct Lighting {
    to_sun: vec3f,
    glow: f32,
    sun_right: vec3f,
    sun_shafts: f32,
    sun_up: vec3f,
    sun_bounce: f32,
    sunlight: vec3f, // irradiance
    lamp_count: u32,
    zenith: vec3f,
    horizon: vec3f,
    ground: vec3f,
}

struct Lamp {
    position: vec3f,
    range: f32,
    light: vec3f, // radiant intensity
    radius: f32,
    axis: vec3f,
    cos_edge: f32, // under -1 for a point light
    right: vec3f,
    per_cone: f32, // 1 / the span of cosines over which it fades
    up: vec3f,
    falloff: f32,
    shafts: f32,
    bounce: f32,
    fleeting: u32, // under fog of war, it lights only what is in sight
}

@bind var<uniform> lighting: Lighting;
@bind var<uniform> lamps: array<Lamp, MAX_LAMPS>;

// What multiplies a lamp's `light` to give its irradiance at `offset` from it. The fades are those of glTF.
fn lamp_spread(lamp: Lamp, offset: vec3f) -> f32 {
    let squared = max(dot(offset, offset), 1e-12);
    let reach = squared / (lamp.range * lamp.range);
    let cone = saturate((dot(offset, lamp.axis) * inverseSqrt(squared) - lamp.cos_edge) * lamp.per_cone);
    return saturate(1.0 - reach * reach) * cone * cone * pow(max(squared, lamp.radius * lamp.radius), -0.5 * lamp.falloff);
}

// The first lamp, from this one on, that has a point within its range. The software driver runs a loop's whole body even
// for a lamp that it would skip.
fn lamp_in_range(first: u32, p: vec3f) -> u32 {
    var index = first;
    while index < lighting.lamp_count && distance(p, lamps[index].position) >= lamps[index].range {
        index++;
    }
    return index;
}

// Across, up, and along the way that sunlight travels.
fn sun_from_world(p: vec3f) -> vec3f {
    return vec3f(dot(p, lighting.sun_right), dot(p, lighting.sun_up), -dot(p, lighting.to_sun));
}

fn sky_gradient(direction: vec3f) -> vec3f {
    let above = mix(lighting.zenith, lighting.horizon, exp(-4.5 * max(direction.y, 0.0)));
    return mix(above, lighting.ground, 1.0 - exp(9.0 * min(direction.y, 0.0)));
}

fn sky_radiance(direction: vec3f) -> vec3f {
    let off_sun = 1.0 - dot(direction, lighting.to_sun);
    let halo = 0.035 * exp(-5.0 * off_sun) + 0.16 * exp(-60.0 * off_sun) + 4.0 * (1.0 - smoothstep(4e-5, 2.5e-4, off_sun));
    return sky_gradient(direction) + lighting.glow * halo * lighting.sunlight;
}

// The mean radiance that arrives on a surface whose normal has this upward part.
fn ambient(upward: f32) -> vec3f {
    let above = mix(lighting.horizon, lighting.zenith, 0.38 + 0.2 * upward);
    return mix(lighting.ground, above, 0.5 + 0.5 * upward);
}
