//! Prints what a driver's compiler says of each built-in fragment shader. `scripts/shader-cost` runs
//! it on RADV with no GPU, where a renderer cannot be made because images cannot.

mod radv;

use std::{fs::File, path::Path};

use anyhow::{Context, Result};
use ash::vk;

use crate::radv::{Compiler, Cost, Stages};

/// Each fragment stage, its vertex stage, and what its variants are for, from variant 0 on.
const SHADERS: &[(&str, &str, &[&str])] = &[
    ("floor", "quad", &[""]),
    ("sprite", "quad", &["", "cell", "squashed", "any cell", "any texture"]),
    ("shockwave", "quad", SHOCKWAVES),
    ("shockwave_blended", "quad", SHOCKWAVES),
    (
        "cloak_intact",
        "quad",
        &["squashed", "any cell", "any texture", "any texture, glow", "squashed, glow", "", "cell"],
    ),
    ("cloak", "mesh", CLOAKS),
    ("cloak_shimmer", "mesh_surface", &["any texture", "any texture, depth", "", "depth"]),
    ("manga", "quad", &["", "pen", "pen, antialias"]),
    ("whirlpool", "whirlpool", &["open water", "funnel", "open water, coarse", "funnel, coarse"]),
    ("whirlpool_shaded", "whirlpool", &["", "neighbours", "coarse"]),
    ("trail", "quad", &[""]),
    ("trail_water", "quad", &[""]),
    ("trail_fall", "quad", &[""]),
    ("blur", "quad", &["", "tint", "mask", "tint, mask"]),
    ("filter", "quad", &["bilinear", "tent", "short line", "long line"]),
];
const SHOCKWAVES: &[&str] =
    &["", "mask", "depth", "mask, depth", "rim", "mask, rim", "depth, rim", "mask, depth, rim"];
const CLOAKS: &[&str] = &[
    "squashed",
    "squashed, depth",
    "any cell",
    "any cell, depth",
    "any texture",
    "any texture, depth",
    "any texture, glow",
    "any texture, glow, depth",
    "squashed, glow",
    "squashed, glow, depth",
    "",
    "depth",
    "cell",
    "cell, depth",
    "glow",
    "glow, depth",
    "cell, glow",
    "cell, glow, depth",
];

fn main() -> Result<()> {
    let compiler = Compiler::new()?;
    let floor = compiler.cost(&stages("floor", "quad", 0)?)?.cycles as f64;
    println!(
        "{:36} {:>7} {:>7} {:>12} {:>7}",
        "shader", "floors", "cycles", "instructions", "latency"
    );
    let wanted = std::env::args().nth(1).unwrap_or_default();
    for &(fragment, vertex, variants) in SHADERS.iter().filter(|row| row.0.contains(&wanted)) {
        for (variant, purpose) in (0..).zip(variants) {
            let Cost { cycles, instructions, latency } =
                compiler.cost(&stages(fragment, vertex, variant)?)?;
            let (name, floors) = (format!("{fragment} {purpose}"), cycles as f64 / floor);
            println!("{name:36} {floors:7.1} {cycles:7} {instructions:12} {latency:7}");
        }
    }
    Ok(())
}

fn stages(fragment: &str, vertex: &str, variant: u32) -> Result<Stages> {
    let read = |name: String| {
        let path = Path::new(env!("ASHFX_SPIRV_DIR")).join(name);
        let code = File::open(&path).and_then(|mut file| ash::util::read_spv(&mut file));
        code.with_context(|| path.display().to_string())
    };
    Ok(Stages {
        vertex: read(format!("{vertex}.vert.spv"))?,
        fragment: read(format!("{fragment}.frag.spv"))?,
        // `ashfx_variant`. The other constants default to an opaque target of encoded colours.
        constant_entries: vec![vk::SpecializationMapEntry { constant_id: 1, offset: 0, size: 4 }],
        constants: variant.to_ne_bytes().into(),
    })
}
