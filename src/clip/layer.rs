//! One effect of a scene or a clip, with what it is given besides its parameters.

use glam::{EulerRot, Mat4, Quat, UVec2, Vec3};

use super::{
    brushes::{ScriptedBrush, TrailPast, draw_trail},
    solids::Solid,
};
use crate::{
    draw::{Effect, Painter},
    effect::{
        Accepts, EffectInstance, Parameter, ParameterKind, Parameters, fields, unknown_parameter,
    },
    error::Result,
    handle::{MeshId, TextureId},
};

parameters! {
    /// Where a mesh stands.
    struct Pose {
        /// Its centre in the world.
        position: Vec3 = Vec3::ZERO, Accepts::POSITION_3D;
        /// Its turns about x, y and z in degrees, made in the order z, x, y.
        angles: Vec3 = Vec3::ZERO, Accepts::any(ParameterKind::Vec3).slider(-180.0, 180.0);
        /// Its size along its own axes.
        scale: Vec3 = Vec3::ONE, Accepts::positive(ParameterKind::Vec3).slider(0.0, 10.0);
    }
}

impl Pose {
    const NAMES: [&str; 3] = ["position", "angles", "scale"];

    fn model(&self) -> Mat4 {
        let Vec3 { x, y, z } = self.angles.map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, y, x, z);
        Mat4::from_scale_rotation_translation(self.scale, rotation, self.position)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PosedMesh {
    id: MeshId,
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only saving needs it"))]
    pub solid: Solid,
    pose: Pose,
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub instance: EffectInstance,
    pub mesh: Option<PosedMesh>,
    /// The size of its canvas.
    pub resolution: Option<UVec2>,
    pub brushes: Vec<ScriptedBrush>,
    /// Whether its textures are stock pictures until they are set.
    pub has_stand_ins: bool,
}

/// Where a parameter's value goes, by its index there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Pose(usize),
    Instance(usize),
}

impl Layer {
    pub fn new(instance: EffectInstance) -> Self {
        Self { instance, mesh: None, resolution: None, brushes: Vec::new(), has_stand_ins: false }
    }

    /// Draws it on a mesh, whose pose then takes the place of its quad.
    pub fn set_mesh(&mut self, solid: Solid, id: MeshId) -> Result<()> {
        self.mesh = Some(PosedMesh { id, solid, pose: Pose::DEFAULT });
        self.apply_pose()
    }

    pub fn apply_pose(&mut self) -> Result<()> {
        let Some(mesh) = &self.mesh else { return Ok(()) };
        self.instance.set_mesh(mesh.id, mesh.pose.model())
    }

    pub(super) fn find(&self, name: &str) -> Result<(Slot, Parameter)> {
        let parameters = self.parameters();
        let parameter = parameters.iter().find(|parameter| parameter.name == name);
        let parameter = parameter.ok_or_else(|| unknown_parameter(name, &parameters))?;
        let slot = match Pose::NAMES.iter().position(|&it| it == name && self.mesh.is_some()) {
            Some(index) => Slot::Pose(index),
            None => Slot::Instance(self.instance.find(name)?),
        };
        Ok((slot, parameter.clone()))
    }

    /// `value` has been checked. A new pose holds from the next `apply_pose`.
    pub(super) fn store(&mut self, slot: Slot, value: &[f64]) {
        match (slot, &mut self.mesh) {
            (Slot::Pose(index), Some(mesh)) => fields::store(&mut mesh.pose, index, value),
            (Slot::Pose(_), None) => {}
            (Slot::Instance(index), _) => self.instance.store(index, value),
        }
    }

    pub fn draw(&self, painter: &mut Painter<'_>, past: TrailPast<'_>) -> Result<()> {
        match self.instance.typed() {
            Some(trail) => draw_trail(painter, trail, &self.brushes, past),
            None => self.instance.draw(painter),
        }
    }
}

impl Parameters for Layer {
    fn parameters(&self) -> Vec<Parameter> {
        let own = self.instance.parameters();
        let Some(mesh) = &self.mesh else { return own };
        let is_replaced = |name| {
            ["center", "size", "rotation", "diameter"].contains(&name)
                || Pose::NAMES.contains(&name)
        };
        let kept = own.iter().filter(|parameter| !is_replaced(parameter.name())).cloned();
        mesh.pose.parameters().into_iter().chain(kept).collect()
    }

    fn get(&self, name: &str) -> Option<Vec<f64>> {
        let posed = self.mesh.as_ref().and_then(|mesh| mesh.pose.get(name));
        posed.or_else(|| self.instance.get(name))
    }

    fn set(&mut self, name: &str, value: &[f64]) -> Result<()> {
        match &mut self.mesh {
            Some(mesh) if Pose::NAMES.contains(&name) => {
                mesh.pose.set(name, value)?;
                self.apply_pose()
            }
            _ => self.instance.set(name, value),
        }
    }

    fn set_texture(&mut self, name: &str, texture: TextureId) -> Result<()> {
        self.instance.set_texture(name, texture)
    }
}
