#version 330 core
// Paints and dissolves a fogbank cloud inside its box. The result is linear light, premultiplied: blend it with ONE
// and ONE_MINUS_SRC_ALPHA. For OpenGL ES, make the first line "#version 300 es".
// Lengths are in the cloud's radii, and points in its own frame, unless a comment says otherwise.
precision highp float;
precision highp sampler3D;

uniform sampler3D distance_map;
uniform sampler3D slope_map;
uniform sampler3D cutter_map; // read only if cutter_range is not zero
uniform sampler3D bumps_map;  // this and the next must repeat
uniform sampler3D pattern_map;

uniform vec4 eye;          // metres from the box's low corner, and 1; or the way to an orthographic eye, and 0
uniform float first_row_v; // the v of a slice's first row: 0 in most engines, 1 in Unity

// The JSON file has values for the rest.
uniform float dissolve;    // from 0 to 1
uniform vec3 to_light;     // a unit vector along the box's axes
uniform vec3 sunlight;     // irradiance
uniform vec3 skylight;     // mean radiance
uniform vec3 zenith;       // radiance from overhead
uniform float tone_curve;  // 1 gives light for fogbank's filmic curve, and 0 the colours themselves
uniform vec3 noise_offset; // move this to roll the bumps
uniform float stream;      // and this to blow the pattern along

uniform vec3 box_size, center; // metres
uniform float radius, half_height;
uniform mat3 own_from_box, box_from_own, tiles_from_own;
uniform vec3 first_tile;
uniform vec2 distance_range, slope_range, cutter_range, bumps_range, pattern_range;
// These are the settings of a Cloud and of its CloudLook.
uniform float density, softness, cutoff, noise_strength, noise_frequency, persistence, lacunarity, glow_width;
uniform int octaves;
uniform float bands, band_softness, balance, smoothing, mottle, bend, tint, rim, rim_width, outline;
uniform vec3 glow, rim_color, outline_color;
uniform vec3 ramp[64];
// The cloud is left where a sum with these weights is under the front, which falls as it dissolves.
uniform vec3 melt_axis, melt_point, melt_offset;
uniform float melt_sweep, melt_opening, melt_depth, melt_roughness, melt_frequency;
uniform float fronts[65];

in vec3 place;
out vec4 result;

const float FAR = 1e30;

vec3 way;    // of this pixel's ray
float pixel; // its width
float front;

float saturated(float x) {
    return clamp(x, 0.0, 1.0);
}

float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

vec3 stored(sampler3D map, vec2 range, vec3 at) {
    return range.x + (range.y - range.x) * textureLod(map, vec3(at.x, mix(1.0 - at.y, at.y, first_row_v), at.z), 0.0).rgb;
}

vec3 in_box(vec3 p) {
    return (box_from_own * p + center) / box_size;
}

float shape_at(vec3 p) {
    vec3 at = in_box(p);
    return (stored(distance_map, distance_range, at).r + 0.9 * length((at - clamp(at, 0.0, 1.0)) * box_size)) / radius;
}

// Bumps fade out as they shrink from four pixels across to two.
float bumps_at(vec3 p) {
    vec3 tiles = tiles_from_own * p + first_tile;
    float frequency = noise_frequency;
    float weight = 1.0;
    float height = 0.0;
    for (int octave = 0; octave < octaves; octave++) {
        height += weight * stored(bumps_map, bumps_range, tiles + noise_offset).r * saturated(2.0 - 32.0 * frequency * pixel);
        tiles = tiles.yzx * lacunarity;
        frequency *= lacunarity;
        weight *= persistence;
    }
    return height;
}

// An opening is measured from the ray and not the point, so it faces whoever looks.
float past_front(vec3 p, float shape) {
    if (dissolve <= 0.0) {
        return -FAR;
    }
    vec3 first = normalize(cross(melt_axis, abs(melt_axis.y) > 0.999 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    float along = dot(p, melt_axis);
    vec3 cells = vec3(dot(p, first), dot(p, cross(melt_axis, first)), along * (melt_sweep > 0.0 ? 0.3 : 1.0));
    float pattern = stored(pattern_map, pattern_range, cells * melt_frequency + melt_offset - vec3(0.0, 0.0, stream)).r;
    float term = melt_roughness * pattern + melt_depth * shape - melt_sweep * along - melt_opening * length(cross(p - melt_point, way));
    if (cutter_range.y > cutter_range.x) {
        term -= stored(cutter_map, cutter_range, in_box(p)).r / radius;
    }
    return term - front;
}

// `height` is that of the bumps. The join with the front is rounded.
float distance_at(vec3 p, float height) {
    float shape = shape_at(p);
    float past = past_front(p, shape);
    shape -= noise_strength * height;
    float overlap = max(0.07 - abs(shape - past), 0.0);
    return max(shape, past) + overlap * overlap / 0.28;
}

float bumpy_distance(vec3 p) {
    return distance_at(p, bumps_at(p));
}

struct Light {
    vec3 towards;
    float behind;
    vec3 lit;
    vec3 shaded;
};

vec3 tinted(vec3 light, float share) {
    float brightest = max(largest(light), 1e-9);
    return min(brightest, pow(brightest, 0.25)) * pow(light / brightest + 1e-9, vec3(share));
}

// One light serves the whole cloud, bent round to come from over the viewer's shoulder.
Light staged_light() {
    const vec3 USUAL_SKY = vec3(0.265, 0.305, 0.385);
    vec3 direct = sunlight / 3.0;
    vec3 sky = skylight / USUAL_SKY;
    vec3 from_light = normalize(to_light * largest(sunlight) + vec3(0.0, 0.1 * largest(sky) + 1e-9, 0.0));
    vec3 away = normalize(center * eye.w - eye.xyz + 1e-9);
    float behind = dot(from_light, away);
    vec3 side = from_light - behind * away + vec3(0.0, 0.08, 0.0);
    vec3 staged = side / max(length(side), 0.3) - away * (0.3 - 0.15 * behind);
    vec3 overhead = sqrt((zenith + 1e-6) / (skylight + 1e-6) * USUAL_SKY / vec3(0.07, 0.18, 0.5));
    return Light(
        normalize(own_from_box * mix(from_light, staged, bend) + 1e-12),
        behind * saturated(largest(direct) / (largest(sky) + 1e-9)),
        tinted(0.95 * direct + 0.05 * sky + 0.4 * sky * saturated(1.0 - largest(direct)), tint),
        tinted(0.92 * sky * overhead + 0.08 * direct, 0.7 * tint));
}

// The tone, from about 0 in shadow to 1, and the strength of the rim.
vec2 stroke_at(vec3 p, Light light) {
    vec3 slope = stored(slope_map, slope_range, in_box(p));
    vec3 normal = slope * inversesqrt(dot(slope, slope) + 0.02);
    vec3 towards = light.towards;
    float here = distance_at(p, 0.0);
    float bumps = bumps_at(p) * saturated(noise_strength * 100.0);
    float lobe = (distance_at(p + 0.035 * towards, 0.0) - here) / 0.035;
    float unblocked = clamp((distance_at(p + 0.2 * towards, 0.0) - here) / 0.2, -1.0, 1.0);
    float overhung = saturated(1.0 - (distance_at(p - 0.18 * way, 0.0) - here) / 0.11);
    float facing = mix(lobe, dot(normal, towards), smoothing);
    float tone = 0.36 * facing + 0.2 * unblocked + 0.13 * p.y / max(half_height, 0.25) + 0.16 * dot(p, towards) + 0.08 * normal.y;
    tone += 0.3 * mottle * bumps - 0.5 * smoothing * overhung * saturated(0.6 + normal.y);
    float backlit = smoothstep(0.35, 0.95, light.behind);
    tone = 0.43 + balance + tone * (1.0 - 0.3 * backlit) - 0.12 * backlit;

    float width = rim_width * smoothstep(0.05, 0.7, light.behind) * saturated(0.6 + 0.5 * dot(normal, towards)) * saturated(3.0 + 3.3 * normal.y);
    float inset = width > 0.0 ? -min(bumpy_distance(p + 0.07 * way), bumpy_distance(p + 0.2 * way)) : 0.0;
    float blur = pixel + 0.3 * band_softness * rim_width + 1e-5;
    return vec2(max(tone, 0.15 + 0.4 * tone), rim * saturated(0.5 + (width - inset) / blur) * saturated(width / blur));
}

// From 0, where the band of glow ends, to 1 at the front.
float glow_at(vec3 p) {
    float deepest = past_front(p, shape_at(p));
    for (float i = 1.0; i <= 3.0; i += 1.0) {
        vec3 further = p + way * (i * i * 0.1 * sqrt(glow_width) + 0.02 * i);
        float shape = shape_at(further);
        deepest = shape < 0.0 ? min(deepest, past_front(further, shape)) : deepest;
    }
    return 1.0 + deepest / glow_width;
}

vec3 painted(vec3 p, Light light, float ink) {
    vec2 stroke = stroke_at(p, light);
    float edges = max(bands - 1.0, 1.0);
    float at = (stroke.x - 0.1) / 0.65 * edges;
    float edge = clamp(floor(at), 0.0, edges - 1.0);
    float over = saturated(0.5 + (at - edge - 0.5) / clamp(length(vec2(band_softness, 3.2 * pixel * edges / 0.65)), 1e-4, 1.0));
    vec3 color = mix(ramp[int(edge)], ramp[int(edge) + 1], over) * (1.0 + 0.5 * clamp(stroke.x - 0.18, -0.2, 0.0));
    color = mix(color, ramp[int(edge)], over * (1.0 - smoothing) * saturated(0.9 * (1.05 - stroke.x)) * float(edge == edges - 1.0));
    float lightness = (edge + over) / edges;
    vec3 lighting = mix(mix(light.shaded, light.lit, lightness * lightness), light.lit * 1.5, stroke.y);
    float brightness = max(largest(lighting), 1e-9);
    color = 0.965 * mix(mix(color, rim_color, stroke.y), outline_color, ink) * lighting / brightness;
    vec3 radiance = brightness * mix(color, pow(0.26 * color / (1.0 - color) + 1e-12, vec3(1.0 / 1.45)), tone_curve);
    if (dissolve > 0.0 && glow_width > 0.0) {
        float heat = glow_at(p);
        float blur = pixel / glow_width;
        vec3 hot = glow + 0.44 * sqrt(glow * largest(glow)) * saturated(0.5 + (heat - 0.62) / max(blur, 0.4));
        radiance = mix(radiance, hot, saturated(0.5 + heat / max(blur, 0.25)) * (1.0 - ink));
    }
    return radiance;
}

// The lowest point of the parabola through three samples (s, distance), of which the middle one is the least.
vec2 dip(vec2 a, vec2 b, vec2 c) {
    vec2 runs = max(vec2(b.x - a.x, c.x - b.x), 1e-6);
    vec2 slopes = vec2(b.y - a.y, c.y - b.y) / runs;
    float curve = max((slopes.y - slopes.x) / (runs.x + runs.y), 1e-6);
    float slope = slopes.x + curve * runs.x;
    float shift = clamp(-0.5 * slope / curve, -runs.x, runs.y) * float(b.x > a.x);
    return b + vec2(shift, 0.5 * slope * shift);
}

vec2 cover_at(vec2 distances, float width) {
    vec2 straight = clamp(0.5 - distances / width, 0.0, 1.0);
    return mix(straight, straight * straight * (3.0 - 2.0 * straight), softness / width);
}

// Cover follows from how close the ray comes, which smooths edges. It may graze one lobe before it meets another.
vec4 cross_cloud(vec3 start, float span) {
    float width = max(length(vec2(pixel, softness)), 1e-5);
    float outer = 0.5 * width + outline * pixel;
    vec2 before = vec2(0.0, FAR); // samples, as (s, distance)
    vec2 last = before;
    vec2 record = before; // the closest approach so far, and the one that it beat
    vec2 earlier = before;
    float s = 0.0;
    float entry = 0.0;
    float inside = 0.0;
    for (int i = 1; i < 256; i++) {
        vec2 here = vec2(s, bumpy_distance(start + s * way));
        float run = s - last.x;
        float fall = last.y - here.y;
        inside += run * saturated((outer - min(here.y, last.y)) / max(abs(fall), 1e-9));
        entry = here.y < 0.0 && last.y >= 0.0 ? s + run * here.y / fall : entry;
        bool rising = fall < 0.0 && last.y <= before.y;
        vec2 low = rising ? dip(before.y == FAR ? last : before, last, here) : here;
        low = vec2(min(here.y, last.y) < 0.0 ? entry : low.x, max(low.y, -0.5 * width));
        if ((rising || s >= span || here.y < -0.5 * width) && low.y < record.y) {
            earlier = record;
            record = low;
        }
        float ahead = clamp(-here.y, 0.0, span - s);
        if (s >= span || (record.y <= -0.5 * width && density * (inside + ahead) > 7.0)) {
            inside += ahead;
            break;
        }
        before = last;
        last = here;
        float least = 0.3 * sqrt(max(pixel, 2e-4)) * exp2(max(0.25 * float(i) - 16.0, 0.0));
        s = min(s + max(0.8 * abs(here.y) - 0.5 * outer, 0.3 * abs(here.y)) + least, span);
    }
    float depth = density * max(inside, min(sqrt(0.3 * clamp(outer - record.y, 0.0, pixel)), span));
    vec2 closest = vec2(earlier.y, record.y);
    vec2 cover = cover_at(closest - outline * pixel, width);
    vec2 alpha = cover * (depth > 7.0 ? 1.0 : 1.0 - exp(-depth));
    alpha *= clamp(1.0 + (alpha - cutoff) * width / max(pixel, 1e-6), 0.0, 1.0);
    vec2 ink = clamp(1.0 - cover_at(closest, width) / max(cover, 1e-6), 0.0, 1.0);
    vec2 shown = vec2(alpha.x, max(alpha.y - alpha.x, 0.0));
    Light light = staged_light();
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 2; i++) {
        if (shown[i] > 0.0) {
            sum += shown[i] * vec4(painted(start + (i == 0 ? earlier.x : record.x) * way, light, ink[i]), 1.0);
        }
    }
    return sum;
}

// `end` is where the ray leaves the box, or meets a surface inside it, in metres from the box's low corner.
vec4 play_cloud(vec3 end) {
    vec3 to_eye = eye.xyz - end * eye.w;
    vec3 back = normalize(to_eye);
    vec3 room = mix(end, box_size - end, step(0.0, back)) / max(abs(back), 1e-9);
    float span = min(max(min(room.x, min(room.y, room.z)), 0.0), eye.w > 0.5 ? length(to_eye) : FAR);
    vec3 near_side = end + back * (dot(center - end, back) + 0.5 * radius);
    pixel = length(cross(dFdy(near_side), back)) / radius;
    vec3 run = own_from_box * -back;
    way = normalize(run);
    float knot = min(saturated(dissolve) * 64.0, 63.999);
    front = mix(fronts[int(knot)], fronts[int(knot) + 1], fract(knot));
    return dissolve < 1.0 ? cross_cloud(own_from_box * (end + span * back - center), span * length(run)) : vec4(0.0);
}

void main() {
    result = play_cloud(place * box_size);
}
