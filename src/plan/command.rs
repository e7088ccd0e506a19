//! A recording as the host can inspect it.

use std::{
    fmt::{self, Write},
    slice,
};

use ash::vk;
use glam::IVec2;

use super::{Op, Pass, PassRole, PlannedDraw, Schedule, Scope, Store};
use crate::{
    draw::{DrawList, Owner, ScratchKind},
    geometry::Area,
    resources::{Image, Resources, Side},
};

/// What a [`Command`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CommandKind {
    /// One `vkCmdPipelineBarrier`.
    Barrier,
    /// A pass that advances a canvas.
    Step,
    /// The screen copy, or a scratch image, is filled with magenta.
    Clear,
    /// Regions of the target are copied, or resolved.
    Copy,
    /// Regions of the depth buffer are copied, by a pass.
    DepthCopy,
    /// A render pass on the target begins, or on the image that stands in for it where it cannot blend.
    /// In a view that is inside the host's pass, that pass counts too.
    Pass,
    /// A draw on the target.
    Draw,
    /// A pass on a scratch image: an effect's own, or a part of a blur or of a mip level. Its area
    /// is in that image's texels.
    Scratch,
    /// A pass that draws on the [reactive mask](crate::View::reactive_mask), or on its samples.
    Mask,
}

/// One command of a recording, from [`Renderer::commands`](crate::Renderer::commands).
///
/// It displays as one line for people, whose wording may change.
#[derive(Clone, Copy)]
pub struct Command<'a> {
    kind: CommandKind,
    wave: Option<u32>,
    areas: &'a [Area],
    op: &'a Op,
    draw: Option<&'a PlannedDraw>,
    schedule: &'a Schedule,
    list: &'a DrawList,
    resources: &'a Resources,
}

/// Where a draw reads the screen, from [`Command::inferred_reads`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct InferredReads<'a> {
    /// What is copied for it, from the viewport's top left. `None` if it reads nothing.
    pub area: Option<vk::Rect2D>,
    /// False if a coordinate may be anything, so that `area` runs to the viewport's edge, or as far
    /// as the effect's `reach`.
    pub is_bounded: bool,
    /// The file and line where that coordinate lost its bounds, if the SPIR-V has debug information.
    pub defeated_at: Option<(&'a str, u32)>,
}

impl Command<'_> {
    /// What it does.
    pub fn kind(&self) -> CommandKind {
        self.kind
    }

    /// The wave that it is part of, from 0.
    pub fn wave(&self) -> Option<u32> {
        self.wave
    }

    /// The names that a draw, a step or a scratch pass is under, from the outermost in: the host's
    /// for the call, if it gave one, and then its clip's and its layer's.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.list.names.path(self.owner())
    }

    fn owner(&self) -> Owner {
        match (self.draw, self.op) {
            (Some(planned), _) => self.list.draws[planned.draw as usize].owner,
            (None, Op::Pass(pass)) => match self.schedule.passes[*pass].role {
                PassRole::Step { owner } | PassRole::Scratch { owner, .. } => owner,
                _ => Owner::NOBODY,
            },
            _ => Owner::NOBODY,
        }
    }

    /// A copy's regions, a pass's render area or a draw's bounds, from the viewport's top left.
    pub fn areas(&self) -> impl Iterator<Item = vk::Rect2D> {
        self.areas.iter().map(|area| area.to_vk(IVec2::ZERO))
    }

    /// For a shader effect, or a draw with [`Reads::Inferred`](crate::Reads::Inferred), what it
    /// was found to read.
    pub fn inferred_reads(&self) -> Option<InferredReads<'_>> {
        let draw = self.draw?.draw;
        let findings = &self.list.inference.findings;
        let finding = findings[findings.binary_search_by_key(&draw, |it| it.draw).ok()?];
        let reads = self.list.footprint_of(draw)?.reads;
        let shader = self.resources.shaders.get(self.list.draws[draw as usize].shader);
        Some(InferredReads {
            area: (!reads.is_empty()).then(|| reads.to_vk(IVec2::ZERO)),
            is_bounded: finding.unbounded_at.is_none(),
            defeated_at: finding.unbounded_at.and_then(|line| shader?.bounds.get().source_of(line)),
        })
    }
}

impl Schedule {
    pub fn commands<'a>(
        &'a self,
        list: &'a DrawList,
        resources: &'a Resources,
    ) -> impl Iterator<Item = Command<'a>> {
        let mut wave = None;
        let mut open_scopes = 0;
        self.ops.iter().flat_map(move |op| {
            match op {
                Op::Begin(scope) => {
                    open_scopes += 1;
                    wave = if let Scope::Wave(wave) = scope { Some(*wave) } else { wave };
                }
                Op::End => {
                    open_scopes -= 1;
                    wave = wave.filter(|_| open_scopes > 0);
                }
                _ => {}
            }
            let command = move |kind, areas, draw| Command {
                kind,
                wave,
                areas,
                op,
                draw,
                schedule: self,
                list,
                resources,
            };
            let draws = self.draws_on_target(op).iter().map(move |draw| {
                command(CommandKind::Draw, slice::from_ref(&draw.scissor), Some(draw))
            });
            let has_barrier =
                matches!(*op, Op::Pass(pass) if self.passes[pass].ends_with_barrier());
            let barrier = has_barrier.then(|| command(CommandKind::Barrier, &[], None));
            let own = self.kind(op).map(|kind| command(kind, self.areas(op), None));
            own.into_iter().chain(draws).chain(barrier)
        })
    }

    fn kind(&self, op: &Op) -> Option<CommandKind> {
        Some(match op {
            Op::Begin(_) | Op::End => return None,
            Op::Barrier(_) => CommandKind::Barrier,
            Op::Clear(_) => CommandKind::Clear,
            Op::Copy { .. } => CommandKind::Copy,
            Op::Pass(pass) => match self.passes[*pass].role {
                PassRole::Step { .. } => CommandKind::Step,
                PassRole::ScreenCopy { .. } => CommandKind::Copy,
                PassRole::DepthCopy { .. } => CommandKind::DepthCopy,
                PassRole::Scratch { .. } => CommandKind::Scratch,
                PassRole::Blend | PassRole::Wave | PassRole::Host => CommandKind::Pass,
                PassRole::Mask => CommandKind::Mask,
            },
        })
    }

    fn areas(&self, op: &Op) -> &[Area] {
        match op {
            Op::Copy { regions, .. } => &self.regions[regions.clone()],
            Op::Pass(pass) => match &self.passes[*pass].role {
                PassRole::Step { .. } => &[],
                PassRole::Host if self.passes[*pass].area.is_empty() => &[],
                PassRole::ScreenCopy { regions } | PassRole::DepthCopy { regions } => {
                    &self.regions[regions.clone()]
                }
                PassRole::Blend
                | PassRole::Wave
                | PassRole::Host
                | PassRole::Mask
                | PassRole::Scratch { .. } => slice::from_ref(&self.passes[*pass].area),
            },
            _ => &[],
        }
    }

    fn draws_on_target(&self, op: &Op) -> &[PlannedDraw] {
        match *op {
            Op::Pass(pass) if self.passes[pass].role.has_target_draws() => {
                &self.draws[self.passes[pass].draws.clone()]
            }
            _ => &[],
        }
    }

    /// Ends the line of a pass with what it does with depth.
    fn describe_depth(&self, pass: &Pass, f: &mut impl fmt::Write) -> fmt::Result {
        if let Some(depth) = pass.depth {
            f.write_str(if depth.is_read_only {
                ", with depth read-only"
            } else {
                ", with depth"
            })?;
            f.write_str(if depth.store == Store::Keep { "" } else { " (not stored)" })?;
        }
        match self.draws[pass.draws.clone()].iter().find_map(|draw| draw.depth) {
            Some(image) if self.is_depth_buffer(image) => f.write_str(", samples depth in place"),
            Some(Image::Target(_)) => f.write_str(", samples the scene depth"),
            Some(_) => f.write_str(", samples the depth copy"),
            None => Ok(()),
        }
    }

    pub(super) fn name(&self, image: Image) -> &'static str {
        match image {
            Image::Target(_) if Some(image) == self.source => "source",
            Image::Target(_) if Some(image) == self.lent_screen_copy => "screen copy",
            Image::Target(_) if self.scene_depth.is_some_and(|it| it.image == image) => {
                "scene depth"
            }
            Image::Target(_) if Some(image) == self.reactive_mask => "reactive mask",
            Image::Target(_) => "target",
            Image::Depth(_) => "depth",
            Image::Canvas(_, Side::Ping) => "ping",
            Image::Canvas(_, Side::Pong) => "pong",
            Image::Transient(index) => match &self.transients[index as usize] {
                spec if spec.is_depth_buffer() => "depth",
                spec => spec.name,
            },
        }
    }
}

/// Escapes the control characters of names, so that they neither break a line nor steer a terminal.
pub(super) struct OneLine<W>(pub W);

impl<W: Write> Write for OneLine<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|letter| match letter.is_control() {
            true => write!(self.0, "{}", letter.escape_debug()),
            false => self.0.write_char(letter),
        })
    }
}

impl fmt::Display for Command<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { schedule, list, resources, .. } = *self;
        let (f, names) = (&mut OneLine(f), &list.names);
        if let Some(planned) = self.draw {
            let (shader, owner) = (list.shader_name(planned.draw, resources), self.owner());
            let label = names.draw_label(shader, owner);
            // A tween's only name is mostly that of its shader.
            match names.is_part(owner) && !self.names().eq([shader]) {
                true => write!(f, "draw {shader} in {label}")?,
                false => write!(f, "draw {label}")?,
            }
            return write!(f, ", {}", planned.scissor);
        }
        let pixels: u64 = self.areas.iter().map(Area::pixels).sum();
        let regions = self.areas.len();
        match self.op {
            Op::Barrier(range) => {
                f.write_str("barrier")?;
                for (i, transition) in schedule.transitions[range.clone()].iter().enumerate() {
                    let image = schedule.name(transition.image);
                    let from = transition.from.layout();
                    let to = transition.to.layout();
                    write!(f, "{} {image} {from:?} -> {to:?}", if i == 0 { "" } else { "," })?;
                }
                Ok(())
            }
            Op::Pass(_) if self.kind == CommandKind::Barrier => {
                f.write_str("barrier within the pass, between sampling depth and storing it")
            }
            Op::Clear(image) => write!(f, "clear the {} to magenta", schedule.name(*image)),
            Op::Copy { .. } => write!(f, "copy {pixels} pixels in {regions} regions"),
            Op::Pass(pass) => {
                let pass = &schedule.passes[*pass];
                match pass.role {
                    PassRole::Step { owner } => {
                        write!(f, "{}, {} draws", names.label("step", owner), pass.draws.len())
                    }
                    PassRole::ScreenCopy { .. } => {
                        write!(f, "copy {pixels} pixels in {regions} regions, by a pass")
                    }
                    PassRole::Scratch { kind, owner } => {
                        let what =
                            if kind == ScratchKind::Filter { "filter" } else { "scratch pass" };
                        write!(f, "{}, {}", names.label(what, owner), pass.area)
                    }
                    PassRole::DepthCopy { .. } => {
                        write!(f, "copy {pixels} pixels of depth in {regions} regions")
                    }
                    PassRole::Blend => {
                        write!(f, "pass on the blend image, {}", pass.area)?;
                        schedule.describe_depth(pass, f)
                    }
                    PassRole::Host if pass.area.is_empty() => {
                        f.write_str("inside the host's pass, nothing")
                    }
                    PassRole::Host => {
                        write!(f, "inside the host's pass, {}", pass.area)?;
                        schedule.describe_depth(pass, f)
                    }
                    PassRole::Mask => {
                        let (image, draws) = (schedule.name(pass.color), pass.draws.len());
                        write!(f, "pass on the {image}, {draws} draws, {}", pass.area)?;
                        schedule.describe_depth(pass, f)
                    }
                    PassRole::Wave => {
                        write!(f, "pass {}", pass.area)?;
                        schedule.describe_depth(pass, f)
                    }
                }
            }
            Op::Begin(_) | Op::End => Ok(()),
        }
    }
}

impl fmt::Debug for Command<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
