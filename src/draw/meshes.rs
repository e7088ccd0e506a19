//! Where meshes and strips are on screen.

use glam::{Mat4, Vec3};

use super::{Geometry, Instance, Painter, ResolvedView, flat::Placed};
use crate::{
    camera::project_box,
    error::{Error, Result, check_finite},
    geometry::Area,
    handle::{Key, MeshId},
    resources::Mesh,
};

impl Painter<'_> {
    pub(super) fn camera(&self) -> Result<Mat4> {
        let camera = self.view.camera.ok_or(Error::MissingCamera)?;
        if self.view.target.depth.is_some() && self.view.depth_states.is_none() {
            return Err(Error::MissingDepthStates);
        }
        Ok(camera)
    }

    pub(super) fn place_mesh(
        &mut self,
        mesh: MeshId,
        model: Mat4,
        shader: Key,
    ) -> Result<Option<Placed>> {
        let mesh = self.resources.meshes.key(mesh.0, "mesh")?;
        let to_clip = self.camera()? * model;
        check_finite("model", to_clip.is_finite())?;
        let shader = &self.resources.shaders[shader];
        let Mesh { bounds, has_normals, .. } = self.resources.meshes[mesh];
        if shader.reads_normals && !has_normals {
            return Err(Error::mismatch(&shader.name, "reads normals, but the mesh has none"));
        }
        // The analysis of a vertex stage narrows this once the draw has been checked.
        let area = match shader.has_own_mesh_stage {
            true => Some(Area::of_size(self.view.size)).filter(|area| !area.is_empty()),
            false => project(self.view, &to_clip, bounds),
        };
        Ok(area.map(|area| {
            let instance = self.list.instances.len() as u32;
            // The vertex stage finds the model matrix in the next instance.
            self.list.instances.extend([to_clip, model].map(Instance::from));
            Placed::in_3d(Geometry::Mesh { mesh, instance }, area)
        }))
    }
}

/// The pixels that a box may cover, if there are any.
pub(super) fn project(view: &ResolvedView, to_clip: &Mat4, bounds: [Vec3; 2]) -> Option<Area> {
    let rect = project_box(to_clip, bounds, view.target.reversed_z, view.size.as_vec2())?;
    Some(Area::touched_by(&rect, view.size)).filter(|area| !area.is_empty())
}
