// What a host blends: it shows `added + kept * its own colour`. The file that includes this defines `host_shade`.
#include "render/finish.wgsl"

const SHADE_SPACING = 4u;  // pixels
const SHADE_SPREAD = 0.06; // the share by which taps may differ and still be interpolated

struct Unshaded {
    count: atomic<u32>,
    pixels: array<u32>,
}

@bind var new_added: texture_storage_2d<rgba16float, write>;
@bind var new_kept: texture_storage_2d<rgba16float, write>;
@bind var new_shade_taps: texture_storage_2d<rgba32float, write>; // shade and depth
@bind var shade_taps: texture_2d<f32>;
@bind var<storage, read_write> unshaded: Unshaded;
@bind var<storage, read_write> unshaded_groups: array<atomic<u32>, 3>;

fn store_layers(pixel: vec2i, shade: vec3f) {
    let over = textureLoad(picture, pixel, 0);
    let kept = select(over.w, 1.0, over.w > 0.9995) * select(shade, vec3f(1.0), shade > vec3f(0.9995));
    textureStore(new_added, pixel, vec4f(min(view.exposure * over.rgb, vec3f(6e4)), 0.0));
    textureStore(new_kept, pixel, vec4f(saturate(kept), 0.0));
}

@compute @workgroup_size(8, 8)
fn draw_layers(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if all(pixel < view.size) {
        var shade = vec3f(0.0);
        if textureLoad(picture, pixel, 0).w > 0.0 {
            shade = host_shade(pixel);
        }
        store_layers(pixel, shade);
    }
}

// With no GPU, shade would be most of a frame. These three find it on a lattice, and in full only at its edges.
@compute @workgroup_size(8, 8)
fn shade_lattice(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy == vec2u(0u)) {
        atomicStore(&unshaded.count, 0u);
        atomicStore(&unshaded_groups[0], 0u);
        atomicStore(&unshaded_groups[1], 1u);
    }
    if all(id.xy < textureDimensions(new_shade_taps)) {
        let pixel = on_screen(vec2i(id.xy * SHADE_SPACING));
        textureStore(new_shade_taps, id.xy, vec4f(host_shade(pixel), depth_at(pixel)));
    }
}

@compute @workgroup_size(8, 8)
fn spread_shade(@builtin(global_invocation_id) id: vec3u) {
    let a = textureLoad(shade_taps, id.xy, 0);
    let b = textureLoad(shade_taps, id.xy + vec2u(1u, 0u), 0);
    let c = textureLoad(shade_taps, id.xy + vec2u(0u, 1u), 0);
    let d = textureLoad(shade_taps, id.xy + vec2u(1u, 1u), 0);
    let least = min(min(a, b), min(c, d)).rgb;
    let most = max(max(a, b), max(c, d)).rgb;
    let even = all(most - least <= SHADE_SPREAD * most); // so nothing is lent to where fog of war leaves nothing
    for (var i = 0u; i < SHADE_SPACING * SHADE_SPACING; i++) {
        let offset = vec2u(i % SHADE_SPACING, i / SHADE_SPACING);
        let pixel = vec2i(id.xy * SHADE_SPACING + offset);
        let f = vec2f(offset) / f32(SHADE_SPACING);
        let told = mix(mix(a, b, f.x), mix(c, d, f.x), f.y);
        if all(pixel < view.size) {
            store_layers(pixel, told.rgb);
            let serves = even && abs(told.w - depth_at(pixel)) <= 0.005 * abs(told.w);
            if i > 0u && !serves && textureLoad(picture, pixel, 0).w > 0.0 {
                let place = atomicAdd(&unshaded.count, 1u);
                unshaded.pixels[place] = u32(pixel.x) | u32(pixel.y) << 16u;
                atomicMax(&unshaded_groups[0], min(place / 64u + 1u, 32768u));
                atomicMax(&unshaded_groups[1], place / (64u * 32768u) + 1u);
            }
        }
    }
}

@compute @workgroup_size(64)
fn shade_edges(@builtin(global_invocation_id) id: vec3u) {
    if thread_index(id) < atomicLoad(&unshaded.count) {
        let bits = unshaded.pixels[thread_index(id)];
        let pixel = vec2i(vec2u(bits & 0xffffu, bits >> 16u));
        store_layers(pixel, host_shade(pixel));
    }
}
