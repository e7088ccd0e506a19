//! Finds the draws that cannot be drawn inside the host's pass.

use super::{
    CopyMode,
    history::{Access, History},
    packed::PackedArea,
};
use crate::{
    draw::{DrawList, Footprint, Inside, ResolvedView},
    error::{Error, Result, check_count},
    geometry::Area,
    limits::MAX_SCRATCH_DRAWS_INSIDE,
    resources::Resources,
};

pub(super) struct Refusals<'a> {
    pub list: &'a DrawList,
    pub resources: &'a Resources,
    pub view: &'a ResolvedView,
    pub inside: &'a Inside,
}

impl Refusals<'_> {
    /// `history` is only borrowed for its memory.
    pub fn check(&self, mode: CopyMode, history: &mut History) -> Result<()> {
        let draws = &self.list.footprints;
        draws.iter().try_for_each(|draw| self.check_depth(draw))?;
        let with_scratch = draws.iter().filter(|draw| draw.has_scratch).count();
        check_count("draws with scratch passes", with_scratch, MAX_SCRATCH_DRAWS_INSIDE)?;
        if mode == CopyMode::Once {
            return Ok(());
        }
        self.check_reads("colour", history, |draw| draw.reads, |_| true)?;
        self.check_reads("depth", history, |draw| draw.depth_reads, |draw| draw.writes_depth)
    }

    fn check_depth(&self, draw: &Footprint) -> Result<()> {
        if !draw.tests_depth {
            return Ok(());
        }
        if self.inside.layout.depth_format.is_none() {
            // The library's own buffer would hide nothing until a draw wrote to it.
            if draw.writes_depth || self.view.target.depth.is_some() {
                return Err(Error::NoDepthAttached { draw: self.name(draw) });
            }
        } else if draw.writes_depth && self.inside.is_depth_read_only {
            return Err(Error::DepthIsReadOnly { draw: self.name(draw) });
        } else if (draw.blends_apart || self.view.reactive_mask.is_some())
            && self.inside.is_depth_unregistered
        {
            let expected = format!(
                "added with the depth buffer of the host's pass, since a pass of the library's \
                must test `{}` against it",
                self.name(draw)
            );
            return Err(Error::invalid("target", expected));
        }
        Ok(())
    }

    /// Checks that no draw `reads` what an earlier one wrote. `is_writer` picks those that write `what`.
    fn check_reads(
        &self,
        what: &'static str,
        history: &mut History,
        reads: impl Fn(&Footprint) -> Area,
        is_writer: impl Fn(&Footprint) -> bool,
    ) -> Result<()> {
        let draws = &self.list.footprints;
        let Some(last) = draws.iter().rposition(|draw| !reads(draw).is_empty()) else {
            return Ok(());
        };
        history.reset(self.view.size);
        for (index, draw) in draws[..=last].iter().enumerate() {
            let area = reads(draw);
            if !area.is_empty() {
                let packed = PackedArea::new(&area);
                let access = Access { reads: packed, writes: PackedArea::NONE };
                let wrote_there =
                    |it: &&Footprint| is_writer(it) && PackedArea::new(&it.writes).touches(packed);
                if history.earliest(access, &area, 0) > 0
                    && let Some(writer) = draws[..index].iter().rfind(wrote_there)
                {
                    let (draw, writer) = (self.name(draw), self.name(writer));
                    return Err(Error::NeedsCopyInsidePass { draw, reads: what, writer });
                }
            }
            if is_writer(draw) {
                let writes = PackedArea::new(&draw.writes);
                history.insert(writes, writes, 0);
            }
        }
        Ok(())
    }

    /// As a plan prints it, with its bounds to tell it from others of its kind.
    #[cold]
    fn name(&self, draw: &Footprint) -> String {
        let shader = self.list.shader_name(draw.draw, self.resources);
        let owner = self.list.draws[draw.draw as usize].owner;
        format!("{}, {}", self.list.names.draw_label(shader, owner), draw.writes)
    }
}
