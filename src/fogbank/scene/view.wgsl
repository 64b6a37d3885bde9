// The camera, as Camera.ray_matrices and Camera.clip_from_world describe it.

struct View {
    clip_from_world: mat4x4f,
    start_from_pixel: mat3x4f,
    run_from_pixel: mat3x4f,
    size: vec2i,
    depth_range: vec2f, // where media begin and end
    exposure: f32,
}

@bind var<uniform> view: View;
// Metres along the view axis. Sky is zero, which a render pass can clear to, or anything past the far plane.
// These are the bits of floats, since OpenGL may not be able to draw to a float texture.
@bind var scene_depth: texture_2d<u32>;

// The point at depth z is start + z * run.
struct ViewRay {
    start: vec3f,
    run: vec3f,
}

fn ray_through(point: vec2f) -> ViewRay {
    return ViewRay((view.start_from_pixel * vec3f(point, 1.0)).xyz, (view.run_from_pixel * vec3f(point, 1.0)).xyz);
}

fn view_ray(pixel: vec2i) -> ViewRay {
    return ray_through(vec2f(pixel) + 0.5);
}

fn on_screen(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), view.size - 1);
}

fn depth_at(pixel: vec2i) -> f32 {
    let stored = bitcast<f32>(textureLoad(scene_depth, on_screen(pixel), 0).x);
    return select(min(stored, view.depth_range.y), view.depth_range.y, stored == 0.0);
}

fn position_at(pixel: vec2i, depth: f32) -> vec3f {
    let ray = view_ray(pixel);
    return ray.start + depth * ray.run;
}

fn is_orthographic() -> bool {
    return all(view.run_from_pixel[0] == vec4f(0.0));
}
