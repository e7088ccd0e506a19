// Conversions that depend on no target. ashfx.glsl includes it.
#ifndef ASHFX_COLOR_SPACES_GLSL
#define ASHFX_COLOR_SPACES_GLSL

// The sRGB curve, continued above 1 and below 0.
vec3 ashfx_decode(vec3 encoded) {
    vec3 curve = pow(max(encoded, 0.04045) * (1.0 / 1.055) + 0.055 / 1.055, vec3(2.4));
    return mix(curve, encoded * (1.0 / 12.92), lessThanEqual(encoded, vec3(0.04045)));
}

vec3 ashfx_encode(vec3 linear) {
    vec3 curve = 1.055 * pow(max(linear, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    // The straight part would pass above the curve.
    return min(curve, linear * 12.92);
}

// What a white level of 1 stands for in HDR10.
const float ASHFX_REFERENCE_WHITE_NITS = 203.0;

// The constants of SMPTE ST 2084.
const float ASHFX_PQ_M1_ = 0.1593017578125;
const float ASHFX_PQ_M2_ = 78.84375;
const float ASHFX_PQ_C1_ = 0.8359375;
const float ASHFX_PQ_C2_ = 18.8515625;
const float ASHFX_PQ_C3_ = 18.6875;

// From PQ with BT.2020 primaries to nits with BT.709's. Colours outside those have a negative channel.
vec3 ashfx_hdr10_to_nits(vec3 pq) {
    const mat3 TO_BT709 = mat3(
        1.6604910, -0.1245505, -0.0181508,
        -0.5876411, 1.1328999, -0.1005789,
        -0.0728499, -0.0083494, 1.1187297);
    vec3 root = pow(clamp(pq, 1e-9, 1.0), vec3(1.0 / ASHFX_PQ_M2_));
    vec3 ratio = (root - ASHFX_PQ_C1_) / (ASHFX_PQ_C2_ - ASHFX_PQ_C3_ * root);
    return TO_BT709 * (10000.0 * pow(max(ratio, 1e-9), vec3(1.0 / ASHFX_PQ_M1_)));
}

// And back, clipped to what HDR10 holds.
vec3 ashfx_nits_to_hdr10(vec3 nits) {
    const mat3 TO_BT2020 = mat3(
        0.6274039, 0.0690973, 0.0163914,
        0.3292830, 0.9195404, 0.0880133,
        0.0433131, 0.0113623, 0.8955953);
    vec3 power = pow(clamp(TO_BT2020 * nits * 0.0001, 1e-20, 1.0), vec3(ASHFX_PQ_M1_));
    return pow((ASHFX_PQ_C1_ + ASHFX_PQ_C2_ * power) / (1.0 + ASHFX_PQ_C3_ * power), vec3(ASHFX_PQ_M2_));
}

// Whether a value is NaN or infinite. It goes by the bits, since a driver may assume that none is.
bool ashfx_is_not_finite_(float value) { return (floatBitsToUint(value) & 0x7f800000u) == 0x7f800000u; }

// A NaN becomes 0, and an infinity the largest half float of its sign.
vec4 ashfx_finite(vec4 color) {
    uvec4 bits = floatBitsToUint(color);
    uvec4 magnitude = bits & 0x7fffffffu;
    const uvec4 INFINITE = uvec4(0x7f800000u);
    color = mix(color, uintBitsToFloat((bits & 0x80000000u) | 0x477fe000u), equal(magnitude, INFINITE));
    return mix(color, vec4(0.0), greaterThan(magnitude, INFINITE));
}

#endif
