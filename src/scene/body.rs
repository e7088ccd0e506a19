//! The kinds of thing that a scene holds, behind one set of parameters.

use std::path::Path;

use glam::{EulerRot, Mat4, Quat, Vec3};

#[cfg(feature = "hot-reload")]
use super::shader::SceneShader;
use super::trail::SceneTrail;
use crate::{
    builtin::{Cloak, Manga, Shockwave, Sprite, Whirlpool},
    camera::Camera,
    draw::{Effect, Painter},
    effect::{Parameter, ParameterKind, Parameters, Rule, not_settable},
    error::{Error, Result},
    handle::{MeshId, TextureId},
    renderer::Renderer,
};

const POINT: Rule = Rule::any(ParameterKind::Vec3, -20.0, 20.0);

parameters! {
    /// A perspective camera with y up.
    pub(super) struct Lens {
        /// Where it stands.
        eye: Vec3 = Vec3::new(0.0, 8.0, 7.0), POINT;
        /// What it looks at.
        look_at: Vec3 = Vec3::ZERO, POINT;
        /// The vertical field of view, in degrees.
        fov_y: f32 = 50.0, Rule::number(0.01, 179.0).useful(10.0, 120.0);
    }
}

impl Lens {
    pub fn camera(&self, aspect: f32) -> Camera {
        Camera::look_at(self.eye, self.look_at, self.fov_y.to_radians(), aspect)
    }
}

parameters! {
    /// Where a mesh stands.
    pub(super) struct Placement {
        /// Its centre in the world.
        position: Vec3 = Vec3::ZERO, POINT;
        /// Its turns about x, y and z in degrees, made in the order z, x, y.
        angles: Vec3 = Vec3::ZERO, Rule::any(ParameterKind::Vec3, -180.0, 180.0);
        /// Its size along its own axes.
        scale: Vec3 = Vec3::ONE, Rule::positive(ParameterKind::Vec3, 10.0);
    }
}

impl Placement {
    fn model(&self) -> Mat4 {
        let Vec3 { x, y, z } = self.angles.map(f32::to_radians);
        Mat4::from_scale_rotation_translation(
            self.scale,
            Quat::from_euler(EulerRot::YXZ, y, x, z),
            self.position,
        )
    }
}

#[derive(Debug)]
pub(super) enum Body {
    Camera(Lens),
    Sprite(Sprite),
    Shockwave(Shockwave),
    Cloak(Cloak),
    MeshCloak {
        cloak: Cloak,
        placement: Placement,
        mesh: MeshId,
        mesh_name: String,
    },
    Manga(Manga),
    Whirlpool(Whirlpool),
    Trail(SceneTrail),
    #[cfg(feature = "hot-reload")]
    Shader(SceneShader),
}

/// The part of a body that has the parameter `$name`, as a shared or a mutable borrow.
macro_rules! part {
    ($body:expr, $name:expr, $($borrow:tt)+) => {{
        let part: $($borrow)+ dyn Parameters = match $body {
            Body::Camera(it) => it,
            Body::Sprite(it) => it,
            Body::Shockwave(it) => it,
            Body::MeshCloak { placement, .. } if ["position", "angles", "scale"].contains(&$name) => placement,
            Body::Cloak(it) | Body::MeshCloak { cloak: it, .. } => it,
            Body::Manga(it) => it,
            Body::Whirlpool(it) => it,
            Body::Trail(it) => $($borrow)+ it.trail,
            #[cfg(feature = "hot-reload")]
            Body::Shader(it) => it,
        };
        part
    }};
}

impl Body {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Camera(_) => "camera",
            Self::Sprite(_) => "sprite",
            Self::Shockwave(_) => "shockwave",
            Self::Cloak(_) | Self::MeshCloak { .. } => "cloak",
            Self::Manga(_) => "manga",
            Self::Whirlpool(_) => "whirlpool",
            Self::Trail(_) => "trail",
            #[cfg(feature = "hot-reload")]
            Self::Shader(_) => "shader",
        }
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        let own = part!(self, "", &).parameters();
        match self {
            Self::MeshCloak { placement, .. } => {
                let unplaced = own.into_iter().filter(|it| !is_flat_only(&it.name));
                placement.parameters().into_iter().chain(unplaced).collect()
            }
            _ => own,
        }
    }

    pub fn get(&self, name: &str) -> Option<Vec<f64>> {
        part!(self, name, &).get(name)
    }

    pub fn set(&mut self, name: &str, value: &[f64]) -> Result<()> {
        match self {
            Self::MeshCloak { .. } if is_flat_only(name) => {
                Err(not_settable(name, self.parameters()))
            }
            _ => part!(self, name, &mut).set(name, value),
        }
    }

    pub fn set_texture(&mut self, name: &str, texture: TextureId) -> Result<()> {
        part!(self, name, &mut).set_texture(name, texture)
    }

    /// What no single parameter can show.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Camera(lens) if !lens.camera(1.0).view_projection().is_finite() => {
                Err(Error::invalid("look_at", "apart from `eye`"))
            }
            _ => Ok(()),
        }
    }

    pub fn shader_files(&self) -> Vec<&Path> {
        match self {
            #[cfg(feature = "hot-reload")]
            Self::Shader(shader) => shader.effect.files().collect(),
            _ => Vec::new(),
        }
    }

    pub fn unload(self, _renderer: &mut Renderer) {
        #[cfg(feature = "hot-reload")]
        if let Self::Shader(shader) = self {
            // It fails only with another renderer, which has nothing to remove.
            let _ = shader.effect.unload(_renderer);
        }
    }
}

fn is_flat_only(name: &str) -> bool {
    ["center", "size", "rotation"].contains(&name)
}

impl Effect for Body {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        match self {
            Self::Camera(_) => Ok(()),
            Self::Sprite(it) => it.draw(painter),
            Self::Shockwave(it) => it.draw(painter),
            Self::Cloak(it) => it.draw(painter),
            Self::MeshCloak { cloak, placement, mesh, .. } => {
                Cloak { mesh: Some((*mesh, placement.model())), ..*cloak }.draw(painter)
            }
            Self::Manga(it) => it.draw(painter),
            Self::Whirlpool(it) => it.draw(painter),
            Self::Trail(it) => it.draw(painter),
            #[cfg(feature = "hot-reload")]
            Self::Shader(it) => it.draw(painter),
        }
    }
}
