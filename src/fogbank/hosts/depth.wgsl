// Turns a host's depth buffer into the metres that scene/view.wgsl describes.

struct DepthJob {
    fraction: vec4f,  // these two are `HostView`'s
    cleared: f32,
    last_row_first: u32,
    corner: vec2u,    // of the view, in a texture that holds more
    drop: vec3f,      // times (x, y, 1): from the start of a pixel's ray to the ground
    rise: vec3f,      // and that ray's rise in a metre of depth
}

@bind var<uniform> depth_job: DepthJob;
@bind var<storage> host_depths: array<f32>;
@bind var host_depth: texture_depth_2d;
@bind var new_depth: texture_storage_2d<r32uint, write>;

fn metres(stored: f32) -> f32 {
    let u = stored - depth_job.cleared; // exact, where a product with `stored` would lose the far distance
    let f = depth_job.fraction;
    return select((f.x + f.y * u) / (f.z + f.w * u), 1e30, u == 0.0);
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(new_depth);
    if any(id.xy >= size) {
        return;
    }
    let row = select(id.y, size.y - 1u - id.y, depth_job.last_row_first != 0u);
    var depth: f32;
    if FROM_BUFFER {
        depth = metres(host_depths[row * size.x + id.x]);
    }
    if FROM_TEXTURE {
        depth = metres(textureLoad(host_depth, depth_job.corner + vec2u(id.x, row), 0));
    }
    if FROM_GROUND {
        let centre = vec3f(vec2f(id.xy) + 0.5, 1.0);
        let rise = dot(depth_job.rise, centre);
        depth = select(1e30, dot(depth_job.drop, centre) / rise, rise < 0.0);
    }
    textureStore(new_depth, id.xy, vec4u(bitcast<u32>(select(depth, 1e-9, depth == 0.0))));
}
