// The samplers for Godot's hints. Both stages have this after their own start.

layout(set = 0, binding = 28) uniform sampler ashfx_clamp_levels_sampler;
layout(set = 0, binding = 29) uniform sampler ashfx_repeat_levels_sampler;
layout(set = 0, binding = 30) uniform sampler ashfx_nearest_levels_sampler;
layout(set = 0, binding = 31) uniform sampler ashfx_nearest_repeat_levels_sampler;

// These decode sRGB texels before they filter them.
layout(set = 0, binding = 48) uniform sampler ashfx_clamp_decoding_sampler;
layout(set = 0, binding = 49) uniform sampler ashfx_repeat_decoding_sampler;
layout(set = 0, binding = 50) uniform sampler ashfx_nearest_decoding_sampler;
layout(set = 0, binding = 51) uniform sampler ashfx_nearest_repeat_decoding_sampler;
layout(set = 0, binding = 52) uniform sampler ashfx_clamp_levels_decoding_sampler;
layout(set = 0, binding = 53) uniform sampler ashfx_repeat_levels_decoding_sampler;
layout(set = 0, binding = 54) uniform sampler ashfx_nearest_levels_decoding_sampler;
layout(set = 0, binding = 55) uniform sampler ashfx_nearest_repeat_levels_decoding_sampler;

// What ashfx.glsl gives only to a fragment stage.
#ifndef ASHFX_GLSL
layout(set = 0, binding = 5) uniform sampler ashfx_clamp_sampler;
layout(set = 0, binding = 6) uniform sampler ashfx_repeat_sampler;
layout(set = 0, binding = 7) uniform sampler ashfx_nearest_sampler;
layout(set = 0, binding = 13) uniform sampler ashfx_nearest_repeat_sampler;

#define ashfx_is_empty_(name) ((ashfx_draw.empty_slots >> (ashfx_slot_##name) & 1u) != 0u)
#define ASHFX_TEXTURE(slot, name) \
    layout(set = 0, binding = 16 + slot) uniform texture2D name; \
    const int ashfx_slot_##name = slot
#endif

// The mip level for the steps, in texels, to the next pixel across and the next one down.
float ashfx_level_for_(vec4 steps) {
    return 0.5 * log2(max(max(dot(steps.xy, steps.xy), dot(steps.zw, steps.zw)), 1e-30));
}
