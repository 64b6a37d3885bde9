// The fog as an RGBA picture, for a 2D game to draw over its map.
#include "scene/srgb.wgsl"
#include "vision/shown.wgsl"

const RUN = 16u; // pixels of a row that one thread draws

struct OverlayJob {
    centre: vec2f,
    right: vec2f, // metres from one pixel to the next
    down: vec2f,
    size: vec2u,
}

@bind var<uniform> overlay_job: OverlayJob;
@bind var<storage, read_write> overlay_pixels: array<u32>;

fn place_of(x: u32, y: u32) -> vec2f {
    let pixel = vec2f(vec2u(x, y)) + 0.5 - 0.5 * vec2f(overlay_job.size);
    return overlay_job.centre + pixel.x * overlay_job.right + pixel.y * overlay_job.down;
}

// Unless it is FADING, the compiler leaves out half of the work.
fn veil_at(place: vec2f) -> vec4f {
    let states = fog_states(place, WALLED);
    return fog_veil(select(states.xy, mix(states.zw, states.xy, fog_view.progress), FADING));
}

fn texel_of(place: vec2f) -> vec2f {
    return floor((place - fog_view.corner) * fog_view.per_metre * vec2f(0.25, 1.0));
}

// Whether the four cells of a texel, and all their neighbours, are alike.
fn is_plain(texel: vec2f) -> bool {
    let cell = vec2i(clamp(texel * vec2f(4.0, 1.0), vec2f(0.0), vec2f(fog_view.size - 1)));
    let rows = array(fog_texel(cell, -1), fog_texel(cell, 0), fog_texel(cell, 1));
    let levels = vec4u(0x3fffffffu);
    let full = ((rows[0] & rows[1] & rows[2] & levels) == levels) & vec4((cell.y > 0) & (cell.y < fog_view.size.y - 1));
    return all(full | (((rows[0] | rows[1] | rows[2]) & levels) == vec4u(0u)));
}

// Most of a picture is far from any edge, and there one answer serves all the pixels in a texel.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let y = id.x;
    let end = select(0u, min(RUN * id.y + RUN, overlay_job.size.x), y < overlay_job.size.y);
    for (var x = RUN * id.y; x < end;) {
        let place = place_of(x, y);
        let veil = veil_at(place);
        let color = veil.rgb / max(veil.a, 1e-6);
        let packed = pack4x8unorm(vec4f(srgb_from_linear(color), veil.a));
        let texel = texel_of(place);
        let plain = is_plain(texel);
        loop {
            overlay_pixels[y * overlay_job.size.x + x] = packed;
            x++;
            if !(plain & (x < end) & all(texel_of(place_of(x, y)) == texel)) {
                break;
            }
        }
    }
}
