// Lights surfaces, and puts media over them.
#include "ambient/lookup.wgsl"
#include "media/haze.wgsl"
#include "media/shadow.wgsl"
#include "render/normals.wgsl"
#include "render/occlusion.wgsl"
#include "scene/glass.wgsl"
#include "scene/view.wgsl"
#include "shadows/lookup.wgsl"

@bind var albedo: texture_2d<f32>;
@bind var normals: texture_2d<f32>;
@bind var effect: texture_2d<f32>;
@bind var new_picture: texture_storage_2d<rgba16float, write>;
// For each pixel, what all layers of glass add, and what they keep of the picture behind them.
@bind var<storage, read_write> panes: array<u32>;

struct Panes {
    added: vec3f,
    kept: vec3f,
}

fn pane_index(pixel: vec2i) -> u32 {
    return 3u * u32(pixel.y * view.size.x + pixel.x);
}

fn panes_at(pixel: vec2i) -> Panes {
    let first = pane_index(pixel);
    let middle = unpack2x16float(panes[first + 1u]);
    return Panes(vec3f(unpack2x16float(panes[first]), middle.x), vec3f(middle.y, unpack2x16float(panes[first + 2u])));
}

// A light that grazes a triangle fades out, whatever its smooth normal says, since the shadow is unsure there.
fn matte(normal: vec3f, sharp: vec3f, towards: vec3f) -> f32 {
    return saturate(dot(normal, towards)) * saturate(40.0 * dot(sharp, towards)) / PI;
}

struct Fogged {
    visible: f32,
    veil: vec4f, // premultiplied
}

fn fog_at(p: vec3f, normal: vec3f) -> Fogged {
    var fog = Fogged(1.0, vec4f(0.0));
    if FOGGED {
        fog = fog_on_surface(p, normal);
    }
    return fog;
}

// The direct light that leaves a white matte surface, without and with what media take from it. Where the surface is
// not `visible`, nothing that moves shows on it.
fn direct_light(p: vec3f, normal: vec3f, sharp: vec3f, visible: f32) -> mat2x3f {
    var sum = mat2x3f();
    // Smoke that lies just behind the surface is kept out by looking from a little in front.
    let lifted = p + sharp * tile_count.lift;
    if HAS_SUN && matte(normal, sharp, lighting.to_sun) > 0.0 {
        let light = lighting.sunlight * matte(normal, sharp, lighting.to_sun) * sun_on_surface(p, sharp);
        sum = mat2x3f(light, light * exp(-visible * media_depth(lifted, true)) * haze_passes(p, lighting.to_sun, FAR));
    }
    if HAS_LAMPS {
        for (var index = lamp_in_range(0u, p); index < lighting.lamp_count; index = lamp_in_range(index + 1u, p)) {
            let lamp = lamps[index];
            let distance = max(distance(p, lamp.position), 1e-6);
            let towards = (lamp.position - p) / distance;
            let share = lamp_spread(lamp, p - lamp.position) * matte(normal, sharp, towards) * select(1.0, visible, lamp.fleeting != 0u);
            if share > 0.0 {
                let light = lamp.light * share * lamp_on_surface(index, p, sharp);
                let optical_depth = visible * media_depth_to_lamp(index, lamp, lifted - lamp.position, true);
                sum += mat2x3f(light, light * exp(-optical_depth) * haze_passes(p, towards, distance));
            }
        }
    }
    return sum;
}

// The light that leaves the surface at a pixel, under any fog of war.
fn lit_at(pixel: vec2i, color: vec3f, unoccluded: f32) -> vec3f {
    let both = textureLoad(normals, pixel, 0);
    let p = position_at(pixel, depth_at(pixel));
    let normal = unpack_normal(both.xy);
    let sharp = unpack_normal(both.zw);
    let fog = fog_at(p, sharp);
    let light = direct_light(p, normal, sharp, fog.visible)[1] + unoccluded * ambient_on_surface(p, normal, sharp);
    return color * light * (1.0 - fog.veil.a) + fog.veil.rgb;
}

fn effect_at(pixel: vec2i) -> vec4f {
    var found = vec4f(0.0, 0.0, 0.0, 1.0);
    if HAS_MEDIA {
        found = textureLoad(effect, pixel, 0);
        // Clear air may be stored one step under 1, which would give away a smoke that fog of war hides.
        found.w = select(found.w, 1.0, found.w > 0.9995);
    }
    return found;
}

@compute @workgroup_size(16, 8)
fn composite(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if any(pixel >= view.size) {
        return;
    }
    let over = effect_at(pixel);
    var behind = vec3f(0.0);
    if WITH_SURFACES && over.w > 0.0 {
        let color = textureLoad(albedo, pixel, 0);
        if color.a == 0.0 {
            behind = sky_radiance(normalize(view_ray(pixel).run));
        } else {
            behind = lit_at(pixel, color.rgb, unoccluded_at(pixel));
        }
    }
    if FOGGED && !WITH_SURFACES && depth_at(pixel) < view.depth_range.y {
        let p = position_at(pixel, depth_at(pixel));
        behind = fog_at(p, guess_normal(pixel, p)).veil.rgb;
    }
    var light = over.rgb + over.w * behind;
    if WITH_PANES {
        let glass = panes_at(pixel);
        light = glass.added + glass.kept * light;
    }
    textureStore(new_picture, pixel, vec4f(min(light, vec3f(6e4)), over.w));
}

// The step to whichever neighbour is on the same surface: it lies in line with the pixel beyond it, and near in depth.
fn tangent(pixel: vec2i, p: vec3f, way: vec2i) -> vec3f {
    let depth = depth_at(pixel);
    let ahead = select(depth_at(pixel + way), FAR, any(pixel + way >= view.size));
    let behind = select(depth_at(pixel - way), FAR, any(pixel < way));
    let steps = vec2f(ahead, behind) - depth;
    let bends = vec2f(depth_at(pixel + 2 * way), depth_at(pixel - 2 * way)) - depth - 2.0 * steps;
    let unlike = abs(bends) + 0.05 * abs(steps);
    let forward = unlike.x <= unlike.y;
    let other = select(behind, ahead, forward);
    return position_at(pixel + select(-way, way, forward), select(other, depth, other == FAR)) - p;
}

// A host's surface, of which only the depth is known.
fn guess_normal(pixel: vec2i, p: vec3f) -> vec3f {
    let plane = cross(tangent(pixel, p, vec2i(1, 0)), tangent(pixel, p, vec2i(0, 1)));
    return normalize(faceForward(plane, plane, view_ray(pixel).run) - 1e-18 * view_ray(pixel).run);
}

// What the shadows of media and fog of war multiply such a surface by.
fn shade_at(pixel: vec2i) -> vec3f {
    let depth = depth_at(pixel);
    if depth >= view.depth_range.y || !(HAS_MEDIA || FOGGED) {
        return vec3f(1.0);
    }
    let p = position_at(pixel, depth);
    let normal = guess_normal(pixel, p);
    let fog = fog_at(p, normal);
    let direct = direct_light(p, normal, normal, fog.visible);
    let around = ambient_on_surface(p, normal, normal);
    return select((direct[1] + around) / (direct[0] + around), vec3f(1.0), direct[1] == direct[0]) * (1.0 - fog.veil.a);
}
