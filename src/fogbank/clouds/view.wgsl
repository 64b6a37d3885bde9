// Clouds as the camera sees them. One beam for each tile lists the stretches of cloud that its pixels must look at.
#include "clouds/bins.wgsl"
#include "clouds/debug.wgsl"
#include "clouds/hits.wgsl"
#include "clouds/paint.wgsl"
#include "scene/lights.wgsl"
#include "scene/view.wgsl"

const LISTED = 11u; // for a tile. Its pixels find any more in the bins

@bind var<storage> cloud_lights: array<CloudLight>;
@bind var<storage> front_limits: array<vec2f>;
// A tile's first entry is its count and the rank at which to go on. The rest are a cloud, and its first and last depth.
@bind var new_tile_lists: texture_storage_2d<rgba32uint, write>;
@bind var tile_lists: texture_2d<u32>;
// Light and transmittance. Only the light of the clouds that are behind all media and glass is in it.
@bind var new_far_clouds: texture_storage_2d<rgba16float, write>;
// The light and the opacity of the rest, and their depth.
@bind var new_near_clouds: texture_storage_2d<rgba16float, write>;
@bind var new_cloud_depth: texture_storage_2d<r32uint, write>;

// Lists are folded into blocks of 4 x 3 texels.
fn list_texel(tile: vec2u, entry: u32) -> vec2u {
    return tile * vec2u(4u, 3u) + vec2u(entry & 3u, entry >> 2u);
}

fn seen_ray(index: u32, cloud: Cloud, ray: ViewRay) -> CloudRay {
    var own = cloud_ray(cloud, cloud_places[index], ray.start, ray.run);
    if DISSOLVING && cloud.melt.amount > 0.0 {
        own.front = clamp(cloud_fronts[index], front_limits[index].x, front_limits[index].y);
    }
    return own;
}

// The size of a pixel at a depth, in the cloud's radii.
fn pixel_in(index: u32, depth: f32) -> f32 {
    return dot(cloud_job.pixel, vec2f(1.0, max(depth, 0.0))) / cloud_places[index].radius;
}

// The depths between which the beam comes near the cloud, and one at which the cloud stops all of it.
fn beam_through(index: u32, beam: ViewRay, end: f32) -> vec3f {
    let cloud = clouds[index];
    let ray = seen_ray(index, cloud, beam);
    let pixels = 0.75 * f32(TILE) + cloud_looks[cloud.look].outline;
    let widest = pixels * pixel_in(index, (2.0 - dot(ray.start, ray.way)) / ray.speed);
    let span = clamp(cloud_span(cloud, ray, widest), vec2f(view.depth_range.x * ray.speed), vec2f(end * ray.speed));
    // A front is not quite a distance.
    let caution = select(1.0, 1.5, ray.front < FAR);
    let pit = cloud.noise_total * BUMP_PIT + 0.5 * cloud.softness + CLOUD_OPAQUE / max(cloud.density, 1e-6) / 2.0;
    let spread = pixels * cloud_job.pixel / cloud_places[index].radius / vec2f(1.0, ray.speed);
    var found = vec3f(FAR, -FAR, FAR);
    var s = select(span.x, min(card_at(ray, span.x), span.y), FLAT);
    var going = span.x < span.y;
    while going {
        let radius = (spread.x + spread.y * max(s, 0.0)) * caution;
        let distance = smooth_distance(cloud, ray, ray.start + s * ray.way);
        let clear = (distance - radius - cloud_reach(cloud)) / caution;
        let least = max(0.5 * radius, 0.02);
        let stride = max(abs(clear), least);
        if clear < 0.5 * least {
            found = vec3f(min(found.x, s - 0.5 * least), s + stride, select(FAR, s + pit, distance + radius + pit < 0.0));
        }
        going = !FLAT && s < span.y && found.z == FAR;
        s = min(s + max(stride, 3e-7 * abs(s)), span.y);
        cloud_work += 1.0;
    }
    found = select(found, vec3f(span, found.z), FLAT && found.x < FAR);
    return select(found / ray.speed, found, abs(found) == vec3f(FAR));
}

@compute @workgroup_size(8, 4)
fn beams(@builtin(global_invocation_id) id: vec3u) {
    let lens = lenses[0];
    if any(id.xy >= lens.tiles) {
        return;
    }
    let beam = ray_through(vec2f(id.xy * TILE) + 0.5 * f32(TILE));
    var end = view.depth_range.y;
    var count = 0u;
    var rank = 0u;
    loop {
        rank = next_in_tile(lens, id.xy, rank);
        if rank == NONE || count == LISTED || cloud_work > MOST_CLOUD_WORK || CLOUD_DEBUG == DISTANCE_VIEW {
            break;
        }
        let it = ranks[rank];
        let found = beam_through(it.index, beam, end);
        if found.x < found.y {
            count++;
            textureStore(new_tile_lists, list_texel(id.xy, count), vec4u(it.index, bitcast<vec2u>(found.xy), 0u));
        }
        end = min(end, found.z);
        rank = select(rank + 1u, cloud_job.count, it.nearest >= end);
    }
    textureStore(new_tile_lists, list_texel(id.xy, 0u), vec4u(count, rank, 0u, 0u));
}

fn with_cloud(hits: Hits, index: u32, depths: vec2f, ray: ViewRay) -> Hits {
    let cloud = clouds[index];
    var own = seen_ray(index, cloud, ray);
    let outline = cloud_looks[cloud.look].outline;
    let limits = vec2f(max(depths.x, view.depth_range.x), min(depths.y, hits.end)) * own.speed;
    let pixel = pixel_in(index, max(-dot(own.start, own.way) - 0.3, limits.x) / own.speed);
    let span = clamp(cloud_span(cloud, own, (outline + 0.5) * pixel), limits.xx, limits.yy);
    if span.x >= span.y || limits.x >= limits.y {
        return hits;
    }
    own.detail = pixel / f32(SAMPLES);
    let pen = Pen(own.detail, outline * pixel, cloud_job.step * sqrt(max(own.detail, 2e-4)));
    var found: Crossing;
    if CLOUD_DEBUG == DISTANCE_VIEW {
        found = Crossing(vec2f(card_at(own, span.x)), vec2f(0.0, 1.0), vec2f(0.0));
    } else if FLAT {
        found = cross_card(cloud, own, pen, span);
    } else {
        found = cross_cloud(cloud, own, pen, span);
    }
    let tags = vec2u(index) | (vec2u(saturate(found.ink) * 255.0) << vec2u(16u));
    let depth = found.s / own.speed;
    return with_hit(with_hit(hits, depth.x, found.alpha.x, tags.x), depth.y, found.alpha.y, tags.y);
}

fn hits_along(ray: ViewRay, pixel: vec2i) -> Hits {
    let tile = vec2u(pixel) / TILE;
    let head = textureLoad(tile_lists, list_texel(tile, 0u), 0);
    var hits = no_hits(depth_at(pixel));
    var rank = head.y;
    var going = head.x > 0u || rank != NONE;
    for (var entry = 1u; going; entry++) {
        var listed = textureLoad(tile_lists, list_texel(tile, min(entry, LISTED)), 0);
        if entry > head.x {
            listed = vec4u(ranks[rank].index, bitcast<vec2u>(vec2f(ranks[rank].nearest, FAR)), 0u);
            rank = select(NONE, next_in_tile(lenses[0], tile, rank + 1u), ranks[rank].nearest < hits.end);
        }
        let depths = bitcast<vec2f>(listed.yz);
        if depths.x < hits.end {
            hits = with_cloud(hits, listed.x, depths, ray);
        }
        going = entry < head.x || rank != NONE;
        if going && cloud_work > MOST_CLOUD_WORK {
            hits.alphas.w = 1.0;
            going = false;
        }
    }
    return hits;
}

fn light_of(tag: u32, depth: f32, ray: ViewRay) -> vec3f {
    let index = tag & 0xffffu;
    let cloud = clouds[index];
    var own = seen_ray(index, cloud, ray);
    own.detail = pixel_in(index, depth) / f32(SAMPLES);
    if CLOUD_DEBUG != 0u {
        return debug_color(cloud, own, depth * own.speed);
    }
    let light = painted(cloud, cloud_lights[index], own, depth * own.speed, f32(tag >> 16u) / 255.0, FLAT);
    let stretch = length(ray.run);
    let far = depth * stretch / cloud_looks[cloud.look].fade;
    // Roots are mixed, or the bright bands would outlast the dark ones.
    let faded = mix(sqrt(sky_gradient(ray.run / stretch)), sqrt(light), exp2(-far * far));
    return faded * faded;
}

var<workgroup> subsamples: array<vec4f, 64>;

// The mean over the threads that share a pixel.
fn pixel_mean(value: vec4f, thread: vec2u) -> vec4f {
    var sum = value;
    if SUPERSAMPLED {
        workgroupBarrier();
        subsamples[thread.x + 8u * thread.y] = value;
        workgroupBarrier();
        for (var other = 1u; other < SAMPLES * SAMPLES; other++) {
            sum += subsamples[(thread.x ^ (other % SAMPLES)) + 8u * (thread.y ^ (other / SAMPLES))];
        }
    }
    return sum / f32(SAMPLES * SAMPLES);
}

// SAMPLES x SAMPLES threads do each pixel.
@compute @workgroup_size(8, 8)
fn trace(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy / SAMPLES);
    let ray = ray_through((vec2f(id.xy) + 0.5) / f32(SAMPLES));
    var hits = hits_along(ray, on_screen(pixel));
    var media_end = -FAR;
    if AMONG_MEDIA {
        let span = box_span(cloud_job.media_low, cloud_job.media_high, ray.start, reciprocal(ray.run));
        media_end = select(-FAR, span.y, span.x < span.y);
    }
    var far = vec4f(0.0, 0.0, 0.0, 1.0);
    var near = vec4f(0.0);
    var near_depth = 0.0;
    while hits.depths.x < FAR && far.w > 0.0 {
        let weight = far.w * select(hits.alphas.x, 1.0, far.w * (1.0 - hits.alphas.x) < 0.002);
        let light = weight * light_of(hits.tags.x, hits.depths.x, ray);
        let is_near = f32(hits.depths.x < media_end);
        far += vec4f(light * (1.0 - is_near), -weight);
        near += vec4f(light, weight) * is_near;
        near_depth += weight * is_near * hits.depths.x;
        hits = after_first(hits);
    }
    far = pixel_mean(far, id.xy % 8u);
    if AMONG_MEDIA {
        near = pixel_mean(near, id.xy % 8u);
        near_depth = pixel_mean(vec4f(near_depth), id.xy % 8u).x;
    }
    if all(pixel < view.size) && all(id.xy % SAMPLES == vec2u(0u)) {
        textureStore(new_far_clouds, pixel, min(far, vec4f(6e4)));
        if AMONG_MEDIA {
            textureStore(new_near_clouds, pixel, min(near, vec4f(6e4)));
            textureStore(new_cloud_depth, pixel, vec4u(bitcast<u32>(select(0.0, max(near_depth / near.w, 1e-9), near.w > 0.0))));
        }
    }
}
