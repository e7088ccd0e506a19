//! Canvases that are lent to playbacks, since a clip cannot know how many will play at once.

use super::{CanvasDesc, Canvases};
use crate::{
    error::{Result, check_count},
    handle::{CanvasId, Key},
    limits::{MAX_PLAYING_CANVASES, MAX_SCENE_CANVAS_TEXELS},
};

/// A playback, and an effect of its clip.
type Tenant = (u64, usize);

struct Lease {
    canvas: Key,
    desc: CanvasDesc,
    tenant: Option<Tenant>,
    last_frame: u64,
    /// Its images are made by the first recording after it was lent.
    has_images: bool,
}

#[derive(Default)]
pub(crate) struct Leases {
    leases: Vec<Lease>,
    frame: u64,
}

impl Leases {
    /// The canvas that `tenant` had in the frame before, or else a blank one.
    pub fn lend(
        &mut self,
        canvases: &mut Canvases,
        tenant: Tenant,
        desc: CanvasDesc,
    ) -> Result<CanvasId> {
        let fitting = || self.leases.iter().enumerate().filter(|(_, lease)| lease.desc == desc);
        let own = fitting().find(|(_, lease)| lease.tenant == Some(tenant));
        let is_free = |lease: &Lease| lease.tenant.is_none() || lease.last_frame + 1 < self.frame;
        let found = own.or_else(|| fitting().find(|(_, lease)| is_free(lease)));
        let frame = self.frame;
        let lease = match found.map(|(index, _)| index) {
            Some(index) => &mut self.leases[index],
            None => self.add(canvases, desc)?,
        };
        if lease.tenant.replace(tenant) != Some(tenant) {
            canvases.pool[lease.canvas].reset();
        }
        lease.last_frame = frame;
        Ok(CanvasId(canvases.pool.bits(lease.canvas)))
    }

    fn add(&mut self, canvases: &mut Canvases, desc: CanvasDesc) -> Result<&mut Lease> {
        desc.check()?;
        check_count("canvases of playing clips", self.leases.len() + 1, MAX_PLAYING_CANVASES)?;
        let sizes = self.leases.iter().map(|lease| lease.desc.size).chain([desc.size]);
        let texels = sizes.map(|size| size.element_product() as usize).sum();
        check_count("texels in the canvases of playing clips", texels, MAX_SCENE_CANVAS_TEXELS)?;
        let canvas = canvases.add(desc, |_| Ok(()))?;
        let canvas = canvases.pool.key(canvas, "canvas")?;
        let lease = Lease { canvas, desc, tenant: None, last_frame: 0, has_images: false };
        Ok(self.leases.push_mut(lease))
    }

    /// Has `make` create the images of the canvases that have none.
    pub fn make_images(
        &mut self,
        mut make: impl FnMut(Key, &CanvasDesc) -> Result<()>,
    ) -> Result<()> {
        for lease in self.leases.iter_mut().filter(|lease| !lease.has_images) {
            make(lease.canvas, &lease.desc)?;
            lease.has_images = true;
        }
        Ok(())
    }

    /// Frees the playback's canvases for any other. Its own trails start again with blank ones.
    pub fn end(&mut self, playback: u64) {
        for lease in &mut self.leases {
            lease.tenant.take_if(|(tenant, _)| *tenant == playback);
        }
    }

    /// How many frames have begun.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    pub fn next_frame(&mut self) {
        self.frame += 1;
    }

    /// Gives up the canvases that the latest `frames` did not draw with.
    pub fn take_idle_for(&mut self, frames: u64) -> impl Iterator<Item = Key> {
        let frame = self.frame;
        let idle = self.leases.extract_if(.., move |lease| lease.last_frame + frames <= frame);
        idle.map(|lease| lease.canvas)
    }
}
