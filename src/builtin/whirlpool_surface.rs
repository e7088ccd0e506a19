//! The whirlpool's surface on the CPU. It mirrors `ashfx_whirlpool.glsl`.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3Swizzles};

use super::{Whirlpool, whirlpool_noise::noise};
use crate::{
    error::{Result, check_range, check_time},
    limits::MAX_COORDINATE,
};

/// The distance after which the swell repeats.
const WAVE_PERIOD: f64 = 1024.0;
/// How far the swell moves to and fro, on top of its travel.
const SWAY: f64 = 0.5;

impl Whirlpool {
    /// The y of the surface over `ground`, which is x and z in the world, in a frame at `time`.
    ///
    /// Within the plane it is on the very triangles that are drawn, however few the `cells`. Beyond
    /// it, or with an `extent` of zero, it is on the smooth surface of `ashfx_whirlpool.glsl`.
    ///
    /// ```
    /// use ashfx::{Whirlpool, glam::{Vec2, Vec3}};
    ///
    /// # let (now, elapsed) = (2.0, 0.016);
    /// let water = Whirlpool::new(Vec3::ZERO, Vec2::splat(40.0));
    /// let mut boat = Vec2::new(3.0, 1.0);
    /// boat += water.flow_at(boat, now)? * elapsed;
    /// let position = Vec3::new(boat.x, water.height_at(boat, now)?, boat.y);
    /// # Ok::<(), ashfx::Error>(())
    /// ```
    pub fn height_at(&self, ground: Vec2, time: f64) -> Result<f32> {
        self.check_query(ground, time)?;
        let scroll = self.wave_scroll(time);
        let near_corner = self.origin.xz() - 0.5 * self.extent;
        let share = (ground - near_corner) / self.extent;
        if !(share.cmpge(Vec2::ZERO).all() && share.cmple(Vec2::ONE).all()) {
            return Ok(self.smooth_height(ground, scroll));
        }

        let cells = self.cells as f32;
        let cell = (share * cells).floor().min(Vec2::splat(cells - 1.0));
        let within = share * cells - cell;
        let at = |corner: Vec2| {
            self.smooth_height(near_corner + (cell + corner) / cells * self.extent, scroll)
        };
        // Each cell is cut from its (+x, -z) to its (-x, +z) corner.
        let past_cut = within.x + within.y - 1.0;
        Ok(if past_cut <= 0.0 {
            at(Vec2::X) * within.x + at(Vec2::Y) * within.y - at(Vec2::ZERO) * past_cut
        } else {
            at(Vec2::X) * (1.0 - within.y)
                + at(Vec2::Y) * (1.0 - within.x)
                + at(Vec2::ONE) * past_cut
        })
    }

    /// The velocity of what floats at `ground`, along x and z in units a second, in a frame at
    /// `time`.
    ///
    /// It is the motion that is drawn. In open water that is the swell's travel and sway. Towards the
    /// funnel's middle it gives way, as the picture does, to the foam's: inwards at 5 ×
    /// `foam_speed` / `foam_tiling`, and `foam_speed` / `foam_turns` times round a second, clockwise
    /// from above. A `foam_tiling` or `foam_turns` of 0 leaves its part out.
    pub fn flow_at(&self, ground: Vec2, time: f64) -> Result<Vec2> {
        self.check_query(ground, time)?;
        let swell = Vec2::splat(-self.wave_speed - (SWAY * time.cos()) as f32);
        let foam_rate = |repeats: f32| {
            if repeats.abs() < f32::EPSILON { 0.0 } else { self.foam_speed / repeats }
        };
        let offset = ground - self.center;
        let inwards = -5.0 * foam_rate(self.foam_tiling) * offset.normalize_or_zero();
        let round = TAU * foam_rate(self.foam_turns as f32) * offset.perp();
        let rim = (offset.length() / self.radius()).min(1.0).powi(2);
        Ok((inwards + round) * (1.0 - rim) + swell * rim)
    }

    pub(super) fn radius(&self) -> f32 {
        (5.0 * self.scale).max(1e-9)
    }

    pub(super) fn wave_scroll(&self, time: f64) -> f32 {
        (f64::from(self.wave_speed) * time + SWAY * time.sin()).rem_euclid(WAVE_PERIOD) as f32
    }

    fn smooth_height(&self, ground: Vec2, scroll: f32) -> f32 {
        let funnel = (1.0 - ground.distance(self.center) / self.radius()).max(0.0);
        let point = ground + scroll;
        let swell = noise(point) * 0.125 + noise(point * 0.5) * 0.25 + noise(point * 0.25) * 0.5;
        self.origin.y - self.depth * funnel * funnel + swell
    }

    fn check_query(&self, ground: Vec2, time: f64) -> Result<()> {
        self.check()?;
        check_range("ground", ground.x, -MAX_COORDINATE, MAX_COORDINATE)?;
        check_range("ground", ground.y, -MAX_COORDINATE, MAX_COORDINATE)?;
        check_time("time", time)
    }
}
