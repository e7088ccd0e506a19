//! The scenes and pictures that are inside the command. `benches/scene_cost` uses this file too.

use std::{fs, path::Path};

use anyhow::{Context, Result};

/// A file of `tests/data`, with its name.
macro_rules! file {
    ($folder:literal, $name:expr) => {
        ($name, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/", $folder, $name)))
    };
}

macro_rules! scene {
    ($folder:literal, $name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/", $folder, $name, ".toml"))
    };
}

macro_rules! references {
    ($($name:literal)*) => {
        &[$(Reference {
            name: $name,
            scene: scene!("reference/", $name),
            expected: file!("reference/", concat!($name, ".expected.png")).1,
        }),*]
    };
}

macro_rules! benchmarks {
    ($($name:literal)*) => { &[$(Benchmark { name: $name, scene: scene!("bench/", $name) }),*] };
}

pub const REFERENCES: &[Reference] = references!(
    "cloak" "cloak-turned" "manga" "manga-panel" "shockwave" "shockwave-wide" "stack" "trail"
    "whirlpool" "whirlpool-offset"
);
/// All but `empty`, which draws nothing, and `godot-waves`, which needs a compiler.
pub const BENCHMARKS: &[Benchmark] =
    benchmarks!("one-hit" "battle" "skirmish" "manga" "chain" "blur" "whirlpool" "waterfall");

pub const BACKDROP: (&str, &[u8]) = file!("reference/", "backdrop.png");
/// All that the scenes read. They lie in one folder with the scene.
const INPUTS: &[(&str, &[u8])] = &[
    BACKDROP,
    file!("reference/", "disc.png"),
    file!("reference/", "figure.png"),
    file!("reference/", "noise.png"),
    file!("reference/", "noise-fine.png"),
    file!("reference/", "noise-rg.png"),
    file!("reference/", "ring.png"),
    file!("bench/", "explosion.ashfx"),
];

pub struct Reference {
    pub name: &'static str,
    pub scene: &'static str,
    /// A PNG.
    pub expected: &'static [u8],
}

pub struct Benchmark {
    pub name: &'static str,
    scene: &'static str,
}

#[derive(Clone, Copy)]
pub enum Resolution {
    FullHd,
    UltraHd,
}

impl Resolution {
    pub const ALL: [Self; 2] = [Self::FullHd, Self::UltraHd];

    pub fn name(self) -> &'static str {
        match self {
            Self::FullHd => "1080p",
            Self::UltraHd => "4K",
        }
    }
}

impl Benchmark {
    /// Its text. At 4K a 2D camera doubles all that is flat, so the picture is the same.
    pub fn scene(&self, resolution: Resolution) -> String {
        let scene = self.scene.replace("../reference/", "");
        // The stock clip needs a compiler, and its packed form does not.
        let scene = scene.replace("../../../clips/explosion.toml", "explosion.ashfx");
        match resolution {
            Resolution::FullHd => scene,
            Resolution::UltraHd => {
                scene.replacen("size = [1920, 1080]", "size = [3840, 2160]\nview.scale = 2", 1)
            }
        }
    }
}

/// The files that `scene` names.
pub fn inputs_of(scene: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    INPUTS.iter().copied().filter(|(name, _)| scene.contains(name))
}

/// Gives `load` the path of `scene`, which is in a temporary folder with its inputs for that long.
pub fn with_files<T>(scene: &str, load: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let path = folder.path().join("scene.toml");
    fs::write(&path, scene)?;
    for (name, bytes) in inputs_of(scene) {
        fs::write(folder.path().join(name), bytes)?;
    }
    load(&path)
}
