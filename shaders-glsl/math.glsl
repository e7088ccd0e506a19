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

// atan(y, x) within 2e-6, and finite at the origin. Vulkan allows the built-in 4096 ULP, which the
// manga's hash cells would show as a different picture on each GPU.
float angle_of(float y, float x) {
    // The tangent of the angle from the quadrant's diagonal.
    float t = (abs(y) - abs(x)) / (abs(y) + abs(x) + 1e-30);
    float s = t * t;
    float q = s * s;
    float from_diagonal = t * ((0.99997726 - 0.33262347 * s)
        + q * ((0.19354346 - 0.11643287 * s) + q * (0.05265332 - 0.01172120 * s)));
    float a = x < 0.0 ? 0.75 * PI - from_diagonal : 0.25 * PI + from_diagonal;
    return y < 0.0 ? -a : a;
}
