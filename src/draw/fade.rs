//! What fades a draw: geometry behind it, the camera passing through it, and its nest's opacity.

use ashfx_shader::{Blend, bindings::FadeBlock};
use glam::{DVec2, Mat4, Vec3, Vec4, Vec4Swizzles};

use super::{Draw, Facing, Fading, Painter, ResolvedView, billboard::TILTED_REACH, flat::Placed};
use crate::{
    camera::near_plane,
    error::Result,
    geometry::Area,
    handle::Key,
    resources::{Encoding, Shader, Surface},
};

/// The default distance of a soft draw, as a share of its quad's shorter side.
const SOFT_SHARE: f32 = 0.2;
/// The most height above a floor that it may span, as such a share. Seen from above, a floor is
/// close behind all of a quad, and would leave little of it.
const SOFT_HEIGHT: f32 = 0.05;

impl Fading {
    /// The way of a draw with `shader`, and of the second draw that it may need.
    pub fn of(shader: &Shader, view: &ResolvedView) -> (Self, Option<Self>) {
        let blend = shader.blend_on(view.encoding, view.target.is_premultiplied);
        let needs_alpha = blend == Blend::Replace && !shader.is_opaque;
        let has_screen = match shader.blends_encoded {
            true => shader.blends_itself_in(view.encoding),
            false => shader.samples_picture,
        };
        // The hardware would mix PQ values, which are not light.
        let is_pq = blend.replaces_color() && view.encoding == Encoding::Pq;
        if (is_pq || (needs_alpha && has_screen)) && view.has_readable_screen() {
            (Self::Mixed, None)
        } else {
            (Self::Blended, needs_alpha.then_some(Self::MissingAlpha))
        }
    }
}

/// The fade of one draw.
#[derive(Clone, Copy)]
pub(super) struct Fade {
    pub block: FadeBlock,
    pub is_soft: bool,
}

impl Painter<'_> {
    /// Runs `body` with `soft` as the distance of the draws that [set none](Draw::soft).
    pub(crate) fn with_soft<T>(
        &mut self,
        soft: Option<f32>,
        body: impl FnOnce(&mut Painter<'_>) -> T,
    ) -> T {
        if soft.is_none() {
            return body(self);
        }
        let view = ResolvedView { soft, ..*self.view };
        body(&mut self.in_view(&view))
    }

    /// The soft distance of a quad whose shorter side is `size`.
    pub(super) fn default_soft(&self, facing: Facing, size: f32) -> f32 {
        match facing {
            // What lies in a plane most often lies on a surface, which would fade all of it.
            Facing::Plane(_) => 0.0,
            _ => SOFT_SHARE.min(SOFT_HEIGHT / self.view.steepness) * size,
        }
    }

    /// `None` where all of the draw shows. It gives the draw the value of `ashfx_near_fade`.
    #[cold]
    pub(super) fn fade_of(
        &self,
        draw: &mut Draw<'_>,
        shader: Key,
        placed: Placed,
    ) -> Result<Option<Fade>> {
        let view = self.view;
        let shader = &self.resources.shaders[shader];
        let (mut near, mut soft) = (0.0, 0.0);
        let facing = placed.tilt.map_or(Facing::Camera, |_| draw.facing.unwrap_or(view.facing));
        if shader.surface == Surface::Generated && draw.is_in_3d() {
            // Placing it has settled both.
            near = draw.near_radius.unwrap_or(0.0);
            soft = draw.soft.filter(|_| self.has_readable_depth()).unwrap_or(0.0);
        } else if let Some(position) = draw.position.filter(|_| !shader.surface.is_3d())
            && let Some(billboard) = self.billboard_facing(facing, position)?
        {
            let size = placed.quad_size / billboard.pixels_per_unit;
            // A quad in pixels may keep its size on screen, and would then never be far enough.
            let radius = draw.near_radius.unwrap_or((0.5 * size.max_element()).min(1.0));
            draw.near_share = billboard.near_fade(radius);
            let is_plane = matches!(facing, Facing::Plane(_));
            near = match placed.tilt {
                _ if shader.reads_near_fade => 0.0,
                Some(_) if is_plane => radius.min(TILTED_REACH),
                None if draw.near_share == 1.0 => 0.0,
                _ => radius,
            };
            if self.has_readable_depth() {
                soft = draw
                    .soft
                    .or(view.soft)
                    .unwrap_or(self.default_soft(facing, size.min_element()));
            }
        }
        let is_in_world = near > 0.0 || soft > 0.0;
        // A tilted draw has only the pipeline that fades, which halves the number of those.
        if !(is_in_world || view.opacity < 1.0 || placed.tilt.is_some())
            || shader.epilogue.is_none()
        {
            return Ok(None);
        }
        let mut block = plain_block(view);
        if is_in_world {
            add_distances(&mut block, view, &self.camera()?, near, soft);
        }
        Ok(Some(Fade { block, is_soft: soft > 0.0 }))
    }
}

/// The depth that a soft draw reads. With several samples a pixel reads its neighbours too.
pub(super) fn soft_reads(view: &ResolvedView, writes: Area) -> Area {
    let margin = i32::from(view.target.is_multisampled());
    let around = Area { min: writes.min - margin, max: writes.max + margin };
    around.intersection(&Area::of_size(view.size))
}

/// One that fades by the view's opacity alone.
fn plain_block(view: &ResolvedView) -> FadeBlock {
    FadeBlock {
        to_inverse_w: Vec4::W,
        origin: view.origin.as_vec2(),
        last_pixel: view.size.as_vec2() - 0.5,
        opacity: view.opacity,
        nearness_sign: if view.target.reversed_z { 1.0 } else { -1.0 },
        soft_gain: 0.0,
        ignored_nearness: f32::MAX,
        near_gain: 0.0,
        near_term: 0.0,
        near_bias: 1.0,
        padding: 0.0,
    }
}

/// Has it fade within `near` of the near plane and within `soft` of geometry. 0 turns either off.
fn add_distances(block: &mut FadeBlock, view: &ResolvedView, camera: &Mat4, near: f32, soft: f32) {
    // In `f32`, a camera far from the origin would lose the distance in rounding.
    let to_world = camera.as_dmat4().inverse();
    if !to_world.is_finite() {
        return;
    }
    let row = to_world.row(3);
    let per_pixel = 2.0 * row.xy() / view.size.as_dvec2();
    let rest = DVec2::new(row.z, row.w - row.x - row.y);
    block.to_inverse_w = Vec4::from((per_pixel.as_vec2(), rest.as_vec2()));

    if soft > 0.0 {
        let ahead = camera.row(3).xyz();
        let gain = match ahead == Vec3::ZERO {
            true => to_world.z_axis.xyz().length() * row.w,
            false => row.z.abs() / ahead.as_dvec3().length(),
        };
        block.soft_gain = ((gain / f64::from(soft)) as f32).min(f32::MAX);
        block.ignored_nearness = view.far_depth() * block.nearness_sign;
    }
    if near > 0.0 {
        let plane = near_plane(camera, view.target.reversed_z);
        let line = near_plane(&Mat4::IDENTITY, view.target.reversed_z).zw();
        [block.near_gain, block.near_term] = (line / (plane.xyz().length() * near)).into();
        block.near_bias = 0.0;
    }
}
