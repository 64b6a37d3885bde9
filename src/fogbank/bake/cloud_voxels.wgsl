// For bake/voxels.wgsl: a lone cloud's distance and blurred slope or, if CUTTER, its cutter's distance. All in radii.
#include "clouds/field.wgsl"

fn sample_at(p: vec3f) -> vec4f {
    let index = cloud_places[0].by_height;
    let cloud = clouds[index];
    let own = cloud_ray(cloud, cloud_places[index], p, vec3f(0.0)).start;
    if CUTTER {
        return cloud.melt.cutter_radius * brick_at(cloud.melt.cutter, (own - cloud.melt.point) / cloud.melt.cutter_radius);
    }
    return brick_at(cloud.brick, own);
}
