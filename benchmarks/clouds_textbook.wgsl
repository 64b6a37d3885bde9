// The textbook toon cloud: for each cloud, sphere tracing inside its box, with four blended spheres and four octaves of
// noise computed at each step. It has no anti-aliasing, shadows or dissolve.
#include "scene/boxes.wgsl"

@bind var<storage> balls: array<vec4f>; // the three rows of the camera's rays, and then each cloud's centre and radius

const HALF = vec3f(1.1, 0.6, 0.6);

fn blend(a: f32, b: f32) -> f32 {
    let h = max(0.2 - abs(a - b), 0.0);
    return min(a, b) - 1.25 * h * h;
}

fn cloud_field(p: vec3f) -> f32 {
    let sides = blend(distance(p, vec3f(-0.62, -0.15, 0.0)) - 0.33, distance(p, vec3f(0.66, -0.17, 0.0)) - 0.3);
    let middle = blend(distance(p, vec3f(-0.15, 0.0, 0.0)) - 0.46, distance(p, vec3f(0.25, -0.06, 0.05)) - 0.4);
    return blend(sides, middle) + 0.16 * (computed_noise(5.0 * p, 4u) - 0.47);
}

@compute @workgroup_size(8, 8)
fn clouds(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= WIDTH || id.y >= HEIGHT {
        return;
    }
    let ray = normalize(f32(id.x) * balls[0].xyz + f32(id.y) * balls[1].xyz + balls[2].xyz);
    var nearest = FAR;
    var hit = vec3f(0.0);
    for (var i = 3u; i < COUNT + 3u; i++) {
        let start = -balls[i].xyz / balls[i].w;
        let span = box_span(-HALF, HALF, start, reciprocal(ray));
        var t = span.x;
        for (var steps = 0; steps < 64 && t < min(span.y, nearest / balls[i].w); steps++) {
            let d = cloud_field(start + t * ray);
            if d < 0.002 {
                nearest = t * balls[i].w;
                hit = start + t * ray;
            }
            t += max(d, 0.0);
        }
    }
    var light = 0.0;
    if nearest < FAR {
        let e = vec2f(0.01, 0.0);
        let slope = vec3f(cloud_field(hit + e.xyy), cloud_field(hit + e.yxy), cloud_field(hit + e.yyx)) - cloud_field(hit);
        light = floor(2.0 + 2.0 * dot(normalize(slope), vec3f(0.6, 0.7, 0.4)));
    }
    result[id.y * WIDTH + id.x] = 1.0 + light - f32(nearest == FAR);
}
