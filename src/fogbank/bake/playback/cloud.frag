#version 330 core
// Paints and dissolves a fogbank cloud inside its box. The result is linear light, premultiplied: blend it with ONE
// and ONE_MINUS_SRC_ALPHA. For OpenGL ES, make the first line "#version 300 es".
// Lengths are in the cloud's radii, and points in its own frame, unless a comment says otherwise.
precision highp float;
precision highp sampler3D;

uniform sampler3D distance_map;
uniform sampler3D slope_map;
uniform sampler3D cutter_map; // read only if cutter_range is not zero
uniform sampler3D bumps_map;  // must repeat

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
uniform vec2 distance_range, slope_range, cutter_range, bumps_range;
// These are the settings of a Cloud and of its CloudLook.
uniform float density, softness, cutoff, noise_strength, noise_frequency, persistence, lacunarity, glow_width;
uniform int octaves;
uniform float bands, band_softness, balance, smoothing, mottle, bend, tint, rim, rim_width, outline;
uniform vec3 glow, rim_color, outline_color;
uniform vec3 ramp[64];
// The cloud is left where a sum with these weights is under the front, which falls as it dissolves.
uniform mat3 melt_tiles;
uniform vec3 melt_offset, melt_sweep, melt_point;
uniform float melt_opening, melt_depth, melt_roughness;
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

// Bumps fade out as they shrink from three pixels across to 1.5.
float bumps_at(vec3 p) {
    vec3 tiles = tiles_from_own * p + first_tile;
    float frequency = noise_frequency;
    float weight = 1.0;
    float height = 0.0;
    for (int octave = 0; octave < octaves; octave++) {
        float shown = saturated(2.0 - 24.0 * frequency * pixel);
        if (octave > 0 && shown <= 0.0) {
            break;
        }
        height += weight * mix(0.08, stored(bumps_map, bumps_range, tiles + noise_offset).r, shown);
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
    float pattern = sqrt(0.3 - stored(bumps_map, bumps_range, melt_tiles * p + melt_offset - vec3(0.0, 0.0, stream)).r);
    float term = melt_roughness * pattern + melt_depth * shape - dot(melt_sweep, p) - melt_opening * length(cross(p - melt_point, way));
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

struct Light {
    vec3 towards;
    float behind;
    vec4 lit; // a tint, and a gain for `brightened`
    vec4 shaded;
};

vec4 tinted(vec3 light, float share) {
    float brightest = max(largest(light), 1e-20);
    return vec4(pow(light / brightest + 1e-9, vec3(share)), pow(min(brightest, pow(brightest, 0.25)), 1.45));
}

vec3 brightened(vec3 color, float gain) {
    return color * gain / (1.0 + color * (gain - 1.0));
}

// fogbank's filmic curve, and its inverse.
vec3 tone_mapped(vec3 light) {
    vec3 x = pow(0.97 * light + 0.01 * (light.r + light.g + light.b) + 1e-12, vec3(1.45));
    return x / (x + 0.26);
}

vec3 light_shown_as(vec3 color) {
    return pow(0.26 * color / (1.0 - color) + 1e-12, vec3(1.0 / 1.45));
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
        tinted(0.95 * direct + 0.05 * sky + 0.4 * sky * saturated(1.0 - 4.0 * largest(direct) / (largest(sky) + 1e-20)), tint),
        tinted(0.92 * sky * overhead + 0.08 * direct, 0.7 * tint));
}

// The tone, from about 0 in shadow to 1, its slope, and the strength of the rim.
vec3 stroke_at(vec3 p, Light light) {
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
    tone = 0.43 + balance + tone * (1.0 - 0.3 * backlit) - 0.05 * backlit;

    float width = rim_width * smoothstep(0.05, 0.7, light.behind) * saturated(0.6 + 0.5 * dot(normal, towards)) * saturated(3.0 + 3.3 * normal.y);
    float inset = width > 0.0 ? here - distance_at(p + 0.16 * way, 0.0) : 0.0;
    float blur = pixel + 0.3 * band_softness * rim_width + 1e-5;
    float steepness = 3.6 * (tone < 0.25 ? 0.4 : 1.0);
    return vec3(max(tone, 0.15 + 0.4 * tone), steepness, rim * saturated(0.5 + (width - inset) / blur) * saturated(width / (0.15 * rim_width + 1e-5)));
}

// From 0, where the band of glow ends, to 1 at the front.
float glow_at(vec3 p) {
    float deepest = past_front(p, shape_at(p));
    for (float i = 1.0; i <= 2.0; i += 1.0) {
        vec3 further = p + way * (i * i * 0.17 * sqrt(glow_width) + 0.025 * i);
        float shape = shape_at(further);
        deepest = min(deepest, past_front(further, shape) + 4.0 * max(shape, 0.0));
    }
    return 1.0 + deepest / glow_width;
}

// The linear colour that a point should have on the screen.
vec3 painted(vec3 p, Light light, float ink) {
    vec3 stroke = stroke_at(p, light);
    float edges = max(bands - 1.0, 1.0);
    float at = (stroke.x - 0.1) / 0.65 * edges;
    float edge = clamp(floor(at), 0.0, edges - 1.0);
    float over = saturated(0.5 + (at - edge - 0.5) / clamp(length(vec2(band_softness, stroke.y * pixel * edges / 0.65)), 1e-4, 1.0));
    over *= 1.0 - (1.0 - smoothing) * saturated(0.9 * (1.05 - stroke.x)) * float(edge == edges - 1.0);
    vec3 color = mix(ramp[int(edge)], ramp[int(edge) + 1], over) * (1.0 + 0.5 * clamp(stroke.x - 0.18, -0.2, 0.0));
    float lightness = (edge + over) / edges;
    vec4 shares = vec4(sqrt(lightness), lightness, lightness * lightness * lightness, lightness * lightness);
    vec4 lighting = mix(mix(light.shaded, light.lit, shares), light.lit * vec4(1.0, 1.0, 1.0, 1.8), stroke.z);
    color = brightened(0.96 * mix(color, rim_color, stroke.z) * lighting.rgb, lighting.w);
    if (dissolve > 0.0 && glow_width > 0.0) {
        float heat = glow_at(p);
        float blur = 0.8 * pixel / glow_width;
        vec3 paler = 0.44 * sqrt(glow * largest(glow)) * saturated(0.5 + (heat - 0.85) / max(blur, 0.4));
        color = mix(color, tone_mapped(glow + paler), saturated(0.5 + heat / max(blur, 0.25)));
    }
    return mix(color, brightened(0.96 * outline_color, light.shaded.w), ink);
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
    float inked = outline * (1.0 - dissolve) * pixel;
    float outer = 0.5 * width + inked;
    float skin = 0.5 * softness + inked;
    float least = max(0.3 * sqrt(max(pixel, 2e-4)), span / 160.0);
    vec2 here = vec2(0.0, FAR); // samples, as (s, distance)
    vec2 last = here;
    vec2 graze = here; // the closest approach before the ray went in
    float nearest = FAR;
    float s = 0.0;
    float entry = 0.0;
    float inside = 0.0;
    bool sunk = false;
    for (int i = 0; i < 162; i++) {
        vec2 before = last;
        last = here;
        here = vec2(s, distance_at(start + s * way, bumps_at(start + s * way)));
        float per_distance = (s - last.x) / (abs(last.y - here.y) + 1e-9);
        inside += min(s - last.x, max(skin - min(here.y, last.y), 0.0) * per_distance);
        if (!sunk && last.y <= here.y && last.y < min(before.y, nearest)) {
            nearest = last.y;
            graze = dip(before.y == FAR ? last : before, last, here);
            graze.x = last.y < 0.0 ? entry : graze.x;
        }
        entry = !sunk && here.y < 0.0 && last.y >= 0.0 ? s + here.y * per_distance : entry;
        sunk = sunk || here.y < -0.5 * width;
        float ahead = clamp(-here.y * (last.y > here.y && last.y < FAR ? 2.0 : 1.0), 0.0, span - s);
        if (s >= span || (sunk && density * (inside + ahead) > 7.0)) {
            inside += ahead;
            break;
        }
        s = min(s + max(0.8 * abs(here.y) - 0.5 * outer, 0.3 * abs(here.y)) + least, span);
    }
    vec2 ending = vec2(sunk || here.y < 0.0 ? entry : s, sunk ? -0.5 * width : here.y);
    vec2 closest = vec2(graze.y, ending.y);
    float depth = density * max(inside, min(sqrt(0.3 * clamp(outer - min(closest.x, closest.y), 0.0, pixel)), span));
    vec2 cover = cover_at(closest - inked, width);
    float body = depth > 7.0 ? 1.0 : 1.0 - exp(-depth);
    vec2 alpha = cover * body;
    alpha *= clamp(1.0 + min((alpha - cutoff) * width / max(pixel, 1e-6), 10.0 * (body - cutoff)), 0.0, 1.0);
    vec2 ink = clamp(1.0 - cover_at(closest, width) / max(cover, 1e-6), 0.0, 1.0);
    vec2 shown = vec2(alpha.x, max(alpha.y - alpha.x, 0.0));
    Light light = staged_light();
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 2; i++) {
        if (shown[i] > 0.0) {
            sum += shown[i] * vec4(painted(start + (i == 0 ? graze.x : ending.x) * way, light, ink[i]), 1.0);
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
    vec4 shown = dissolve < 1.0 ? cross_cloud(own_from_box * (end + span * back - center), span * length(run)) : vec4(0.0);
    // White is so much light that a plain share of it would leave edges jagged. This is the share's look over grey.
    vec3 grey = min(shown.rgb / max(shown.a, 1e-9), 0.3);
    vec3 light = light_shown_as(min(shown.rgb + (1.0 - shown.a) * grey, 0.9999)) - (1.0 - shown.a) * light_shown_as(grey);
    return tone_curve > 0.5 && shown.a > 0.0 ? vec4(max(light, 0.0), shown.a) : shown;
}

void main() {
    result = play_cloud(place * box_size);
}
