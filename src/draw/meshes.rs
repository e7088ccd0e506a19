//! Where meshes and strips are on screen.

use glam::{Mat4, Vec3};

use super::{Cull, Geometry, Instance, Painter, ResolvedView, flat::Placed};
use crate::{
    camera::{near_plane, project_box},
    error::{Error, Result, check_finite},
    geometry::Area,
    handle::{Key, MeshId},
    resources::{Mesh, Outside},
    sphere::Sphere,
};

impl Painter<'_> {
    /// The camera's matrix. In a clip it includes the clip's place, so it takes the clip's own
    /// coordinates.
    pub fn view_projection(&self) -> Result<Mat4> {
        self.camera()
    }

    /// A sphere that holds a mesh's box, where `model` puts it.
    pub fn mesh_bounds(&self, mesh: MeshId, model: Mat4) -> Result<Sphere> {
        let [min, max] = self.resources.meshes[self.resources.meshes.key(mesh.0, "mesh")?].bounds;
        check_finite("model", model.is_finite())?;
        let half = 0.5 * (max - min);
        let corners = [half, half.with_x(-half.x), half.with_y(-half.y), half.with_z(-half.z)];
        let radii = corners.map(|corner| model.transform_vector3(corner).length());
        Ok(Sphere::new(model.transform_point3(min + half), radii.into_iter().fold(0.0, f32::max)))
    }

    /// Which faces of a mesh can be culled because its other faces hide them. This is known only
    /// for a closed mesh from [`MeshDesc::new`](crate::MeshDesc::new) that is seen from outside.
    pub fn hidden_faces(&self, mesh: MeshId, model: Mat4) -> Result<Cull> {
        let mesh = &self.resources.meshes[self.resources.meshes.key(mesh.0, "mesh")?];
        let near_plane =
            model.transpose() * near_plane(&self.camera()?, self.view.target.reversed_z);
        let [min, max] = mesh.bounds;
        let nearest = Vec3::select(near_plane.truncate().cmplt(Vec3::ZERO), max, min);
        let is_seen_whole = near_plane.dot(nearest.extend(1.0)) > 0.0;
        let Some(outside) = mesh.outside.filter(|_| is_seen_whole) else { return Ok(Cull::None) };
        let shows_fronts = (outside == Outside::Anticlockwise) == self.is_right_handed()?;
        Ok(if shows_fronts { Cull::Back } else { Cull::Front })
    }

    pub(super) fn camera(&self) -> Result<Mat4> {
        let camera = self.view.camera.ok_or(Error::MissingCamera)?;
        if self.view.target.depth.is_some()
            && self.view.depth_states.is_none()
            && !self.view.inside.as_ref().is_some_and(|it| it.is_depth_unregistered)
        {
            return Err(Error::MissingDepthStates);
        }
        Ok(camera)
    }

    /// Otherwise the camera turns each triangle over. Reversed Z only seems to.
    pub(super) fn is_right_handed(&self) -> Result<bool> {
        Ok((self.camera()?.as_dmat4().determinant() > 0.0) != self.view.target.reversed_z)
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
