//! Tests that draw on a Vulkan device. Any validation message fails them, leaks included.
//!
//! One binary, because each takes a while to link.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]

mod glsl;
mod graph;

mod art;
mod blends;
mod blur;
mod chains;
mod clear_targets;
mod clips;
mod depth;
mod dissolved;
mod effects;
mod facing;
mod far_camera;
mod filtered;
mod generated;
mod ghosting;
mod godot;
mod godot_spatial;
mod hdr;
mod host;
mod hosts_pass;
mod in_flight;
mod indices;
mod inferred;
mod inside;
mod large_effects;
mod looks;
mod memory;
mod mesh_files;
mod names;
mod nested_clips;
mod own_effects;
mod own_material;
mod parents;
mod particle_looks;
mod particles;
mod planner;
mod plans;
mod player_views;
mod promises;
mod pushes;
mod reactive_mask;
mod reference;
mod release;
mod ribbon;
mod shader_faults;
mod shakes;
mod sharpness;
mod shores;
mod soft;
mod sound_reads;
mod sources;
mod steps;
mod sub_texels;
mod targets;
mod trail;
mod trail_batches;
mod transform;
mod turned;
mod values;
mod vertex_stages;
mod warm_up;
mod water_looks;
mod whirlpool_surface;
mod world;
mod world_player;
