// Fills the tiles of media/shadow.wgsl that hold clouds' shadows.
#include "clouds/bins.wgsl"
#include "clouds/hits.wgsl"
#include "media/shadow.wgsl"

const BORDER = 0.25; // of a window's half side, over which it gives way to the next

// Nested squares round the camera, each the middle and the half side. The tile keeps what is in one and not the other.
struct ShadowWindows {
    outer: vec3f,
    inner: vec3f,
}

@bind var<uniform> shadow_windows: array<ShadowWindows, MAX_CLOUD_TILES>;
@bind var new_columns: texture_storage_2d<rgba32uint, write>;

fn within(window: vec3f, at: vec2f) -> f32 {
    let shares = saturate((1.0 - abs(at - window.xy) / window.z) / BORDER);
    return shares.x * shares.y;
}

fn with_shadow(hits: Hits, index: u32, start: vec3f, texel: f32) -> Hits {
    let cloud = clouds[index];
    var ray = cloud_ray(cloud, cloud_places[index], start, -lighting.to_sun);
    ray.front = front_of(index);
    // A wide edge keeps the shadow from crawling as the cloud moves over the texels.
    ray.detail = 1.3 * texel * ray.speed;
    let span = cloud_span(cloud, ray, 0.5 * ray.detail);
    if span.x < span.y && cloud.shadow > 0.0 {
        let found = cross_either(cloud, ray, Pen(ray.detail, 0.0, 0.3 * sqrt(ray.detail)), span);
        let first = select(found.s.y, found.s.x, found.alpha.x > 0.3);
        if crossing_alpha(found) > FAINTEST {
            return with_hit(hits, first / ray.speed, cloud.shadow * crossing_alpha(found), 0u);
        }
    }
    return hits;
}

@compute @workgroup_size(8, 8, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let tile = tiles[MAX_TILES + id.z];
    if any(id.xy >= tile.size) {
        return;
    }
    let at = tile.corner + vec2f(id.xy) * tile.texel;
    let start = at.x * lighting.sun_right + at.y * lighting.sun_up;
    let share = within(shadow_windows[id.z].outer, at) * (1.0 - within(shadow_windows[id.z].inner, at));
    var hits = no_hits(FAR);
    var rank = select(NONE, next_in_tile(lenses[id.z + 1u], id.xy / TILE, 0u), share > 0.0);
    loop { // this tests last, as in clouds/ray.wgsl
        if rank != NONE {
            hits = with_shadow(hits, ranks[rank].index, start, tile.texel.x);
            rank = next_in_tile(lenses[id.z + 1u], id.xy / TILE, rank + 1u);
        }
        if rank == NONE || cloud_work >= MOST_CLOUD_WORK {
            break;
        }
    }
    var layering = Layering();
    while hits.depths.x < FAR {
        let optical_depth = -share * log(max(1.0 - hits.alphas.x, 1e-3));
        add_to_layers(&layering, SHADOW_EDGES, hits.depths.x, hits.depths.x + tile.texel.x, optical_depth);
        hits = after_first(hits);
    }
    let column = pack_column(finish_layers(layering, SHADOW_EDGES), layering.total, tile.unit);
    textureStore(new_columns, column_texel(tile.first + id.x + id.y * tile.size.x), column);
}
