// Generated from the GLSL shader beside it, whose comments explain the uniforms.

uniform float3 box_size;
uniform float first_row_v;
Texture3D<float4> density_map : register(t0);
SamplerState _density_map_sampler : register(s0);
uniform float density_range;
uniform float3 to_light;
uniform int light_steps;
uniform float shadow_density;
uniform float relief;
uniform float anisotropy;
uniform float multiple_scattering;
uniform float albedo;
uniform float rim;
Texture3D<float4> sun_map : register(t2);
SamplerState _sun_map_sampler : register(s2);
uniform float sun_range;
uniform float4 eye;
uniform int steps;
Texture3D<float4> ambient_map : register(t1);
SamplerState _ambient_map_sampler : register(s1);
uniform float ambient_range;
uniform float relight;
uniform float3 sunlight;
uniform float3 skylight;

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

float way_out(float3 p, float3 direction)
{
    float3 run = lerp(p, box_size - p, step(0.0f.xxx, direction)) / max(abs(direction), 9.999999717180685365747194737196e-10f.xxx);
    return max(min(run.x, min(run.y, run.z)), 0.0f);
}

float3 in_texture(float3 p)
{
    float3 at = p / box_size;
    return float3(at.x, abs((first_row_v - 1.0f) + at.y), at.z);
}

float extinction(float3 p)
{
    float3 param = p;
    return density_map.SampleLevel(_density_map_sampler, in_texture(param), 0.0f).x * density_range;
}

float depth_to_light(float3 p)
{
    float3 param = p;
    float3 param_1 = to_light;
    float reach = way_out(param, param_1) / float(light_steps * light_steps);
    float sum = 0.0f;
    for (int i = 0; i < light_steps; i++)
    {
        float3 param_2 = p + ((to_light * reach) * (float((i * i) + i) + 0.5f));
        sum += (extinction(param_2) * float((2 * i) + 1));
    }
    return (sum * reach) * shadow_density;
}

float phase(float cosine, float g)
{
    float base = 1.0f + (g * (g - (2.0f * cosine)));
    return (1.0f - (g * g)) / (base * sqrt(base));
}

float marched_light(float3 p, float cosine, float stride)
{
    float3 param = p + (to_light * stride);
    float ahead = extinction(param);
    float3 param_1 = p - (to_light * stride);
    float behind = extinction(param_1);
    float facing = (relief * (behind - ahead)) / (((behind + ahead) + (0.001000000047497451305389404296875f * density_range)) + 9.999999717180685365747194737196e-10f);
    float3 param_2 = p;
    float depth = (depth_to_light(param_2) + (0.300000011920928955078125f * relief)) * exp((-1.7999999523162841796875f) * facing);
    float direct = exp(-depth);
    float soft = (1.5f * direct) + (1.39999997615814208984375f / (1.0f + (depth * (0.449999988079071044921875f + (0.0199999995529651641845703125f * depth)))));
    float param_3 = cosine;
    float param_4 = anisotropy;
    float body = ((phase(param_3, param_4) * direct) + (multiple_scattering * soft)) * (1.0f + (0.20000000298023223876953125f * facing));
    float param_5 = cosine;
    float param_6 = 0.60000002384185791015625f;
    return (0.25f * albedo) * (body + (((rim * 0.800000011920928955078125f) * phase(param_5, param_6)) * exp((-0.550000011920928955078125f) * depth)));
}

float baked_light(float3 p, float cosine)
{
    float3 param = p;
    float3 seen = sun_map.SampleLevel(_sun_map_sampler, in_texture(param), 0.0f).xyz * sun_range;
    float _319;
    if (rim > 0.0f)
    {
        _319 = 0.60000002384185791015625f;
    }
    else
    {
        _319 = (abs(anisotropy) > 0.00999999977648258209228515625f) ? anisotropy : 0.00999999977648258209228515625f;
    }
    float g = _319;
    float way = (cosine > 0.0f) ? 1.0f : (-1.0f);
    float _339;
    if (way > 0.0f)
    {
        _339 = seen.z;
    }
    else
    {
        _339 = seen.x;
    }
    float param_1 = cosine;
    float param_2 = g;
    float param_3 = 0.0f;
    float param_4 = g;
    float param_5 = way;
    float param_6 = g;
    float param_7 = 0.0f;
    float param_8 = g;
    return lerp(seen.y, _339, (phase(param_1, param_2) - phase(param_3, param_4)) / (phase(param_5, param_6) - phase(param_7, param_8)));
}

float4 march_volume(float3 end)
{
    float3 to_eye = eye.xyz - (end * eye.w);
    float3 direction = -normalize(to_eye);
    float3 param = end;
    float3 param_1 = -direction;
    float _397;
    if (eye.w > 0.5f)
    {
        _397 = length(to_eye);
    }
    else
    {
        _397 = 1000000015047466219876688855040.0f;
    }
    float span = min(way_out(param, param_1), _397);
    float step_size = max(box_size.x, max(box_size.y, box_size.z)) / float(steps);
    float cosine = dot(direction, to_light);
    int count = int(span / step_size) + 1;
    float stride = span / float(count);
    float4 sum = 0.0f.xxxx;
    float _514;
    int i = 0;
    for (;;)
    {
        bool _445 = i < count;
        bool _452;
        if (_445)
        {
            _452 = sum.w < 0.999000012874603271484375f;
        }
        else
        {
            _452 = _445;
        }
        if (_452)
        {
            float3 p = end - (direction * (span - ((float(i) + 0.5f) * stride)));
            float3 param_2 = p;
            float shown = (1.0f - sum.w) * (1.0f - exp((-extinction(param_2)) * stride));
            if (shown > 9.9999997473787516355514526367188e-06f)
            {
                float3 param_3 = p;
                float3 ambient = ambient_map.SampleLevel(_ambient_map_sampler, in_texture(param_3), 0.0f).xyz * ambient_range;
                float3 tint = (ambient + 9.9999999747524270787835121154785e-07f.xxx) / (max(ambient.x, max(ambient.y, ambient.z)) + 9.9999999747524270787835121154785e-07f).xxx;
                if (relight > 0.5f)
                {
                    float3 param_4 = p;
                    float param_5 = cosine;
                    float param_6 = step_size;
                    _514 = marched_light(param_4, param_5, param_6);
                }
                else
                {
                    float3 param_7 = p;
                    float param_8 = cosine;
                    _514 = baked_light(param_7, param_8);
                }
                float direct = _514;
                sum += (float4((((tint * direct) * sunlight) / 3.1415927410125732421875f.xxx) + (ambient * skylight), 1.0f) * shown);
            }
            i++;
            continue;
        }
        else
        {
            break;
        }
    }
    float _559;
    if (sum.w < 0.999000012874603271484375f)
    {
        _559 = 1.0f;
    }
    else
    {
        _559 = sum.w;
    }
    return sum / _559.xxxx;
}

void frag_main()
{
    float3 param = place * box_size;
    result = march_volume(param);
}

SPIRV_Cross_Output main(SPIRV_Cross_Input stage_input)
{
    place = stage_input.place;
    frag_main();
    SPIRV_Cross_Output stage_output;
    stage_output.result = result;
    return stage_output;
}
