// A pixel's rank, from 0 to 3, in Bayer's pattern of 2 x 2.
fn bayer(pixel: vec2u) -> u32 {
    return 2u * ((pixel.x ^ pixel.y) & 1u) + (pixel.y & 1u);
}
