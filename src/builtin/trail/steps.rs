//! Which steps of a trail are due, and where its brushes paint in each.

use bytemuck::Zeroable;
use glam::UVec2;

use super::{
    Brush, Push, RectPath, State, Trail,
    batch::{Batch, Dab, Paint},
    brush::share_between,
    canvas_rect::CanvasRect,
    packing::Packing,
};
use crate::{draw::Painter, error::Result, geometry::Area, handle::TextureId, limits::MAX_BRUSHES};

impl Trail<'_> {
    /// Runs the steps that are due, on a canvas of `size`.
    pub(super) fn advance(
        &self,
        painter: &mut Painter<'_>,
        state: &mut State,
        size: UVec2,
        noise: TextureId,
        path: Option<RectPath<'_>>,
    ) -> Result<()> {
        let now = painter.time();
        let due = self.catch_up(state, size, now);
        self.choose_packing(painter, state, size)?;
        let paint = if state.wetness.is_dry() { Paint::Dry } else { Paint::Wet };
        let mut batch = Batch::new(size, paint);
        let mut dabs = [Dab::zeroed(); MAX_BRUSHES as usize];
        for time in due.map(|step| step as f64 * self.fall_interval) {
            let canvas_rect = match path {
                Some(rect_at) => rect_at(time).into(),
                None => {
                    let share = share_between(state.time.unwrap_or(now), now, time);
                    CanvasRect::from(state.rect).towards(self.rect.into(), share)
                }
            };
            let mut count = 0;
            for (stroke, brush) in state.strokes.iter_mut().zip(self.all_brushes()) {
                let Some((position, radius)) = stroke.dab(brush, now, time) else { continue };
                let Some(center) = canvas_rect.texel_at(position, size) else { continue };
                let dab = Dab { center, radius: radius.unwrap_or(self.brush_radius) };
                if dab.radius > 0.0 && !Area::touched_by(&dab.bounds(), size).is_empty() {
                    dabs[count] = dab;
                    count += 1;
                }
            }
            let dabs = &dabs[..count];

            if !batch.has_room_for(dabs) {
                batch.draw(painter, self, state, noise)?;
                batch = Batch::new(size, Paint::Wet);
            }
            state.wetness.fall();
            dabs.iter().flat_map(|dab| dab.strips()).for_each(|strip| state.wetness.wet(&strip));
            match state.wetness.is_dry() {
                true => batch = Batch::new(size, Paint::Dry),
                false => batch.add(time, dabs),
            }
        }
        batch.draw(painter, self, state, noise)?;

        for (stroke, brush) in state.strokes.iter_mut().zip(self.all_brushes()) {
            stroke.remember(brush, now);
        }
        state.time = Some(now);
        state.rect = self.rect;
        Ok(())
    }

    /// Paint that turns into water is unpacked, and stays so until it has run off.
    fn choose_packing(
        &self,
        painter: &mut Painter<'_>,
        state: &mut State,
        size: UVec2,
    ) -> Result<()> {
        if state.wetness.is_dry() {
            state.packing = if self.is_water() { Packing::Pixels } else { Packing::Bits };
        } else if self.is_water() && state.packing == Packing::Bits {
            let (shaders, push) =
                (painter.assets::<Trail<'static>>()?.steps, Push::unpacking(size));
            state.wetness.parts(&mut state.parts);
            painter.step(self.canvas, [shaders.unpack(self.canvas, &push, &state.parts)])?;
            state.packing = Packing::Pixels;
        }
        Ok(())
    }

    /// The numbers of the steps to run. It dries `state` where nothing of its paint would be left.
    fn catch_up(&self, state: &mut State, size: UVec2, now: f64) -> std::ops::RangeInclusive<i64> {
        // The nudge keeps a time that is a whole number of steps from rounding down to one fewer.
        let steps_until = |time: f64| (time / self.fall_interval + 1e-6).floor() as i64;
        let last = steps_until(now);
        let done = state.time.map(steps_until).filter(|&done| done <= last);
        if done.is_none() {
            state.strokes = Default::default();
            state.rect = self.rect;
            // Room for every band in a few pieces, so that a steady frame does not allocate.
            state.parts.reserve(1024);
            state.brushed_parts.reserve(1024);
            state.brushed.dry(size);
        }
        // Paint from more steps ago than the canvas has rows has left it.
        let most = self.max_steps.map_or(size.y, |most| most.min(size.y));
        let horizon = last - i64::from(most);
        if done.is_none_or(|done| done < horizon && most == size.y) {
            state.wetness.dry(size);
        }
        // A blank canvas catches up from time 0 or, on a negative clock, from as far back as shows.
        let origin = if last < 0 { horizon } else { 0 };
        done.unwrap_or(origin).max(horizon) + 1..=last
    }

    /// A brush that is no longer listed is lifted.
    fn all_brushes(&self) -> impl Iterator<Item = &Brush<'_>> {
        self.brushes.iter().chain(std::iter::repeat(&const { Brush::lifted() }))
    }
}
