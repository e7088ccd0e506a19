//! The present values of a layer: those of its effect, and where its mesh stands.

use glam::{EulerRot, Mat4, Quat, Vec3};

use super::{solids::Solid, stance::Stance};
use crate::{
    effect::{
        Accepts, EffectInstance, Parameter, ParameterKind, Parameters, Placement, fields,
        unknown_parameter,
    },
    error::Result,
    handle::MeshId,
};

parameters! {
    /// Where a mesh stands.
    pub(super) struct Pose {
        /// Its centre in the world.
        position: Vec3 = Vec3::ZERO, Accepts::POSITION_3D;
        /// Its turns about x, y and z in degrees, made in the order z, x, y.
        angles: Vec3 = Vec3::ZERO, Accepts::any(ParameterKind::Vec3).slider(-180.0, 180.0);
        /// Its size along its own axes. Below 0 it is mirrored.
        scale: Vec3 = Vec3::ONE, Accepts::SCALE;
    }
}

#[derive(Clone, Debug)]
pub(super) struct PosedMesh {
    pub id: MeshId,
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only files name it"))]
    pub solid: Solid,
    pub pose: Pose,
}

impl PosedMesh {
    pub fn model(&self) -> Mat4 {
        let Pose { position, angles, scale } = self.pose;
        Mat4::from_scale_rotation_translation(scale, turn_by(angles), position)
    }

    pub fn apply_to(&self, instance: &mut EffectInstance) -> Result<()> {
        instance.set_mesh(self.id, self.model())
    }
}

/// The turn of a file's `angles`.
pub(crate) fn turn_by(angles: Vec3) -> Quat {
    let Vec3 { x, y, z } = angles.map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, y, x, z)
}

/// Where a parameter of a layer is kept, by its index there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Pose(usize),
    Stance(usize),
    Instance(usize),
}

/// An instance, on a mesh if it has one. The mesh's pose then takes the place of its quad.
#[derive(Clone, Debug)]
pub(super) struct PosedInstance {
    pub instance: EffectInstance,
    pub mesh: Option<PosedMesh>,
    pub stance: Stance,
}

impl PosedInstance {
    pub fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = self.pose_parameters();
        let own = self.instance.described().iter().filter(|own| !self.is_replaced(own.name()));
        parameters.extend(own.cloned());
        parameters.extend(self.stance_parameters().map(|(_, parameter)| parameter));
        parameters
    }

    /// By its exact name.
    pub fn find(&self, name: &str) -> Result<(Slot, Parameter)> {
        let is_wanted = |(_, parameter): &(usize, &Parameter)| parameter.name == name;
        if let Some((index, parameter)) = self.pose_parameters().iter().enumerate().find(is_wanted)
        {
            return Ok((Slot::Pose(index), parameter.clone()));
        }
        let own = self.instance.described().iter().enumerate().find(is_wanted);
        let own = own.filter(|_| !self.is_replaced(name));
        if let Some((index, parameter)) = own {
            return Ok((Slot::Instance(index), parameter.clone()));
        }
        let of_stance = self.stance_parameters().find(|(_, parameter)| parameter.name == name);
        let (index, parameter) =
            of_stance.ok_or_else(|| unknown_parameter(name, &self.parameters()))?;
        Ok((Slot::Stance(index), parameter))
    }

    pub fn load(&self, slot: Slot) -> Option<Vec<f64>> {
        match slot {
            Slot::Pose(index) => fields::load(&self.mesh.as_ref()?.pose, index),
            Slot::Stance(index) => fields::load(&self.stance, index),
            Slot::Instance(index) => self.instance.values().load(index),
        }
    }

    /// `value` has been checked. A new pose holds from the next `apply_pose`.
    #[inline]
    pub fn store(&mut self, slot: Slot, value: &[f64]) {
        match (slot, &mut self.mesh) {
            (Slot::Pose(index), Some(mesh)) => fields::store(&mut mesh.pose, index, value),
            (Slot::Pose(_), None) => {}
            (Slot::Stance(index), _) => fields::store(&mut self.stance, index, value),
            (Slot::Instance(index), _) => self.instance.store(index, value),
        }
    }

    #[inline]
    pub fn apply_pose(&mut self) -> Result<()> {
        self.mesh.iter().try_for_each(|mesh| mesh.apply_to(&mut self.instance))
    }

    /// An effect that places itself, as an emitter does, only takes its mesh as a shape.
    fn posed_mesh(&self) -> Option<&PosedMesh> {
        self.mesh.as_ref().filter(|_| !self.instance.needs().path)
    }

    fn pose_parameters(&self) -> Vec<Parameter> {
        self.posed_mesh().map(|mesh| mesh.pose.parameters()).unwrap_or_default()
    }

    /// With their indices. Only a flat effect has them, and its own of the same name win.
    fn stance_parameters(&self) -> impl Iterator<Item = (usize, Parameter)> {
        let Placement { size, rect, position, .. } = self.instance.roles().placement();
        let is_flat = self.posed_mesh().is_none() && size.or(rect).or(position).is_some();
        let all = if is_flat { self.stance.parameters() } else { Vec::new() };
        let is_own = |name: &str| self.instance.described().iter().any(|own| own.name == name);
        all.into_iter().enumerate().filter(move |(_, parameter)| !is_own(&parameter.name))
    }

    /// Whether the pose hides a parameter of the instance.
    fn is_replaced(&self, name: &str) -> bool {
        let Some(mesh) = self.posed_mesh() else { return false };
        let Placement { center, size, rotation, position, diameter, .. } =
            self.instance.roles().placement();
        [center, size, rotation, position, diameter].contains(&Some(name))
            || mesh.pose.get(name).is_some()
    }
}
