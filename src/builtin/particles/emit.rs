//! From an emitter's parameters and its past to what any look of it draws.

use glam::{Affine3A, Mat3A, UVec3, Vec3, Vec3A, Vec4};

use super::{
    ParticleSpace, Particles,
    births::{Run, check_alive, mix},
    block::{
        ALL_RUN_WORDS, BLOCK_WORDS, BirthSample, Block, LIST_WORDS, Lists, MOST_WORDS, NUMBERS,
        RUN_WORDS, RunBlock, VariedBlock, VariedVectorBlock, rows_of,
    },
    bounds::Sources,
    defaults::{Optional, largest},
    keyed::BirthKeys,
    path::Path,
    region::Region,
    scale::{Placed, longest_axis},
    tier::Tier,
};
use crate::{
    draw::{Generated, Painter},
    effect::{Past, Varied},
    error::{Error, Result},
    limits::MAX_PARTICLES,
};

/// The particles of one frame. Its lengths are in the draw's space.
pub(super) struct Emitted<'a> {
    pub count: u32,
    /// The least and the greatest corner of a box that holds their positions.
    pub centers: [Vec3; 2],
    /// The most that one measures along each side, and that `stretch` adds to it.
    pub size: Vec3,
    pub stretch: f32,
    /// Whether the draw's space is that of flat shapes.
    pub is_flat: bool,
    pub tier: Tier,
    /// The most that a unit of the emitter measures.
    pub scale: f32,
    words: &'a mut [Vec4],
}

impl Emitted<'_> {
    /// Sets the `look` that its block begins with.
    pub fn set_look(&mut self, look: [Vec4; 4]) {
        self.words[..look.len()].copy_from_slice(&look);
    }

    /// Gives `pieces` their data and their bounds, where no vertex is over `radius` from a position.
    pub fn shape<'a>(&'a self, pieces: Generated<'a>, radius: f32) -> Generated<'a> {
        let mut bounds = [self.centers[0] - radius, self.centers[1] + radius];
        if !bounds.iter().all(|corner| corner.is_finite()) {
            bounds = [Vec3::NEG_INFINITY, Vec3::INFINITY];
        }
        let pieces = if self.is_flat { pieces.flat(bounds) } else { pieces.in_world(bounds) };
        let piece_size = self.size.truncate().min_element().min(f32::MAX);
        pieces.piece_size(piece_size).data_bytes(bytemuck::cast_slice(self.words))
    }
}

impl Particles {
    /// Calls `draw`, unless no particle can be alive. `shape` stands for `proportions` if unset.
    pub(super) fn emit(
        &self,
        painter: &mut Painter<'_>,
        past: &Past<'_>,
        shape: Vec3,
        draw: impl FnOnce(&mut Painter<'_>, Emitted<'_>) -> Result<()>,
    ) -> Result<()> {
        self.check_points()?;
        if !BirthKeys::are_in(past) {
            return self.emit_as(self, &[], painter, past, shape, draw);
        }
        BirthKeys::new(self, past).sample(painter.time(), |fullest, samples| {
            fullest.emit_as(self, samples, painter, past, shape, draw)
        })
    }

    /// Counts and bounds its own births, and gives them the values of `present`, or of the `samples` of
    /// keyframes if there are any.
    fn emit_as(
        &self,
        present: &Self,
        samples: &[BirthSample],
        painter: &mut Painter<'_>,
        past: &Past<'_>,
        shape: Vec3,
        draw: impl FnOnce(&mut Painter<'_>, Emitted<'_>) -> Result<()>,
    ) -> Result<()> {
        self.check_count()?;
        let now = painter.time();
        let runs = self.runs(past, now);
        let runs = runs.as_slice();
        let (path, region) = (Path::new(self, past), self.region());
        let mut placed = path.place_at(now);
        let mut block = present.block(painter, past, &region, shape)?;
        let Some(latest) = runs.first().filter(|_| self.longest_life() > 0.0) else {
            return Ok(());
        };
        self.set_rhythms(&mut block, latest);

        // Most emitters have no lists, and need not clear the room for them.
        let has_lists = path.leaves_behind
            || runs.len() > 1
            || self.listed_points().is_some()
            || !samples.is_empty();
        let tier = self.tier(has_lists);
        let skew = placed.skew(self.inherits_scale());
        let is_squashed = self.space == ParticleSpace::Local && tier != Tier::Plain;
        let squash = is_squashed.then(|| placed.take_squash());
        block.squash =
            rows_of(&Affine3A { matrix3: squash.unwrap_or_default(), ..Affine3A::IDENTITY });
        self.set_place(&mut block, &placed, past);
        let (mut short, mut long, mut longest);
        let (words, run_words): (&mut [Vec4], _) = if !samples.is_empty() {
            longest = [Vec4::ZERO; MOST_WORDS];
            (&mut longest, ALL_RUN_WORDS)
        } else if has_lists {
            long = [Vec4::ZERO; BLOCK_WORDS + ALL_RUN_WORDS + LIST_WORDS];
            (&mut long, ALL_RUN_WORDS)
        } else {
            short = [Vec4::ZERO; BLOCK_WORDS + RUN_WORDS];
            (&mut short, RUN_WORDS)
        };
        let (run_blocks, list_words) = words[BLOCK_WORDS..].split_at_mut(run_words);
        let run_blocks: &mut [RunBlock] = bytemuck::cast_slice_mut(run_blocks);
        let mut lists = Lists { words: bytemuck::cast_slice_mut(list_words), used: 0 };
        block.sample_count = samples.len() as u32;
        lists.extend(bytemuck::cast_slice(samples).iter().copied());
        present.list_points(&mut block, &mut lists);

        let mut sources = Sources::new(self, &region);
        let mut oldest = 0.0f32;
        for run in runs.iter().rev() {
            let (mut births, age) = self.births(run, now, past.seed);
            let end = f64::from(block.count)
                + f64::from(births.burst.count)
                + f64::from(births.flow.count);
            if end == f64::from(block.count) {
                continue;
            }
            // A stream may begin with some that have died, so only twice the limit is surely too many.
            if end > 2.0 * f64::from(MAX_PARTICLES) {
                check_alive(end)?;
            }
            births.end = end as u32;
            if path.leaves_behind {
                path.sample(run, now, &mut births, &mut lists, &mut sources);
            }
            run_blocks[block.run_count as usize] = births;
            block.run_count += 1;
            block.count = births.end;
            oldest = oldest.max(age);
        }
        if block.count == 0 {
            return Ok(());
        }
        if !path.leaves_behind {
            sources.add_place(&placed);
        }

        let mut flight = self.flight(&sources, tier, block.gravity, placed.unit, oldest);
        if let Some(squash) = &squash {
            flight.squash(squash, placed.place.translation.into());
        }
        let length = BLOCK_WORDS + run_words + lists.used;
        words[..BLOCK_WORDS].copy_from_slice(bytemuck::cast_slice(std::slice::from_ref(&block)));
        let emitted = Emitted {
            count: block.count,
            centers: flight.centers,
            size: self.largest_size(shape) * sources.unit * skew * skew,
            stretch: flight.top_speed * largest(&self.stretch, 0.0) * skew.powi(3),
            is_flat: self.is_flat() && !painter.is_in_world(),
            tier: if samples.is_empty() { tier } else { tier.with_keys() },
            scale: sources.unit * skew,
            words: &mut words[..length],
        };
        draw(painter, emitted)
    }

    /// Each with what it is when unset, in the order of `ashfx_particle_emitter.glsl`.
    fn optional_numbers(&self) -> [(&Optional, f32); NUMBERS] {
        let plays_once = self.grid.is_some() && self.frame.is_none() && self.frame_rate.is_none();
        [
            (&self.speed, 0.0),
            (&self.inherit_velocity, 0.0),
            (&self.gravity_scale, 1.0),
            (&self.drag, 0.0),
            (&self.quadratic_drag, 0.0),
            (&self.damping, 0.0),
            (&self.acceleration, 0.0),
            (&self.radial_acceleration, 0.0),
            (&self.tangential_acceleration, 0.0),
            (&self.orbit, 0.0),
            (&self.radial_speed, 0.0),
            (&self.speed_limit, 1e15),
            (&self.turbulence, 0.0),
            (&self.size, self.default_size()),
            (&self.angle, 0.0),
            (&self.spin, 0.0),
            (&self.stretch, 0.0),
            (&self.alpha, 1.0),
            (&self.brightness, 1.0),
            (&self.hue, 0.0),
            (&self.frame, 0.0),
            (&self.frame_rate, 0.0),
            (&self.cycles, plays_once.into()),
        ]
    }

    /// All of the block that follows from the parameters.
    fn block(
        &self,
        painter: &mut Painter<'_>,
        past: &Past<'_>,
        region: &Region,
        shape: Vec3,
    ) -> Result<Block> {
        let mut block = Block {
            shape_place: rows_of(&region.place),
            shape: region.code as u32,
            radial_powers: self.radial_powers(),
            direction: self.heading(self.direction),
            spread: self.spread_angle(),
            is_square: self.has_square_spread().into(),
            flatness: self.flatness,
            orbit_axis: vector_block(painter, self.own_orbit_axis(), self.default_orbit_axis())?,
            scale_by_speed: vector_block(painter, self.scale_by_speed.as_ref(), Vec3::ONE)?,
            inverse_full_speed: self.full_speed.unwrap_or(self.default_length(100.0)).recip(),
            inherits_scale: self.inherits_scale().into(),
            depth: self.free_axes().z,
            y_down: if self.is_flat() { 1.0 } else { -1.0 },
            color_low: self.color.low(),
            color_span: self.color.high() - self.color.low(),
            gradient_row: self.color.gradient().map_or(Ok(0), |it| painter.gradient_row(it))?,
            palette_row: self
                .color
                .palette_gradient()
                .map_or(Ok(0), |it| painter.gradient_row(it))?,
            proportions_low: shape,
            density: self.density,
            jitter: self.jitter,
            grid: self.grid_size(),
            pivot: self.pivot,
            first_frame: self.grid.map_or(0.0, |_| self.first_frame as f32),
            frame_count: self.frames()? as f32,
            frame_loop: self.frame_loop.into(),
            orient: self.orientation() as u32,
            in_front: self.in_front as u32,
            lifetime: varied_block(painter, &self.lifetime)?,
            ..bytemuck::Zeroable::zeroed()
        };
        for (place, (number, unset)) in block.numbers.iter_mut().zip(self.optional_numbers()) {
            match number {
                Some(number) => *place = varied_block(painter, number)?,
                None => place.low = unset,
            }
        }
        if let Some(proportions) = &self.proportions {
            block.proportions_low = proportions.low();
            block.proportions_span = proportions.high() - proportions.low();
            let mut row = |axis| proportions.curve(axis).map_or(Ok(0), |it| painter.curve_row(it));
            block.proportions_rows = UVec3::new(row(0)?, row(1)?, row(2)?);
        }
        if self.turbulence.is_some() {
            /// `ashfx_eddies_` repeats after so many seconds.
            const REPEATS: f64 = 100.0;
            let time = (painter.time() - self.start_time) * f64::from(self.time_scale);
            block.clock = (time + 0.01 * f64::from(mix(past.seed, self.seed) >> 16))
                .rem_euclid(REPEATS) as f32;
            block.inverse_turbulence_size =
                self.turbulence_size.unwrap_or(self.default_length(100.0)).recip();
        }
        Ok(block)
    }

    /// How many its flipbook has.
    fn frames(&self) -> Result<u32> {
        let Some([columns, rows]) = self.grid else { return Ok(1) };
        let (all, first) = (columns * rows, self.first_frame);
        if first >= all {
            return Err(Error::out_of_range("first_frame", first.into(), 0.0, (all - 1).into()));
        }
        match self.frame_count.unwrap_or(all - first) {
            count if count <= all - first => Ok(count),
            count => {
                Err(Error::out_of_range("frame_count", count.into(), 1.0, (all - first).into()))
            }
        }
    }

    /// All runs have the same, since one that fills a loop is the only one.
    fn set_rhythms(&self, block: &mut Block, run: &Run) {
        let bursts = self.burst_rhythm(run);
        block.burst_count = bursts.count.max(1.0) as f32;
        block.period = bursts.period as f32;
        block.burst_gap = bursts.gap as f32;
        block.flow_gap = self.flow_rhythm().gap as f32;
    }

    fn set_place(&self, block: &mut Block, placed: &Placed, past: &Past<'_>) {
        let place = &placed.place;
        let depth = if self.is_flat() { 0.0 } else { 1.0 };
        let axes = match self.space {
            ParticleSpace::World => past.host_axes(),
            ParticleSpace::Local => place.matrix3,
        };
        let axes = axes * longest_axis(&axes, self.is_flat()).recip();
        let mut gravity = axes * Vec3A::from(self.gravity.with_z(self.gravity.z * depth));
        if self.planar && !self.is_flat() {
            let normal = place.matrix3.x_axis.cross(place.matrix3.y_axis).normalize_or_zero();
            gravity -= normal * normal.dot(gravity);
        }
        block.place = rows_of(place);
        block.gravity = gravity.into();
        block.right = axes.x_axis.into();
        block.down = axes.y_axis.into();
        block.unit = placed.unit;
        block.axis_scales = placed.axis_scales(self.inherits_scale());
        if let Some(axis) = self.tangential_axis.filter(|_| self.moves_in_depth()) {
            let normal = axes.x_axis.cross(axes.y_axis);
            let axes = if self.is_flat() { Mat3A { z_axis: normal, ..axes } } else { axes };
            block.tangential_axis = (axes * axis).normalize_or_zero();
        }
    }
}

#[inline]
fn vector_block(
    painter: &mut Painter<'_>,
    vector: Option<&Varied<Vec3>>,
    unset: Vec3,
) -> Result<VariedVectorBlock> {
    let Some(vector) = vector else {
        return Ok(VariedVectorBlock { low: unset.extend(0.0), ..Default::default() });
    };
    let mut row = |axis| vector.curve(axis).map_or(Ok(0), |it| painter.curve_row(it));
    Ok(VariedVectorBlock {
        low: vector.low().extend(0.0),
        span: (vector.high() - vector.low()).extend(0.0),
        rows: UVec3::new(row(0)?, row(1)?, row(2)?).extend(0),
    })
}

#[inline]
fn varied_block(painter: &mut Painter<'_>, number: &Varied<f32>) -> Result<VariedBlock> {
    let row = number.curve(0).map_or(Ok(0), |curve| painter.curve_row(curve))?;
    Ok(VariedBlock { low: number.low(), span: number.high() - number.low(), row, unused: 0 })
}
