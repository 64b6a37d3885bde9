// Draws casters into the atlas, and wipes rectangles of it.
#include "scene/drawing.wgsl"
#include "shadows/maps.wgsl"

struct MapEye {
    clip_from_world: mat4x4f, // rows
    nearness: vec4f,
}

struct Wipe {
    edges: vec4f, // in clip space, but with y down
    tile: vec4i,
    slide: vec2i, // by which the cache is wrapped round the tile
}

struct Wiped {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) tile: vec4i,
    @location(1) @interpolate(flat) slide: vec2i,
}

@bind var<storage> map_eyes: array<MapEye>;
@bind var<storage> casts: array<vec2u>; // a map, and the instance that it sees
@bind var<storage> wipes: array<Wipe>;
@bind var shadow_cache: texture_2d<f32>;

@vertex
fn solid(@builtin(instance_index) instance: u32, @location(0) position: vec3f) -> @builtin(position) vec4f {
    let pair = casts[instance];
    return vec4f(vec4f(position, 1.0) * instances[pair.y].world_from_own, 1.0) * map_eyes[pair.x].clip_from_world;
}

// Its `position` carries the nearness to the light.
@vertex
fn textured(given: Vertex) -> Fragment {
    let eye = map_eyes[casts[given.instance].x];
    let pose = instances[casts[given.instance].y];
    let p = vec4f(vec4f(given.position, 1.0) * pose.world_from_own, 1.0);
    let color = given.color * material.color * pose.color;
    return Fragment(p * eye.clip_from_world, vec3f(dot(p, eye.nearness)), given.normal, given.uv, color, pose.color.a, pose.presence);
}

@fragment
fn masked(at: Fragment) {
    if is_cut_out(at, surface_color(at).a) {
        discard;
    }
}

// Glass behind something opaque must not tint what lies between that and nearer glass.
@fragment
fn glass(at: Fragment) -> @location(0) vec4f {
    let color = surface_color(at);
    let opaque = four_depths(vec2i(at.clip.xy) * TINT_SHRINK);
    if is_cut_out(at, color.a) || at.clip.z < min(min(opaque.x, opaque.y), min(opaque.z, opaque.w)) {
        discard;
    }
    return vec4f(glass_tint(vec4f(color.rgb, select(color.a, at.opacity, material.cutoff > 0.0))), clamp(at.position.x, NO_GLASS, -NO_GLASS));
}

// At depth zero, which is what an empty map holds.
@vertex
fn rectangle(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Wiped {
    let wipe = wipes[instance];
    let far = ((vec2u(0x32u, 0x2cu) >> vec2u(corner)) & vec2u(1u)) == vec2u(1u);
    return Wiped(vec4f(select(wipe.edges.xy, wipe.edges.zw, far) * vec2f(1.0, -1.0), 0.0, 1.0), wipe.tile, wipe.slide);
}

@fragment
fn restore(at: Wiped) -> @builtin(frag_depth) f32 {
    let texel = vec2i(at.clip.xy) + at.slide;
    return textureLoad(shadow_cache, select(texel, texel - (at.tile.zw - at.tile.xy), texel >= at.tile.zw), 0).x;
}

@fragment
fn wipe_tint(at: Wiped) -> @location(0) vec4f {
    return vec4f(1.0, 1.0, 1.0, NO_GLASS);
}
