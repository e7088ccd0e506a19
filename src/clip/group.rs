//! A layer that draws nothing, and what a parent passes on to its children.

use glam::{Affine2, Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::pose::turn_by;
use crate::{
    draw::{Effect, Painter},
    effect::{Accepts, Definition, Loader, Needs, ParameterKind, ParameterRole},
    error::Result,
};

parameters! {
    /// It places, tints and hides the layers that have it as their parent.
    pub(crate) struct Group {
        /// Where the origin of its flat children is, in pixels.
        center: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
        /// The clockwise turn of its flat children.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// The turns of its 3D world about x, y and z in degrees, made in the order z, x, y.
        angles: Vec3 = Vec3::ZERO, Accepts::any(ParameterKind::Vec3).slider(-180.0, 180.0);
        /// Multiplies its children's sizes along its own axes. Below 0 it mirrors them.
        scale: Vec3 = Vec3::ONE, Accepts::SCALE;
        /// A colour that multiplies its children's, and an opacity that fades them.
        modulate: Vec4 = Vec4::ONE, Accepts::RGBA;
        /// Whether its children are drawn.
        visible: bool = true, Accepts::TOGGLE;
    }
    optional {
        /// Where its origin is in the 3D world, where its flat children then stand too.
        position: Vec3, Accepts::POSITION_3D;
    }
}

impl Definition for Group {
    const NAME: &str = "group";
    const ROLES: &[(&str, ParameterRole)] =
        &[("center", ParameterRole::Center), ("position", ParameterRole::Overrides("center"))];
    type Assets = ();

    fn load(_: &mut Loader<'_>) -> Result<()> {
        Ok(())
    }

    fn needs(&self) -> Needs {
        Needs::default().camera(self.position.is_some())
    }
}

impl Effect for Group {
    fn draw(&self, _: &mut Painter<'_>) -> Result<()> {
        Ok(())
    }
}

/// What all of a layer's parents pass on at one time. It leads from the layer's space to its clip's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inherited {
    /// For 3D layers.
    pub solid: Frame,
    /// Where the origin of flat layers stands, if they are in the 3D world.
    pub anchor: Frame,
    /// For flat layers, in pixels about the anchor.
    pub flat: Affine2,
    /// Whether a parent has a position.
    pub is_in_world: bool,
    pub modulate: Vec4,
    pub is_visible: bool,
}

impl Inherited {
    pub const NOTHING: Self = Self {
        solid: Frame::IDENTITY,
        anchor: Frame::IDENTITY,
        flat: Affine2::IDENTITY,
        is_in_world: false,
        modulate: Vec4::ONE,
        is_visible: true,
    };

    /// What the children of `group` inherit, if that inherits this.
    pub fn under(&self, group: &Group) -> Self {
        let turn = turn_by(group.angles);
        let solid = self.solid.then(group.scale, turn, group.position.unwrap_or_default());
        let (anchor, flat) = match group.position {
            Some(_) => (solid, Affine2::from_angle(group.rotation)),
            None => {
                let Group { scale, rotation, center, .. } = *group;
                let own = Affine2::from_scale_angle_translation(scale.xy(), rotation, center);
                (self.anchor.then(Vec3::ONE, turn, Vec3::ZERO), self.flat * own)
            }
        };
        Self {
            solid,
            anchor,
            flat,
            is_in_world: self.is_in_world || group.position.is_some(),
            modulate: self.modulate * group.modulate,
            is_visible: self.is_visible && group.visible,
        }
    }

    /// For the layers of a clip that stands in the world, where each clip has pixels of its own size.
    /// `ratio` is how many of them make one of the outer clip's.
    pub fn in_other_pixels(mut self, ratio: f64) -> Self {
        self.flat.translation *= ratio as f32;
        self
    }

    pub fn shows(&self) -> bool {
        self.is_visible && self.modulate.w > 0.0
    }
}

/// A transform, with what its matrix cannot tell: a mirror along one axis is a mirror along another
/// and a half turn, but not to a quad that faces the camera.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub matrix: Affine3A,
    turn: Quat,
    signs: Vec3,
}

impl Frame {
    const IDENTITY: Self =
        Self { matrix: Affine3A::IDENTITY, turn: Quat::IDENTITY, signs: Vec3::ONE };

    fn then(&self, scale: Vec3, turn: Quat, position: Vec3) -> Self {
        Self {
            matrix: self.matrix * Affine3A::from_scale_rotation_translation(scale, turn, position),
            turn: self.turn * turn,
            signs: self.signs * scale.signum(),
        }
    }

    /// Along each of its own axes.
    pub fn scale(&self) -> Vec3 {
        let axes = self.matrix.matrix3;
        self.signs * Vec3::from([axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| axis.length()))
    }

    /// For a quad at `point` that turns to the camera: a transform that takes the point to the same
    /// place and keeps shapes, and the scale of the quad's width and height that is then left.
    pub(super) fn for_billboard(&self, point: Vec3) -> (Affine3A, Vec2) {
        let scale = self.scale().xy();
        let largest = scale.abs().max_element();
        let position = self.matrix.transform_point3(point);
        let even =
            Affine3A::from_scale_rotation_translation(Vec3::splat(largest), self.turn, position);
        (even * Affine3A::from_translation(-point), scale / largest)
    }
}
