#version 330 core
// Marches a fogbank volume inside its box. The result is linear light, premultiplied: blend it with ONE and
// ONE_MINUS_SRC_ALPHA. For OpenGL ES, make the first line "#version 300 es".
precision highp float;
precision highp sampler3D;

uniform sampler3D density_map;
uniform sampler3D ambient_map;
uniform sampler3D sun_map;

uniform vec4 eye;          // metres from the box's low corner, and 1; or the way to an orthographic eye, and 0
uniform float first_row_v; // the v of a slice's first row: 0 in most engines, 1 in Unity

// The JSON file has values for the rest.
uniform float relight;     // 0 reads the baked sun from sun_map; 1 marches towards any to_light, and is dearer
uniform vec3 to_light;     // a unit vector
uniform vec3 sunlight;     // irradiance
uniform vec3 skylight;     // mean radiance
uniform int steps;         // along the box's longest side
uniform int light_steps;   // towards the light, from each of those
uniform vec3 box_size;
uniform float density_range;
uniform float ambient_range;
uniform float sun_range;
uniform float albedo;
uniform float anisotropy;
uniform float multiple_scattering;
uniform float shadow_density;
uniform float rim;
uniform float relief; // artistic: how much more light a billow takes on the side that faces it

in vec3 place;
out vec4 result;

vec3 in_texture(vec3 p) {
    vec3 at = p / box_size;
    return vec3(at.x, abs(first_row_v - 1.0 + at.y), at.z);
}

float extinction(vec3 p) {
    return textureLod(density_map, in_texture(p), 0.0).r * density_range;
}

// How far it is from a point in the box to its side.
float way_out(vec3 p, vec3 direction) {
    vec3 run = mix(p, box_size - p, step(0.0, direction)) / max(abs(direction), 1e-9);
    return max(min(run.x, min(run.y, run.z)), 0.0);
}

// Steps lengthen with distance, since what is near matters most.
float depth_to_light(vec3 p) {
    float reach = way_out(p, to_light) / float(light_steps * light_steps);
    float sum = 0.0;
    for (int i = 0; i < light_steps; i++) {
        sum += extinction(p + to_light * reach * (float(i * i + i) + 0.5)) * float(2 * i + 1);
    }
    return sum * reach * shadow_density;
}

float phase(float cosine, float g) {
    float base = 1.0 + g * (g - 2.0 * cosine);
    return (1.0 - g * g) / (base * sqrt(base));
}

// Single scattering, soft light that has scattered many times, and a bright edge against the light.
float marched_light(vec3 p, float cosine, float stride) {
    float ahead = extinction(p + to_light * stride);
    float behind = extinction(p - to_light * stride);
    float facing = relief * (behind - ahead) / (behind + ahead + 1e-3 * density_range + 1e-9);
    float depth = (depth_to_light(p) + 0.3 * relief) * exp(-1.8 * facing);
    float direct = exp(-depth);
    float soft = 1.5 * direct + 1.4 / (1.0 + depth * (0.45 + 0.02 * depth));
    float body = (phase(cosine, anisotropy) * direct + multiple_scattering * soft) * (1.0 + 0.2 * facing);
    return 0.25 * albedo * (body + rim * 0.8 * phase(cosine, 0.6) * exp(-0.55 * depth));
}

// Between the three ways of looking that sun_map holds, light follows the phase function.
float baked_light(vec3 p, float cosine) {
    vec3 seen = textureLod(sun_map, in_texture(p), 0.0).rgb * sun_range;
    float g = rim > 0.0 ? 0.6 : (abs(anisotropy) > 0.01 ? anisotropy : 0.01);
    float way = cosine > 0.0 ? 1.0 : -1.0;
    return mix(seen.g, way > 0.0 ? seen.b : seen.r, (phase(cosine, g) - phase(0.0, g)) / (phase(way, g) - phase(0.0, g)));
}

// `end` is where the ray leaves the box, or meets a surface inside it.
vec4 march_volume(vec3 end) {
    vec3 to_eye = eye.xyz - end * eye.w;
    vec3 direction = -normalize(to_eye);
    float span = min(way_out(end, -direction), eye.w > 0.5 ? length(to_eye) : 1e30);
    float step_size = max(box_size.x, max(box_size.y, box_size.z)) / float(steps);
    float cosine = dot(direction, to_light);
    int count = int(span / step_size) + 1;
    float stride = span / float(count);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < count && sum.a < 0.999; i++) {
        vec3 p = end - direction * (span - (float(i) + 0.5) * stride);
        float shown = (1.0 - sum.a) * (1.0 - exp(-extinction(p) * stride));
        if (shown > 1e-5) {
            vec3 ambient = textureLod(ambient_map, in_texture(p), 0.0).rgb * ambient_range;
            vec3 tint = (ambient + 1e-6) / (max(ambient.r, max(ambient.g, ambient.b)) + 1e-6);
            float direct = relight > 0.5 ? marched_light(p, cosine, step_size) : baked_light(p, cosine);
            sum += shown * vec4(tint * direct * sunlight / 3.14159265 + ambient * skylight, 1.0);
        }
    }
    return sum / (sum.a < 0.999 ? 1.0 : sum.a);
}

void main() {
    result = march_volume(place * box_size);
}
