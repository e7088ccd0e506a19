// Arithmetic shared by the built-in effects.

const float PI = 3.14159265359;
// A turn by the golden angle, which spreads any number of directions evenly.
const mat2 GOLDEN_TURN = mat2(-0.737369, 0.675490, -0.675490, -0.737369);

float saturate(float x) { return clamp(x, 0.0, 1.0); }

// The curve of smoothstep, for an argument that is already within 0..1.
float ease(float t) { return t * t * (3.0 - 2.0 * t); }
vec2 ease(vec2 t) { return t * t * (3.0 - 2.0 * t); }

// From 0 at one constant to 1 at another. It folds to one multiply-add.
#define RAMP(from, to, x) saturate((x) * (1.0 / (to - from)) - from / (to - from))

// The angle of `v`, whose length is given, within 4e-6 and finite at the origin. Vulkan allows `atan`
// 4096 ULP, which the manga's cells would show as a different picture on each GPU.
float angle_of(vec2 v, float len) {
    // The tangent of half the angle from the y axis.
    float t = v.x / (len + abs(v.y) + 1e-30);
    float s = t * t;
    float from_axis = t * (1.99995452 + s * (-0.66524694 + s * (0.38708692
        + s * (-0.23286574 + s * (0.10530664 - s * 0.02344240)))));
    float a = 0.5 * PI - from_axis;
    return v.y < 0.0 ? -a : a;
}
