//! Draws from Rust what `consumer/instances.cpp` drew from C, with one parameter set at a time.

use std::{fs, path::Path};

use ashfx::{
    Brush, BrushPoint, Camera, CanvasDesc, EffectInstance, Parameters, Sprite, Trail,
    glam::{Mat4, UVec2, vec2},
};
use support::{Picture, RGBA8, Rig, image_info, on_gpu, renderer, repository, texture};

const CAMERA: [[f32; 4]; 4] =
    [[0.125, 0., 0., 0.], [0., -0.0625, -0.01, 0.], [0., 0.125, 0., 0.], [0., 0., 0.5, 1.]];

/// Most of an emitter's parameters only show together with one of these.
const PARTICLES: [(&str, &[f64]); 10] = [
    ("count", &[20.0]),
    ("period", &[0.1]),
    ("burst_time", &[0.05]),
    ("shape", &[3.0]),
    ("radius", &[30.0]),
    ("inner_radius", &[5.0]),
    ("speed", &[100.0]),
    ("turbulence", &[400.0]),
    ("gravity", &[0.0, 200.0]),
    ("grid", &[8.0, 8.0]),
];

pub fn compare(folder: &Path) {
    on_gpu(|gpu| {
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, UVec2::new(320, 180)));
        rig.view = rig.view.camera(Camera::new(Mat4::from_cols_array_2d(&CAMERA)));
        let [backdrop, figure] = ["backdrop.png", "figure.png"].map(|name| {
            texture(&mut rig.fx, &Picture::open(&repository("tests/data/reference").join(name)))
        });
        let backdrop = Sprite::new(vec2(160.0, 90.0), vec2(320.0, 180.0)).sprite(backdrop);
        let canvas = rig.fx.add_canvas(&CanvasDesc::new(UVec2::splat(64))).unwrap();
        let path =
            [BrushPoint::new(0.0, vec2(140.0, 120.0)), BrushPoint::new(1.0, vec2(180.0, 130.0))];
        let brushes = [Brush::along(&path)];
        let draw = |rig: &mut Rig, effect: &EffectInstance| {
            rig.fx.reset_canvas(canvas).unwrap();
            match effect.typed::<Trail>() {
                Some(trail) => rig.draw(0.3, &[&backdrop, &trail.brushes(&brushes)]),
                None => rig.draw(0.3, &[&backdrop, effect]),
            };
            rig.read()
        };

        let list = fs::read_to_string(folder.join("every-parameter.txt")).unwrap();
        let mut unseen = Vec::new();
        for (index, line) in list.lines().enumerate() {
            let words: Vec<_> = line.split(' ').collect();
            let value: Vec<f64> = words[2..].iter().map(|word| word.parse().unwrap()).collect();
            let mut effect = rig.fx.instance(words[0]).unwrap();
            if effect.find("size").is_ok() {
                effect.set("center", &[160.0, 90.0]).unwrap();
            }
            if words[0] == "particles" {
                PARTICLES.iter().for_each(|(name, value)| effect.set(name, value).unwrap());
                effect.set_texture("sprite", figure).unwrap();
            }
            if words[0] == "ribbon" {
                effect.set("points", &[100., 90., 0., 160., 40., 0., 200., 130., 0.]).unwrap();
            }
            if words[1].contains("frame") {
                effect.set("grid", &[8.0, 8.0]).unwrap();
            }
            if ["scroll", "tile_length"].contains(&words[1]) {
                effect.set_texture("sprite", figure).unwrap();
            }
            if effect.needs().canvas.is_some() {
                effect.set_canvas(canvas).unwrap();
            }
            let before = draw(&mut rig, &effect);
            match value.is_empty() {
                true => effect.set_texture(words[1], figure).unwrap(),
                false => effect.set(words[1], &value).unwrap(),
            }
            let from_c = Picture::open(&folder.join(format!("every-parameter-{index}.png")));
            assert_eq!(draw(&mut rig, &effect), from_c, "{line}");
            unseen.extend((from_c == before).then_some(line));
        }
        let count = |name| rig.fx.instance(name).unwrap().parameters().len();
        assert_eq!(list.lines().count(), rig.fx.effects().map(count).sum::<usize>());
        // A few only show together with another.
        assert!(unseen.len() * 4 < list.lines().count(), "{unseen:#?}");
    });
}
