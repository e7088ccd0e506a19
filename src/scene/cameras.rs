//! A scene's two cameras. Each is a layer that draws nothing, so it is read, animated, edited and
//! saved as an effect is.

use glam::Vec3;

use crate::{
    camera::Camera,
    clip::{Layer, Origin},
    draw::{Effect, Painter},
    effect::{Accepts, Definition, Loader, ParameterKind, fields},
    error::Result,
    limits::{MAX_COORDINATE, MAX_OFFSET, MAX_SCALE},
    transform::ViewTransform,
};

const OFFSET: Accepts =
    Accepts::within(ParameterKind::Vec2, -MAX_OFFSET, MAX_OFFSET).slider(-1920.0, 1920.0);

parameters! {
    /// A camera with y up.
    pub(super) struct Lens {
        /// Where it stands.
        eye: Vec3 = Vec3::new(0.0, 8.0, 7.0), Accepts::POSITION_3D;
        /// What it looks at.
        look_at: Vec3 = Vec3::ZERO, Accepts::POSITION_3D;
        /// The vertical field of view, in degrees.
        fov_y: f32 = 50.0, Accepts::number(0.01, 179.0).slider(10.0, 120.0);
    }
    optional {
        /// Makes it orthographic, in place of `fov_y`: the units that it sees from bottom to top.
        height: f32, Accepts::number(1e-3, MAX_COORDINATE).slider(1.0, 40.0);
    }
}

impl Lens {
    pub fn camera(&self, aspect: f32) -> Camera {
        match self.height {
            Some(height) => Camera::orthographic(self.eye, self.look_at, height, aspect),
            None => Camera::look_at(self.eye, self.look_at, self.fov_y.to_radians(), aspect),
        }
    }
}

parameters! {
    /// The 2D camera.
    pub(super) struct FlatView {
        /// The pixels in a unit of the world.
        scale: f64 = 1.0, Accepts::number(1.0 / MAX_SCALE, MAX_SCALE).slider(0.25, 4.0);
        /// The world's clockwise turn about the pivot.
        rotation: f64 = 0.0, Accepts::ANGLE;
        /// The pixel that the pivot is at.
        offset: [f64; 2] = [0.0; 2], OFFSET;
        /// The point of the world that it looks at.
        pivot: [f64; 2] = [0.0; 2], Accepts::POSITION_2D;
    }
}

/// The 2D camera that `layer` has at `time`. One that never changes anything is none.
pub(super) fn transform_at(layer: &Layer, time: f64) -> Option<ViewTransform> {
    let FlatView { scale, rotation, offset, pivot } = at(layer, time);
    let transform = ViewTransform::new(scale, rotation, offset.into(), pivot.into());
    let mut names = layer.instance().described().iter().map(|parameter| parameter.name());
    let moves = names.any(|name| layer.keyframes(name).is_some());
    (moves || transform != ViewTransform::IDENTITY).then_some(transform)
}

macro_rules! draws_nothing {
    ($($type:ty: $name:literal),*) => {$(
        impl Definition for $type {
            const NAME: &str = $name;
            type Assets = ();

            fn load(_: &mut Loader<'_>) -> Result<()> {
                Ok(())
            }
        }

        impl Effect for $type {
            fn draw(&self, _: &mut Painter<'_>) -> Result<()> {
                Ok(())
            }
        }
    )*};
}

draws_nothing!(Lens: "camera", FlatView: "view");

pub(super) fn new_layer<C: Definition>(line: usize) -> Layer {
    let mut layer = Layer::new(C::DEFAULTS);
    layer.origin = Origin::Named;
    layer.line = Some(line);
    layer
}

/// The camera that `layer` has at `time`. It does not allocate.
pub(super) fn at<C: Definition>(layer: &Layer, time: f64) -> C {
    let Some(mut camera) = layer.instance().typed() else { return C::DEFAULTS };
    for (index, parameter) in layer.instance().described().iter().enumerate() {
        if let Some(keyframes) = layer.keyframes(parameter.name()) {
            let mut numbers = keyframes.at(time, &parameter.accepts);
            let longest_value = [(); 3].map(|()| numbers.next().unwrap_or(0.0));
            fields::store(&mut camera, index, &longest_value);
        }
    }
    camera
}
