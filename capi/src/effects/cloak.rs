//! The cloak.

use std::ffi::c_char;

use ashfx::{
    Cloak, MeshId,
    glam::{Mat4, Vec2},
};

use crate::{
    boundary::{check_pointer, guard},
    error::{AshfxResult, Failure},
    frame::draw,
    growable::{init, read},
    renderer::{AshfxRenderer, enter},
    values::{AshfxMeshId, AshfxTextureId, AshfxVec2, AshfxVec3, Bool32},
};

/// A sprite or a mesh that dissolves into a shimmering view of what is behind it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxCloak {
    struct_size: u32,
    /// The centre, in pixels. A mesh ignores it.
    center: AshfxVec2,
    /// The width and height, in pixels. A mesh ignores them.
    size: AshfxVec2,
    /// The clockwise turn, in radians. A mesh ignores it.
    rotation: f32,
    /// From 0, the intact sprite, to 1, all shimmer.
    progress: f32,
    /// How often the dissolve noise repeats across it.
    noise_scale: f32,
    /// The width of the glowing edge, in noise values.
    edge_width: f32,
    /// The colour of that edge.
    edge_color: AshfxVec3,
    /// Added to what shows through.
    tint: AshfxVec3,
    /// How often the distortion noise repeats across it.
    distortion_tiling: AshfxVec2,
    /// How fast that noise scrolls, in repeats a second.
    distortion_speed: AshfxVec2,
    /// How far the view is bent. At 0.1 and below nothing moves.
    distortion_strength: f32,
    /// Whether `threshold` takes the place of `progress`.
    has_threshold: Bool32,
    /// The noise value below which it is dissolved.
    threshold: f32,
    /// The mesh's matrix, column by column. The default is the identity.
    model: [f32; 16],
    /// The mesh to cloak, unlit and depth-tested, which needs a camera. With 0 it is a sprite.
    mesh: AshfxMeshId,
    /// The picture, or a mesh's base texture. With 0 it is a built-in one.
    sprite: AshfxTextureId,
    /// Its red says where it dissolves first. With 0 it is a built-in noise.
    dissolve_noise: AshfxTextureId,
    /// Its red and green bend the view. With 0 it is a built-in noise.
    distortion_noise: AshfxTextureId,
}

growable!(AshfxCloak ends with distortion_noise);

parameters! {
    AshfxCloak => Cloak = Cloak::new(Vec2::ZERO, Vec2::ZERO);
    center, size, rotation, progress, noise_scale, edge_width, edge_color, tint, distortion_tiling,
    distortion_speed, distortion_strength;
    textures: sprite, dissolve_noise, distortion_noise;
    model: Mat4::IDENTITY.to_cols_array();
}

impl AshfxCloak {
    pub(crate) fn to_effect(self) -> Cloak {
        let cloak = self.with_parameters(match self.mesh {
            0 => Cloak::new(Vec2::ZERO, Vec2::ZERO),
            mesh => Cloak::on_mesh(MeshId::from_bits(mesh), Mat4::from_cols_array(&self.model)),
        });
        if self.has_threshold.get() { cloak.threshold(self.threshold) } else { cloak }
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_cloak_init(out: *mut AshfxCloak, struct_size: usize) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_cloak_init", out, struct_size) }
}

/// The width and height of the default dissolve noise.
pub const ASHFX_CLOAK_NOISE_SIZE: u32 = 128;
const _: () = assert!(ASHFX_CLOAK_NOISE_SIZE == Cloak::NOISE_SIZE);

/// Writes the texels of the default `dissolve_noise`, row by row, to upload as `R8G8B8A8_UNORM` for
/// your own material. `size` is the room in bytes: 4 for each texel.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_cloak_default_noise(texels: *mut u8, size: usize) -> AshfxResult {
    guard("ashfx_cloak_default_noise", || {
        check_pointer(texels, "texels")?;
        let noise = Cloak::default_noise();
        if size < noise.len() {
            return Err(Failure::invalid("size", &format!("at least {}", noise.len())));
        }
        // SAFETY: the caller promises `size` bytes there.
        unsafe { texels.copy_from_nonoverlapping(noise.as_ptr(), noise.len()) };
        Ok(())
    })
}

/// Adds a cloak to the open recording.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw_cloak(
    renderer: *mut AshfxRenderer,
    cloak: *const AshfxCloak,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_draw_cloak", renderer, |state| {
            draw(&mut state.engine, &read(cloak, "cloak")?.to_effect(), name)
        })
    }
}
