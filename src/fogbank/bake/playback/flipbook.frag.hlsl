// Generated from the GLSL shader beside it, whose comments explain the uniforms.

uniform float2 cells;
Texture2D<float4> positive_map : register(t2);
SamplerState _positive_map_sampler : register(s2);
uniform float first_row_v;
Texture2D<float4> motion_map : register(t6);
SamplerState _motion_map_sampler : register(s6);
uniform float motion_range;
uniform float diagonals;
uniform float premultiplied;
uniform float backdrop;
uniform float color_exposure;
uniform float loops;
uniform float frame;
uniform float frames;
uniform float relight;
Texture2D<float4> color_map : register(t0);
SamplerState _color_map_sampler : register(s0);
Texture2D<float4> front_map : register(t4);
SamplerState _front_map_sampler : register(s4);
uniform float2 diagonal_range;
Texture2D<float4> back_map : register(t5);
SamplerState _back_map_sampler : register(s5);
uniform float3 positive_range;
Texture2D<float4> negative_map : register(t3);
SamplerState _negative_map_sampler : register(s3);
uniform float4 negative_range;
uniform float3 to_light;
Texture2D<float4> ambient_map : register(t1);
SamplerState _ambient_map_sampler : register(s1);
uniform float ambient_range;
uniform float3 sunlight;
uniform float3 skylight;
uniform float3 glow;

static float4 result;
static float3 place;

struct SPIRV_Cross_Input
{
    float3 place : TEXCOORD0;
};

struct SPIRV_Cross_Output
{
    float4 result : SV_Target0;
};

float mod(float x, float y)
{
    return x - y * floor(x / y);
}

float2 mod(float2 x, float2 y)
{
    return x - y * floor(x / y);
}

float3 mod(float3 x, float3 y)
{
    return x - y * floor(x / y);
}

float4 mod(float4 x, float4 y)
{
    return x - y * floor(x / y);
}

uint2 spvTextureSize(Texture2D<float4> Tex, uint Level, out uint Param)
{
    uint2 ret;
    Tex.GetDimensions(Level, ret.x, ret.y, Param);
    return ret;
}

float2 in_atlas(float2 uv, float number)
{
    float row = floor((number + 0.5f) / cells.x);
    uint _76_dummy_parameter;
    float2 half_texel = (cells * 0.5f) / float2(int2(spvTextureSize(positive_map, uint(0), _76_dummy_parameter)));
    float2 within = clamp(float2(uv.x, 1.0f - uv.y), half_texel, 1.0f.xx - half_texel);
    float2 at = (float2(number - (row * cells.x), row) + within) / cells;
    return float2(at.x, abs(first_row_v - at.y));
}

float2 moved(float2 uv, float number, float later)
{
    float2 param = uv;
    float param_1 = number;
    float2 motion = (((motion_map.Sample(_motion_map_sampler, in_atlas(param, param_1)).xy * 255.0f) - 128.0f.xx) / 127.0f.xx) * motion_range;
    float2 param_2 = uv - (motion * later);
    float param_3 = number;
    return in_atlas(param_2, param_3);
}

float4 blended(Texture2D<float4> map, SamplerState _map_sampler, float4 at, float2 weights)
{
    return (map.Sample(_map_sampler, at.xy) * weights.x) + (map.Sample(_map_sampler, at.zw) * weights.y);
}

float3 light_shown_as(float3 color)
{
    return pow(((color * 0.2599999904632568359375f) / (1.0f.xxx - color)) + 9.9999999600419720025001879548654e-13f.xxx, 0.68965518474578857421875f.xxx);
}

float4 light_of(float4 shown)
{
    float _356;
    if (premultiplied > 0.5f)
    {
        _356 = min(0.0040000001899898052215576171875f / max(shown.w, 9.9999999747524270787835121154785e-07f), 0.300000011920928955078125f);
    }
    else
    {
        _356 = 0.00200000009499490261077880859375f;
    }
    float rounding = _356;
    float3 color = min(shown.xyz / max(shown.w, 9.9999999747524270787835121154785e-07f).xxx, (1.0f - rounding).xxx);
    float3 grey = min(color, backdrop.xxx);
    float3 param = lerp(grey, color, shown.w.xxx);
    float3 param_1 = grey;
    float3 paled = light_shown_as(param) - (light_shown_as(param_1) * (1.0f - shown.w));
    float3 light = max(paled - (0.00999999977648258209228515625f * ((paled.x + paled.y) + paled.z)).xxx, 0.0f.xxx) / 0.9700000286102294921875f.xxx;
    float4 _428;
    if (color_exposure > 0.0f)
    {
        _428 = float4(light / color_exposure.xxx, shown.w);
    }
    else
    {
        _428 = shown;
    }
    return _428;
}

float light_from(float3 d, inout float3 positive, inout float3 negative, inout float4 front, inout float4 back)
{
    positive = sqrt(positive);
    negative = sqrt(negative);
    front = sqrt(front);
    back = sqrt(back);
    float _180;
    if (diagonals > 0.5f)
    {
        _180 = dot(back, 1.0f.xxxx);
    }
    else
    {
        _180 = dot(positive.xy + negative.xy, 1.0f.xx);
    }
    float beside = 0.25f * _180;
    positive.z -= (max(positive.z - beside, 0.0f) * (1.0f - pow(max(d.z, 0.001000000047497451305389404296875f), 4.0f)));
    float3 on_axes = (d * 0.5f) * (((d + 1.0f.xxx) * positive) + ((d - 1.0f.xxx) * negative));
    float root = dot(on_axes, 1.0f.xxx);
    if (diagonals > 0.5f)
    {
        float3 room = 1.5f.xxx - ((d * 1.5f) * d);
        float3 far = d * 1.73205077648162841796875f;
        float4 x = float4(1.0f, -1.0f, 1.0f, -1.0f) * far.x;
        float4 y = float4(1.0f, 1.0f, -1.0f, -1.0f) * far.y;
        float4 even = ((dot(d * d, room).xxxx + (x * room.x)) + (y * room.y)) + (x * y);
        float4 odd = (((room.z.xxxx + x) + y) + (x * y)) * far.z;
        root = dot(on_axes, 1.0f.xxx - room) + (0.125f * (dot(even + odd, back) + dot(even - odd, front)));
    }
    float3 least = min(positive, negative);
    root = max(root, 0.699999988079071044921875f * min(least.x, min(least.y, least.z)));
    return root * root;
}

float4 play_flipbook(float2 uv)
{
    float _450;
    if (loops > 0.5f)
    {
        _450 = mod(frame, frames);
    }
    else
    {
        _450 = clamp(frame, 0.0f, frames - 1.0f);
    }
    float now = _450;
    float number = min(floor(now), frames - 1.0f);
    float part = now - number;
    float2 param = uv;
    float param_1 = number;
    float param_2 = part;
    float _486;
    if ((number + 1.0f) < frames)
    {
        _486 = number + 1.0f;
    }
    else
    {
        _486 = 0.0f;
    }
    float2 param_3 = uv;
    float param_4 = _486;
    float param_5 = part - 1.0f;
    float4 at = float4(moved(param, param_1, param_2), moved(param_3, param_4, param_5));
    float4 first = positive_map.Sample(_positive_map_sampler, at.xy);
    float4 second = positive_map.Sample(_positive_map_sampler, at.zw);
    float2 alphas = float2(1.0f - part, part) * float2(first.w, second.w);
    float2 _529;
    if (premultiplied > 0.5f)
    {
        _529 = float2(1.0f - part, part);
    }
    else
    {
        _529 = alphas;
    }
    float2 weights = _529;
    if (relight < 0.5f)
    {
        float4 param_6 = at;
        float2 param_7 = weights;
        float4 param_8 = float4(blended(color_map, _color_map_sampler, param_6, param_7).xyz, alphas.x + alphas.y);
        return light_of(param_8);
    }
    float4 front = 0.0f.xxxx;
    float4 back = 0.0f.xxxx;
    if (diagonals > 0.5f)
    {
        float4 param_9 = at;
        float2 param_10 = weights;
        front = blended(front_map, _front_map_sampler, param_9, param_10) * diagonal_range.x;
        float4 param_11 = at;
        float2 param_12 = weights;
        back = blended(back_map, _back_map_sampler, param_11, param_12) * diagonal_range.y;
    }
    float3 positive = ((first.xyz * weights.x) + (second.xyz * weights.y)) * positive_range;
    float4 param_13 = at;
    float2 param_14 = weights;
    float4 negative = blended(negative_map, _negative_map_sampler, param_13, param_14) * negative_range;
    float3 param_15 = to_light * float3(1.0f, 1.0f, -1.0f);
    float3 param_16 = positive;
    float3 param_17 = negative.xyz;
    float4 param_18 = front;
    float4 param_19 = back;
    float _631 = light_from(param_15, param_16, param_17, param_18, param_19);
    float direct = _631;
    float4 param_20 = at;
    float2 param_21 = weights;
    float3 ambient = blended(ambient_map, _ambient_map_sampler, param_20, param_21).xyz * ambient_range;
    float3 tint = (ambient + 9.9999999747524270787835121154785e-07f.xxx) / (max(ambient.x, max(ambient.y, ambient.z)) + 9.9999999747524270787835121154785e-07f).xxx;
    return float4(((((tint * direct) * sunlight) / 3.1415927410125732421875f.xxx) + (ambient * skylight)) + (glow * negative.w), alphas.x + alphas.y);
}

void frag_main()
{
    float2 param = place.xy;
    result = play_flipbook(param);
}

SPIRV_Cross_Output main(SPIRV_Cross_Input stage_input)
{
    place = stage_input.place;
    frag_main();
    SPIRV_Cross_Output stage_output;
    stage_output.result = result;
    return stage_output;
}
