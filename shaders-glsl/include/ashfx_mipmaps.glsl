// Sampling a texture as data, with mip levels. See docs/your-own-effect.md.
#ifndef ASHFX_MIPMAPS_GLSL
#define ASHFX_MIPMAPS_GLSL

layout(set = 0, binding = 29) uniform sampler ashfx_mipmap_repeat_sampler;

// As `ashfx_repeated`, between the two mip levels nearest to `level`.
#define ashfx_repeated_level(name, uv, level) textureLod(sampler2D(name, ashfx_mipmap_repeat_sampler), uv, level)

#endif
