// The picture of a `canvas_item` shader. Both stages have this.

ASHFX_TEXTURE(ASHFX_SPRITE_SLOT_, TEXTURE);

vec2 ashfx_sprite_size_() { return vec2(textureSize(sampler2D(TEXTURE, ashfx_clamp_sampler), 0)); }
