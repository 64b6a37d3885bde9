// The textbook form of each effect: the yardstick for speed ratios.

@bind var<storage, read_write> result: array<f32>;
@bind var noise: texture_3d<f32>;
@bind var depths: texture_2d<f32>;
@bind var repeating: sampler;

fn view_ray(id: vec2u) -> vec3f {
    return normalize(vec3f((2.0 * vec2f(id) - vec2f(vec2u(WIDTH, HEIGHT))) / f32(HEIGHT), -1.7));
}

fn lattice(c: vec3i) -> f32 {
    let h = u32((c.x * 73856093) ^ (c.y * 19349663) ^ (c.z * 83492791)) * 2654435761u;
    return f32(h >> 8u) / 16777216.0;
}

fn edge(c: vec3i, w: f32) -> f32 {
    return mix(lattice(c), lattice(c + vec3i(1, 0, 0)), w);
}

fn face(c: vec3i, w: vec2f) -> f32 {
    return mix(edge(c, w.x), edge(c + vec3i(0, 1, 0), w.x), w.y);
}

fn computed_noise(p: vec3f, octaves: u32) -> f32 {
    var sum = 0.0;
    for (var octave = 0u; octave < octaves; octave++) {
        let q = p * f32(1u << octave);
        let c = vec3i(floor(q));
        let w = smoothstep(vec3f(0), vec3f(1), fract(q));
        sum += mix(face(c, w.xy), face(c + vec3i(0, 0, 1), w.xy), w.z) / f32(2u << octave);
    }
    return sum;
}

fn detail(p: vec3f) -> f32 {
    if BAKED {
        return textureSampleLevel(noise, repeating, p * 0.05, 0.0).r;
    }
    return computed_noise(p, 5u);
}

fn density(p: vec3f) -> f32 {
    return (1.0 - smoothstep(2.0, 3.0, length(p))) * max(detail(p * 1.2) - 0.35, 0.0) * 8.0;
}

// A ball of smoke that fills about half the picture: 128 view steps, each with 16 towards the sun.
@compute @workgroup_size(8, 8)
fn smoke(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= WIDTH || id.y >= HEIGHT {
        return;
    }
    let ray = view_ray(id.xy);
    var through = 1.0;
    var light = 0.0;
    for (var i = 0; i < 128 && through > 0.01; i++) {
        let p = vec3f(0, 0, 5.5) + ray * (2.5 + f32(i) * 0.05);
        if length(p) > 3.0 {
            continue;
        }
        let sigma = density(p);
        if sigma <= 0.0 {
            continue;
        }
        var depth = 0.0;
        for (var j = 1; j <= 16; j++) {
            depth += density(p + vec3f(0.12, 0.16, 0.04) * f32(j)) * 0.2;
        }
        let kept = exp(-sigma * 0.05);
        light += through * (1.0 - kept) * exp(-depth);
        through *= kept;
    }
    result[id.y * WIDTH + id.x] = light;
}

// 64 steps a pixel, each with a 3x3 comparison against a 2048x2048 shadow map.
@compute @workgroup_size(8, 8)
fn shafts(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= WIDTH || id.y >= HEIGHT {
        return;
    }
    let ray = view_ray(id.xy);
    var light = 0.0;
    for (var i = 0; i < 64; i++) {
        let p = ray * f32(i) / 64.0;
        let texel = vec2i((p.xz * 0.45 + p.y * 0.1 + 0.5) * 2048.0);
        var lit = 0.0;
        for (var k = 0; k < 9; k++) {
            lit += step(0.5 - p.y * 0.5, textureLoad(depths, texel + vec2i(k % 3 - 1, k / 3 - 1), 0).r);
        }
        light += lit / 9.0 * exp(-0.02 * f32(i)) / 64.0;
    }
    result[id.y * WIDTH + id.x] = light;
}
