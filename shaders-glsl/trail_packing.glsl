// How a trail's canvas holds its texels. It mirrors src/builtin/trail/packing.rs.

// The texels of a row that share a pixel of the image, each as a bit. Higher bits are to the right.
const int PACKED = ashfx_variant == 0u ? 4 : 1;
const uint ALL_WET = (1u << PACKED) - 1u;

ASHFX_TEXTURE(0, canvas);

uint bits_at(vec2 pixel) {
    float value = textureLod(sampler2D(canvas, ashfx_pixel_nearest_sampler), pixel, 0.0).r;
    return uint(int(value * float(ALL_WET) + 0.5));
}
