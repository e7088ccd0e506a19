#version 450
// Finds each pixel in the frame before, by its depth and the camera's motion.

layout(push_constant) uniform Taa {
    // From this frame's clip space to the last one's, both without jitter.
    mat4 to_earlier;
    uint has_history;
    uint has_mask;
} taa;

layout(set = 0, binding = 0) uniform sampler2D picture;
layout(set = 1, binding = 0) uniform sampler2D depth;
layout(set = 2, binding = 0) uniform sampler2D mask;
layout(set = 3, binding = 0) uniform sampler2D history;

layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 result;

vec3 current(ivec2 pixel) {
    return max(texelFetch(picture, clamp(pixel, ivec2(0), textureSize(picture, 0) - 1), 0).rgb, 0.0);
}

// In taa.glsl.
vec4 accumulate(ivec2 pixel, vec4 history, float reactive);

// Catmull-Rom without its corners, in five bilinear taps. One tap would blur more with each frame.
vec4 history_at(vec2 uv) {
    vec2 size = vec2(textureSize(history, 0));
    vec2 first = floor(uv * size - 0.5) + 0.5, t = uv * size - first;
    vec2 before = -0.5 * t * (1.0 - t) * (1.0 - t), after = -0.5 * t * t * (1.0 - t);
    vec2 inner = 1.0 - before - after;
    vec2 middle = first + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
    // Each is a place and a weight.
    vec3 taps[] = vec3[](
        vec3(middle, inner.x * inner.y),
        vec3(first.x - 1.0, middle.y, before.x * inner.y),
        vec3(first.x + 2.0, middle.y, after.x * inner.y),
        vec3(middle.x, first.y - 1.0, inner.x * before.y),
        vec3(middle.x, first.y + 2.0, inner.x * after.y));
    vec4 sum = vec4(0.0);
    float weights = 0.0;
    for (int i = 0; i < taps.length(); i++) {
        vec2 inside = clamp(taps[i].xy, vec2(0.5), size - 0.5);
        sum += taps[i].z * textureLod(history, inside / size, 0.0);
        weights += taps[i].z;
    }
    return clamp(sum / weights, vec4(0.0), vec4(vec3(65504.0), 1.0));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float reactive = taa.has_mask == 0u ? 0.0 : texelFetch(mask, pixel, 0).r;
    vec4 earlier = taa.to_earlier * vec4(clip, texelFetch(depth, pixel, 0).r, 1.0);
    if (taa.has_history == 0u || any(greaterThanEqual(abs(earlier.xy), earlier.ww))) {
        result = vec4(current(pixel), reactive);
        return;
    }
    result = accumulate(pixel, history_at(0.5 + 0.5 * earlier.xy / earlier.w), reactive);
}

