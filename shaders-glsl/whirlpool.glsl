// Shared by the whirlpool's two stages.

#ifdef WHIRLPOOL_SHADED
// These mirror src/builtin/whirlpool_neighbours.rs.
const uint MOST_NEIGHBOURS = 8u;

struct Surface {
    vec2 near_corner;
    vec2 far_corner;
    vec2 center;
    float level;
    float depth;
    float inverse_radius;
    float wave_scroll;
    float cells;
    float padding;
};

struct Neighbour {
    // A row vector times this is in the neighbour's world.
    mat3x4 from_local;
    Surface surface;
};
#endif

layout(push_constant) uniform Whirlpool {
    // Linear light.
    vec3 water_color;
    float level;
    vec3 deep_color;
    float depth;
    // The plane's least and greatest x and z.
    vec2 near_corner;
    vec2 far_corner;
    vec2 center;
    // This draw's first column and row.
    vec2 first_cell;
    // 0.2 / scale
    float inverse_radius;
    float wave_scroll;
    float foam_scroll;
    float spiral_scroll;
    // Both per unit of r / scale.
    float foam_tiling;
    float spiral_tiling;
    float foam_turns;
    float cells;
#ifdef WHIRLPOOL_SHADED
    // The unit vector towards it, or 0 for unlit water.
    vec3 sun;
    float highlights;
    // The colours are in linear light.
    vec3 sun_color;
    float ripples;
    vec3 sky_color;
    // 0 where depth cannot be read.
    float shore_foam;
    vec3 foam_color;
    // How many pixels away it may read depth.
    float reach;
    // From clip space to the world about the plane's middle.
    mat4 to_local;
    // The earlier planes that a probe for a shore can land on. There may be more than are listed.
    Neighbour neighbours[MOST_NEIGHBOURS];
    uint neighbour_count;
    uint padding[3];
#endif
} pool;
