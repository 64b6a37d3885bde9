// The four nearest layers of cloud along a ray, in order. Any more add their opacity to the last.
#include "clouds/crossing.wgsl"

const FAINTEST = 0.002;

struct Hits {
    depths: vec4f,
    alphas: vec4f,
    tags: vec4u,
    end: f32, // past this nothing shows
}

fn no_hits(end: f32) -> Hits {
    return Hits(vec4f(FAR), vec4f(0.0), vec4u(0u), end);
}

fn with_hit(hits: Hits, depth: f32, alpha: f32, tag: u32) -> Hits {
    let pushed = vec4f(depth) < hits.depths;
    let here = pushed & !vec4<bool>(false, pushed.xyz);
    var alphas = select(select(hits.alphas, hits.alphas.xxyz, pushed), vec4f(alpha), here);
    let dropped = select(alpha, hits.alphas.w, pushed.w);
    alphas.w += (1.0 - alphas.w) * dropped;
    return Hits(
        select(select(hits.depths, hits.depths.xxyz, pushed), vec4f(depth), here),
        alphas,
        select(select(hits.tags, hits.tags.xxyz, pushed), vec4u(tag), here),
        select(hits.end, min(hits.end, depth), alpha > 0.999),
    );
}

fn after_first(hits: Hits) -> Hits {
    return Hits(vec4f(hits.depths.yzw, FAR), vec4f(hits.alphas.yzw, 0.0), hits.tags.yzww, hits.end);
}
