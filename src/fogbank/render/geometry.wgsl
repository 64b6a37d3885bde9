// Draws what surfaces are made of. They are lit later, in a compute pass.
#include "render/normals.wgsl"
#include "scene/drawing.wgsl"
#include "scene/view.wgsl"

struct Surface {
    @location(0) albedo: vec4f,
    @location(1) normals: vec4f, // the smooth one, then the triangle's
    @location(2) depth: u32,
}

struct Peel {
    first: u32,
}

@bind var<uniform> peel: Peel;
@bind var depth_before: texture_2d<u32>; // of the layer of glass in front

@vertex
fn vertex(given: Vertex) -> Fragment {
    return place_vertex(given, view.clip_from_world);
}

@fragment
fn fragment(at: Fragment) -> Surface {
    let color = surface_color(at);
    let ray = view_ray(vec2i(at.clip.xy));
    // Winding means nothing, so normals are turned to the eye.
    let plane = cross(dpdx(at.position), dpdy(at.position));
    let sharp = normalize(faceForward(plane, plane, ray.run) - 1e-18 * ray.run);
    let given = faceForward(at.normal, at.normal, -sharp);
    if MASKED && is_cut_out(at, color.a) {
        discard;
    }
    let depth = dot(at.position - ray.start, ray.run) / dot(ray.run, ray.run);
    if GLASS {
        // Glass that lies on an opaque surface, as a decal does, counts as in front of it.
        let before = bitcast<f32>(textureLoad(depth_before, vec2i(at.clip.xy), 0).x);
        let is_next = peel.first != 0u || (before != 0.0 && depth > before + 1e-4 * abs(before));
        if !is_next || depth - 1e-4 * abs(depth) > depth_at(vec2i(at.clip.xy)) || color.a < 0.002 {
            discard;
        }
    }
    let normal = select(sharp, given, any(given != vec3f(0.0)));
    return Surface(vec4f(color.rgb, select(1.0, color.a, GLASS)), vec4f(pack_normal(normal), pack_normal(sharp)), bitcast<u32>(select(depth, 1e-9, depth == 0.0)));
}
