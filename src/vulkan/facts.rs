//! Finds what the description of a plan needs to know of the device's objects.

use super::{Backend, resolve::texture_form, resolved::Resolved, transients::depth_format};
use crate::{
    draw::{DrawList, InputImage, ResolvedView},
    error::Result,
    plan::{DeviceFacts, Schedule, TextureFacts},
    resources::{Image, Resources},
};

impl Backend {
    /// Fills `facts`, and gives `resolved` its uploads. A plan's passes are fixed before it is
    /// bound, so the forms of textures that it is the first to sample are made here.
    pub fn gather_facts(
        &mut self,
        resources: &Resources,
        list: &DrawList,
        schedule: &Schedule,
        view: &ResolvedView,
        resolved: &mut Resolved,
        facts: &mut DeviceFacts,
    ) -> Result<()> {
        let has_work = !schedule.passes.is_empty();
        facts.is_timed = has_work && self.timer.is_some();
        let own_depth = schedule.transients.iter().find(|spec| spec.is_depth_buffer());
        facts.own_depth_format =
            own_depth.map(|spec| depth_format(&self.factory.context, spec)).transpose()?;
        self.gather_canvases(list, facts);

        let Self { textures, factory, texture_places: places, .. } = self;
        let sampled = schedule.draws.iter().flat_map(|planned| {
            let draw = &list.draws[planned.draw as usize];
            draw.inputs.clone().filter_map(move |index| {
                let input = list.inputs[index as usize];
                let InputImage::Texture(key) = input.image else { return None };
                let shader = &resources.shaders[draw.shader];
                let form =
                    texture_form(shader, input.slot, &resources.textures[key], view.encoding);
                Some((index as usize, key, form))
            })
        });
        places.clear();
        for (_, key, form) in sampled.clone() {
            places.insert(textures.view(factory, key, form)?, None);
        }

        facts.textures.clear();
        resolved.uploads.clear();
        if has_work {
            for upload in textures.offer_uploads(&factory.garbage, |it| places.contains_key(&it)) {
                resolved.uploads.push(upload.copy);
                facts.textures.push(TextureFacts {
                    key: upload.texture,
                    facts: upload.facts,
                    is_uploaded: true,
                });
                self.uploaded_views.push(upload.view);
            }
            places.extend(self.uploaded_views.drain(..).zip((0..).map(Some)));
            // What the uploads name now outlasts its removal.
            factory.garbage.count_recording();
        }
        facts.texture_of_input.resize(list.inputs.len(), 0);
        for (input, key, form) in sampled {
            let view = textures.view(factory, key, form)?;
            facts.texture_of_input[input] =
                *places.entry(view).or_default().get_or_insert_with(|| {
                    let image = textures.registered[key].facts(view);
                    facts.textures.push(TextureFacts {
                        key: Some(key),
                        facts: image,
                        is_uploaded: false,
                    });
                    facts.textures.len() - 1
                });
        }
        Ok(())
    }

    fn gather_canvases(&self, list: &DrawList, facts: &mut DeviceFacts) {
        facts.canvases.clear();
        for image in list.canvas_images() {
            if facts.canvases.iter().all(|(listed, _)| *listed != image) {
                facts.canvases.push((image, self.images[image].facts()));
            }
        }
    }

    /// What the device now has for an image: for a transient, in the plan that was bound last.
    pub fn image_facts(&self, image: Image) -> crate::plan::ImageFacts {
        self.images[image].facts()
    }
}
