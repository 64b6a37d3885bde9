// Generated from the GLSL shader beside it, whose comments explain the uniforms.

struct Light
{
    float3 towards;
    float behind;
    float4 lit;
    float4 shaded;
};

uniform float first_row_v;
uniform float3x3 box_from_own;
uniform float3 center;
uniform float3 box_size;
Texture3D<float4> distance_map : register(t0);
SamplerState _distance_map_sampler : register(s0);
uniform float2 distance_range;
uniform float radius;
uniform float3x3 tiles_from_own;
uniform float3 first_tile;
uniform float noise_frequency;
uniform int octaves;
Texture3D<float4> bumps_map : register(t3);
SamplerState _bumps_map_sampler : register(s3);
uniform float2 bumps_range;
uniform float3 noise_offset;
uniform float lacunarity;
uniform float persistence;
uniform float dissolve;
uniform float3x3 melt_tiles;
uniform float3 melt_offset;
uniform float stream;
uniform float melt_roughness;
uniform float melt_depth;
uniform float3 melt_sweep;
uniform float melt_opening;
uniform float3 melt_point;
uniform float2 cutter_range;
Texture3D<float4> cutter_map : register(t2);
SamplerState _cutter_map_sampler : register(s2);
uniform float noise_strength;
uniform float3 sunlight;
uniform float3 skylight;
uniform float3 to_light;
uniform float4 eye;
uniform float3 zenith;
uniform float3x3 own_from_box;
uniform float bend;
uniform float tint;
Texture3D<float4> slope_map : register(t1);
SamplerState _slope_map_sampler : register(s1);
uniform float2 slope_range;
uniform float smoothing;
uniform float half_height;
uniform float mottle;
uniform float balance;
uniform float rim_width;
uniform float band_softness;
uniform float rim;
uniform float glow_width;
uniform float bands;
uniform float3 ramp[64];
uniform float3 rim_color;
uniform float3 glow;
uniform float3 outline_color;
uniform float softness;
uniform float outline;
uniform float density;
uniform float cutoff;
uniform float fronts[65];
uniform float tone_curve;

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

static float pixel;
static float3 way;
static float front;

float saturated(float x)
{
    return clamp(x, 0.0f, 1.0f);
}

float3 stored(Texture3D<float4> map, SamplerState _map_sampler, float2 range, float3 at)
{
    return range.x.xxx + (map.SampleLevel(_map_sampler, float3(at.x, lerp(1.0f - at.y, at.y, first_row_v), at.z), 0.0f).xyz * (range.y - range.x));
}

float bumps_at(float3 p)
{
    float3 tiles = mul(p, tiles_from_own) + first_tile;
    float frequency = noise_frequency;
    float weight = 1.0f;
    float height = 0.0f;
    for (int octave = 0; octave < octaves; octave++)
    {
        float param = 2.0f - ((24.0f * frequency) * pixel);
        float shown = saturated(param);
        if ((octave > 0) && (shown <= 0.0f))
        {
            break;
        }
        float2 param_1 = bumps_range;
        float3 param_2 = tiles + noise_offset;
        height += (weight * lerp(0.07999999821186065673828125f, stored(bumps_map, _bumps_map_sampler, param_1, param_2).x, shown));
        tiles = tiles.yzx * lacunarity;
        frequency *= lacunarity;
        weight *= persistence;
    }
    return height;
}

float3 in_box(float3 p)
{
    return (mul(p, box_from_own) + center) / box_size;
}

float shape_at(float3 p)
{
    float3 param = p;
    float3 at = in_box(param);
    float2 param_1 = distance_range;
    float3 param_2 = at;
    return (stored(distance_map, _distance_map_sampler, param_1, param_2).x + (0.89999997615814208984375f * length((at - clamp(at, 0.0f.xxx, 1.0f.xxx)) * box_size))) / radius;
}

float past_front(float3 p, float shape)
{
    if (dissolve <= 0.0f)
    {
        return -1000000015047466219876688855040.0f;
    }
    float2 param = bumps_range;
    float3 param_1 = (mul(p, melt_tiles) + melt_offset) - float3(0.0f, 0.0f, stream);
    float pattern = sqrt(0.300000011920928955078125f - stored(bumps_map, _bumps_map_sampler, param, param_1).x);
    float term = (((melt_roughness * pattern) + (melt_depth * shape)) - dot(melt_sweep, p)) - (melt_opening * length(cross(p - melt_point, way)));
    if (cutter_range.y > cutter_range.x)
    {
        float3 param_2 = p;
        float2 param_3 = cutter_range;
        float3 param_4 = in_box(param_2);
        term -= (stored(cutter_map, _cutter_map_sampler, param_3, param_4).x / radius);
    }
    return term - front;
}

float distance_at(float3 p, float height)
{
    float3 param = p;
    float shape = shape_at(param);
    float3 param_1 = p;
    float param_2 = shape;
    float past = past_front(param_1, param_2);
    shape -= (noise_strength * height);
    float overlap = max(0.070000000298023223876953125f - abs(shape - past), 0.0f);
    return max(shape, past) + ((overlap * overlap) / 0.2800000011920928955078125f);
}

float2 dip(float2 a, float2 b, float2 c)
{
    float2 runs = max(float2(b.x - a.x, c.x - b.x), 9.9999999747524270787835121154785e-07f.xx);
    float2 slopes = float2(b.y - a.y, c.y - b.y) / runs;
    float curve = max((slopes.y - slopes.x) / (runs.x + runs.y), 9.9999999747524270787835121154785e-07f);
    float slope = slopes.x + (curve * runs.x);
    float shift = clamp(((-0.5f) * slope) / curve, -runs.x, runs.y) * float(b.x > a.x);
    return b + float2(shift, (0.5f * slope) * shift);
}

float2 cover_at(float2 distances, float width)
{
    float2 straight = clamp(0.5f.xx - (distances / width.xx), 0.0f.xx, 1.0f.xx);
    return lerp(straight, (straight * straight) * (3.0f.xx - (straight * 2.0f)), (softness / width).xx);
}

float largest(float3 v)
{
    return max(v.x, max(v.y, v.z));
}

float4 tinted(float3 light, float share)
{
    float3 param = light;
    float brightest = max(largest(param), 9.9999996826552253889678874634872e-21f);
    return float4(pow((light / brightest.xxx) + 9.999999717180685365747194737196e-10f.xxx, share.xxx), pow(min(brightest, pow(brightest, 0.25f)), 1.4500000476837158203125f));
}

Light staged_light()
{
    float3 direct = sunlight / 3.0f.xxx;
    float3 sky = skylight / float3(0.26499998569488525390625f, 0.305000007152557373046875f, 0.3849999904632568359375f);
    float3 param = sunlight;
    float3 param_1 = sky;
    float3 from_light = normalize((to_light * largest(param)) + float3(0.0f, (0.100000001490116119384765625f * largest(param_1)) + 9.999999717180685365747194737196e-10f, 0.0f));
    float3 away = normalize(((center * eye.w) - eye.xyz) + 9.999999717180685365747194737196e-10f.xxx);
    float behind = dot(from_light, away);
    float3 side = (from_light - (away * behind)) + float3(0.0f, 0.07999999821186065673828125f, 0.0f);
    float3 staged = (side / max(length(side), 0.300000011920928955078125f).xxx) - (away * (0.300000011920928955078125f - (0.1500000059604644775390625f * behind)));
    float3 overhead = sqrt((((zenith + 9.9999999747524270787835121154785e-07f.xxx) / (skylight + 9.9999999747524270787835121154785e-07f.xxx)) * float3(0.26499998569488525390625f, 0.305000007152557373046875f, 0.3849999904632568359375f)) / float3(0.070000000298023223876953125f, 0.180000007152557373046875f, 0.5f));
    float3 param_2 = direct;
    float3 param_3 = sky;
    float param_4 = largest(param_2) / (largest(param_3) + 9.999999717180685365747194737196e-10f);
    float3 param_5 = direct;
    float3 param_6 = sky;
    float param_7 = 1.0f - ((4.0f * largest(param_5)) / (largest(param_6) + 9.9999996826552253889678874634872e-21f));
    float3 param_8 = ((direct * 0.949999988079071044921875f) + (sky * 0.0500000007450580596923828125f)) + ((sky * 0.4000000059604644775390625f) * saturated(param_7));
    float param_9 = tint;
    float3 param_10 = ((sky * 0.920000016689300537109375f) * overhead) + (direct * 0.07999999821186065673828125f);
    float param_11 = 0.699999988079071044921875f * tint;
    Light _635 = { normalize(mul(lerp(from_light, staged, bend.xxx), own_from_box) + 9.9999999600419720025001879548654e-13f.xxx), behind * saturated(param_4), tinted(param_8, param_9), tinted(param_10, param_11) };
    return _635;
}

float3 stroke_at(float3 p, Light light)
{
    float3 param = p;
    float2 param_1 = slope_range;
    float3 param_2 = in_box(param);
    float3 slope = stored(slope_map, _slope_map_sampler, param_1, param_2);
    float3 normal = slope * rsqrt(dot(slope, slope) + 0.0199999995529651641845703125f);
    float3 towards = light.towards;
    float3 param_3 = p;
    float param_4 = 0.0f;
    float here = distance_at(param_3, param_4);
    float3 param_5 = p;
    float param_6 = noise_strength * 100.0f;
    float bumps = bumps_at(param_5) * saturated(param_6);
    float3 param_7 = p + (towards * 0.0350000001490116119384765625f);
    float param_8 = 0.0f;
    float lobe = (distance_at(param_7, param_8) - here) / 0.0350000001490116119384765625f;
    float3 param_9 = p + (towards * 0.20000000298023223876953125f);
    float param_10 = 0.0f;
    float unblocked = clamp((distance_at(param_9, param_10) - here) / 0.20000000298023223876953125f, -1.0f, 1.0f);
    float3 param_11 = p - (way * 0.180000007152557373046875f);
    float param_12 = 0.0f;
    float param_13 = 1.0f - ((distance_at(param_11, param_12) - here) / 0.10999999940395355224609375f);
    float overhung = saturated(param_13);
    float facing = lerp(lobe, dot(normal, towards), smoothing);
    float tone = ((((0.36000001430511474609375f * facing) + (0.20000000298023223876953125f * unblocked)) + ((0.12999999523162841796875f * p.y) / max(half_height, 0.25f))) + (0.1599999964237213134765625f * dot(p, towards))) + (0.07999999821186065673828125f * normal.y);
    float param_14 = 0.60000002384185791015625f + normal.y;
    tone += (((0.300000011920928955078125f * mottle) * bumps) - (((0.5f * smoothing) * overhung) * saturated(param_14)));
    float backlit = smoothstep(0.3499999940395355224609375f, 0.949999988079071044921875f, light.behind);
    tone = ((0.430000007152557373046875f + balance) + (tone * (1.0f - (0.300000011920928955078125f * backlit)))) - (0.0500000007450580596923828125f * backlit);
    float param_15 = 0.60000002384185791015625f + (0.5f * dot(normal, towards));
    float param_16 = 3.0f + (3.2999999523162841796875f * normal.y);
    float width = ((rim_width * smoothstep(0.0500000007450580596923828125f, 0.699999988079071044921875f, light.behind)) * saturated(param_15)) * saturated(param_16);
    float _813;
    if (width > 0.0f)
    {
        float3 param_17 = p + (way * 0.1599999964237213134765625f);
        float param_18 = 0.0f;
        _813 = here - distance_at(param_17, param_18);
    }
    else
    {
        _813 = 0.0f;
    }
    float inset = _813;
    float blur = (pixel + ((0.300000011920928955078125f * band_softness) * rim_width)) + 9.9999997473787516355514526367188e-06f;
    float steepness = 3.599999904632568359375f * ((tone < 0.25f) ? 0.4000000059604644775390625f : 1.0f);
    float param_19 = 0.5f + ((width - inset) / blur);
    float param_20 = width / ((0.1500000059604644775390625f * rim_width) + 9.9999997473787516355514526367188e-06f);
    return float3(max(tone, 0.1500000059604644775390625f + (0.4000000059604644775390625f * tone)), steepness, (rim * saturated(param_19)) * saturated(param_20));
}

float3 brightened(float3 color, float gain)
{
    return (color * gain) / (1.0f.xxx + (color * (gain - 1.0f)));
}

float glow_at(float3 p)
{
    float3 param = p;
    float3 param_1 = p;
    float param_2 = shape_at(param);
    float deepest = past_front(param_1, param_2);
    for (float i = 1.0f; i <= 2.0f; i += 1.0f)
    {
        float3 further = p + (way * ((((i * i) * 0.17000000178813934326171875f) * sqrt(glow_width)) + (0.02500000037252902984619140625f * i)));
        float3 param_3 = further;
        float shape = shape_at(param_3);
        float3 param_4 = further;
        float param_5 = shape;
        deepest = min(deepest, past_front(param_4, param_5) + (4.0f * max(shape, 0.0f)));
    }
    return 1.0f + (deepest / glow_width);
}

float3 tone_mapped(float3 light)
{
    float3 x = pow(((light * 0.9700000286102294921875f) + (0.00999999977648258209228515625f * ((light.x + light.y) + light.z)).xxx) + 9.9999999600419720025001879548654e-13f.xxx, 1.4500000476837158203125f.xxx);
    return x / (x + 0.2599999904632568359375f.xxx);
}

float3 painted(float3 p, Light light, float ink)
{
    float3 param = p;
    Light param_1 = light;
    float3 stroke = stroke_at(param, param_1);
    float edges = max(bands - 1.0f, 1.0f);
    float at = ((stroke.x - 0.100000001490116119384765625f) / 0.64999997615814208984375f) * edges;
    float edge = clamp(floor(at), 0.0f, edges - 1.0f);
    float param_2 = 0.5f + (((at - edge) - 0.5f) / clamp(length(float2(band_softness, ((stroke.y * pixel) * edges) / 0.64999997615814208984375f)), 9.9999997473787516355514526367188e-05f, 1.0f));
    float over = saturated(param_2);
    float param_3 = 0.89999997615814208984375f * (1.0499999523162841796875f - stroke.x);
    over *= (1.0f - (((1.0f - smoothing) * saturated(param_3)) * float(edge == (edges - 1.0f))));
    float3 color = lerp(ramp[int(edge)], ramp[int(edge) + 1], over.xxx) * (1.0f + (0.5f * clamp(stroke.x - 0.180000007152557373046875f, -0.20000000298023223876953125f, 0.0f)));
    float lightness = (edge + over) / edges;
    float4 shares = float4(sqrt(lightness), lightness, (lightness * lightness) * lightness, lightness * lightness);
    float4 lighting = lerp(lerp(light.shaded, light.lit, shares), light.lit * float4(1.0f, 1.0f, 1.0f, 1.7999999523162841796875f), stroke.z.xxxx);
    float3 param_4 = (lerp(color, rim_color, stroke.z.xxx) * 0.959999978542327880859375f) * lighting.xyz;
    float param_5 = lighting.w;
    color = brightened(param_4, param_5);
    if ((dissolve > 0.0f) && (glow_width > 0.0f))
    {
        float3 param_6 = p;
        float heat = glow_at(param_6);
        float blur = (0.800000011920928955078125f * pixel) / glow_width;
        float3 param_7 = glow;
        float param_8 = 0.5f + ((heat - 0.85000002384185791015625f) / max(blur, 0.4000000059604644775390625f));
        float3 paler = (sqrt(glow * largest(param_7)) * 0.439999997615814208984375f) * saturated(param_8);
        float3 param_9 = glow + paler;
        float param_10 = 0.5f + (heat / max(blur, 0.25f));
        color = lerp(color, tone_mapped(param_9), saturated(param_10).xxx);
    }
    float3 param_11 = outline_color * 0.959999978542327880859375f;
    float param_12 = light.shaded.w;
    return lerp(color, brightened(param_11, param_12), ink.xxx);
}

float4 cross_cloud(float3 start, float span)
{
    float width = max(length(float2(pixel, softness)), 9.9999997473787516355514526367188e-06f);
    float inked = (outline * (1.0f - dissolve)) * pixel;
    float outer = (0.5f * width) + inked;
    float skin = (0.5f * softness) + inked;
    float least = max(0.300000011920928955078125f * sqrt(max(pixel, 0.00019999999494757503271102905273438f)), span / 160.0f);
    float2 here = float2(0.0f, 1000000015047466219876688855040.0f);
    float2 last = here;
    float2 graze = here;
    float nearest = 1000000015047466219876688855040.0f;
    float s = 0.0f;
    float entry = 0.0f;
    float inside = 0.0f;
    bool sunk = false;
    float _1392;
    float _1415;
    for (int i = 0; i < 162; i++)
    {
        float2 before = last;
        last = here;
        float3 param = start + (way * s);
        float3 param_1 = start + (way * s);
        float param_2 = bumps_at(param);
        here = float2(s, distance_at(param_1, param_2));
        float per_distance = (s - last.x) / (abs(last.y - here.y) + 9.999999717180685365747194737196e-10f);
        inside += min(s - last.x, max(skin - min(here.y, last.y), 0.0f) * per_distance);
        bool _1352 = !sunk;
        bool _1360;
        if (_1352)
        {
            _1360 = last.y <= here.y;
        }
        else
        {
            _1360 = _1352;
        }
        bool _1370;
        if (_1360)
        {
            _1370 = last.y < min(before.y, nearest);
        }
        else
        {
            _1370 = _1360;
        }
        if (_1370)
        {
            nearest = last.y;
            bool2 _1381 = (before.y == 1000000015047466219876688855040.0f).xx;
            float2 param_3 = float2(_1381.x ? last.x : before.x, _1381.y ? last.y : before.y);
            float2 param_4 = last;
            float2 param_5 = here;
            graze = dip(param_3, param_4, param_5);
            if (last.y < 0.0f)
            {
                _1392 = entry;
            }
            else
            {
                _1392 = graze.x;
            }
            graze.x = _1392;
        }
        bool _1402 = !sunk;
        bool _1408;
        if (_1402)
        {
            _1408 = here.y < 0.0f;
        }
        else
        {
            _1408 = _1402;
        }
        bool _1414;
        if (_1408)
        {
            _1414 = last.y >= 0.0f;
        }
        else
        {
            _1414 = _1408;
        }
        if (_1414)
        {
            _1415 = s + (here.y * per_distance);
        }
        else
        {
            _1415 = entry;
        }
        entry = _1415;
        bool _1436;
        if (!sunk)
        {
            _1436 = here.y < ((-0.5f) * width);
        }
        else
        {
            _1436 = sunk;
        }
        sunk = _1436;
        bool _1445 = last.y > here.y;
        bool _1451;
        if (_1445)
        {
            _1451 = last.y < 1000000015047466219876688855040.0f;
        }
        else
        {
            _1451 = _1445;
        }
        float ahead = clamp((-here.y) * (_1451 ? 2.0f : 1.0f), 0.0f, span - s);
        bool _1460 = s >= span;
        bool _1476;
        if (!_1460)
        {
            bool _1475;
            if (sunk)
            {
                _1475 = (density * (inside + ahead)) > 7.0f;
            }
            else
            {
                _1475 = sunk;
            }
            _1476 = _1475;
        }
        else
        {
            _1476 = _1460;
        }
        if (_1476)
        {
            inside += ahead;
            break;
        }
        s = min((s + max((0.800000011920928955078125f * abs(here.y)) - (0.5f * outer), 0.300000011920928955078125f * abs(here.y))) + least, span);
    }
    bool _1511;
    if (!sunk)
    {
        _1511 = here.y < 0.0f;
    }
    else
    {
        _1511 = sunk;
    }
    float _1516;
    if (sunk)
    {
        _1516 = (-0.5f) * width;
    }
    else
    {
        _1516 = here.y;
    }
    float2 ending = float2(_1511 ? entry : s, _1516);
    float2 closest = float2(graze.y, ending.y);
    float depth = density * max(inside, min(sqrt(0.300000011920928955078125f * clamp(outer - min(closest.x, closest.y), 0.0f, pixel)), span));
    float2 param_6 = closest - inked.xx;
    float param_7 = width;
    float2 cover = cover_at(param_6, param_7);
    float _1562;
    if (depth > 7.0f)
    {
        _1562 = 1.0f;
    }
    else
    {
        _1562 = 1.0f - exp(-depth);
    }
    float body = _1562;
    float2 alpha = cover * body;
    alpha *= clamp(1.0f.xx + min(((alpha - cutoff.xx) * width) / max(pixel, 9.9999999747524270787835121154785e-07f).xx, (10.0f * (body - cutoff)).xx), 0.0f.xx, 1.0f.xx);
    float2 param_8 = closest;
    float param_9 = width;
    float2 ink = clamp(1.0f.xx - (cover_at(param_8, param_9) / max(cover, 9.9999999747524270787835121154785e-07f.xx)), 0.0f.xx, 1.0f.xx);
    float2 shown = float2(alpha.x, max(alpha.y - alpha.x, 0.0f));
    Light light = staged_light();
    float4 sum = 0.0f.xxxx;
    float _1649;
    for (int i_1 = 0; i_1 < 2; i_1++)
    {
        if (shown[i_1] > 0.0f)
        {
            if (i_1 == 0)
            {
                _1649 = graze.x;
            }
            else
            {
                _1649 = ending.x;
            }
            float3 param_10 = start + (way * _1649);
            Light param_11 = light;
            float param_12 = ink[i_1];
            sum += (float4(painted(param_10, param_11, param_12), 1.0f) * shown[i_1]);
        }
    }
    return sum;
}

float3 light_shown_as(float3 color)
{
    return pow(((color * 0.2599999904632568359375f) / (1.0f.xxx - color)) + 9.9999999600419720025001879548654e-13f.xxx, 0.68965518474578857421875f.xxx);
}

float4 play_cloud(float3 end)
{
    float3 to_eye = eye.xyz - (end * eye.w);
    float3 back = normalize(to_eye);
    float3 room = lerp(end, box_size - end, step(0.0f.xxx, back)) / max(abs(back), 9.999999717180685365747194737196e-10f.xxx);
    float _1719;
    if (eye.w > 0.5f)
    {
        _1719 = length(to_eye);
    }
    else
    {
        _1719 = 1000000015047466219876688855040.0f;
    }
    float span = min(max(min(room.x, min(room.y, room.z)), 0.0f), _1719);
    float3 near_side = end + (back * (dot(center - end, back) + (0.5f * radius)));
    pixel = length(cross(ddy(near_side), back)) / radius;
    float3 run = mul(-back, own_from_box);
    way = normalize(run);
    float param = dissolve;
    float knot = min(saturated(param) * 64.0f, 63.99900054931640625f);
    front = lerp(fronts[int(knot)], fronts[int(knot) + 1], frac(knot));
    float4 _1781;
    if (dissolve < 1.0f)
    {
        float3 param_1 = mul((end + (back * span)) - center, own_from_box);
        float param_2 = span * length(run);
        _1781 = cross_cloud(param_1, param_2);
    }
    else
    {
        _1781 = 0.0f.xxxx;
    }
    float4 shown = _1781;
    float3 grey = min(shown.xyz / max(shown.w, 9.999999717180685365747194737196e-10f).xxx, 0.300000011920928955078125f.xxx);
    float3 param_3 = min(shown.xyz + (grey * (1.0f - shown.w)), 0.99989998340606689453125f.xxx);
    float3 param_4 = grey;
    float3 light = light_shown_as(param_3) - (light_shown_as(param_4) * (1.0f - shown.w));
    bool _1836 = tone_curve > 0.5f;
    bool _1842;
    if (_1836)
    {
        _1842 = shown.w > 0.0f;
    }
    else
    {
        _1842 = _1836;
    }
    float4 _1843;
    if (_1842)
    {
        _1843 = float4(max(light, 0.0f.xxx), shown.w);
    }
    else
    {
        _1843 = shown;
    }
    return _1843;
}

void frag_main()
{
    float3 param = place * box_size;
    float4 _1868 = play_cloud(param);
    result = _1868;
}

SPIRV_Cross_Output main(SPIRV_Cross_Input stage_input)
{
    place = stage_input.place;
    frag_main();
    SPIRV_Cross_Output stage_output;
    stage_output.result = result;
    return stage_output;
}
