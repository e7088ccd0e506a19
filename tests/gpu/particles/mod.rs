//! Emitters, measured in the pictures that they draw.

mod births;
mod bounds;
mod distributions;
mod keyed;
mod looks;
mod motion;
mod playing;
mod points;

use std::rc::Rc;

use ashfx::{
    Blend, Camera, Curve, Effect, Particles, TextureId, View,
    glam::{Mat4, UVec2, Vec2, Vec3, Vec4},
    scene::Scene,
};
use ashfx_host::Gpu;
use support::{Picture, RGBA8, Rig, image_info, renderer, texture};

const SIZE: UVec2 = UVec2::splat(200);
const MIDDLE: Vec2 = Vec2::splat(100.0);
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// With no optimization, each setter leaves a copy of an emitter on the stack, and these tests have hundreds.
fn on_gpu(test: impl FnOnce(&Rc<Gpu>) + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(32 << 20);
    thread.spawn(|| support::on_gpu(test)).unwrap().join().unwrap();
}

/// A black target. In 3D it looks along -z, with a pixel for each unit.
struct Bench {
    rig: Rig,
    white: TextureId,
}

impl Bench {
    fn new(gpu: &Rc<Gpu>) -> Self {
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, SIZE));
        let white = texture(&mut rig.fx, &Picture::plain(UVec2::ONE, [255; 4]));
        let mut bench = Self { rig, white };
        bench.look_from(Vec3::Z);
        bench
    }

    fn look_from(&mut self, side: Vec3) {
        let camera = Camera::orthographic(1000.0 * side, Vec3::ZERO, SIZE.y as f32, 1.0);
        // That sees 100 units deep, and this 2000.
        let camera =
            Camera::new(Mat4::from_scale(Vec3::new(1.0, 1.0, 0.05)) * camera.view_projection());
        self.rig.view = View::new(self.rig.target).camera(camera);
    }

    fn draw(&mut self, time: f64, effect: &dyn Effect) -> Picture {
        self.rig.picture(&Picture::plain(SIZE, BLACK), time, &[effect])
    }

    /// Each particle adds 1 to the red of one pixel.
    fn tally(&mut self, time: f64, emitter: Particles) -> Light {
        let counted = emitter.sprite(self.white).size(1.0).blend(Blend::Add);
        Light::of(&self.draw(time, &counted.color(Vec3::splat(1.0 / 255.0).extend(1.0))))
    }

    /// Where the one particle of `emitter` is, from the middle of the picture.
    fn find(&mut self, time: f64, emitter: Particles) -> Vec2 {
        Light::of(&self.draw(time, &emitter.count(1).size(12.0))).mean()
    }

    fn load(&mut self, text: &str) -> Scene {
        Scene::parse(&mut self.rig.fx, &format!("version = 1\n{text}"), "test.toml").unwrap()
    }
}

/// The red of each pixel that has some, with its place from the middle of the picture.
struct Light(Vec<(Vec2, f64)>);

impl Light {
    fn of(picture: &Picture) -> Self {
        let pixels = (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| UVec2::new(x, y)));
        let lit = pixels.map(|at| (at.as_vec2() + 0.5 - MIDDLE, picture.at(at.x, at.y)[0].into()));
        Self(lit.filter(|(_, red)| *red > 0.0).collect())
    }

    fn total(&self) -> f64 {
        self.0.iter().map(|(_, red)| red).sum()
    }

    fn mean_of(&self, measure: impl Fn(Vec2) -> f32) -> f32 {
        let sum: f64 = self.0.iter().map(|&(at, red)| f64::from(measure(at)) * red).sum();
        (sum / self.total()) as f32
    }

    fn mean(&self) -> Vec2 {
        Vec2::new(self.mean_of(|at| at.x), self.mean_of(|at| at.y))
    }

    /// The standard deviation along each axis.
    fn deviation(&self) -> Vec2 {
        let mean = self.mean();
        Vec2::from([0, 1].map(|axis| self.mean_of(|at| (at - mean)[axis].powi(2)).sqrt()))
    }
}

fn flat() -> Particles {
    Particles::new(MIDDLE)
}

fn solid() -> Particles {
    Particles::in_world(Vec3::ZERO)
}

fn ramp(from: f32, to: f32) -> Curve {
    Curve::new([(0.0, from), (1.0, to)]).unwrap()
}

fn opaque(red: f32, green: f32, blue: f32) -> Vec4 {
    Vec4::new(red, green, blue, 1.0)
}

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "found {found}, expected {expected}");
}
