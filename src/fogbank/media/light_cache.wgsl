// Fills the caches that media/lit.wgsl reads.
#include "gpu/threads.wgsl"
#include "ambient/lookup.wgsl"
#include "media/lamps.wgsl"
#include "media/phase.wgsl"
#include "media/shadow.wgsl"
#include "media/surroundings.wgsl"
#include "media/volumes.wgsl"
#include "shadows/lookup.wgsl"

const COARSE_NODES = 125u;

@bind var coarse_light: texture_3d<f32>;
@bind var new_coarse_light: texture_storage_3d<rgba16float, write>;
@bind var new_billow_light: texture_storage_3d<rgba16float, write>;
@bind var new_volume_light: texture_storage_3d<rgba16float, write>;

// How much of the sky is open in one direction, judged by how deep in billows a node that way lies.
fn open_towards(body: Box, cell: vec3i, offset: vec3i) -> f32 {
    let entry = page_entry(body, cell + offset);
    let found = textureLoad(field, cell_texel(entry, cell + offset), 0);
    let buried = saturate(0.75 + found.x / (CELL * length(vec3f(offset)))) * min(found.y * 0.25, 1.0);
    return 1.0 - select(0.0, buried, entry >= LIVE);
}

// The page of this turn that a thread works on, where each has this many.
fn page_in_turn(id: vec3u, threads: u32) -> u32 {
    return thread_index(id) / threads * light_job.turns + light_job.turn;
}

@compute @workgroup_size(64)
fn light_billows(@builtin(global_invocation_id) id: vec3u) {
    let page = page_in_turn(id, PAGE_NODES);
    if page < page_job.count {
        let node = node_of(page * PAGE_NODES + thread_index(id) % PAGE_NODES);
        let found = textureLoad(field, node.texel, 0);
        var light = vec4f(0.0);
        let near_smoke = found.x + found.w * NOISE_PEAK > -0.75; // on its side of any wall
        if near_smoke && all(vec4f(node.position, 1.0) * light_job.sides > vec4f(-5.0 * CELL)) {
            light = light_of_node(node, found, 0.0);
        }
        textureStore(new_billow_light, node.texel, light);
    }
}

// For `Quality.coarse_light`, this lights every second node along each axis, and `spread_light` fills in the rest.
@compute @workgroup_size(64)
fn light_coarsely(@builtin(global_invocation_id) id: vec3u) {
    let page = page_in_turn(id, COARSE_NODES);
    if page < page_job.count {
        let coarse = vec3u(thread_index(id) % COARSE_NODES) / vec3u(1u, 5u, 25u) % 5u;
        let node = node_of(page * PAGE_NODES + 2u * dot(coarse, vec3u(1u, 9u, 81u)));
        // Blending would dim the sunlit skin with the shade under it, so that shade is set back.
        let light = light_of_node(node, textureLoad(field, node.texel, 0), 0.6 * CELL);
        textureStore(new_coarse_light, node.texel / 9 * 5 + vec3i(coarse), light);
    }
}

@compute @workgroup_size(64)
fn spread_light(@builtin(global_invocation_id) id: vec3u) {
    let page = page_in_turn(id, PAGE_NODES);
    if page < page_job.count {
        let node = node_of(page * PAGE_NODES + thread_index(id) % PAGE_NODES);
        // Beside a wall, a node takes the light of its neighbour on the freer side.
        let walls = textureLoad(surroundings, node.texel, 0).x;
        let ahead = free_distances(walls);
        let behind = free_distances(walls >> 15u);
        let away = sign(ahead - behind) * vec3f(node.local & vec3i(1));
        let local = vec3f(node.local) + away * f32(may_be_blocked(walls, -CELL * away));
        let at = (vec3f(node.texel / 9 * 5) + 0.5 * local + 0.5) / vec3f(textureDimensions(coarse_light));
        textureStore(new_billow_light, node.texel, textureSampleLevel(coarse_light, clamping, at, 0.0));
    }
}

// `found` is the field there. The shadow of media is looked up `lift` metres towards the sun.
fn light_of_node(node: Node, found: vec4f, lift: f32) -> vec4f {
    var style = only_style();
    if STYLED {
        style = styles[style_at(node.texel)];
    }
    let body = boxes[node.page.body];
    let cell = node.page.first_cell + node.local;
    let open = 0.34 * open_towards(body, cell, vec3i(0, 5, 0)) + 0.22 * (open_towards(body, cell, vec3i(4, 2, 0))
        + open_towards(body, cell, vec3i(-2, 2, 3)) + open_towards(body, cell, vec3i(-2, 2, -3)));
    // Deep inside, no sky is open, but light that has scattered many times comes from all around.
    let walls = textureLoad(surroundings, node.texel, 0).x;
    let low = 1.0 - free_distances(walls >> 15u).y / AXIS_RANGE;
    let sky = (0.36 + 0.9 * open + 0.55 * smoothstep(0.4, 1.3, found.x)) * (1.0 - 0.45 * low * low);
    // The shadow is looked up clear of walls, or its blur would bring in light from their other side.
    let clear = node.position + 0.8 * (min(free_distances(walls), vec3f(0.3)) - min(free_distances(walls >> 15u), vec3f(0.3)));
    let sunlit = sun_reaches_around(clear, 0.12 * lighting.sun_right, 0.12 * lighting.sun_up);
    // A lobe that the sun only grazes is dimmer, which a shadow's few layers are too coarse to show.
    let sunward = node.position / CELL + 2.0 * lighting.to_sun;
    let entry = page_entry(body, vec3i(floor(sunward)));
    let there = textureSampleLevel(field, clamping, pool_coordinates(vec3f(cell_texel(entry, vec3i(floor(sunward)))) + fract(sunward)), 0.0);
    let grazing = select(0.0, saturate(1.0 + (there.x - found.x) / (2.0 * CELL)), entry >= LIVE) * min(found.y * 0.1, 1.0);
    let optical_depth = (media_depth(node.position + lift * lighting.to_sun, false) + 1.6 * grazing * grazing + 0.5 * low * low) * style.self_shadow;
    let halves = ambient_halves(clear);
    var around = mix(halves[1], halves[0], 0.58) * sky * style.ambient;
    var share = sunlit * haze_passes(clear, lighting.to_sun, FAR);
    if HAS_GLASS {
        // Only white light can be shaded billow by billow, so the coloured part goes with the rest.
        let tint = sun_tint(clear);
        around += lighting.sunlight * (tint - smallest(tint)) * share * scattered(optical_depth, 0.0, 0.0, style.multiple_scattering) / (4.0 * PI);
        share *= smallest(tint);
    }
    if HAS_LAMPS {
        around += lamps_scattered(clear, vec3f(0.0), 1.5 * CELL, vec3f(0.0, style.multiple_scattering, style.self_shadow));
    }
    return vec4f(min(around, vec3f(6e4)), share / (1.0 + optical_depth));
}

// Steps lengthen with distance by `crowding`, from 0 to 1, since what is near matters most.
fn depth_to_edge(it: Volume, p: vec3f, direction: vec3f, most: f32, crowding: f32) -> f32 {
    let reach = max(box_span(it.low, it.low + it.size, p, reciprocal(direction)).y, 0.0);
    let count = clamp(ceil(reach / it.grain), 2.0, most);
    var sum = 0.0;
    var last = 0.0;
    for (var i = 1.0; i <= count; i += 1.0) {
        let t = reach * i / count * mix(1.0, i / count, crowding);
        sum += volume_at(it, p + 0.5 * (last + t) * direction).extinction * (t - last);
        last = t;
    }
    return sum;
}

@compute @workgroup_size(8, 8, 1)
fn light_volumes(@builtin(global_invocation_id) id: vec3u) {
    let side = light_job.grid;
    let slice = id.z * light_job.turns + light_job.turn;
    let index = slice / side;
    let node = vec3u(id.xy, slice % side);
    if index >= media.boxes - media.bodies || ((light_job.stale_volumes >> index) & 1u) == 0u {
        return;
    }
    let it = volumes[index];
    let nodes = light_nodes(it, f32(side));
    if any(vec3f(node) >= vec3f(nodes)) {
        return;
    }
    // Just inside, or a ray along a face would count as having left.
    let p = it.low + it.size * clamp(vec3f(node) / (nodes - 1.0), vec3f(1e-4), vec3f(1.0 - 1e-4));
    let rays = f32(light_job.sky_rays);
    var open = vec2f(0.0);
    for (var i = 0.5; i < rays; i += 1.0) {
        let y = 1.0 - 2.0 * i / rays;
        let around = sqrt(1.0 - y * y) * vec2f(cos(2.39996 * i), sin(2.39996 * i)); // the golden angle
        let depth = depth_to_edge(it, p, vec3f(around.x, y, around.y), rays, 1.0);
        let through = mix(exp(-depth), 0.3 + 0.7 * diffused(depth), min(it.multiple_scattering, 1.0));
        open += through / rays * vec2f(f32(y > 0.0), f32(y <= 0.0));
    }
    let sun = depth_to_edge(it, p, lighting.to_sun, 1.5 * nodes, 0.0);
    textureStore(new_volume_light, vec3i(vec3u(id.xy, slice)), vec4f(min(sun, 6e4), open, 0.0));
}
