//! What a table of a scene stands for, behind one set of parameters.

use glam::{EulerRot, Mat4, Quat, UVec2, Vec2, Vec3};

use super::brushes::SceneBrush;
use crate::{
    camera::Camera,
    effect::{Accepts, EffectInstance, Parameter, ParameterKind, Parameters, ShaderRequest},
    error::Result,
    handle::{MeshId, TextureId},
    limits::{MAX_OFFSET, MAX_SCALE},
    transform::ViewTransform,
};

const OFFSET: Accepts =
    Accepts::within(ParameterKind::Vec2, -MAX_OFFSET, MAX_OFFSET).slider(-1920.0, 1920.0);

parameters! {
    /// A perspective camera with y up.
    pub(super) struct Lens {
        /// Where it stands.
        eye: Vec3 = Vec3::new(0.0, 8.0, 7.0), Accepts::POINT;
        /// What it looks at.
        look_at: Vec3 = Vec3::ZERO, Accepts::POINT;
        /// The vertical field of view, in degrees.
        fov_y: f32 = 50.0, Accepts::number(0.01, 179.0).slider(10.0, 120.0);
    }
}

impl Lens {
    pub fn camera(&self, aspect: f32) -> Camera {
        Camera::look_at(self.eye, self.look_at, self.fov_y.to_radians(), aspect)
    }
}

parameters! {
    /// The 2D camera.
    pub(super) struct FlatView {
        /// The pixels in a unit of the world.
        scale: f32 = 1.0, Accepts::number(1.0 / MAX_SCALE, MAX_SCALE).slider(0.25, 4.0);
        /// The world's clockwise turn about its origin.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// The pixel that the world's origin is at.
        offset: Vec2 = Vec2::ZERO, OFFSET;
    }
}

impl FlatView {
    pub fn transform(&self) -> ViewTransform {
        ViewTransform::IDENTITY
            .with_scale(self.scale)
            .with_rotation(self.rotation)
            .with_offset(self.offset)
    }
}

parameters! {
    /// Where a mesh stands.
    pub(super) struct Pose {
        /// Its centre in the world.
        position: Vec3 = Vec3::ZERO, Accepts::POINT;
        /// Its turns about x, y and z in degrees, made in the order z, x, y.
        angles: Vec3 = Vec3::ZERO, Accepts::any(ParameterKind::Vec3).slider(-180.0, 180.0);
        /// Its size along its own axes.
        scale: Vec3 = Vec3::ONE, Accepts::positive(ParameterKind::Vec3).slider(0.0, 10.0);
    }
}

impl Pose {
    const NAMES: [&str; 3] = ["position", "angles", "scale"];

    pub fn model(&self) -> Mat4 {
        let Vec3 { x, y, z } = self.angles.map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, y, x, z);
        Mat4::from_scale_rotation_translation(self.scale, rotation, self.position)
    }
}

#[derive(Debug)]
pub(super) struct SceneMesh {
    pub id: MeshId,
    pub name: String,
    pub pose: Pose,
}

/// An instance, with what the scene gives it besides its parameters.
#[derive(Debug)]
pub(super) struct SceneEffect {
    pub instance: EffectInstance,
    /// The file of a `kind = "shader"`.
    pub shader: Option<ShaderRequest>,
    pub mesh: Option<SceneMesh>,
    /// The size of its canvas.
    pub resolution: Option<UVec2>,
    pub brushes: Vec<SceneBrush>,
}

impl SceneEffect {
    pub fn new(instance: EffectInstance) -> Self {
        Self { instance, shader: None, mesh: None, resolution: None, brushes: Vec::new() }
    }

    /// Whether a `position` and a `diameter` can take the place of its quad. Other effects of a
    /// host's may mean anything by those names.
    pub fn may_face_camera(&self) -> bool {
        ["position", "diameter", "center", "size"].iter().all(|it| self.instance.find(it).is_ok())
    }

    /// One texel for each pixel of its `rect`, if it has one.
    pub fn natural_resolution(&self) -> Option<UVec2> {
        let [_, _, width, height] = self.instance.get("rect")?[..] else { return None };
        Some(glam::dvec2(width, height).round().as_uvec2().max(UVec2::ONE))
    }
}

/// On a mesh, its pose takes the place of the quad.
impl Parameters for SceneEffect {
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
                self.instance.set_mesh(mesh.id, mesh.pose.model())
            }
            _ => self.instance.set(name, value),
        }
    }

    fn set_texture(&mut self, name: &str, texture: TextureId) -> Result<()> {
        self.instance.set_texture(name, texture)
    }
}

#[derive(Debug)]
pub(super) enum Body {
    Camera(Lens),
    View(FlatView),
    Effect(Box<SceneEffect>),
}

impl Body {
    pub fn kind(&self) -> &str {
        match self {
            Self::Camera(_) => "camera",
            Self::View(_) => "view",
            Self::Effect(effect) if effect.shader.is_some() => "shader",
            Self::Effect(effect) => effect.instance.kind(),
        }
    }

    pub fn effect(&self) -> Option<&SceneEffect> {
        match self {
            Self::Camera(_) | Self::View(_) => None,
            Self::Effect(effect) => Some(effect),
        }
    }

    pub fn values(&self) -> &dyn Parameters {
        match self {
            Self::Camera(lens) => lens,
            Self::View(view) => view,
            Self::Effect(effect) => effect.as_ref(),
        }
    }

    pub fn values_mut(&mut self) -> &mut dyn Parameters {
        match self {
            Self::Camera(lens) => lens,
            Self::View(view) => view,
            Self::Effect(effect) => effect.as_mut(),
        }
    }
}
