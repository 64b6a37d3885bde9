// Copies the first sample of depth to a colour texture, as the bytes of a float in BGRA order. NVIDIA's driver reads
// those back 20 times as fast as it does depth.

#if SAMPLES > 1
uniform sampler2DMS depths;
#else
uniform sampler2D depths;
#endif

out vec4 bytes;

void main() {
    uint bits = floatBitsToUint(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    bytes = vec4((uvec4(bits) >> uvec4(16, 8, 0, 24)) & 255u) / 255.0;
}
