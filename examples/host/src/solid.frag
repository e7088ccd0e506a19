#version 450
// Flat faces under a low sun and a blue sky.

layout(location = 0) in vec3 world;
// Encoded. Its alpha is how much light and haze affect it.
layout(location = 1) in vec4 color;

layout(location = 0) out vec4 result;

const vec3 SUN = normalize(vec3(0.7, 0.55, 0.45));
const vec3 HAZE = vec3(0.86, 0.62, 0.62);

void main() {
    vec3 normal = normalize(cross(dFdy(world), dFdx(world)));
    vec3 light = vec3(0.7, 0.55, 0.38) * max(dot(normal, SUN), 0.0) + vec3(0.42, 0.44, 0.6) + 0.12 * normal.y;
    vec3 lit = mix(color.rgb * light, HAZE, 0.7 * smoothstep(18.0, 70.0, 1.0 / gl_FragCoord.w));
    vec3 encoded = mix(color.rgb, lit, color.a);
    result = vec4(SRGB_TARGET ? pow(encoded, vec3(2.2)) : encoded, 1.0);
}
