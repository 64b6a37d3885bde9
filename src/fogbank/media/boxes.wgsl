// The boxes that hold all media: first the bodies of billows, which never overlap, then the volumes.
#include "scene/boxes.wgsl"

const MAX_BODIES = 128u;
const MAX_VOLUMES = 32u;
const MAX_BOXES = MAX_BODIES + MAX_VOLUMES;
const NONE = 0xffffffffu;

struct Box {
    low: vec3f,
    high: vec3f,
    first_page: vec3i, // this and the rest are for bodies only
    table: u32,
    pages: vec3u,
}

struct Media {
    bodies: u32,
    boxes: u32,
    styled: u32,
    caution: f32,    // under 1 where the depth of billows overstates the distance to them
    per_pool: vec3f, // 1 / the size of the pages' textures
}

@bind var<uniform> media: Media;
@bind var<uniform> boxes: array<Box, MAX_BOXES>;
@bind var clamping: sampler;
