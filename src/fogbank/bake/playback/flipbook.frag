#version 330 core
// Plays a fogbank flipbook, and relights it. The result is linear light, premultiplied: blend it with ONE and
// ONE_MINUS_SRC_ALPHA. For OpenGL ES, make the first line "#version 300 es".
precision highp float;

uniform sampler2D color_map; // this and the next are sRGB textures where the JSON file says so
uniform sampler2D ambient_map;
uniform sampler2D positive_map;
uniform sampler2D negative_map;
uniform sampler2D front_map;
uniform sampler2D back_map;
uniform sampler2D motion_map;

uniform float frame;       // seconds times the frame rate
uniform float first_row_v; // the v of a file's first row: 0 in most engines, 1 in Unity

// The JSON file has values for the rest.
uniform float relight;     // 1 for the lights below, 0 for the baked colour
uniform vec3 to_light;     // a unit vector: right, up and towards the viewer
uniform vec3 sunlight;     // irradiance
uniform vec3 skylight;     // mean radiance
uniform vec3 glow;         // multiplies emission
uniform float diagonals;   // 0 leaves front_map and back_map unread
uniform vec2 cells;
uniform float frames;
uniform float loops;
uniform float premultiplied;
uniform float color_exposure; // undoes color_map's tone mapping; 0 takes its colours as they are
uniform float backdrop;       // under 1, sharp white edges are made to look smooth over this grey
uniform float ambient_range;
uniform vec3 positive_range;
uniform vec4 negative_range;
uniform vec2 diagonal_range;
uniform float motion_range; // 0 gives a plain cross-fade

in vec3 place;
out vec4 result;

vec2 in_atlas(vec2 uv, float number) {
    float row = floor((number + 0.5) / cells.x);
    vec2 half_texel = 0.5 * cells / vec2(textureSize(positive_map, 0));
    vec2 within = clamp(vec2(uv.x, 1.0 - uv.y), half_texel, 1.0 - half_texel);
    vec2 at = (vec2(number - row * cells.x, row) + within) / cells;
    return vec2(at.x, abs(first_row_v - at.y));
}

// Where to read a frame so that it looks as it would `later` frames on.
vec2 moved(vec2 uv, float number, float later) {
    vec2 motion = (255.0 * texture(motion_map, in_atlas(uv, number)).xy - 128.0) / 127.0 * motion_range;
    return in_atlas(uv - later * motion, number);
}

vec4 blended(sampler2D map, vec4 at, vec2 weights) {
    return weights.x * texture(map, at.xy) + weights.y * texture(map, at.zw);
}

// The light from direction `d`, whose z points away from the viewer. It is the lowest polynomial through the maps'
// square roots, which follows the edge of a shadow far better than a weighted mean does.
float light_from(vec3 d, vec3 positive, vec3 negative, vec4 front, vec4 back) {
    positive = sqrt(positive);
    negative = sqrt(negative);
    front = sqrt(front);
    back = sqrt(back);
    // The bright rim shows only when the light is close to straight behind.
    float beside = 0.25 * (diagonals > 0.5 ? dot(back, vec4(1.0)) : dot(positive.xy + negative.xy, vec2(1.0)));
    positive.z -= max(positive.z - beside, 0.0) * (1.0 - pow(max(d.z, 1e-3), 4.0));
    vec3 on_axes = 0.5 * d * ((d + 1.0) * positive + (d - 1.0) * negative);
    float root = dot(on_axes, vec3(1.0));
    if (diagonals > 0.5) {
        vec3 room = 1.5 - 1.5 * d * d;
        vec3 far = 1.7320508 * d;
        vec4 x = far.x * vec4(1.0, -1.0, 1.0, -1.0);
        vec4 y = far.y * vec4(1.0, 1.0, -1.0, -1.0);
        vec4 even = dot(d * d, room) + x * room.x + y * room.y + x * y;
        vec4 odd = far.z * (room.z + x + y + x * y);
        root = dot(on_axes, 1.0 - room) + 0.125 * (dot(even + odd, back) + dot(even - odd, front));
    }
    vec3 least = min(positive, negative);
    root = max(root, 0.7 * min(least.x, min(least.y, least.z)));
    return root * root;
}

vec3 light_shown_as(vec3 color) {
    return pow(0.26 * color / (1.0 - color) + 1e-12, vec3(1.0 / 1.45));
}

// The light that fogbank's filmic curve shows as this premultiplied colour.
vec4 light_of(vec4 shown) {
    // The curve is so flat near white that a rounding error there would sparkle.
    float rounding = premultiplied > 0.5 ? min(0.004 / max(shown.a, 1e-6), 0.3) : 0.002;
    vec3 color = min(shown.rgb / max(shown.a, 1e-6), 1.0 - rounding);
    vec3 grey = min(color, backdrop);
    vec3 paled = light_shown_as(mix(grey, color, shown.a)) - (1.0 - shown.a) * light_shown_as(grey);
    vec3 light = max(paled - 0.01 * (paled.r + paled.g + paled.b), 0.0) / 0.97;
    return color_exposure > 0.0 ? vec4(light / color_exposure, shown.a) : shown;
}

vec4 play_flipbook(vec2 uv) {
    float now = loops > 0.5 ? mod(frame, frames) : clamp(frame, 0.0, frames - 1.0);
    float number = min(floor(now), frames - 1.0);
    float part = now - number;
    vec4 at = vec4(moved(uv, number, part), moved(uv, number + 1.0 < frames ? number + 1.0 : 0.0, part - 1.0));
    vec4 first = texture(positive_map, at.xy);
    vec4 second = texture(positive_map, at.zw);
    vec2 alphas = vec2(1.0 - part, part) * vec2(first.a, second.a);
    vec2 weights = premultiplied > 0.5 ? vec2(1.0 - part, part) : alphas;
    if (relight < 0.5) {
        return light_of(vec4(blended(color_map, at, weights).rgb, alphas.x + alphas.y));
    }
    vec4 front = vec4(0.0);
    vec4 back = vec4(0.0);
    if (diagonals > 0.5) {
        front = blended(front_map, at, weights) * diagonal_range.x;
        back = blended(back_map, at, weights) * diagonal_range.y;
    }
    vec3 positive = (weights.x * first.rgb + weights.y * second.rgb) * positive_range;
    vec4 negative = blended(negative_map, at, weights) * negative_range;
    float direct = light_from(to_light * vec3(1.0, 1.0, -1.0), positive, negative.rgb, front, back);
    vec3 ambient = blended(ambient_map, at, weights).rgb * ambient_range;
    vec3 tint = (ambient + 1e-6) / (max(ambient.r, max(ambient.g, ambient.b)) + 1e-6);
    return vec4(tint * direct * sunlight / 3.14159265 + ambient * skylight + negative.a * glow, alphas.x + alphas.y);
}

void main() {
    result = play_flipbook(place.xy);
}
