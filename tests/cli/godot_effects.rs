//! Imported effects beside the real Godot's frames. `tests/data/godot-effects/README.md` has the method.

use std::{collections::BTreeMap, fs, path::Path, rc::Rc};

use ashfx::{ash::vk::Format, glam::UVec2, scene::Scene};
use ashfx_host::Gpu;
use support::{Picture, RGBA8, Rig, image_info, on_gpu, renderer};

use crate::{ashfx, data, succeeds};

const WIDTH: usize = 256;
const HEIGHT: usize = 192;
const SIZE: UVec2 = UVec2::new(WIDTH as u32, HEIGHT as u32);

/// A row of `cases.tsv`, by the names of its columns.
struct Case<'a>(BTreeMap<&'a str, &'a str>);

impl Case<'_> {
    fn text(&self, column: &str) -> &str {
        self.0[column]
    }

    fn numbers(&self, column: &str) -> Vec<f64> {
        self.text(column).split_whitespace().map(|it| it.parse().unwrap()).collect()
    }

    fn is_3d(&self) -> bool {
        !self.text("eye").is_empty()
    }

    fn background(&self) -> Picture {
        if self.text("background") == "grey" {
            return Picture::plain(SIZE, [48, 48, 48, 255]);
        }
        Picture::new(SIZE, |x, y| {
            let check = (x / 16 + y / 16) % 2;
            [40 + x / 32 * 24, 50 + check * 130, 200 - y / 32 * 30, 255].map(|it| it as u8)
        })
    }

    /// A scene with one layer for each seed, all of which play `clip.toml`.
    fn scene(&self) -> String {
        let mut scene = "version = 1\nbackground = 'background.png'\n".to_string();
        let place = if self.is_3d() {
            let (eye, look_at) = (self.numbers("eye"), self.numbers("look_at"));
            scene += &format!("camera = {{ eye = {eye:?}, look_at = {look_at:?}, fov_y = 50 }}\n");
            "position = [0, 0, 0]".into()
        } else {
            format!("center = {:?}\nscale = {}", self.numbers("center"), self.text("scale"))
        };
        for seed in 1..=self.numbers("seeds")[0] as u32 {
            scene += &format!("[[effect]]\nkind = 'clip'\nclip = 'clip.toml'\nseed = {seed}\n");
            scene += &format!("{place}\n");
        }
        scene
    }

    /// Writes the clip, and returns the scene that plays it.
    fn import(&self, folder: &Path) -> std::path::PathBuf {
        let mut command = ashfx("import", &data("godot-effects/project").join(self.text("file")));
        for option in ["node", "animation"].into_iter().filter(|it| !self.text(it).is_empty()) {
            command.arg(format!("--{option}")).arg(self.text(option));
        }
        succeeds(command.arg("-o").arg(folder.join("clip.toml")));
        let (path, background) = (folder.join("background.png"), self.background());
        let bytes = background.pixels.as_flattened();
        image::save_buffer(path, bytes, SIZE.x, SIZE.y, image::ColorType::Rgba8).unwrap();
        fs::write(folder.join("scene.toml"), self.scene()).unwrap();
        folder.join("scene.toml")
    }

    /// At each of its times, the mean over its seeds.
    fn draw(&self, gpu: &Rc<Gpu>) -> Vec<Picture> {
        let folder = tempfile::tempdir().unwrap();
        let mut fx = renderer(gpu, 1);
        let mut scene = Scene::load(&mut fx, self.import(folder.path())).unwrap();
        // Godot blends light in 3D, and encoded values in 2D.
        let format = if self.is_3d() { Format::R16G16B16A16_SFLOAT } else { RGBA8 };
        let mut rig = Rig::of(gpu, fx, image_info(format, SIZE));
        let seeds = scene.layers().len();
        let mean_at = |time: f64| {
            scene.set_time(time).unwrap();
            let draw_seed = |seed| {
                let layers = scene.layers_mut().iter_mut().enumerate();
                layers.for_each(|(number, layer)| layer.set_enabled(number == seed));
                rig.scene(&scene)
            };
            Picture::mean(&(0..seeds).map(draw_seed).collect::<Vec<_>>())
        };
        let whole_frames = self.numbers("times").into_iter().map(|it| (60.0 * it).round() / 60.0);
        whole_frames.map(mean_at).collect()
    }

    /// 0 for Godot's own frames, and 1 for the bare background.
    fn error(&self, frames: &[Picture]) -> f64 {
        let strip =
            Picture::open(&data(&format!("godot-effects/frames/{}.png", self.text("name"))));
        let (background, sigma) = (self.background(), self.numbers("blur")[0] as f32);
        let (mut wrong, mut effect) = (0.0, 0.0);
        for (number, frame) in (0..).zip(frames) {
            let godots = strip.crop(number * SIZE.x, 0, SIZE.x, SIZE.y);
            wrong += godots.blurred_distance(frame, sigma);
            effect += godots.blurred_distance(&background, sigma);
        }
        assert!(effect > 0.0, "Godot drew nothing for {}", self.text("name"));
        wrong / effect
    }
}

/// `ASHFX_CASES` may name some of them, with commas between.
#[test]
fn each_looks_as_it_does_in_godot() {
    let table = fs::read_to_string(data("godot-effects/cases.tsv")).unwrap();
    let mut rows = table.lines().map(|line| line.split('\t'));
    let columns = rows.next().unwrap();
    let mut cases: Vec<_> = rows.map(|row| Case(columns.clone().zip(row).collect())).collect();
    if let Ok(names) = std::env::var("ASHFX_CASES") {
        cases.retain(|case| names.split(',').any(|name| name == case.text("name")));
    }
    assert!(!cases.is_empty());
    let mut misses = Vec::new();
    on_gpu(|gpu| {
        for case in &cases {
            let (name, tolerance) = (case.text("name"), case.numbers("tolerance")[0]);
            assert!(tolerance < 0.5, "{name} would pass at half its brightness");
            let error = case.error(&case.draw(gpu));
            println!("{name}: {error:.2} of {tolerance}");
            if error > tolerance {
                misses.push(name);
            }
        }
    });
    assert!(misses.is_empty(), "these differ from Godot's frames: {misses:?}");
}
