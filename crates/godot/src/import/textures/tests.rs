//! Tests of textures and materials.
