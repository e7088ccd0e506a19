//! What a table of a scene stands for, behind one set of parameters.

use std::path::PathBuf;

use glam::{UVec2, Vec2, Vec3};

use crate::{
    camera::Camera,
    clip::{Layer, script::Cues},
    effect::{Accepts, ParameterKind, Parameters, ShaderRequest},
    limits::{MAX_OFFSET, MAX_SCALE},
    transform::ViewTransform,
};

const OFFSET: Accepts =
    Accepts::within(ParameterKind::Vec2, -MAX_OFFSET, MAX_OFFSET).slider(-1920.0, 1920.0);

parameters! {
    /// A perspective camera with y up.
    pub(super) struct Lens {
        /// Where it stands.
        eye: Vec3 = Vec3::new(0.0, 8.0, 7.0), Accepts::POSITION_3D;
        /// What it looks at.
        look_at: Vec3 = Vec3::ZERO, Accepts::POSITION_3D;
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

#[derive(Debug)]
pub(super) struct SceneEffect {
    pub layer: Layer,
    pub origin: Origin,
    pub cues: Cues,
}

/// Where an effect comes from.
#[derive(Debug, PartialEq)]
pub(super) enum Origin {
    Renderer,
    #[cfg_attr(not(feature = "hot-reload"), allow(dead_code, reason = "nothing compiles it"))]
    Shader(ShaderRequest),
    Clip(PathBuf),
}

impl SceneEffect {
    pub fn new(layer: Layer, origin: Origin) -> Self {
        Self { layer, origin, cues: Cues::default() }
    }

    pub fn has(&self, parameter: &str) -> bool {
        self.layer.instance.described().iter().any(|it| it.name == parameter)
    }

    /// Whether a `position` and a `diameter` can take the place of its quad. Other effects of a
    /// host's may mean anything by those names.
    pub fn may_face_camera(&self) -> bool {
        ["position", "diameter", "center", "size"].iter().all(|name| self.has(name))
    }

    /// Whether a `position` can take the place of its `center`.
    pub fn may_be_in_world(&self) -> bool {
        self.may_face_camera() || matches!(self.origin, Origin::Clip(_))
    }

    /// One texel for each pixel of its `rect`, if it has one.
    pub fn natural_resolution(&self) -> Option<UVec2> {
        let [_, _, width, height] = self.layer.instance.get("rect")?[..] else { return None };
        Some(glam::dvec2(width, height).round().as_uvec2().max(UVec2::ONE))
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
            Self::Effect(effect) if matches!(effect.origin, Origin::Shader(_)) => "shader",
            Self::Effect(effect) => effect.layer.instance.kind(),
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
            Self::Effect(effect) => &effect.layer,
        }
    }

    pub fn values_mut(&mut self) -> &mut dyn Parameters {
        match self {
            Self::Camera(lens) => lens,
            Self::View(view) => view,
            Self::Effect(effect) => &mut effect.layer,
        }
    }
}
