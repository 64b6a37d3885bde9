// Copies a texture to a buffer, as NumPy holds an (H, W, 4) array of halves.

struct ReadoutJob {
    columns: u32,
    unit_length: u32,
}

@bind var<uniform> readout_job: ReadoutJob;
@bind var picture: texture_2d<f32>;
@bind var stack: texture_3d<f32>;
@bind var<storage, read_write> halves: array<vec2u>;

fn put(at: vec2u, width: u32, value: vec4f) {
    halves[at.x + at.y * width] = vec2u(pack2x16float(value.xy), pack2x16float(value.zw));
}

@compute @workgroup_size(8, 8)
fn read_picture(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(picture)) {
        put(id.xy, textureDimensions(picture).x, textureLoad(picture, id.xy, 0));
    }
}

@compute @workgroup_size(8, 8, 1)
fn read_stack(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(stack);
    if all(id < size) {
        let columns = readout_job.columns;
        let value = textureLoad(stack, id, 0);
        let xyz = select(value.xyz, normalize(value.xyz + vec3f(0.0, 0.0, 1e-6)), readout_job.unit_length != 0u);
        put(id.xy + size.xy * vec2u(id.z % columns, id.z / columns), size.x * columns, vec4f(xyz, value.w));
    }
}
