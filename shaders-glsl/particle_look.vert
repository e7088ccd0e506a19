#version 450
// For meshes, streaks, and a user's fragment stage that comes with no vertex stage.
#include "ashfx_particle_vertex.glsl"

void main() { ashfx_write_particle(ashfx_particle_vertex()); }
