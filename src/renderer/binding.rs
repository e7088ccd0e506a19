//! Gives a plan its Vulkan objects, once it is sure that the plan and the host's images still fit.

use std::sync::Arc;

use super::{
    Renderer, on_device,
    plan::{Plan, PlanLists},
};
use crate::{
    draw::{Geometry, ImageState, InputImage},
    error::{Error, Result},
    handle::{Key, TransientId},
    plan::PlanImage,
    resources::{Image, ImageSpec, Resources, TransientDesc},
    vulkan::{Backend, Binding},
};

/// Plans that the host holds.
impl Renderer {
    /// Registers an image that [`bind_plan`](Self::bind_plan) can be given for a transient. The
    /// library makes its own views and framebuffers of it, once.
    ///
    /// # Safety
    ///
    /// The image belongs to the renderer's device, is bound to memory, has optimal tiling and is as
    /// described. It stays alive until it is removed and every plan that was given it has finished.
    /// Its memory holds nothing else that is needed from a plan's first use of it to its last.
    pub unsafe fn add_transient(&mut self, desc: &TransientDesc) -> Result<TransientId> {
        desc.check()?;
        let attach = |key, desc: &TransientDesc| {
            // SAFETY: the caller vouches for the image.
            on_device(&mut self.backend, |backend| unsafe { backend.add_transient(key, desc) })
        };
        self.resources.transients.add(*desc, attach).map(TransientId)
    }

    /// Forgets a transient. Its image can be destroyed once the plans that have it have finished.
    pub fn remove_transient(&mut self, transient: TransientId) -> Result<()> {
        let key = self.resources.transients.remove(transient.0, "transient")?;
        self.release(|backend| backend.remove_transient(key))
    }

    /// Creates or finds every Vulkan object that `plan` needs, so that it can be recorded.
    ///
    /// `supplied` gives the host's images for any of the plan's transients, by their places in
    /// [`Plan::images`]. The library lends the rest, and lends them to no other plan until this one
    /// is dropped. After an error the plan is as it was, and can be bound again.
    pub fn bind_plan(&mut self, plan: &mut Plan, supplied: &[(usize, TransientId)]) -> Result<()> {
        if !Arc::ptr_eq(&plan.home, &self.spare_lists) {
            return Err(Error::ForeignPlan);
        }
        self.settle();
        plan.ticket.check()?;
        if plan.is_bound {
            return Err(Error::PlanAlreadyBound);
        }
        let Self { resources, backend, ledger, supplied_keys, .. } = self;
        let backend = backend.as_mut().ok_or(Error::NoDevice)?;
        let entry = ledger.find(&plan.ticket).ok_or(Error::PlanExpired)?;
        check_resources(plan, resources, backend)?;
        check_supplied(&plan.lists, resources, supplied, supplied_keys)?;

        let PlanLists { list, schedule, description, resolved } = &mut *plan.lists;
        let binding =
            Binding { holder: entry.number, supplied: supplied_keys, is_timed: plan.is_timed };
        let bound = backend.bind(resolved, resources, list, schedule, &plan.view, binding)?;
        entry.recording = bound.recording;
        plan.stats.built_pipelines = bound.built_pipelines;
        plan.is_bound = true;
        for described in &mut description.images {
            if let Some(image @ Image::Transient(index)) = described.image {
                let facts = backend.image_facts(image);
                (described.facts.handle, described.facts.layer) = (facts.handle, facts.layer);
                if supplied_keys[index as usize].is_some() {
                    described.entry = ImageState::UNDEFINED;
                }
            }
        }
        Ok(())
    }
}

/// Checks that all that a plan names is still there.
fn check_resources(plan: &Plan, resources: &Resources, backend: &Backend) -> Result<()> {
    let require = |is_there, resource| {
        if is_there { Ok(()) } else { Err(Error::PlanResourceRemoved { resource }) }
    };
    if let Some(subpass) = plan.view.inside.and_then(|inside| inside.layout.subpass) {
        require(resources.render_passes.values.contains_key(subpass.render_pass), "render pass")?;
    }
    let plan = &plan.lists;
    for described in &plan.description.images {
        match described.image {
            Some(Image::Target(key) | Image::Depth(key)) => {
                require(resources.targets.values.contains_key(key), "target")?;
            }
            Some(image @ Image::Canvas(key, _)) => {
                require(resources.canvases.pool.values.contains_key(key), "canvas")?;
                require(backend.image_facts(image).number == described.facts.number, "canvas")?;
            }
            Some(Image::Transient(_)) | None => {}
        }
    }
    for planned in &plan.schedule.draws {
        let draw = &plan.list.draws[planned.draw as usize];
        require(resources.shaders.get(draw.shader).is_some(), "shader")?;
        if let Geometry::Mesh { mesh, .. } | Geometry::Copies { mesh, .. } = draw.geometry {
            require(resources.meshes.values.contains_key(mesh), "mesh")?;
        }
        for input in plan.list.inputs_of(draw) {
            if let InputImage::Texture(key) = input.image {
                require(resources.textures.get(key).is_some(), "texture")?;
            }
        }
    }
    Ok(())
}

/// Checks the host's images, and leaves in `keys` the one for each of the plan's transients.
fn check_supplied(
    plan: &PlanLists,
    resources: &Resources,
    supplied: &[(usize, TransientId)],
    keys: &mut Vec<Option<Key>>,
) -> Result<()> {
    let description = &plan.description;
    keys.clear();
    keys.resize(plan.schedule.transients.len(), None);
    let desc_of = |id: TransientId| {
        resources.transients.key(id.0, "transient").map(|key| (key, &resources.transients[key]))
    };
    for (count, &(index, id)) in supplied.iter().enumerate() {
        let Some(described @ PlanImage { image: Some(Image::Transient(transient)), .. }) =
            description.images.get(index)
        else {
            return Err(Error::NotTransient { index });
        };
        let (key, desc) = desc_of(id)?;
        let spec = &plan.schedule.transients[*transient as usize];
        desc.check_serves(&ImageSpec { format: described.format(), ..*spec })?;
        if keys[*transient as usize].replace(key).is_some() {
            return Err(Error::SuppliedTwice { image: spec.name });
        }

        let is_same = |handle, layer| (handle, layer) == (desc.image, desc.layer);
        let in_use = |other: &PlanImage| Error::ImageInUse { image: spec.name, other: other.name };
        if let Some(other) =
            description.images.iter().find(|it| is_same(it.facts.handle, it.facts.layer))
        {
            return Err(in_use(other));
        }
        for &(other, other_id) in &supplied[..count] {
            let (_, other_desc) = desc_of(other_id)?;
            if is_same(other_desc.image, other_desc.layer) {
                let (one, two) = (description.lifetime(index), description.lifetime(other));
                if one.start < two.end && two.start < one.end {
                    return Err(in_use(&description.images[other]));
                }
            }
        }
    }
    Ok(())
}
