// What passes from ashfx_particle_vertex.glsl to ashfx_particle_fragment.glsl. Your own go from location 8 on.
layout(location = 1) ASHFX_PARTICLE_VARYING_ vec4 ashfx_particle_color_in_;
layout(location = 2) ASHFX_PARTICLE_VARYING_ vec3 ashfx_particle_point_;
layout(location = 3) ASHFX_PARTICLE_VARYING_ vec3 ashfx_particle_normal_;
layout(location = 4) ASHFX_PARTICLE_VARYING_ vec3 ashfx_particle_to_eye_;
// The least and the greatest texture coordinate of its frame.
layout(location = 5) flat ASHFX_PARTICLE_VARYING_ vec4 ashfx_particle_frame_;
layout(location = 6) flat ASHFX_PARTICLE_VARYING_ vec4 ashfx_particle_random_;
// Its age, the share of its life, its place in the flipbook, and which of these it is.
layout(location = 7) flat ASHFX_PARTICLE_VARYING_ vec4 ashfx_particle_state_;
const float ASHFX_QUAD_ = 0.0, ASHFX_STREAK_ = 1.0, ASHFX_MESH_ = 2.0;
