//! Adds up the shakes of a recording, and moves the picture once for them all.

use glam::{Vec2, Vec3, Vec4Swizzles};

use super::{Draw, Painter, Reads, Shape, billboard::pixels_per_unit, shakes::Shakes};
use crate::{
    camera::eye_and_way,
    error::{Result, check_finite},
    handle::ShaderId,
};

/// The sum is no longer than this share of the viewport's height,
const CAP_IN_HEIGHTS: f64 = 1.0 / 16.0;
/// or than this many pixels, if that is more.
const LEAST_CAP: f64 = 24.0;
/// A clip in the world shakes no harder than where this many of its pixels are as high as the viewport.
const NEAREST_CLIP_HEIGHT: f32 = 360.0;

impl Painter<'_> {
    /// Moves the whole picture by `offset`, with x right and y down.
    ///
    /// All the shakes of a recording add up, to a length of at most 24 pixels or a sixteenth of the
    /// viewport's height, whichever is more. One draw applies the sum, in the place of the last
    /// shake but after every draw in the 3D world, unless the host [takes](crate::Frame::take_shake)
    /// it. That draw reads the screen, so a target that cannot be read is an error here.
    ///
    /// `offset` is in the units of flat shapes. In a clip in the 3D world it shrinks with the clip's
    /// distance from the eye, in front or behind. Give the parameter that it comes from the role
    /// [`Shake`](crate::ParameterRole::Shake), so that a player can turn it off.
    pub fn shake(&mut self, offset: Vec2) -> Result<()> {
        check_finite("offset", offset.is_finite())?;
        self.check_screen()?;
        self.list.check_room_for(1)?;
        let x_axis = match self.view.clip_pixels_per_unit {
            Some(pixels_per_unit) => Vec2::X * self.scale_at_origin(pixels_per_unit)?,
            None => self.transform().x_axis(),
        };
        self.list.shakes = Shakes {
            sum: self.list.shakes.sum
                + (x_axis * self.view.opacity).as_dvec2().rotate(offset.as_dvec2()),
            place: self.list.footprints.len(),
            owner: self.list.names.current,
        };
        Ok(())
    }

    /// The viewport's pixels in one of a clip's, if the camera turned to face the clip. Unlike the
    /// clip's scale on screen, that is smooth and bounded as the camera passes it.
    fn scale_at_origin(&self, clip_pixels_per_unit: f32) -> Result<f32> {
        let camera = self.camera()?;
        let w = match camera.row(3).xyz() {
            Vec3::ZERO => camera.w_axis.w.abs(),
            ahead => {
                let way = eye_and_way(&camera, self.view.target.reversed_z).1 * camera.w_axis;
                ahead.length() * way.xyz().length() / way.w.abs()
            }
        };
        let scale = pixels_per_unit(&camera, self.size(), w) / clip_pixels_per_unit;
        // At the eye itself the scale may be NaN, which `min` drops.
        Ok(scale.min(self.size().y / NEAREST_CLIP_HEIGHT))
    }

    /// Removes the sum of the shakes so far, and gives it with its cap.
    pub(crate) fn take_shake(&mut self) -> Vec2 {
        let cap = LEAST_CAP.max(CAP_IN_HEIGHTS * f64::from(self.view.size.y));
        std::mem::take(&mut self.list.shakes.sum).clamp_length_max(cap).as_vec2()
    }

    /// Lists the draw that applies the sum. The view is the recording's own, and no draw follows.
    pub(crate) fn apply_shake(&mut self) -> Result<()> {
        let offset = self.take_shake();
        if offset == Vec2::ZERO {
            return Ok(());
        }
        let Shakes { place, owner, .. } = self.list.shakes;
        let shader = ShaderId(self.resources.shaders.bits(self.resources.shake));
        let draw = Draw::new(shader, Shape::Full).in_pixels().push(&offset);
        let draw = draw.reads(Reads::Offsets(-offset, -offset));
        let before = self.list.footprints.len();
        self.on_behalf_of(owner, |painter| painter.draw(draw))?;
        // An empty viewport gets none.
        let added = self.list.footprints.len() - before;
        self.list.footprints[place..].rotate_right(added);
        Ok(())
    }
}
