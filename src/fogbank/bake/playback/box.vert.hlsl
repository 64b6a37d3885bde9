// Generated from the GLSL shader beside it, whose comments explain the uniforms.

uniform float4x4 clip_from_box;

static float4 gl_Position;
static float3 place;
static float3 corner;

struct SPIRV_Cross_Input
{
    float3 corner : TEXCOORD0;
};

struct SPIRV_Cross_Output
{
    float3 place : TEXCOORD0;
    float4 gl_Position : SV_Position;
};

void vert_main()
{
    place = corner;
    gl_Position = mul(float4(corner, 1.0f), clip_from_box);
}

SPIRV_Cross_Output main(SPIRV_Cross_Input stage_input)
{
    corner = stage_input.corner;
    vert_main();
    SPIRV_Cross_Output stage_output;
    stage_output.gl_Position = gl_Position;
    stage_output.place = place;
    return stage_output;
}
