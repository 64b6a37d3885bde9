// What media/queries.wgsl asks of clouds, if HAS_CLOUDS.
#include "clouds/crossing.wgsl"

const QUERY_PEN = Pen(0.0, 0.0, 0.0);

struct CloudCensus {
    left: u32,
}

@bind var<uniform> cloud_census: CloudCensus;

fn clouds_between(origin: vec3f, run: vec3f, opaque: f32) -> f32 {
    var optical_depth = 0.0;
    cloud_work = 0.0;
    for (var i = 0u; i < cloud_census.left && optical_depth < opaque; i++) {
        let index = cloud_places[i].by_height;
        let place = cloud_places[index];
        if place.centre.y - place.extent.y > origin.y + max(run.y, 0.0) {
            break;
        }
        let offset = place.centre - origin;
        if distance(offset, run * saturate(dot(offset, run) / max(dot(run, run), 1e-20))) < length(place.extent) {
            let cloud = clouds[index];
            var ray = cloud_ray(cloud, place, origin, run);
            ray.front = front_of(index);
            let span = clamp(cloud_span(cloud, ray, 0.0), vec2f(0.0), vec2f(ray.speed));
            if span.x < span.y {
                optical_depth -= log(max(1.0 - crossing_alpha(cross_cloud(cloud, ray, QUERY_PEN, span)), 1e-9));
            }
        }
        optical_depth += f32(cloud_work > MOST_CLOUD_WORK) * opaque;
    }
    return optical_depth;
}

fn clouds_at(p: vec3f) -> f32 {
    var extinction = 0.0;
    for (var i = 0u; i < cloud_census.left; i++) {
        let index = cloud_places[i].by_height;
        let place = cloud_places[index];
        if place.centre.y - place.extent.y > p.y {
            break;
        }
        let cloud = clouds[index];
        var ray = cloud_ray(cloud, place, p, vec3f(0.0));
        if all(abs(ray.start) < cloud.brick.half + cloud_reach(cloud)) {
            ray.front = front_of(index);
            extinction += cloud.density / place.radius * edge_cover(cloud, QUERY_PEN, vec2f(cloud_distance(cloud, ray, 0.0))).x;
        }
    }
    return extinction;
}
